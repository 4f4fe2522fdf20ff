#include "core/checks/intentions.h"

#include "core/checks/fixes.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

double tidied(double number) {
    return numberIn(fmt("{:.12g}", number)).number();
}

struct Reader {
    const Planner& planner;
    const ResolvedStage& resolved;
    std::vector<Problem>& problems;
    const Stage& stage = *resolved.stage;
    const Schema& schema = resolved.transform->schema;
    const Args args{schema.params, stage.args};

    void report(Severity severity, const char* rule, std::string message,
                std::optional<Fix> fix = {}) const {
        problems.push_back({severity, rule, std::move(message), stage.id, std::move(fix)});
    }

    void scales() const {
        if (const Range range = args.has("scale_limit") ? args.range("scale_limit") : Range();
            range.low > 0)
            report(
                Severity::Warning, "offset-scale",
                fmt("1 is added to “scale_limit”, so the factor is {:g} to {:g}, and training "
                    "never sees an image at its own size or smaller.",
                    1 + range.low, 1 + range.high),
                range.low <= 1 && range.high >= 1
                    ? std::optional(setting(stage.id, "scale_limit",
                                            pairOf(tidied(range.low - 1), tidied(range.high - 1))))
                    : std::nullopt);
        if (stage.type != "albumentations.Affine")
            return;
        if (const Range range = args.range("scale");
            range.high < 0.5 && (range.low <= 0 || args["scale"].isNumber()))
            report(Severity::Warning, "offset-scale",
                   fmt("Here “scale” is the factor itself, not an offset from 1, so the image "
                       "shrinks to {} of its size or less.",
                       percentText(std::abs(range.high))),
                   setting(stage.id, "scale",
                           pairOf(tidied(1 - std::max(-range.low, range.high)),
                                  tidied(1 + range.high))));
        for (const char* name : {"rotate", "shear", "translate_percent", "translate_px"})
            if (const Value& value = args[name]; value.isNumber() && value.number() != 0)
                report(Severity::Warning, "fixed-amount",
                       fmt("In Affine, a single “{0}” means exactly {1}, not from −{1} to {1}, so "
                           "every sample gets the same.",
                           name, brief(value)),
                       setting(stage.id, name,
                               value.isInteger()
                                   ? pairOf(-std::abs(value.integer()), std::abs(value.integer()))
                                   : pairOf(-std::abs(value.number()), std::abs(value.number()))));
    }

    void weights() const {
        if (stage.type != "albumentations.OneOf")
            return;
        std::vector<std::string> parts;
        bool differs = false;
        for (std::size_t place = 0; place < resolved.children.size(); ++place) {
            const ResolvedStage& child = planner.stages()[resolved.children[place]];
            const double chance = resolved.p * resolved.shares[place];
            differs |=
                child.stage->args.find("p") && child.p < 1 && std::abs(chance - child.p) > 1e-6;
            parts.push_back(fmt("{} {}", child.stage->id, percentText(chance)));
        }
        if (differs)
            report(
                Severity::Note, "weights-not-chances",
                fmt("The probabilities inside are weights, times its own p of {:g}: {}, none {}.",
                    resolved.p, join(parts), percentText(1 - resolved.p)));
    }

    /// A stage that prepares the model's input, and that no later one stands in for.
    void skipping() const {
        const bool isTensor = schema.family == "Tensor";
        const Param* p = schema.param("p");
        if (!p || p->initial != Value(1) || resolved.p <= 0 || resolved.p >= 1 ||
            !(isTensor || (schema.family == "Size and crop" && resolved.p == 0.5)))
            return;
        const std::vector<const Stage*> path = pathTo(planner.pipeline(), stage.id);
        const auto later = std::span(planner.stages()).subspan(resolved.end);
        if ((path.size() > 1 && !path[path.size() - 2]->type.ends_with(".Compose")) ||
            (!isTensor && std::ranges::any_of(later, [&](const ResolvedStage& each) {
                return each.chance == 1 && each.transform &&
                       each.transform->schema.family == schema.family;
            })))
            return;
        report(Severity::Warning, "sometimes-skipped",
               fmt("Its p is {:g}, so {} of the samples reach the model without it.{}", resolved.p,
                   percentText(1 - resolved.p),
                   resolved.p == 0.5 ? " A.load gives that p to a stage that has none." : ""),
               setting(stage.id, "p", 1.0));
    }
};

} // namespace

std::vector<Problem> checkIntentions(const Planner& planner) {
    std::vector<Problem> problems;
    for (const ResolvedStage& resolved : planner.stages()) {
        if (!resolved.enabled || !resolved.transform || !resolved.refusal.empty() ||
            libraryOf(resolved.stage->type) != "albumentations")
            continue;
        const Reader reader{planner, resolved, problems};
        reader.scales();
        reader.weights();
        reader.skipping();
    }
    return problems;
}

} // namespace auglens
