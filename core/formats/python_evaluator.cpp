#include "core/formats/python_evaluator.h"

#include "core/formats/python_constants.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace auglens::python {
namespace {

using Kind = Token::Kind;

/// How many values and characters the variables of one file may copy from each other.
constexpr std::int64_t copyLimit = 2'000'000;

struct Extent {
    std::int64_t size = 1;
    int depth = 0;
};

Extent extentOf(const Value& value) {
    Extent extent{1 + std::ssize(value.text()) / 16};
    const auto include = [&](const Value& inner) {
        const Extent own = extentOf(inner);
        extent = {extent.size + own.size, std::max(extent.depth, own.depth + 1)};
    };
    std::ranges::for_each(value.list(), include);
    std::ranges::for_each(value.map(), include, &Value::Map::value_type::second);
    return extent;
}

class Evaluator {
public:
    Evaluator(std::span<const Token> tokens, const Names& names, std::int64_t& copied)
        : m_tokens(tokens), m_names(names), m_copied(copied) {}

    Value evaluateAll() {
        Value value = sum();
        if (m_next < m_tokens.size() && accept(",")) {
            Value::List items = itemsUntil("");
            items.insert(items.begin(), std::move(value));
            value = Value::tuple(std::move(items));
        }
        if (m_next < m_tokens.size())
            unknown();
        return value;
    }

private:
    const Token& current() const { return m_tokens[std::min(m_next, m_tokens.size() - 1)]; }
    bool at(std::string_view word, std::size_t ahead = 0) const {
        return m_next + ahead < m_tokens.size() ? m_tokens[m_next + ahead].is(word) : word.empty();
    }
    bool accept(std::string_view word) {
        const bool found = at(word);
        m_next += found && !word.empty() ? 1 : 0;
        return found;
    }
    void expect(std::string_view word) {
        if (!accept(word))
            unknown();
    }
    [[noreturn]] void refuse(const std::string& why) const {
        throw Unknown(fmt("line {}: {}", current().line, why));
    }
    [[noreturn]] void unknown() const {
        refuse(fmt("“{}” cannot be worked out without running the file", current().text));
    }

    Value combine(const std::string& symbol, const Value& left, const Value& right) {
        if (symbol == "+" && left.isText() && right.isText())
            return left.text() + right.text();
        if (symbol == "+" && left.isList() && right.isList()) {
            Value::List both = left.list();
            both.append_range(right.list());
            return left.isTuple() ? Value::tuple(both) : Value(both);
        }
        if (symbol == "*" && left.isList() && right.isInteger()) {
            Value::List repeated;
            for (std::int64_t copy = 0; copy < right.integer(); ++copy) {
                spend(extentOf(left).size);
                repeated.append_range(left.list());
            }
            return left.isTuple() ? Value::tuple(repeated) : Value(repeated);
        }
        if (!left.isNumber() || !right.isNumber())
            refuse(fmt("“{}” is worked out only between numbers", symbol));
        const double a = left.number();
        const double b = right.number();
        const Value result = symbol == "+"    ? a + b
                             : symbol == "-"  ? a - b
                             : symbol == "*"  ? a * b
                             : symbol == "/"  ? a / b
                             : symbol == "**" ? std::pow(a, b)
                                              : std::floor(a / b);
        if (!std::isfinite(result.number()))
            refuse("the result is not a finite number");
        const bool isInteger = left.isInteger() && right.isInteger() && symbol != "/";
        return isInteger && result.isWhole() ? Value(result.integer()) : result;
    }

    Value sum() {
        Value value = product();
        while (at("+") || at("-")) {
            const std::string& symbol = m_tokens[m_next++].text;
            value = combine(symbol, value, product());
            spend(extentOf(value).size);
        }
        return value;
    }

    Value product() {
        Value value = factor();
        while (at("*") || at("/") || at("//")) {
            const std::string& symbol = m_tokens[m_next++].text;
            value = combine(symbol, value, factor());
        }
        return value;
    }

