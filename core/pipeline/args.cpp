#include "core/pipeline/args.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace auglens {
namespace {

using Kind = Param::Kind;

/// Keeps sums of whole arguments within an int.
constexpr double largestWhole = 1e8;

std::string mustBe(std::string_view wanted, const Value& value) {
    const bool bracketed = value.text().starts_with('(');
    return fmt("must be {}, not {}{}", wanted, brief(value),
               bracketed ? " (YAML writes a pair in square brackets)" : "");
}

std::string numberFault(const Param& param, const Value& value, Range limits) {
    if (!value.isNumber() || !std::isfinite(value.number()))
        return mustBe("a number", value);
    if (param.whole) {
        if (!value.isWhole())
            return mustBe("a whole number", value);
        if (std::abs(value.number()) > largestWhole)
            return fmt("is {}, past the limit of {:.0f}", brief(value), largestWhole);
    }
    if (value.number() >= limits.low && value.number() <= limits.high)
        return {};
    if (std::isinf(limits.high))
        return mustBe(fmt("at least {}", limits.low), value);
    return mustBe(fmt("between {} and {}", limits.low, limits.high), value);
}

std::string listFault(const Param& param, const Value& value) {
    for (const Value& item : value.list())
        if (std::string fault = numberFault(param, item, param.limits); !fault.empty())
            return fault;
    return {};
}

std::string rangeFault(const Param& param, const Value& value) {
    if (value.isNumber() && param.fromScalar)
        return numberFault(param, value, param.scalarLimits);
    if (value.list().size() != 2)
        return mustBe(param.fromScalar ? "a number or a pair [low, high]" : "a pair [low, high]",
                      value);
    if (std::string fault = listFault(param, value); !fault.empty())
        return fault;
    const bool reversed = value.list()[0].number() > value.list()[1].number();
    return reversed && param.reversed == Param::Reversed::Refused
               ? mustBe("in the order [low, high]", value)
               : std::string();
}

std::string axesFault(const Param& param, const Value& value) {
    if (value.map().empty())
        return "needs an entry x or y";
    for (const auto& [axis, range] : value.map()) {
        if (axis != "x" && axis != "y")
            return fmt("has the entry “{}”, but takes only x and y", axis);
        if (std::string fault = rangeFault(param, range); !fault.empty())
            return fault;
    }
    return {};
}

std::string choiceFault(const Param& param, const Value& value) {
    std::vector<std::string> options;
    for (const Choice& choice : param.choices) {
        if (choice.value == value)
            return {};
        options.push_back(choice.value.isNumber()
                              ? fmt("{} ({})", brief(choice.value), choice.label)
                              : brief(choice.value));
    }
    return mustBe("one of " + join(options), value);
}

std::string recordFault(const Param& param, const Value& value) {
    if (!value.isMap())
        return mustBe("a map of names to values", value);
    const std::vector<Problem> inner = validateArgs(param.fields, value);
    return inner.empty() ? std::string() : "is wrong: " + inner.front().message;
}

std::string sentence(std::string text) {
    if (!text.ends_with('.') && !text.ends_with('?'))
        text += '.';
    return text;
}

} // namespace

Range rangeAsGiven(const Param& param, const Value& value, Axis axis) {
    if (value.isMap()) {
        const Value* own = value.find(axis == Axis::X ? "x" : "y");
        return rangeAsGiven(param, own ? *own : param.missingAxis);
    }
    Range range = value.isNumber() ? param.fromScalar(value.number())
                                   : Range{value.list()[0].number(), value.list()[1].number()};
    if (param.reversed == Param::Reversed::Sorted && range.low > range.high)
        std::swap(range.low, range.high);
    return range;
}

Range rangeOf(const Param& param, const Value& value, Axis axis) {
    const Range given = rangeAsGiven(param, value, axis);
    return param.adjust ? param.adjust(given) : given;
}

