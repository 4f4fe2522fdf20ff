#include "core/support/text.h"
#include "core/transforms/mmpose0/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>

namespace auglens::mmpose0 {
namespace {

constexpr op::Relayout toTensorLayout{Layout::CHW, Storage::Tensor};

std::vector<Param> statistics(const std::string& help) {
    const auto numbers = [&](std::string name, Value::List initial) {
        return Param{.name = std::move(name),
                     .kind = Param::Kind::Numbers,
                     .initial = std::move(initial),
                     .required = true,
                     .slider = {0.01, 1},
                     .help = help};
    };
    return {numbers("mean", {0.485, 0.456, 0.406}), numbers("std", {0.229, 0.224, 0.225})};
}

/// Emits the normalisation of one pair, unless the tensor came from the other pair's ToTensor.
void normaliseAfter(StageContext& stage, std::string_view otherToTensor, const op::Linear& linear) {
    if (stage.picture().rescaledBy != otherToTensor) {
        normalise(stage, linear);
        return;
    }
    stage.rescale(linear);
    const Range range = nominalRange(stage.image());
    stage.report(Severity::Error, "mixed-tensor-stages",
                 fmt("This follows {}, but Kneron's ToTensor keeps 0..255 and mmpose's divides by "
                     "255, so the values run from {:.4g} to {:.4g}. Take both stages from one of "
                     "the two.",
                     otherToTensor, range.low, range.high));
}

PerChannel perChannel(StageContext& stage, std::string_view name) {
    const std::vector<double> values = stage.args.numbers(name);
    const auto channels = static_cast<std::size_t>(stage.image().channels);
    if (values.size() != 1 && values.size() != channels)
        stage.fail("wrong-channels", fmt("“{}” has {} numbers, but the tensor has {}.", name,
                                         values.size(), counted(channels, "channel")));
    PerChannel result = everyChannel(values[0]);
    std::ranges::transform(values, result.begin(), [](double v) { return static_cast<float>(v); });
    return result;
}

Transform toTensor() {
    return {{.type = "mmpose0.ToTensor",
             .family = "Tensor",
             .summary = "Makes a float32 tensor with the channels first, divided by 255.",
             .params = {{.name = "device",
                         .kind = Param::Kind::Text,
                         .initial = "cpu",
                         .help = "Where training puts the tensor. It changes no value."}}},
            [](StageContext& stage) {
                if (stage.image().layout == Layout::HW)
                    stage.fail("wrong-channels", "mmpose's ToTensor raises on an image with no "
                                                 "channel axis. Set the input's colour to rgb.");
                normalise(stage, {.divide = everyChannel(255)});
                stage.apply(toTensorLayout);
            }};
}

Transform normalizeTensor() {
    return {{.type = "mmpose0.NormalizeTensor",
             .family = "Tensor",
             .summary = "Subtracts a mean and divides by a deviation.",
             .params = statistics("Per channel, on a scale of 0 to 1."),
             .accepts = Accepts::Tensor},
            [](StageContext& stage) {
                if (!isFloat(stage.image().dtype))
                    stage.fail("wrong-dtype",
                               "NormalizeTensor raises on a tensor of whole numbers. "
                               "Make the tensor with mmpose's ToTensor.");
                normaliseAfter(stage, "kneron.ToTensor",
                               {.subtract = perChannel(stage, "mean"),
                                .divide = perChannel(stage, "std"),
                                .dtype = stage.image().dtype});
            },
            [](const Args& args) -> std::vector<Problem> {
                if (!std::ranges::contains(args.numbers("std"), 0.0))
                    return {};
                return {{Severity::Error, "invalid-argument",
                         "“std” must not be 0, because the values are divided by it."}};
            }};
}

Transform kneronToTensor() {
    return {{.type = "kneron.ToTensor",
             .family = "Tensor",
             .summary = "Makes a float32 tensor with the channels first; the values stay 0..255."},
            [](StageContext& stage) {
                if (stage.picture().rescaledBy.empty())
                    stage.rescale(op::Linear{});
                else
                    stage.apply(op::Linear{});
                stage.apply(toTensorLayout);
            }};
}

Transform kneronNormalizeTensor() {
    return {{.type = "kneron.NormalizeTensor",
             .family = "Tensor",
             .summary = "Computes x / 256 − 0.5, as Kneron's accelerators do.",
             .params = statistics("Accepted, and ignored."),
             .accepts = Accepts::Tensor},
            [](StageContext& stage) {
                normaliseAfter(stage, "mmpose0.ToTensor",
                               {.multiply = everyChannel(1.0 / 256), .add = everyChannel(-0.5)});
            },
            [](const Args&) -> std::vector<Problem> {
                return {{Severity::Warning, "ignored-statistics",
                         "Kneron's NormalizeTensor ignores “mean” and “std”: it always computes "
                         "x / 256 − 0.5."}};
            }};
}

} // namespace

std::vector<Transform> tensors() {
    return {toTensor(), normalizeTensor(), kneronToTensor(), kneronNormalizeTensor()};
}

} // namespace auglens::mmpose0
