#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace auglens {

/// A value in a config. It keeps what Python libraries tell apart and JSON does not: whole numbers
/// from floats, tuples from lists, and the order of keys.
class Value {
public:
    using List = std::vector<Value>;
    using Map = std::vector<std::pair<std::string, Value>>;

    Value();
    Value(bool flag);
    Value(std::int64_t number);
    template <std::integral Whole>
    Value(Whole number) : Value(static_cast<std::int64_t>(number)) {}
    Value(double number);
    Value(const char* text);
    Value(std::string_view text);
    Value(std::string text);
    Value(List items);
    Value(Map entries);
    static Value tuple(List items);
    template <class Items>
    static Value listOf(const Items& items) {
        return List(items.begin(), items.end());
    }

    // Out of line, because every file would otherwise compile the recursive variant's members.
    Value(const Value&);
    Value(Value&&) noexcept;
    Value& operator=(const Value&);
    Value& operator=(Value&&) noexcept;
    ~Value();

    bool isNull() const { return std::holds_alternative<std::monostate>(m_data); }
    bool isBool() const { return std::holds_alternative<bool>(m_data); }
    bool isInteger() const { return std::holds_alternative<std::int64_t>(m_data); }
    bool isNumber() const { return isInteger() || std::holds_alternative<double>(m_data); }
    /// An integer, or a float such as 3.0.
    bool isWhole() const;
    bool isText() const { return std::holds_alternative<std::string>(m_data); }
    /// True for tuples as well.
    bool isList() const { return std::holds_alternative<List>(m_data); }
    bool isTuple() const { return m_isTuple; }
    bool isMap() const { return std::holds_alternative<Map>(m_data); }

    // These three throw std::bad_variant_access on another type.
    bool boolean() const { return std::get<bool>(m_data); }
    double number() const;
    std::int64_t integer() const;
    // These three are empty on another type.
    const std::string& text() const;
    const List& list() const;
    const Map& map() const;

    const Value* find(std::string_view key) const;
    /// Null if the key is absent.
    const Value& operator[](std::string_view key) const;
    /// Replaces or appends; null becomes a map first.
    void set(std::string_view key, Value value);
    void erase(std::string_view key);
    std::vector<std::string> keys() const;

    /// Where it stands in its file, counted from 1; 0 if unknown. Not compared.
    int line() const { return m_line; }
    void setLine(int line) { m_line = line; }

    /// While a config is read: which Python object this list or map is; 0 for a new one. Not
    /// compared.
    int identity() const { return m_identity; }
    void setIdentity(int identity) { m_identity = identity; }

    /// As in Python, 1 equals 1.0; unlike there, a tuple equals a list of the same items.
    bool operator==(const Value& other) const;

private:
    std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Map> m_data;
    int m_line = 0;
    int m_identity : 31 = 0;
    bool m_isTuple : 1 = false;
};

/// A list's items; anything else but null is a list of one.
Value::List itemsOf(const Value& value);

/// The same list or map, with each item or entry replaced.
Value withEach(const Value& value, const std::function<Value(const Value&)>& map);

/// The decimal number that `text` spells, in any locale; null if it spells none.
Value numberIn(std::string_view text);

/// A short spelling for messages and captions, with floats cut to four digits.
std::string brief(const Value& value);

} // namespace auglens
