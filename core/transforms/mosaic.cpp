#include "core/transforms/mosaic.h"

#include <algorithm>

namespace auglens {

void layMosaic(StageContext& stage, const MosaicCanvas& canvas, PartnerStages stages,
               const std::function<Fitting(const ImageInfo&)>& fit) {
    const int x = std::clamp(canvas.x, 1, std::max(1, canvas.width - 1));
    const int y = std::clamp(canvas.y, 1, std::max(1, canvas.height - 1));
    if (fit) {
        const auto [resize, factor] = fit(stage.image());
        stage.move(resize, op::Resize{resize.width, resize.height, op::Interpolation::Nearest},
                   [&](Motion& motion) {
                       motion.boxes = motion.keypoints = op::Affine::scale(factor, factor);
                   });
    }
    const int width = std::min(x, stage.image().width);
    const int height = std::min(y, stage.image().height);
    const auto clamp = [](Motion& motion) { motion.clampsOutlines = true; };
    const op::Crop shown{stage.image().width - width, stage.image().height - height, width, height};
    stage.move(shown, shown, clamp);
    const op::Pad sides{x - width, y - height, canvas.width - x, canvas.height - y};
    op::Pad filled = sides;
    filled.fill = canvas.fill;
    stage.move(filled, sides, clamp);

    for (int place = 1; const std::string& draw : mosaicDraws()) {
        Partner partner = stage.drawPartner(draw, stages);
        const ImageInfo& image = partner.picture.info;
        if (fit) {
            const auto [resize, factor] = fit(image);
            partner.move(resize, op::Affine::scale(factor, factor));
        }
        const bool isRight = place % 2 == 1;
        const bool isBelow = place++ >= 2;
        const int across = std::min(image.width, isRight ? canvas.width - x : x);
        const int down = std::min(image.height, isBelow ? canvas.height - y : y);
        partner.move(op::Crop{isRight ? 0 : image.width - across, isBelow ? 0 : image.height - down,
                              across, down});
        stage.mixIn(partner, isRight ? x : x - across, isBelow ? y : y - down, 0);
    }
}

std::vector<std::string> mosaicDraws() {
    return {"top_right", "bottom_left", "bottom_right"};
}

} // namespace auglens
