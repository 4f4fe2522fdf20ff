#pragma once

#include "core/pipeline/stage_context.h"

/// mmcv's colour steps on BGR.
namespace auglens::openmmlab {

inline void applyAsRgb(StageContext& stage, const Op& op) {
    const op::Channels reversed{{2, 1, 0}};
    for (const Op& each : {Op(reversed), op, Op(reversed)})
        stage.apply(each);
}

inline void adjustBrightness(StageContext& stage, double factor) {
    stage.apply(op::Linear::adjust(DType::UInt8, factor, 0));
}

inline void adjustContrast(StageContext& stage, double factor) {
    applyAsRgb(stage,
               op::Measured{.rule = op::Measured::Rule::ContrastAboutRoundedGrey, .gain = factor});
}

} // namespace auglens::openmmlab
