#include "core/pipeline/schema.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace auglens {
namespace {

Value targetNames(const std::vector<Target>& targets) {
    Value::List names;
    for (const Target target : targets)
        names.emplace_back(nameOf(target));
    return names;
}

Value paramsToValue(const std::vector<Param>& params) {
    constexpr std::array kinds{"flag",    "number", "range", "delta",  "size",
                               "numbers", "choice", "text",  "record", "data"};
    Value::List described;
    for (const Param& param : params) {
        Value entry = Value::Map{{"name", param.name},
                                 {"kind", kinds[static_cast<int>(param.kind)]},
                                 {"required", param.required},
                                 {"help", param.help}};
        if (!param.required)
            entry.set("default", param.initial);
        if (param.whole)
            entry.set("whole", true);
        if (std::isfinite(param.limits.low))
            entry.set("minimum", param.limits.low);
        if (std::isfinite(param.limits.high))
            entry.set("maximum", param.limits.high);
        if (!param.unit.empty())
            entry.set("unit", param.unit);
        if (!param.draws.empty())
            entry.set("draws", Value::listOf(param.draws));
        if (!param.fields.empty())
            entry.set("fields", paramsToValue(param.fields));
        Value::List choices;
        for (const Choice& choice : param.choices)
            choices.push_back(choice.value);
        if (!choices.empty())
            entry.set("choices", std::move(choices));
        described.push_back(std::move(entry));
    }
    return described;
}

} // namespace

Value pairOf(Value first, Value second) {
    return Value::tuple({std::move(first), std::move(second)});
}

Param flag(std::string name, bool initial, std::string help) {
    return {.name = std::move(name),
            .kind = Param::Kind::Flag,
            .initial = initial,
            .help = std::move(help)};
}

Param oneOfTexts(std::string name, const std::vector<std::string>& options, std::string help) {
    Param param{.name = std::move(name),
                .kind = Param::Kind::Choice,
                .initial = options.front(),
                .help = std::move(help)};
    for (const std::string& option : options)
        param.choices.push_back({option, option});
    return param;
}

std::string_view nameOf(Target target) {
    return std::array{"image", "masks", "boxes", "keypoints"}[static_cast<int>(target)];
}

const Param* Schema::param(std::string_view name) const {
    const auto found = std::ranges::find(params, name, &Param::name);
    return found == params.end() ? nullptr : &*found;
}

bool Schema::movesPixels() const {
    return !isContainer && std::ranges::contains(touches, Target::Boxes);
}

std::vector<std::string> Schema::pinnable() const {
    std::vector<std::string> names = draws;
    for (const Param& param : params)
        names.append_range(param.draws);
    return names;
}

Value toValue(const Schema& schema) {
    return Value::Map{{"type", schema.type},
                      {"family", schema.family},
                      {"summary", schema.summary},
                      {"container", schema.isContainer},
                      {"params", paramsToValue(schema.params)},
                      {"draws", Value::listOf(schema.pinnable())},
                      {"needs", targetNames(schema.needs)},
                      {"touches", targetNames(schema.touches)}};
}

} // namespace auglens
