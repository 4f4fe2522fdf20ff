#include "core/sample/sample.h"

#include "core/ops/op.h"
#include "core/support/text.h"

#include <algorithm>
#include <optional>

namespace auglens {
namespace {

using Content = Sample::Content;
using LeafRule = std::function<std::optional<Content>(const std::string&, const Content&)>;

/// Rebuilds the tree from what `rule` returns for each leaf.
Sample rebuild(const Sample& sample, const std::string& prefix, const LeafRule& rule) {
    Sample result;
    for (const Item& item : sample.items()) {
        const std::string path = prefix + item.name;
        if (const auto* branch = std::get_if<Sample>(&item.content)) {
            Sample rebuilt = rebuild(*branch, path + ".", rule);
            if (!rebuilt.items().empty() || branch->items().empty())
                result.set(item.name, std::move(rebuilt));
        } else if (std::optional<Content> leaf = rule(path, item.content)) {
            result.set(item.name, std::move(*leaf));
        }
    }
    return result;
}

} // namespace

std::vector<std::string> Sample::names() const {
    std::vector<std::string> present;
    for (const Item& item : m_items)
        if (find(item.name))
            present.push_back(item.name);
    return present;
}

const Content* Sample::find(std::string_view name) const {
    const auto found = std::ranges::find(m_items, name, &Item::name);
    if (found == m_items.end())
        return nullptr;
    const auto* value = std::get_if<Value>(&found->content);
    return value && value->isNull() ? nullptr : &found->content;
}

void Sample::set(std::string_view name, Content content) {
    const auto found = std::ranges::find(m_items, name, &Item::name);
    if (found == m_items.end())
        m_items.push_back({std::string(name), std::move(content)});
    else
        found->content = std::move(content);
}

Sample Sample::mapped(const std::function<Content(const std::string&, const Content&)>& map) const {
    return rebuild(*this, "", map);
}

Sample Sample::filtered(const std::function<bool(const std::string&, const Content&)>& keep) const {
    return rebuild(*this, "", [&](const std::string& path, const Content& leaf) {
        return keep(path, leaf) ? std::optional(leaf) : std::nullopt;
    });
}

Sample Sample::flattened() const {
    Sample flat;
    rebuild(*this, "", [&](const std::string& path, const Content& leaf) {
        flat.set(path, leaf);
        return std::nullopt;
    });
    return flat;
}

Value outline(const Sample& sample) {
    const Overloaded describe{
        [](const Value& value) { return Value::Map{{"type", "value"}, {"value", value}}; },
        [](const ObjectsPtr& objects) {
            return Value::Map{{"type", "objects"},
                              {"count", std::ranges::count(objects->list, false, &Object::isLost)}};
        },
        [](const Sample& branch) {
            return Value::Map{{"type", "group"}, {"items", outline(branch)}};
        },
        [](const Raster& raster) {
            const ImageInfo& info = raster.info;
            return Value::Map{{"type", raster.kind == Raster::Kind::Mask ? "mask" : "image"},
                              {"storage", info.storage == Storage::Tensor ? "tensor" : "array"},
                              {"shape", Value::listOf(info.shape())},
                              {"dtype", nameOf(info.dtype)},
                              {"size", formatBytes(info.byteCount())}};
        }};
    Value::List entries;
    for (const Item& item : sample.items()) {
        Value::Map entry = std::visit(describe, item.content);
        entry.emplace(entry.begin(), "name", item.name);
        entries.emplace_back(std::move(entry));
    }
    return entries;
}

std::string shapeText(const std::vector<std::int64_t>& shape) {
    std::vector<std::string> lengths;
    lengths.reserve(shape.size());
    for (const std::int64_t length : shape)
        lengths.push_back(std::to_string(length));
    return join(lengths, "×");
}

} // namespace auglens
