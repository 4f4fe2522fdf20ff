#include "core/support/value.h"

#include "core/support/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace auglens {
namespace {

template <class Wanted, class Variant>
const Wanted& heldOrEmpty(const Variant& data) {
    static const Wanted empty;
    const Wanted* held = std::get_if<Wanted>(&data);
    return held ? *held : empty;
}

template <class Number>
bool parseWholly(const std::string& text, Number& number) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number);
    return result.ec == std::errc() && result.ptr == end;
}

} // namespace

Value::Value() = default;
Value::Value(bool flag) : m_data(flag) {}
Value::Value(std::int64_t number) : m_data(number) {}
Value::Value(double number) : m_data(number) {}
Value::Value(const char* text) : m_data(std::string(text)) {}
Value::Value(std::string_view text) : m_data(std::string(text)) {}
Value::Value(std::string text) : m_data(std::move(text)) {}
Value::Value(List items) : m_data(std::move(items)) {}
Value::Value(Map entries) : m_data(std::move(entries)) {}
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

Value Value::tuple(List items) {
    Value value(std::move(items));
    value.m_isTuple = true;
    return value;
}

bool Value::isWhole() const {
    constexpr double exactLimit = 0x1p53;
    return isInteger() ||
           (isNumber() && number() == std::trunc(number()) && std::abs(number()) <= exactLimit);
}

double Value::number() const {
    return isInteger() ? static_cast<double>(integer()) : std::get<double>(m_data);
}

std::int64_t Value::integer() const {
    return isInteger() ? std::get<std::int64_t>(m_data)
                       : static_cast<std::int64_t>(std::get<double>(m_data));
}

const std::string& Value::text() const {
    return heldOrEmpty<std::string>(m_data);
}

const Value::List& Value::list() const {
    return heldOrEmpty<List>(m_data);
}

const Value::Map& Value::map() const {
    return heldOrEmpty<Map>(m_data);
}

const Value* Value::find(std::string_view key) const {
    for (const auto& [name, value] : map())
        if (name == key)
            return &value;
    return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
    static const Value null;
    const Value* found = find(key);
    return found ? *found : null;
}

void Value::set(std::string_view key, Value value) {
    if (isNull())
        m_data = Map();
    Map& entries = std::get<Map>(m_data);
    const auto found = std::ranges::find(entries, key, &Map::value_type::first);
    if (found == entries.end())
        entries.emplace_back(key, std::move(value));
    else
        found->second = std::move(value);
}

void Value::erase(std::string_view key) {
    if (Map* entries = std::get_if<Map>(&m_data))
        std::erase_if(*entries, [key](const auto& entry) { return entry.first == key; });
}

std::vector<std::string> Value::keys() const {
    std::vector<std::string> names;
    for (const auto& entry : map())
        names.push_back(entry.first);
    return names;
}

bool Value::operator==(const Value& other) const {
    if (isNumber() && other.isNumber() && !(isInteger() && other.isInteger()))
        return number() == other.number() || (std::isnan(number()) && std::isnan(other.number()));
    return m_data == other.m_data;
}

Value::List itemsOf(const Value& value) {
    Value::List items = value.list();
    if (!value.isList() && !value.isNull())
        items.push_back(value);
    return items;
}

Value withEach(const Value& value, const std::function<Value(const Value&)>& map) {
    if (!value.isList() && !value.isMap())
        return value;
    Value::List items;
    for (const Value& item : value.list())
        items.push_back(map(item));
    Value::Map entries;
    for (const auto& [key, item] : value.map())
        entries.emplace_back(key, map(item));
    Value result = value.isMap()     ? Value(std::move(entries))
                   : value.isTuple() ? Value::tuple(std::move(items))
                                     : Value(std::move(items));
    result.setLine(value.line());
    result.setIdentity(value.identity());
    return result;
}

Value numberIn(std::string_view text) {
    if (text.starts_with('_') || text.find_first_not_of("0123456789_.eE+-") != std::string::npos)
        return {};
    std::string digits(text.substr(text.starts_with('+') ? 1 : 0));
    std::erase(digits, '_');
    if (std::int64_t whole = 0; parseWholly(digits, whole))
        return whole;
    if (double real = 0; parseWholly(digits, real))
        return real;
    return {};
}

std::string brief(const Value& value) {
    if (value.isNull())
        return "null";
    if (value.isBool())
        return value.boolean() ? "true" : "false";
    if (value.isInteger())
        return std::to_string(value.integer());
    if (value.isNumber())
        return fmt("{:.4g}", value.number());
    if (value.isText())
        return fmt("“{}”", value.text());

    constexpr std::size_t mostItems = 8;
    std::vector<std::string> parts;
    for (const Value& item : value.list())
        parts.push_back(brief(item));
    for (const auto& [key, item] : value.map())
        parts.push_back(key + ": " + brief(item));
    if (parts.size() > mostItems) {
        parts.resize(mostItems);
        parts.emplace_back("…");
    }
    return value.isMap() ? "{" + join(parts) + "}" : "[" + join(parts) + "]";
}

} // namespace auglens
