#pragma once

#include "core/pipeline/stage_context.h"

/// What Compose's bbox_params and keypoint_params do.
namespace auglens::albumentations {

/// The rules for those labels that training passes.
LabelRules labelRulesOf(const StageContext& compose);

/// What Compose does before its first stage. Where the library would raise, this reports an error
/// and goes on, so that the damage can be seen.
void admitLabels(StageContext& compose, const LabelRules& rules);

} // namespace auglens::albumentations
