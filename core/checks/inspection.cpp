#include "core/checks/inspection.h"

#include "core/audit/padding.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

/// Of the values in the probe, once they are in the units of `info`.
double shareOutsideUnit(const Image& probe, const ImageInfo& info) {
    const ImageInfo& own = probe.info();
    int outside = 0;
    for (int y = 0; y < own.height; ++y) {
        for (int x = 0; x < own.width; ++x) {
            for (int c = 0; c < own.channels; ++c) {
                const double level =
                    (probe.at(y, x, c) - own.black[c]) / (own.white[c] - own.black[c]);
                const double value = std::lerp(info.black[c], info.white[c], level);
                outside += value < 0 || value > 1 ? 1 : 0;
            }
        }
    }
    return 1.0 * outside / (own.height * own.width * own.channels);
}

void inspectFile(const Planner& planner, const Plan& plan, const CheckInput& input,
                 std::vector<Problem>& found) {
    const ImageInfo& info = plan.start->image;
    const bool fits = input.labelledWidth <= 0 ||
                      (input.labelledWidth == info.width && input.labelledHeight == info.height);
    const bool applies = planner.input().applyExif;
    // The toolboxes load the files themselves, so there is nothing to state.
    const bool isStated = planner.pipeline().input.find("exif") ||
                          std::ranges::any_of(plan.steps, [](const Step& step) {
                              return shortName(step.type).starts_with("LoadImage");
                          });
    if (!fits && input.orientation >= 5 && input.labelledWidth == info.height &&
        input.labelledHeight == info.width)
        found.push_back({Severity::Error, "turned-labels",
                         fmt("The labels are for {}×{}, but the loader {} the EXIF orientation and "
                             "gives {}×{}, so they miss their objects.",
                             input.labelledWidth, input.labelledHeight,
                             applies ? "applies" : "ignores", info.width, info.height)});
    else if (!fits)
        found.push_back({Severity::Warning, "label-size",
                         fmt("The labels are for {}×{} and the picture is {}×{}, so they may miss "
                             "their objects.",
                             input.labelledWidth, input.labelledHeight, info.width, info.height)});
    else if (input.orientation != 1 && !isStated)
        found.push_back({Severity::Warning, "unstated-exif",
                         "Some files have an EXIF orientation, which cv2.imread applies and Pillow "
                         "and torchvision do not, so training may get them turned. Set the input's "
                         "“exif” to what your loader does."});
}

void inspectWrapping(const Inspection& at) {
    if (libraryOf(at.stage.type) != "torchvision" || at.ops().empty() ||
        !findTransform(at.stage.type)->schema.movesPixels())
        return;
    const bool hasLabels = (at.plan.maskLane && at.mayPass(Target::Mask)) ||
                           (!listIn(at.plan.start->objects).empty() &&
                            (at.mayPass(Target::Boxes) || at.mayPass(Target::Keypoints)));
    const auto isNoted = [](const Problem& each) { return each.rule == "plain-targets"; };
    if (hasLabels && std::ranges::none_of(at.known, isNoted) &&
        std::ranges::none_of(at.found, isNoted))
        at.report(Severity::Note, "plain-targets",
                  "torchvision moves only labels that are wrapped in tv_tensors, and silently "
                  "leaves plain ones behind. The exported augment() wraps them.");
}

} // namespace

const PerChannel* paintOf(const Op& op) {
    return std::visit(
        []<class Kind>(const Kind& each) -> const PerChannel* {
            if constexpr (requires { each.border; })
                return each.border == op::Border::Constant ? &each.fill : nullptr;
            else if constexpr (std::is_same_v<Kind, op::Fill>)
                return &each.fill;
            else
                return nullptr;
        },
        op);
}

const Stage* holderOf(const Pipeline& pipeline, std::string_view id, std::string_view argument) {
    for (const Stage* stage : pathTo(pipeline, id))
        if (!stage->args[argument].isNull())
            return stage;
    return nullptr;
}

void Inspection::forEachOp(const std::function<void(const Op&, const ImageInfo&)>& visit) const {
    ImageInfo info = step.before->image;
    for (const Op& op : ops()) {
        visit(op, info);
        info = infoAfter(op, info);
    }
}

History Inspection::events(std::initializer_list<ObjectEvent::Kind> kinds) const {
    History own;
    for (const ObjectEvent& event : plan.history)
        if (&plan.steps[event.step] == &step && std::ranges::contains(kinds, event.kind))
            own.push_back(event);
    return own;
}

std::optional<op::Border> Inspection::border() const {
    std::optional<op::Border> border;
    forEachOp([&](const Op& op, const ImageInfo& before) {
        if (const auto* remap = std::get_if<op::Remap>(&op)) { // its map is too costly to ask
            border = remap->border;
        } else if (isAnyOf<op::Pad, op::Warp>(op)) {
            const ImageInfo after = infoAfter(op, before);
            const double right = after.width - 0.5;
            const double bottom = after.height - 0.5;
            if (std::ranges::contains(
                    paddingAt(before, {&op, 1},
                              {{0.5, 0.5}, {right, 0.5}, {0.5, bottom}, {right, bottom}}),
                    true))
                border = isAnyOf<op::Pad>(op) ? std::get<op::Pad>(op).border
                                              : std::get<op::Warp>(op).border;
        }
    });
    return border;
}

const Value& Inspection::settingsFor(Target label) const {
    static const Value none;
    const char* name = label == Target::Boxes ? "bbox_params" : "keypoint_params";
    const Stage* holder = holderOf(planner.pipeline(), stage.id, name);
    return holder ? holder->args[name] : none;
}

bool Inspection::mayPass(Target label) const {
    return planner.input().mayPass(label) &&
           (label == Target::Mask || libraryOf(stage.type) != "albumentations" ||
            !settingsFor(label).isNull());
}

bool Inspection::surelyPasses(Target label) const {
    return mayPass(label) &&
           (planner.input().labels || (label != Target::Mask && !settingsFor(label).isNull()));
}

bool Inspection::isKnown(std::string_view rule) const {
    const auto isSame = [&](const Problem& each) {
        return each.stage == stage.id && each.rule == rule;
    };
    return std::ranges::any_of(known, isSame) || std::ranges::any_of(found, isSame);
}

void Inspection::report(Severity severity, std::string rule, std::string message) const {
    if (!isKnown(rule))
        found.push_back({severity == Severity::Error && step.inDoubt ? Severity::Note : severity,
                         std::move(rule), std::move(message), stage.id});
}

std::vector<Problem> inspect(const Planner& planner, const Plan& plan, const CheckInput& input,
                             const std::vector<Problem>& known) {
    std::vector<Problem> found = plan.problems;
    for (Problem& problem : found)
        if (problem.rule == "clipped-range" && !input.probe.isNull() &&
            !std::ranges::contains(known, problem.rule, &Problem::rule))
            problem.message += fmt(
                " It clips {} of the values of {}.",
                percentText(shareOutsideUnit(input.probe, plan.step(problem.stage)->before->image)),
                input.name);
    inspectFile(planner, plan, input, found);
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        const Step& step = plan.steps[index];
        // The runs of a stage that repeats are not in one piece, so its ops cannot be told apart.
        if (step.outcome != Outcome::Applied || step.draws.find("runs"))
            continue;
        const Inspection at{planner, plan, input, step, *planner.stages()[index].stage,
                            known,   found};
        if (!step.isContainer) {
            inspectValues(at);
            inspectMasks(at);
            inspectWrapping(at);
        }
        if (!listIn(step.before->objects).empty())
            inspectObjects(at);
    }
    return found;
}

} // namespace auglens
