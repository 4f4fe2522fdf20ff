#pragma once

#include "core/checks/check.h"

namespace auglens {

/// All that is wrong in one plan: what its stages reported, and what its ops and history show.
/// Costly rules that `known` has for a stage are not tried again.
std::vector<Problem> inspect(const Planner& planner, const Plan& plan, const CheckInput& input,
                             const std::vector<Problem>& known = {});

/// One stage's part in a plan, as the rules see it. They look at ops, so they hold in every
/// library.
struct Inspection {
    const Planner& planner;
    const Plan& plan;
    const CheckInput& input;
    const Step& step;
    const Stage& stage;
    const std::vector<Problem>& known;
    std::vector<Problem>& found;

    std::span<const Op> ops(int lane = 0) const {
        return plan.opsBetween(*step.before, *step.after, lane);
    }
    /// Each op on the picture, with what it gets.
    void forEachOp(const std::function<void(const Op&, const ImageInfo&)>& visit) const;
    /// What it did to the objects.
    History events(std::initializer_list<ObjectEvent::Kind> kinds) const;
    /// The border that it puts around the picture, if any pixel comes from there.
    std::optional<op::Border> border() const;

    /// The settings of boxes or keypoints in the Compose around it; null if there are none.
    const Value& settingsFor(Target label) const;
    /// Albumentations gets the boxes and keypoints that it has settings for.
    bool mayPass(Target label) const;
    bool surelyPasses(Target label) const;

    bool isKnown(std::string_view rule) const;
    void report(Severity severity, std::string rule, std::string message) const;
};

/// What an op paints a constant border or holes with; null if it paints none.
const PerChannel* paintOf(const Op& op);

void inspectValues(const Inspection& at);
void inspectMasks(const Inspection& at);
void inspectObjects(const Inspection& at);

/// The outermost stage around `id` that has this argument; null if there is none.
const Stage* holderOf(const Pipeline& pipeline, std::string_view id, std::string_view argument);

} // namespace auglens
