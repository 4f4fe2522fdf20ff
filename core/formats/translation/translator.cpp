#include "core/formats/translation/translator.h"

#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens::translation {
namespace {

class Impossible : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Translator {
public:
    Translator(const Pipeline& pipeline, const Direction& direction)
        : m_direction(direction), m_stages(resolveStages(pipeline)), m_result{pipeline} {}

    Translation run() && {
        m_result.pipeline.stages.clear();
        for (std::size_t index = 0; index < m_stages.size(); index = m_stages[index].end)
            m_result.pipeline.stages.append_range(translated(index, false));
        return std::move(m_result);
    }

private:
    std::vector<Stage> translated(std::size_t index, bool isChosen) {
        const ResolvedStage& resolved = m_stages[index];
        const Stage& stage = *resolved.stage;
        const bool isForeign = libraryOf(stage.type) == m_direction.from;
        const bool forces =
            isForeign && resolved.transform && resolved.transform->schema.forcesChoice;
        std::vector<std::vector<Stage>> children;
        children.reserve(resolved.children.size());
        for (const std::size_t child : resolved.children)
            children.push_back(translated(child, forces));

        const auto rule = m_direction.rules.find(shortName(stage.type));
        if (isForeign && rule != m_direction.rules.end() && resolved.transform &&
            resolved.refusal.empty()) {
            try {
                return byRule(rule->second, resolved, children, isChosen);
            } catch (const Impossible& why) {
                m_result.grades.push_back({stage.id, stage.type, Fidelity::Impossible,
                                           fmt("{} has no counterpart to this stage {}.",
                                               libraryTitle(m_direction.to), why.what())});
            }
        }
        Stage kept = stage;
        kept.stages.clear();
        for (std::vector<Stage>& each : children)
            kept.stages.append_range(each.size() == 1 ? std::move(each) : grouped(std::move(each)));
        return {std::move(kept)};
    }

    /// One stage, which can stand where one stood among others.
    std::vector<Stage> grouped(std::vector<Stage> stages) const {
        if (stages.empty())
            return {};
        return {Stage{.type = fmt("{}.Compose", m_direction.to), .stages = std::move(stages)}};
    }

    std::vector<Stage> byRule(Rule rule, const ResolvedStage& resolved,
                              std::vector<std::vector<Stage>> children, bool isChosen) {
        const Stage& stage = *resolved.stage;
        const Schema& schema = resolved.transform->schema;
        Source source{stage, {schema.params, stage.args}, std::move(children), m_white};
        std::vector<Stage> stages = rule(source);
        if (!stages.empty() && stages.front().id.empty())
            stages.front().id = stage.id;
        const bool isCertain = schema.gating == Schema::Gating::Never ||
                               (isChosen && schema.gating == Schema::Gating::Usual);
        std::string note = join(source.differences, "; ");
        m_result.grades.push_back(
            {stage.id, stage.type, note.empty() ? Fidelity::Exact : Fidelity::Close,
             note.empty() ? "" : fmt("In {}, {}.", libraryTitle(m_direction.to), note)});
        return stages.empty()
                   ? stages
                   : m_direction.withChance(std::move(stages), isCertain ? 1 : resolved.p);
    }

    const Direction& m_direction;
    std::vector<ResolvedStage> m_stages;
    Translation m_result;
    double m_white = 255;
};

} // namespace

void Source::impossibleIf(bool condition, const std::string& why) {
    if (condition)
        throw Impossible(why);
}

std::vector<Stage> Source::allChildren() const {
    std::vector<Stage> all;
    for (const std::vector<Stage>& each : children)
        all.append_range(each);
    return all;
}

Translation translate(const Pipeline& pipeline, const Direction& direction) {
    return Translator(pipeline, direction).run();
}

Value tidy(double number) {
    return numberIn(fmt("{:.12g}", number + 0.0));
}

Value pairOf(Range range) {
    return auglens::pairOf(tidy(range.low), tidy(range.high));
}

Range negated(Range range) {
    return {-range.high, -range.low};
}

Value scaled(const std::vector<double>& numbers, double factor) {
    Value::List items;
    for (const double number : numbers)
        items.emplace_back(tidy(number * factor).number());
    return Value::tuple(std::move(items));
}

} // namespace auglens::translation
