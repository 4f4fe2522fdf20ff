#include "core/formats/python_evaluator.h"

#include "core/formats/python_constants.h"
#include "core/formats/python_operations.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <map>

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
        while (at("[") || (at(".") && m_next + 1 < m_tokens.size()))
            value = subscripted(value);
        if (accept("**"))
            value = combine("**", value, factor());
        if (value.line() == 0)
            value.setLine(line);
        --m_depth;
        return value;
    }

    /// Gives an operation's error its line.
    template <class Operation>
    Value located(const Operation& operation) const try {
        return operation();
    } catch (const Error& error) {
        refuse(error.what());
    }

    Value subscripted(const Value& value) {
        if (value.find(unknownKey))
            requireKnown(value);
        if (accept(".")) {
            const std::string& key = m_tokens[m_next++].text;
            return located([&] { return element(value, key); });
        }
        expect("[");
        const Value key = at(":") ? Value() : sum();
        const bool isSlice = accept(":");
        const Value end = at("]") || at(":") || !isSlice ? Value() : sum();
        const Value step = accept(":") && !at("]") ? sum() : Value();
        expect("]");
        return located(
            [&] { return isSlice ? sliced(value, key, end, step) : element(value, key); });
    }

    /// Where the next of `words` stands outside all further brackets, or else the closing bracket.
    std::size_t placeOf(std::initializer_list<std::string_view> words) {
        std::size_t place = m_next;
        for (int depth = 0; place < m_tokens.size(); ++place) {
            const auto isAny = [&](std::initializer_list<std::string_view> some) {
                return std::ranges::any_of(
                    some, [&](std::string_view word) { return m_tokens[place].is(word); });
            };
            depth += isAny({"(", "[", "{"}) ? 1 : isAny({")", "]", "}"}) ? -1 : 0;
            if (depth < 0 || (depth == 0 && isAny(words)))
                break;
        }
        return place;
    }

    /// After the opening bracket; `loop` is the place of its "for".
    Value comprehension(std::size_t loop) {
        const std::size_t body = std::exchange(m_next, loop + 1);
        std::vector<std::string> names;
        for (; m_next < m_tokens.size() && !at("in"); ++m_next)
            if (current().kind == Kind::Name)
                names.push_back(current().text);
        expect("in");
        const Value over = sum();
        expect("]");
        if (!over.isList())
            refuse("only a list or a range can be looped over");
        const std::size_t end = m_next;
        const auto outer = m_locals;
        Value::List items;
        for (const Value& item : over.list()) {
            spend(static_cast<std::int64_t>(loop - body));
            for (std::size_t index = 0; index < names.size(); ++index)
                m_locals.insert_or_assign(names[index], names.size() == 1 ? item : located([&] {
                                              return element(item, index);
                                          }));
            m_next = body;
            items.push_back(sum());
            expect("for");
        }
        m_locals = outer;
        m_next = end;
        return items;
    }

    /// In a config, what is unknown spoils only its own entry.
    Value entryValue() {
        const auto [start, depth] = std::pair(m_next, m_depth);
        try {
            Value value = sum();
            if (!at(",") && !at(")") && !at("}"))
                unknown();
            return value;
        } catch (const Unknown& error) {
            if (!m_names.isConfig() || m_copied > copyLimit)
                throw;
            std::tie(m_next, m_depth) = std::pair(start, depth);
            m_next = placeOf({","});
            return standInFor(error);
        }
    }

    Value atom() {
        if (accept("[")) {
            const std::size_t loop = placeOf({",", "for"});
            return loop < m_tokens.size() && m_tokens[loop].is("for") ? comprehension(loop)
                                                                      : Value(itemsUntil("]"));
        }
        if (at("{") && at("{", 1) && at("_base_", 2)) {
            m_next += 2;
            Value inherited = deepCopy(sum());
            expect("}");
            expect("}");
            return inherited;
        }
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
            const bool isInherited = m_names.isConfig() && text.starts_with("{{_base_.") &&
                                     text.ends_with("}}") &&
                                     text.find_first_of("'\"\n#\\([") == std::string::npos;
            return isInherited ? evaluate(tokenize(text)[0].tokens, m_names, m_copied)
                               : Value(text);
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
        m_next = placeOf({":"});
        m_next = placeOf({","});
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
        const bool copies = parts.size() > 1 && parts.back() == "copy" && at("(") && at(")", 1);
        if (copies) {
            m_next += 2;
            parts.pop_back();
        } else if (accept("(")) {
            return call(m_names.qualified(whole));
        }

        for (std::vector<std::string> keys; !parts.empty(); parts.pop_back()) {
            const auto local = m_locals.find(join(parts, "."));
            if (const Known* known =
                    local != m_locals.end() ? &local->second : m_names.find(join(parts, "."))) {
                if (!*known)
                    throw Unknown(known->error().what(),
                                  keys.empty() ? known->error().name : whole);
                spend(0); // before the walk below, which a file past the limit could repeat without
                          // end
                const Extent extent = extentOf(**known);
                spend(extent.size);
                if (m_depth + extent.depth > deepestValue)
                    refuse(fmt("values are nested past the limit of {} levels", deepestValue));
                Value value = std::ranges::fold_left(
                    keys, **known, [&](const Value& outer, const std::string& key) {
                        if (outer.find(unknownKey))
                            requireKnown(outer);
                        return located([&] { return element(outer, key); });
                    });
                if (copies)
                    value.setIdentity(0);
                return value;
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
        if (!isClass && !isBuiltin(function))
            refuse(fmt("{}(…) cannot be worked out without running the file", function));
        while (!at(")") && !isNamed()) {
            addItem(positional);
            if (!at(")"))
                expect(",");
        }
        Value described = entriesUntil(")");
        if (!isClass) {
            Value result = located([&] { return builtin(function, positional); });
            spend(std::ssize(result.list()));
            return result;
        }
        described.set(classKey, function);
        if (!positional.empty())
            described.set(positionalKey, std::move(positional));
        return described;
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
            if (accept("**") || (closing == ")" && at("{"))) {
                const Value unpacked = sum();
                requireKnown(unpacked.find(unknownKey) ? unpacked : Value());
                for (const auto& [key, value] : unpacked.map())
                    entries.set(key, value);
            } else {
                if (closing == ")" && current().kind != Kind::Name)
                    unknown();
                const Value key = closing == ")" ? Value(m_tokens[m_next++].text) : sum();
                if (!key.isText())
                    refuse("only text can be a key here");
                expect(closing == ")" ? "=" : ":");
                entries.set(key.text(), entryValue());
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
    /// The variables of the comprehensions around.
    std::map<std::string, Known> m_locals;
};

} // namespace

void requireWithinLimits(const Value& value, std::int64_t& copied) {
    const Extent extent = extentOf(value);
    copied += extent.size;
    if (copied > copyLimit || extent.depth > deepestValue)
        throw Error("the value is past the limits");
}

Known changedAt(const Token& where, const std::string& name) {
    return std::unexpected(Unknown(
        fmt("line {}: “{}” may be changed here, which cannot be followed without running the file",
            where.line, name),
        name));
}

Value standInFor(const Unknown& unknown) {
    return Value::Map{{std::string(unknownKey), unknown.what()},
                      {std::string(unknownNameKey), unknown.name}};
}

void requireKnown(const Value& value) {
    if (value.find(unknownKey))
        throw Unknown(value[unknownKey].text(), value[unknownNameKey].text());
    std::ranges::for_each(value.list(), requireKnown);
    std::ranges::for_each(value.map(), requireKnown, &Value::Map::value_type::second);
}

Value evaluate(std::span<const Token> tokens, const Names& names, std::int64_t& copied) {
    return Evaluator(tokens, names, copied).evaluateAll();
}

} // namespace auglens::python
