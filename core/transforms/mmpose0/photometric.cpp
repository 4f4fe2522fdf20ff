#include "core/pipeline/stage_context.h"
#include "core/support/text.h"
#include "core/transforms/mmpose0/families.h"

#include <algorithm>

namespace auglens::mmpose0 {
namespace {

using Kind = Param::Kind;

bool heads(StageContext& stage, std::string_view name) {
    return stage.draws.isMade(name, stage.draws.quantile(fmt("{}?", name)) >= 0.5);
}

void maybeContrast(StageContext& stage) {
    if (heads(stage, "contrast"))
        stage.apply(op::Linear::adjust(
            DType::UInt8, stage.draws.uniform("contrast", stage.args.range("contrast_range")), 0));
}

void maybeHsv(StageContext& stage) {
    const int cases = static_cast<int>(stage.draws.quantile("hsv?") * 4);
    const bool saturates = stage.draws.isMade("saturation", (cases & 1) != 0);
    const bool turns = stage.draws.isMade("hue", (cases & 2) != 0);
    if (!saturates && !turns)
        return;

    op::HsvTables tables{.order = ColorOrder::Bgr};
    if (saturates) {
        const auto factor = static_cast<float>(
            stage.draws.uniform("saturation", stage.args.range("saturation_range")));
        for (std::uint8_t& entry : tables.saturation)
            entry = static_cast<std::uint8_t>(
                std::clamp(static_cast<float>(entry) * factor, 0.0F, 255.0F));
    }
    if (turns) {
        const int delta = stage.args.whole("hue_delta");
        if (delta == 0)
            stage.fail("invalid-argument", "With “hue_delta” 0, mmpose draws from an empty range "
                                           "and raises on half of the samples. Use at least 1.");
        const int shift = stage.draws.integer("hue", -delta, delta - 1);
        for (std::uint8_t& entry : tables.hue)
            entry = static_cast<std::uint8_t>(((entry + shift) % 180 + 180) % 180);
    }
    if (stage.image().channels == 4)
        stage.apply(op::Channels{{0, 1, 2}}); // OpenCV's HSV has no alpha to give back
    stage.apply(tables);
}

void planPhotometric(StageContext& stage) {
    if (stage.image().channels < 3)
        stage.fail("wrong-channels", "PhotometricDistortion raises on grey images, because it "
                                     "converts to HSV. Set the input's colour to rgb.");
    if (stage.image().dtype != DType::UInt8)
        stage.giveUp({Severity::Error, "wrong-dtype",
                      fmt("PhotometricDistortion is written for uint8 but gets {}: some draws cut "
                          "the values to 8 bits and others do not. Give it 8-bit images.",
                          nameOf(stage.image().dtype))});

    if (heads(stage, "brightness")) {
        const double delta = stage.args.number("brightness_delta");
        stage.apply(op::Linear::adjust(DType::UInt8, 1,
                                       stage.draws.uniform("brightness", {-delta, delta})));
    }
    const bool contrastFirst = stage.draws.coin("contrast_first");
    if (contrastFirst)
        maybeContrast(stage);
    maybeHsv(stage);
    if (!contrastFirst)
        maybeContrast(stage);
}

Param factorRange(const std::string& draw, std::string help) {
    return {.name = draw + "_range",
            .kind = Kind::Range,
            .initial = pairOf(0.5, 1.5),
            .slider = {0, 3},
            .unit = "×",
            .reversed = Param::Reversed::Sorted,
            .draws = {draw},
            .help = std::move(help)};
}

} // namespace

std::vector<Transform> photometric() {
    return {{{.type = "mmpose0.PhotometricDistortion",
              .family = "Colour",
              .summary = "Changes brightness, contrast, saturation and hue, each half of the time.",
              .params = {{.name = "brightness_delta",
                          .kind = Kind::Delta,
                          .initial = 32,
                          .limits = {0, unbounded},
                          .slider = {0, 128},
                          .draws = {"brightness"},
                          .help = "The largest offset, in levels out of 255."},
                         factorRange("contrast", "Multiplies the values, before or after HSV."),
                         factorRange("saturation", "Multiplies the saturation."),
                         {.name = "hue_delta",
                          .kind = Kind::Delta,
                          .initial = 18,
                          .whole = true,
                          .limits = {0, unbounded},
                          .slider = {1, 90},
                          .draws = {"hue"},
                          .help = "The largest turn of the hue, in steps of 2°. The channels are "
                                  "read as BGR, so on RGB images the turn is mirrored."}},
              .draws = {"contrast_first"}},
             planPhotometric,
             [](const Args&) -> std::vector<Problem> {
                 return {{Severity::Note, "discarded-channel-swap",
                          "mmpose 0.x documents a random channel swap here, but discards its "
                          "result. Neither training nor the preview swaps channels."}};
             }}};
}

} // namespace auglens::mmpose0
