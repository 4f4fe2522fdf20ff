#include "core/formats/python_objects.h"

#include "core/formats/python_operations.h"

#include <algorithm>

namespace auglens::python {
namespace {

using Kind = Token::Kind;

bool holds(const Value& value, int identity) {
    const auto inside = [&](const Value& inner) { return holds(inner, identity); };
    return value.identity() == identity || std::ranges::any_of(value.list(), inside) ||
           std::ranges::any_of(value.map(), inside, &Value::Map::value_type::second);
}

Value replaced(const Value& value, int identity, const Value& with) {
    return value.identity() == identity ? with : withEach(value, [&](const Value& inner) {
        return replaced(inner, identity, with);
    });
}

} // namespace

void ConfigObjects::inherit(const Value& base) {
    for (const auto& [name, value] : base.map())
        m_variables.emplace(std::string(basePrefix) + name, identified(deepCopy(value), true));
}

Value ConfigObjects::identified(const Value& value, bool isInherited) {
    Value result =
        withEach(value, [&](const Value& inner) { return identified(inner, isInherited); });
    if (result.identity() == 0 && (result.isMap() || (result.isList() && !result.isTuple()))) {
        result.setIdentity(++m_lastIdentity);
        if (isInherited)
            m_inherited.insert(m_lastIdentity);
    }
    return result;
}

void ConfigObjects::replace(int identity, const Value& with) {
    for (auto& [name, known] : m_variables) {
        if (identity == 0 || !known)
            continue;
        if (holds(*known, identity))
            known = replaced(*known, identity, with);
        requireWithinLimits(*known, m_copied);
    }
}

/// Takes ".name" or "[key]" off the front.
std::optional<Value> ConfigObjects::takeKey(Tokens& tokens) {
    if (tokens.size() < 2 || !(tokens[0].is(".") || (tokens[0].is("[") && !tokens[1].is("]"))))
        return std::nullopt;
    const Tokens all = tokens;
    const std::size_t last = all[0].is(".") ? 1 : std::min(findOutside(all, "]"), all.size() - 1);
    tokens = all.subspan(last + 1);
    return last == 1 ? Value(all[1].text) : evaluate(all.subspan(1, last - 1), m_names, m_copied);
}

/// `rest` begins with "=" or with something like "*=".
Value ConfigObjects::newValue(Tokens target, Tokens rest, bool isInherited) try {
    std::vector<Token> expression(rest.begin() + 1, rest.end());
    if (const int line = rest[0].line; !rest[0].is("=")) {
        expression.insert(expression.begin(), {{Kind::Symbol, rest[0].text.substr(0, 1), line},
                                               {Kind::Symbol, "(", line}});
        expression.insert_range(expression.begin(), target);
        expression.push_back({Kind::Symbol, ")", line});
    }
    const Value value = evaluate(expression, m_names, m_copied);
    return identified(isInherited ? deepCopy(value) : value, isInherited);
} catch (const Unknown& unknown) {
    return standInFor(unknown);
}

bool ConfigObjects::follow(Tokens tokens, bool isSure) {
    const bool deletes = tokens.size() > 1 && tokens[0].is("del");
    const Token& first = tokens[deletes ? 1 : 0];
    Tokens rest = tokens.subspan(deletes ? 2 : 1);
    std::string name = first.text;
    Value object;
    try {
        if (name == "_base_" && rest.size() > 1 && !rest[0].is("="))
            name = std::string(basePrefix) + takeKey(rest).value_or("").text();
        const Known* known = m_names.find(name);
        object = known ? known->value_or(Value()) : Value();
        std::optional<Value> key = takeKey(rest);
        while (const std::optional<Value> next = key ? takeKey(rest) : std::nullopt)
            object = element(object, *std::exchange(key, next));
        const bool assigns = rest.size() > 1 && rest[0].kind == Kind::Symbol &&
                             rest[0].text.ends_with('=') && !rest[0].is("==");
        const Tokens target = tokens.first(tokens.size() - rest.size());
        if (!key && name.starts_with(basePrefix) && (deletes || assigns)) {
            if (deletes && isSure)
                m_variables.erase(name);
            else
                m_variables.insert_or_assign(name, isSure ? newValue(target, rest, true)
                                                          : changedAt(first, name));
            return true;
        }
        if (!key || object.identity() == 0 ||
            !(deletes || assigns || (!rest.empty() && rest[0].is("("))))
            return false;
        if (!isSure || (deletes && !rest.empty()) || object.find(unknownKey))
            throw Error("not followed");

        const bool isInherited = m_inherited.contains(object.identity());
        Change change{deletes ? "del" : assigns ? "=" : key->text(), {*key}, {}, isInherited};
        if (assigns) {
            change.arguments.push_back(newValue(target, rest, isInherited));
        } else if (!deletes) {
            std::vector<Token> call{{Kind::Name, "Arguments", first.line}};
            call.append_range(rest);
            change.keywords = evaluate(call, m_names, m_copied);
            change.arguments = change.keywords[positionalKey].list();
            change.keywords.erase(positionalKey);
            change.keywords.erase(classKey);
        }
        Value result = changed(object, change);
        result.setIdentity(object.identity());
        object = identified(result, isInherited);
    } catch (const Error&) {
        spoil(object, changedAt(first, name).error());
        return object.identity() != 0;
    }
    replace(object.identity(), object);
    return true;
}

} // namespace auglens::python