    Value factor() {
        if (++m_depth > deepestValue)
            refuse(fmt("values are nested past the limit of {} levels", deepestValue));
        const int line = current().line;
        Value value = accept("-") ? combine("*", -1, factor()) : accept("+") ? factor() : atom();
        while (accept("[")) {
            value = element(value, sum());
            expect("]");
        }
        if (accept("**"))
            value = combine("**", value, factor());
        if (value.line() == 0)
            value.setLine(line);
        --m_depth;
        return value;
    }

    Value element(const Value& container, const Value& key) const {
        if (const Value* found = key.isText() ? container.find(key.text()) : nullptr)
            return *found;
        const std::int64_t size = std::ssize(container.list());
        if (!key.isInteger() || key.integer() < -size || key.integer() >= size)
            refuse(fmt("there is no element {}", brief(key)));
        return container.list()[(key.integer() + size) % size];
    }

    Value atom() {
        if (accept("["))
            return itemsUntil("]");
        if (at("lambda"))
            return lambda();
        if (accept("{"))
            return entriesUntil("}");
        if (at("dict") && at("(", 1)) {
            m_next += 2;
            return entriesUntil(")");
        }
        if (accept("(")) {
            const Value::List items = itemsUntil(")");
            const bool isGroup = items.size() == 1 && !m_tokens[m_next - 2].is(",");
            return isGroup ? items[0] : Value::tuple(items);
        }
        if (m_next < m_tokens.size() && current().kind == Kind::Text) {
            std::string text;
            while (m_next < m_tokens.size() && current().kind == Kind::Text)
                text += m_tokens[m_next++].text;
            return text;
        }
        if (m_next == m_tokens.size())
            unknown();
        if (current().kind == Kind::Name)
            return named();
        Value number = numberIn(current().text);
        if (current().kind != Kind::Number || !number.isNumber())
            unknown();
        ++m_next;
        return number;
    }

    /// Its code is not kept.
    Value lambda() {
        const int line = current().line;
        for (int depth = 0, colons = 0; m_next < m_tokens.size(); ++m_next) {
            const bool closes = at(")") || at("]") || at("}");
            if (depth == 0 && (closes || (colons > 0 && at(","))))
                break;
            depth += at("(") || at("[") || at("{") ? 1 : closes ? -1 : 0;
            colons += at(":") ? 1 : 0;
        }
        return Value::Map{{std::string(functionKey), fmt("lambda_of_line_{}", line)}};
    }

    /// A constant, a variable with its attributes and keys, or a call.
    Value named() {
        if (accept("None"))
            return {};
        if (accept("True") || accept("False"))
            return m_tokens[m_next - 1].is("True");
        const int line = current().line;
        std::vector<std::string> parts{m_tokens[m_next++].text};
        const auto isNext = [&](Kind kind) {
            return m_next + 1 < m_tokens.size() && m_tokens[m_next + 1].kind == kind;
        };
        while (parts.size() < 16 &&
               ((at(".") && isNext(Kind::Name)) || (at("[") && isNext(Kind::Text) && at("]", 2)))) {
            parts.push_back(m_tokens[m_next + 1].text);
            m_next += at(".") ? 2 : 3;
        }
        const std::string whole = join(parts, ".");
        if (accept("("))
            return call(m_names.qualified(whole));

        for (std::vector<std::string> keys; !parts.empty(); parts.pop_back()) {
            if (const Known* known = m_names.find(join(parts, "."))) {
                if (!*known)
                    throw Unknown(known->error().what(),
                                  keys.empty() ? known->error().name : whole);
                spend(0); // before the walk below, which a file past the limit could repeat without
                          // end
                const Extent extent = extentOf(**known);
                spend(extent.size);
                if (m_depth + extent.depth > deepestValue)
                    refuse(fmt("values are nested past the limit of {} levels", deepestValue));
                return std::ranges::fold_left(keys, **known,
                                              [&](const Value& outer, const std::string& key) {
                                                  return element(outer, key);
                                              });
            }
            keys.insert(keys.begin(), parts.back());
        }
        if (const Value* constant = constantNamed(m_names.qualified(whole)))
            return *constant;
        throw Unknown(
            fmt("line {}: “{}” cannot be worked out without running the file", line, whole), whole);
    }

