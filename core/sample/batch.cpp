#include "core/sample/batch.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/ops/buffer_pool.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cstring>

namespace auglens {
namespace {

using Contents = std::vector<Sample::Content>;

BatchTensor placed(const HostArray& array, const Backend& device) {
    return {array.shape, array.dtype, device.name(), device.upload(array)};
}

std::size_t lengthOf(const Batch::Column& column) {
    const auto* tensor = std::get_if<BatchTensor>(&column);
    return tensor ? tensor->shape.at(0) : std::get<Contents>(column).size();
}

std::string formOf(const Sample::Content& content) {
    const auto* raster = std::get_if<Raster>(&content);
    return raster ? fmt("{} {}", shapeText(raster->info.shape()), nameOf(raster->info.dtype))
                  : "no image";
}

BatchTensor stack(const std::string& key, const std::vector<std::string>& names,
                  const Contents& contents) {
    for (std::size_t i = 1; i < contents.size(); ++i)
        if (formOf(contents[i]) != formOf(contents[0]))
            throw Error(fmt("“{}” cannot be stacked: it is {} in {} but {} in {}. Add a stage that "
                            "resizes or pads every image to one size.",
                            key, formOf(contents[0]), names[0], formOf(contents[i]), names[i]));

    const ImageInfo& info = std::get<Raster>(contents[0]).info;
    HostArray array{info.shape(), info.dtype};
    array.shape.insert(array.shape.begin(), static_cast<std::int64_t>(contents.size()));
    if (std::get<Raster>(contents[0]).pixels.isNull()) // a plan's samples give the form alone
        return {array.shape, array.dtype, cpuBackend()->name()};
    array.data = allocateBuffer(array.byteCount());
    for (std::size_t i = 0; i < contents.size(); ++i)
        std::memcpy(array.data.get() + i * info.byteCount(),
                    std::get<Raster>(contents[i]).pixels.contiguous().data(), info.byteCount());
    return placed(array, *cpuBackend());
}

} // namespace

Batch Batch::collate(const std::vector<std::string>& names, const std::vector<Sample>& samples) {
    if (names.size() != samples.size())
        throw Error(
            fmt("{} for {}.", counted(names.size(), "name"), counted(samples.size(), "sample")));
    Batch batch;
    batch.m_names = names;
    if (samples.empty())
        return batch;

    std::vector<Sample> flat;
    flat.reserve(samples.size());
    for (const Sample& sample : samples)
        flat.push_back(sample.flattened());
    const std::vector<std::string> keys = flat[0].names();
    for (std::size_t i = 1; i < flat.size(); ++i)
        if (!std::ranges::is_permutation(keys, flat[i].names()))
            throw Error(fmt("The samples have different items: {} has {}, but {} has {}.", names[0],
                            join(keys), names[i], join(flat[i].names())));

    for (const std::string& key : keys) {
        Contents contents;
        for (const Sample& sample : flat)
            contents.push_back(*sample.find(key));
        if (std::holds_alternative<Raster>(contents[0]))
            batch.set(key, stack(key, names, contents));
        else
            batch.set(key, std::move(contents));
    }
    return batch;
}

std::vector<std::string> Batch::keys() const {
    std::vector<std::string> keys;
    keys.reserve(m_columns.size());
    for (const auto& entry : m_columns)
        keys.push_back(entry.first);
    return keys;
}

const Batch::Column& Batch::operator[](std::string_view key) const {
    for (const auto& [name, column] : m_columns)
        if (name == key)
            return column;
    throw Error(fmt("The batch has no “{}”; it has {}.", key, join(keys())));
}

void Batch::set(const std::string& key, Column column) {
    if (lengthOf(column) != size())
        throw Error(fmt("“{}” has length {} in a batch of {}.", key, lengthOf(column), size()));
    std::erase_if(m_columns, [&](const auto& entry) { return entry.first == key; });
    m_columns.emplace_back(key, std::move(column));
}

Batch Batch::mapped(const std::function<Column(const std::string&, const Column&)>& map) const {
    Batch result;
    result.m_names = m_names;
    for (const auto& [key, column] : m_columns)
        result.set(key, map(key, column));
    return result;
}

Batch Batch::filtered(const std::function<bool(const std::string&, const Column&)>& keep) const {
    Batch result = *this;
    std::erase_if(result.m_columns,
                  [&](const auto& entry) { return !keep(entry.first, entry.second); });
    return result;
}

Batch Batch::slice(std::size_t first, std::size_t last, const Backend& device) const {
    if (first >= last || last > size())
        throw Error(fmt("{}..{} is no slice of a batch of {}.", first, last, size()));
    const auto part = [&](const auto& all) {
        return std::vector(all.data() + first, all.data() + last);
    };
    Batch result;
    result.m_names = part(m_names);
    for (const auto& [key, column] : m_columns) {
        if (const auto* tensor = std::get_if<BatchTensor>(&column)) {
            HostArray array = tensor->array->download();
            array.data = {array.data, array.data.get() + array.byteCount() / size() * first};
            array.shape[0] = static_cast<std::int64_t>(last - first);
            result.set(key, placed(array, device));
        } else {
            result.set(key, part(std::get<Contents>(column)));
        }
    }
    return result;
}

Value Batch::outline() const {
    Value::List entries;
    for (const auto& [key, column] : m_columns) {
        Value entry = Value::Map{{"name", key}, {"type", "list"}, {"shape", Value::List{size()}}};
        if (const auto* tensor = std::get_if<BatchTensor>(&column)) {
            entry.set("type", "tensor");
            entry.set("shape", Value::listOf(tensor->shape));
            entry.set("dtype", nameOf(tensor->dtype));
            entry.set("size", formatBytes(HostArray{tensor->shape, tensor->dtype}.byteCount()));
            entry.set("device", tensor->device);
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

} // namespace auglens