std::string faultIn(const Param& param, const Value& value) {
    if ((value.isNull() && param.nullable) || (param.isOtherForm && param.isOtherForm(value)))
        return {};
    switch (param.kind) {
    case Kind::Flag:
        return value.isBool() ? std::string() : mustBe("true or false", value);
    case Kind::Number:
    case Kind::Delta:
        return numberFault(param, value, param.limits);
    case Kind::Range:
        return value.isMap() && param.hasAxes() ? axesFault(param, value)
                                                : rangeFault(param, value);
    case Kind::Size:
        return value.list().size() == 2 ? listFault(param, value)
                                        : mustBe("a pair [height, width]", value);
    case Kind::Numbers:
        if (!param.lengths.empty() &&
            !std::ranges::contains(param.lengths, value.isNumber()           ? 1
                                                  : value.list().size() == 1 ? 0
                                                                             : value.list().size()))
            return mustBe(fmt("a list whose length is in {}", brief(Value::listOf(param.lengths))),
                          value);
        if (value.isNumber())
            return numberFault(param, value, param.limits);
        return value.list().empty() ? mustBe("a number, or a list with one per channel", value)
                                    : listFault(param, value);
    case Kind::Choice:
        return choiceFault(param, value);
    case Kind::Text:
        return value.isText() ? std::string() : mustBe("text", value);
    case Kind::Record:
        return recordFault(param, value);
    case Kind::Data:
        break;
    }
    return param.fault ? param.fault(value) : std::string();
}

std::vector<Problem> validateArgs(const std::vector<Param>& params, const Value& given) {
    std::vector<Problem> problems;
    std::vector<std::string> known;
    for (const Param& param : params) {
        known.push_back(param.name);
        const Value* value = given.find(param.name);
        if (!value) {
            if (param.required)
                problems.push_back({Severity::Error, "missing-argument",
                                    fmt("“{}” has no default and must be given.", param.name)});
        } else if (const std::string fault = faultIn(param, *value); !fault.empty()) {
            problems.push_back(
                {Severity::Error, "invalid-argument", sentence(fmt("“{}” {}", param.name, fault))});
        } else if (!param.excludes.empty() && !value->isNull() && !given[param.excludes].isNull() &&
                   param.name < param.excludes) {
            problems.push_back(
                {Severity::Error, "invalid-argument",
                 fmt("“{}” and “{}” cannot both be given.", param.name, param.excludes)});
        } else if (param.adjust && rangeOf(param, *value) != rangeAsGiven(param, *value)) {
            const Range used = rangeOf(param, *value);
            problems.push_back({Severity::Warning, "adjusted-argument",
                                fmt("The library changes “{}” from {} to [{}, {}], with a warning. "
                                    "The preview and exports use the changed value.",
                                    param.name, brief(*value), used.low, used.high)});
        }
    }
    for (const auto& [name, value] : given.map()) {
        if (std::ranges::contains(known, name))
            continue;
        std::string hint = suggestion(name, known);
        if (hint.empty())
            hint = known.empty() ? " It takes none." : fmt(" It takes {}.", join(known));
        problems.push_back(
            {Severity::Error, "unknown-argument", fmt("There is no argument “{}”.{}", name, hint)});
    }
    return problems;
}

const Param& Args::param(std::string_view name) const {
    const auto found = std::ranges::find(m_params, name, &Param::name);
    if (found == m_params.end())
        throw std::out_of_range(fmt("the schema has no argument {}", name));
    return *found;
}

const Value& Args::operator[](std::string_view name) const {
    const Value* given = m_given.find(name);
    return given ? *given : param(name).initial;
}

Range Args::range(std::string_view name, Axis axis) const {
    return rangeOf(param(name), (*this)[name], axis);
}

std::vector<double> Args::numbers(std::string_view name) const {
    const Value& value = (*this)[name];
    if (value.isNumber())
        return {value.number()};
    std::vector<double> result;
    for (const Value& item : value.list())
        result.push_back(item.number());
    return result;
}

} // namespace auglens