    /// After the opening bracket.
    Value call(const std::string& function) {
        Value::List positional;
        const auto isNamed = [&] {
            return at("**") || (current().kind == Kind::Name && at("=", 1));
        };
        const char initial = function[function.rfind('.') + 1];
        const bool isClass = initial >= 'A' && initial <= 'Z';
        if (!isClass && !std::ranges::contains(
                            std::array{"int", "float", "min", "max", "tuple", "list"}, function))
            refuse(fmt("{}(…) cannot be worked out without running the file", function));
        while (!at(")") && !isNamed()) {
            addItem(positional);
            if (!at(")"))
                expect(",");
        }
        Value described = entriesUntil(")");
        if (!isClass)
            return builtin(function, positional);
        described.set(classKey, function);
        if (!positional.empty())
            described.set(positionalKey, std::move(positional));
        return described;
    }

    Value builtin(const std::string& function, const Value::List& arguments) const {
        const bool isOnList = arguments.size() == 1 && arguments[0].isList();
        const Value::List& items = isOnList ? arguments[0].list() : arguments;
        if (isOnList && (function == "tuple" || function == "list"))
            return function == "tuple" ? Value::tuple(items) : Value(items);
        const bool areNumbers = !items.empty() && std::ranges::all_of(items, &Value::isNumber);
        if (areNumbers && (function == "min" || function == "max"))
            return function == "min" ? std::ranges::min(items, {}, &Value::number)
                                     : std::ranges::max(items, {}, &Value::number);
        if (areNumbers && !isOnList && items.size() == 1 && std::abs(items[0].number()) < 1e15 &&
            (function == "int" || function == "float"))
            return function == "int" ? Value(static_cast<std::int64_t>(items[0].number()))
                                     : Value(items[0].number());
        refuse(fmt("{}(…) is worked out only on numbers and lists", function));
    }

    void spend(std::int64_t size) {
        m_copied += size;
        if (m_copied > copyLimit)
            refuse(fmt("the variables expand past the limit of {} values", copyLimit));
    }

    void addItem(Value::List& items) {
        if (!accept("*"))
            items.push_back(sum());
        else if (const Value unpacked = sum(); unpacked.isList())
            items.append_range(unpacked.list());
        else
            refuse("only a list or a tuple can be unpacked with *");
    }

    Value::List itemsUntil(std::string_view closing) {
        Value::List items;
        while (!accept(closing)) {
            addItem(items);
            if (!at(closing))
                expect(",");
        }
        return items;
    }

    /// The inside of {...} or of dict(...).
    Value entriesUntil(std::string_view closing) {
        Value entries = Value::Map();
        while (!accept(closing)) {
            spend(std::ssize(entries.map()) / 16);
            if (accept("**")) {
                const Value unpacked = sum();
                for (const auto& [key, value] : unpacked.map())
                    entries.set(key, value);
            } else {
                if (closing == ")" && current().kind != Kind::Name)
                    unknown();
                const Value key = closing == ")" ? Value(m_tokens[m_next++].text) : sum();
                if (!key.isText())
                    refuse("only text can be a key here");
                expect(closing == ")" ? "=" : ":");
                entries.set(key.text(), sum());
            }
            if (!at(closing))
                expect(",");
        }
        return entries;
    }

    std::span<const Token> m_tokens;
    const Names& m_names;
    std::int64_t& m_copied;
    std::size_t m_next = 0;
    int m_depth = 0;
};

} // namespace

Value evaluate(std::span<const Token> tokens, const Names& names, std::int64_t& copied) {
    return Evaluator(tokens, names, copied).evaluateAll();
}

} // namespace auglens::python
