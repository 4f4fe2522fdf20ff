#pragma once

#include "core/pipeline/stage_context.h"

/// Four images around a point, as mmdet and Ultralytics both lay them.
namespace auglens {

struct MosaicCanvas {
    int width = 0;
    int height = 0;
    /// Where the four meet.
    int x = 0;
    int y = 0;
    PerChannel fill;
};

/// How an image is sized for it, and the factor that its labels get.
struct Fitting {
    op::Resize resize;
    double factor = 1;
};

/// The sample lies at the top left. Boxes are not clipped.
void layMosaic(StageContext& stage, const MosaicCanvas& canvas, PartnerStages stages,
               const std::function<Fitting(const ImageInfo&)>& fit = {});

std::vector<std::string> mosaicDraws();

} // namespace auglens
