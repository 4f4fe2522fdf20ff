#include "core/pipeline/stage_context.h"
#include "core/support/text.h"
#include "core/transforms/auglens/families.h"

namespace auglens::own {
namespace {

Transform conversion(std::string type, std::string summary, void (*plan)(StageContext&)) {
    return {{.type = std::move(type),
             .family = "Tensor",
             .summary = std::move(summary),
             .accepts = Accepts::Anything},
            plan};
}

void planToRgb(StageContext& stage) {
    if (stage.image().channels < 3)
        stage.apply(op::Channels{{0, 0, 0}});
    else if (stage.image().channels > 3)
        stage.apply(op::Channels{{0, 1, 2}});
}

template <Layout layout>
void planLayout(StageContext& stage) {
    if (stage.image().layout != layout)
        stage.apply(op::Relayout{layout, stage.image().storage});
}

Transform dropIfSmaller() {
    return {{.type = "auglens.DropIfSmaller",
             .family = "Loading and packing",
             .summary = "Drops the sample if its image is too small, which ends the run.",
             .params = {{.name = "min_side",
                         .initial = 32,
                         .whole = true,
                         .limits = {1, unbounded},
                         .slider = {1, 1024},
                         .unit = "px",
                         .help = "The least height and width that a sample may have here."}},
             .touches = {},
             .accepts = Accepts::Anything},
            [](StageContext& stage) {
                const ImageInfo& image = stage.image();
                const int least = stage.args.whole("min_side");
                if (image.width < least || image.height < least)
                    stage.dropSample(fmt("The image is {}×{}, and “min_side” is {}.", image.width,
                                         image.height, least));
            }};
}

} // namespace

std::vector<Transform> conversions() {
    return {
        conversion("auglens.ToRGB",
                   "Gives three channels: grey is repeated, and alpha dropped without blending.",
                   planToRgb),
        conversion("auglens.ToChannelsFirst", "Puts the channels first (CHW), if they are not.",
                   planLayout<Layout::CHW>),
        conversion("auglens.ToChannelsLast", "Puts the channels last (HWC), if they are not.",
                   planLayout<Layout::HWC>),
        dropIfSmaller()};
}

} // namespace auglens::own
