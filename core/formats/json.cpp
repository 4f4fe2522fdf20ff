#include "core/formats/json.h"

#include "core/formats/yaml.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <unordered_set>

namespace auglens {
namespace {

using Json = nlohmann::ordered_json;

/// Builds a Value directly, so that nesting is refused early and a repeated key is noticed.
class Builder final : public nlohmann::json_sax<Json> {
public:
    /// If not, it only checks.
    bool keepsValues = true;

    Value take() { return std::move(m_open.front().values.at(0)); }

    bool null() override { return add({}); }
    bool boolean(bool flag) override { return add(flag); }
    bool number_integer(std::int64_t number) override { return add(number); }
    bool number_unsigned(std::uint64_t number) override {
        return add(number > INT64_MAX ? Value(static_cast<double>(number)) : Value(number));
    }
    bool number_float(double number, const std::string&) override { return add(number); }
    bool string(std::string& text) override { return add(std::move(text)); }
    bool binary(Json::binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(); }
    bool start_array(std::size_t) override { return open(); }
    bool key(std::string& name) override {
        m_open.back().keys.push_back(std::move(name));
        return true;
    }
    bool end_array() override { return add(close().values); }
    bool end_object() override {
        Open object = close();
        std::unordered_set<std::string_view> seen;
        Value::Map entries;
        for (std::size_t i = 0; i < object.values.size(); ++i) {
            if (!seen.insert(object.keys[i]).second)
                throw Error(fmt("“{}” is given twice; remove one", object.keys[i]));
            entries.emplace_back(object.keys[i], std::move(object.values[i]));
        }
        return add(std::move(entries));
    }
    bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
        const std::string_view message = error.what();
        const std::size_t line = message.find("line ");
        throw Error(fmt("{} (this is not valid JSON)",
                        message.substr(line == std::string_view::npos ? 0 : line)));
    }

private:
    struct Open {
        std::vector<std::string> keys;
        Value::List values;
    };

    bool add(Value value) {
        if (keepsValues)
            m_open.back().values.push_back(std::move(value));
        return true;
    }
    bool open() {
        if (m_open.size() > deepestValue)
            throw Error(fmt("values are nested past the limit of {} levels", deepestValue));
        m_open.emplace_back();
        return true;
    }
    Open close() {
        Open closed = std::move(m_open.back());
        m_open.pop_back();
        return closed;
    }

    std::vector<Open> m_open{1};
};

Json toTree(const Value& value) {
    if (value.isList()) {
        Json items = Json::array();
        for (const Value& item : value.list())
            items.push_back(toTree(item));
        return items;
    }
    if (value.isMap()) {
        Json::object_t entries;
        for (const auto& [key, item] : value.map())
            entries.emplace_back(key, toTree(item));
        return entries;
    }
    if (value.isText())
        return value.text();
    if (value.isBool())
        return value.boolean();
    if (value.isInteger())
        return value.integer();
    if (value.isNull())
        return nullptr;
    if (!std::isfinite(value.number()))
        throw Error(fmt("JSON cannot hold the number {}; use YAML.", brief(value)));
    return value.number();
}

} // namespace

Value parseJson(const std::string& text) {
    Builder builder;
    Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return builder.take();
}

void requireValidJson(const std::string& text) {
    Builder checker;
    checker.keepsValues = false;
    Json::sax_parse(text, &checker);
}

bool jsonHasComments(const std::string& text) {
    return !Json::accept(text);
}

std::string toJson(const Value& value, int indent) {
    return toTree(value).dump(indent, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) +
           '\n';
}

} // namespace auglens
