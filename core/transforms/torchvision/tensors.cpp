#include "core/support/text.h"
#include "core/transforms/torchvision/adjustments.h"
#include "core/transforms/torchvision/common.h"
#include "core/transforms/torchvision/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>

namespace auglens::torchvision {
namespace {

Transform conversion(Description description, void (*plan)(StageContext&),
                     Accepts accepts = Accepts::TensorOrPillow) {
    Schema schema = described("Tensor", std::move(description));
    schema.accepts = accepts;
    return {std::move(schema), plan};
}

void planToImage(StageContext& stage) {
    if (stage.image().storage == Storage::Array)
        stage.apply(op::Relayout{Layout::CHW, Storage::Tensor});
}

void planToTensor(StageContext& stage) {
    if (stage.image().storage == Storage::Array && stage.image().dtype == DType::UInt8)
        normalise(stage, {.divide = everyChannel(255)});
    planToImage(stage);
}

void planToPillow(StageContext& stage) {
    expectUnitFloats(stage);
    if (isFloat(stage.image().dtype))
        stage.apply(op::Linear::adjust(DType::UInt8, 255, 0));
    stage.apply(op::Relayout{stage.image().channels == 1 ? Layout::HW : Layout::HWC});
}

/// The name without "torch."; empty if there is none.
std::string_view typeNameIn(const Value& value) {
    const std::string_view name = value.text();
    return name.starts_with("torch.") ? name.substr(6) : name;
}

bool isOtherType(const Value& value) {
    const auto isName = [](const Value& each) {
        return std::ranges::contains(std::array{"uint8", "uint16", "float32", "float64", "float16",
                                                "bfloat16", "int16", "int32", "int64"},
                                     typeNameIn(each));
    };
    const auto isEntry = [&](const auto& entry) {
        return std::ranges::contains(
                   std::array{"Image", "Mask", "BoundingBoxes", "KeyPoints", "others"},
                   entry.first) &&
               (entry.second.isNull() || isName(entry.second));
    };
    return value.isMap()
               ? std::ranges::all_of(value.map(), isEntry)
               : isName(value) && (value.text().starts_with("torch.") || !dtypeNamed(value.text()));
}

void planToDtype(StageContext& stage) {
    const Value& wanted = entryFor(stage.args["dtype"], "Image");
    const DType from = stage.image().dtype;
    const std::optional<DType> to = wanted.isNull() ? from : dtypeNamed(typeNameIn(wanted));
    if (!to)
        notReproduced(stage, fmt("the type {}", wanted.text()));
    if (to == from)
        return;
    const bool scales = stage.args.flag("scale");
    if (scales && !isFloat(*to)) {
        expectUnitFloats(stage);
        castScaled(stage, *to);
    } else if (scales && !isFloat(from)) {
        normalise(stage, scaledCast(from, *to));
    } else if (isFloat(*to)) {
        stage.apply(op::Linear{.dtype = *to});
    } else {
        const Range range = nominalRange(stage.image());
        if (range.low < 0 || range.high > fullScale(*to) || range.high < 2)
            stage.giveUp(
                {Severity::Error, "wrong-units",
                 fmt("Without “scale”, casting values from {:.4g} to {:.4g} destroys the picture.",
                     range.low, range.high)});
        stage.apply(op::Linear::adjust(*to, 1, 0));
    }
}

void planNormalize(StageContext& stage) {
    if (!isFloat(stage.image().dtype))
        stage.fail("wrong-dtype", fmt("Normalize needs floats, but gets {}. Put ToDtype with "
                                      "“scale”, or ToTensor, before it.",
                                      nameOf(stage.image().dtype)));
    op::Linear linear{.dtype = stage.image().dtype};
    for (const auto& [name, target] :
         {std::pair("mean", &linear.subtract), std::pair("std", &linear.divide)}) {
        const std::vector<double> values = stage.args.numbers(name);
        // One channel is repeated for each mean, unless the result must fit in its place.
        if (stage.image().channels == 1 && values.size() > 1 && target == &linear.subtract &&
            !stage.args.flag("inplace"))
            stage.apply(op::Channels{std::vector(values.size(), 0)});
        if (values.size() > 1 && std::ssize(values) != stage.image().channels)
            stage.fail("wrong-channels",
                       fmt("“{}” has {} numbers for {}, so the library raises.", name,
                           values.size(), counted(stage.image().channels, "channel")));
        for (std::size_t channel = 0; channel < target->size(); ++channel)
            (*target)[channel] = static_cast<float>(values[channel % values.size()]);
    }
    normalise(stage, linear);
}

Transform normalize() {
    const auto statistic = [](std::string name, Value initial, double least) {
        Param param =
            required(plainNumber(std::move(name), std::move(initial), {-unbounded, unbounded},
                                 "Per channel, in the input's units.", Range{least, 1}));
        param.kind = Kind::Numbers;
        return param;
    };
    Transform transform =
        conversion({"Normalize",
                    "Subtracts a mean from floats, and divides by a deviation.",
                    {statistic("mean", Value::tuple({0.485, 0.456, 0.406}), 0),
                     statistic("std", Value::tuple({0.229, 0.224, 0.225}), 0.01), inPlace()}},
                   planNormalize);
    transform.review = [](const Args& args) {
        return invalidIf(
            !args["mean"].isList() || !args["std"].isList() ||
                std::ranges::contains(args.numbers("std"), 0.0),
            "“mean” and “std” must be lists, such as [0.5], and “std” must not hold 0.");
    };
    return transform;
}

} // namespace

std::vector<Transform> tensors() {
    Param dtype = required(oneOfTexts(
        "dtype", {"float32", "float64", "uint8", "uint16"},
        "The image's new type, or a map such as {Image: float32, Mask: int64, others: null}."));
    dtype.constants = "torch.";
    dtype.isOtherForm = isOtherType;
    return {conversion(
                {"ToImage", "Makes a tensor with the channels first, without changing the values."},
                planToImage, Accepts::AnythingToConvert),
            conversion({"PILToTensor", "The same, for a Pillow image only."}, planToImage,
                       Accepts::AnythingToConvert),
            conversion({"ToTensor", "Makes a tensor with the channels first, and 8 bits into "
                                    "floats from 0 to 1. A tensor passes unchanged."},
                       planToTensor, Accepts::AnythingToConvert),
            conversion({"ToPILImage",
                        "Makes a Pillow image; floats become 8 bits.",
                        {{.name = "mode",
                          .kind = Kind::Choice,
                          .choices = {{Value(), "by the channels"}, {"RGB", "RGB"}, {"L", "grey"}},
                          .help = "What the channels are."}}},
                       planToPillow, Accepts::Anything),
            conversion({"ToDtype",
                        "Changes the image's type.",
                        {dtype, flag("scale", false, "Maps white to white, such as 255 to 1.")}},
                       [](StageContext& stage) { planInterleaved(stage, planToDtype); }),
            normalize()};
}

} // namespace auglens::torchvision
