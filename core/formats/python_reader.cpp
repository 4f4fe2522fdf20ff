#include "core/formats/python_reader.h"

#include "core/formats/python_tokens.h"
#include "core/formats/yaml.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace auglens {
namespace {

using python::Token;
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
    Evaluator(std::span<const Token> tokens, const PythonVariables& variables, std::int64_t& copied)
        : m_tokens(tokens), m_variables(variables), m_copied(copied) {}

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
        throw Error(fmt("line {}: {}", current().line, why));
    }
    [[noreturn]] void unknown() const {
        refuse(fmt("“{}” cannot be worked out without running the file; write the value itself",
                   current().text));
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
        const Value result = symbol == "+"   ? a + b
                             : symbol == "-" ? a - b
                             : symbol == "*" ? a * b
                             : symbol == "/" ? a / b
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
        const Value value = current().kind == Kind::Name ? variable() : numberIn(current().text);
        if (current().kind != Kind::Name && (current().kind != Kind::Number || !value.isNumber()))
            unknown();
        ++m_next;
        return value;
    }

    Value variable() {
        if (at("True") || at("False"))
            return at("True");
        if (at("None"))
            return {};
        const auto found = m_variables.find(current().text);
        if (found == m_variables.end())
            unknown();
        if (!found->second)
            throw Error(found->second.error());
        spend(0); // before the walk below, which a file past the limit could repeat without end
        const Extent extent = extentOf(*found->second);
        spend(extent.size);
        if (m_depth + extent.depth > deepestValue)
            refuse(fmt("values are nested past the limit of {} levels", deepestValue));
        return *found->second;
    }

    void spend(std::int64_t size) {
        m_copied += size;
        if (m_copied > copyLimit)
            refuse(fmt("the variables expand past the limit of {} values", copyLimit));
    }

    Value::List itemsUntil(std::string_view closing) {
        Value::List items;
        while (!accept(closing)) {
            if (!accept("*"))
                items.push_back(sum());
            else if (const Value unpacked = sum(); unpacked.isList())
                items.append_range(unpacked.list());
            else
                refuse("only a list or a tuple can be unpacked with *");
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
                if (current().kind != (closing == ")" ? Kind::Name : Kind::Text))
                    unknown();
                const std::string& key = m_tokens[m_next++].text;
                expect(closing == ")" ? "=" : ":");
                entries.set(key, sum());
            }
            if (!at(closing))
                expect(",");
        }
        return entries;
    }

    std::span<const Token> m_tokens;
    const PythonVariables& m_variables;
    std::int64_t& m_copied;
    std::size_t m_next = 0;
    int m_depth = 0;
};

/// Makes a variable unknown, with all that share its contents, since Python does not copy them.
void forget(const std::string& name, const std::string& why, PythonVariables& variables,
            std::multimap<std::string, std::string>& links) {
    for (std::vector<std::string> pending{name}; !pending.empty();) {
        const std::string next = std::move(pending.back());
        pending.pop_back();
        variables[next] = std::unexpected(why);
        while (auto link = links.extract(next))
            pending.push_back(link.mapped());
    }
}

bool isMutable(const std::expected<Value, std::string>& value) {
    return value && (value->isMap() || (value->isList() && !value->isTuple()));
}

} // namespace

PythonVariables readPythonVariables(std::string_view source) {
    PythonVariables variables;
    std::multimap<std::string, std::string> links;
    std::int64_t copied = 0;
    for (const auto& [isIndented, tokens] : python::tokenize(source)) {
        if (!isIndented && tokens.size() > 2 && tokens[0].kind == Kind::Name && tokens[1].is("=")) {
            std::expected<Value, std::string> value;
            try {
                value = Evaluator(std::span(tokens).subspan(2), variables, copied).evaluateAll();
            } catch (const Error& error) {
                value = std::unexpected(error.what());
            }
            for (const Token& token : std::span(tokens).subspan(2)) {
                const auto used = variables.find(token.text);
                if (token.kind == Kind::Name && used != variables.end() &&
                    isMutable(used->second)) {
                    links.emplace(token.text, tokens[0].text);
                    links.emplace(tokens[0].text, token.text);
                }
            }
            variables[tokens[0].text] = std::move(value);
            continue;
        }
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const bool begins = i == 0 || tokens[i - 1].is(":") || tokens[i - 1].is("del") ||
                                tokens[i - 1].is("in");
            if (begins && tokens[i].kind == Kind::Name && variables.contains(tokens[i].text))
                forget(tokens[i].text,
                       fmt("line {}: “{}” may be changed here, which cannot be followed without "
                           "running the file; write the final value itself",
                           tokens[i].line, tokens[i].text),
                       variables, links);
        }
    }
    return variables;
}

Value evaluatePython(std::string_view expression) {
    const std::vector<python::Statement> statements = python::tokenize(expression);
    if (statements.size() != 1)
        throw Error("this is not one Python expression");
    std::int64_t copied = 0;
    return Evaluator(statements[0].tokens, {}, copied).evaluateAll();
}

} // namespace auglens
