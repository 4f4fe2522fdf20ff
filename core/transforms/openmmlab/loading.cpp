// The two ends of a pipeline, and what only passes through.

#include "core/support/text.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>

namespace auglens::openmmlab {
namespace {

constexpr const char* family = "Loading and packing";

Transform passing(
    std::string type, std::string summary, std::vector<Param> params = {},
    void (*plan)(StageContext&) = [](StageContext&) {}) {
    Transform transform =
        defined(std::move(type), family, std::move(summary), std::move(params), plan);
    transform.schema.needs = transform.schema.touches = {};
    transform.schema.keepsOtherArguments = true;
    return transform;
}

void planLoad(StageContext& stage) {
    const ImageInfo& image = stage.image();
    if (stage.args.text("color_type").starts_with("color") &&
        (image.channels != 3 || image.order != ColorOrder::Bgr))
        stage.report(Severity::Error, "loader-mismatch",
                     "This loader gives BGR, so the preview is not what trains. Set the input's "
                     "colour to bgr.");
    if (stage.args.flag("to_float32"))
        stage.apply(op::Linear{});
}

Transform loader(std::string type) {
    return passing(std::move(type), "Reads the image, as the pipeline's input describes.",
                   {flag("to_float32", false, "Casts to float32; the values stay 0..255."),
                    oneOfTexts("color_type",
                               {"color", "grayscale", "unchanged", "color_ignore_orientation",
                                "grayscale_ignore_orientation"},
                               "How the file is decoded.")},
                   planLoad);
}

void standardise(StageContext& stage, bool swaps) {
    if (swaps && stage.image().channels == 3)
        stage.apply(op::Channels{{2, 1, 0}, /*changesOrder=*/true});
    if (stage.args["mean"].isNull() || stage.args["std"].isNull()) {
        stage.apply(op::Linear{});
        return;
    }
    op::Linear linear;
    for (const auto& [name, target] :
         {std::pair("mean", &linear.subtract), std::pair("std", &linear.divide)}) {
        const std::vector<double> values = stage.args.numbers(name);
        if (values.size() > 1 && std::ssize(values) != stage.image().channels)
            stage.fail("wrong-channels", fmt("“{}” has {} numbers for {}.", name, values.size(),
                                             counted(stage.image().channels, "channel")));
        for (std::size_t channel = 0; channel < target->size(); ++channel)
            (*target)[channel] = static_cast<float>(values[channel % values.size()]);
    }
    normalise(stage, linear);
}

void planPreprocessor(StageContext& stage) {
    const Value& given = stage.args.given();
    standardise(stage,
                std::ranges::any_of(std::array{"bgr_to_rgb", "rgb_to_bgr", "to_rgb"},
                                    [&](const char* name) { return given[name] == Value(true); }));

    const auto number = [&](std::initializer_list<const char*> names, double otherwise) {
        const auto found =
            std::ranges::find_if(names, [&](const char* name) { return given[name].isNumber(); });
        return found == names.end() ? otherwise : given[*found].number();
    };
    const int divisor = std::max(1, rounded(number({"pad_size_divisor", "size_divisor"}, 1)));
    const Value::List& size = given["size"].list();
    const auto missing = [&](int length, std::size_t axis) {
        return size.size() == 2 && size[axis].isWhole()
                   ? std::max(0, rounded(size[axis].number()) - length)
                   : (divisor - length % divisor) % divisor;
    };
    op::Pad forImage{.right = missing(stage.image().width, 1),
                     .bottom = missing(stage.image().height, 0)};
    if (forImage != op::Pad{}) {
        op::Pad forMasks = forImage;
        forImage.fill = everyChannel(number({"pad_value", "pad_val"}, 0));
        forMasks.fill = everyChannel(number({"seg_pad_value", "seg_pad_val"}, 255));
        keepLabels(stage);
        stage.move(forImage, forMasks);
    }
    stage.apply(op::Relayout{Layout::CHW, Storage::Tensor});
}

std::vector<Problem> reviewStatistics(const Args& args) {
    std::vector<Problem> problems =
        invalidIf(std::ranges::contains(args.numbers("std"), 0.0), "“std” must not hold 0.");
    for (const Value& augment : args.given()["batch_augments"].list())
        problems.push_back(
            {Severity::Note, "not-previewed",
             fmt("{} changes whole batches, and is not previewed.", augment["type"].text())});
    return problems;
}

std::vector<Param> statistics(Param (*presence)(Param)) {
    const auto numbers = [&](std::string name, Value::List initial) {
        Param param = presence(colour(std::move(name), std::move(initial),
                                      "Per channel, out of 255, after any swap."));
        param.lengths = {};
        param.startsSet = true;
        return param;
    };
    return {numbers("mean", {123.675, 116.28, 103.53}), numbers("std", {58.395, 57.12, 57.375})};
}

Transform preprocessor(const std::string& library) {
    std::vector<Param> params = statistics(optional);
    params.push_back(flag(library == "mmpretrain" ? "to_rgb" : "bgr_to_rgb", false,
                          "Swaps the first and the last channel."));
    if (library != "mmseg")
        params.push_back(wholeNumber("pad_size_divisor", 1, {1, 128},
                                     "Pads right and below to a multiple of this."));
    Transform transform =
        defined(library + ".DataPreprocessor", "Tensor",
                "The model's data_preprocessor: swaps, normalises, and pads as for a batch of one.",
                params, planPreprocessor);
    transform.schema.keepsOtherArguments = true;
    transform.schema.isPreprocessor = true;
    transform.review = reviewStatistics;
    return transform;
}

} // namespace

std::vector<Transform> loading() {
    std::vector<Param> normalising = statistics(required);
    normalising.push_back(flag("to_rgb", true, "Swaps the first and the last channel first."));
    Transform normalize = defined(
        "mmcv.Normalize", "Tensor", "Subtracts a mean and divides by a deviation.", normalising,
        [](StageContext& stage) { standardise(stage, stage.args.flag("to_rgb")); });
    normalize.review = reviewStatistics;
    std::vector<Transform> all{loader("mmcv.LoadImageFromFile"), loader("mmpose.LoadImage"),
                               normalize};
    for (const char* library : {"mmdet", "mmpose", "mmseg", "mmpretrain"})
        all.push_back(preprocessor(library));
    for (const char* type :
         {"mmdet.LoadAnnotations", "mmdet.LoadPanopticAnnotations", "mmdet.LoadTrackAnnotations",
          "mmdet.LoadProposals", "mmdet.UniformRefFrameSample", "mmseg.LoadAnnotations"})
        all.push_back(passing(type, "Chooses or loads labels; the preview takes the data set's."));
    for (const char* type :
         {"mmdet.PackDetInputs", "mmdet.PackTrackInputs", "mmdet.PackReIDInputs",
          "mmpose.PackPoseInputs", "mmseg.PackSegInputs", "mmpretrain.PackInputs"})
        all.push_back(passing(type, "Packs the sample for the model; the image passes through."));
    for (const char* type :
         {"mmpose.GenerateTarget", "mmpose.BottomupGetHeatmapMask",
          "mmpose0.BottomUpGenerateTarget", "mmpose0.BottomUpGenerateHeatmapTarget",
          "mmpose0.BottomUpGenerateOffsetTarget", "mmpose0.GetKeypointCenterArea",
          "mmpretrain.BEiTMaskGenerator", "mmpretrain.SimMIMMaskGenerator",
          "mmpretrain.CleanCaption"})
        all.push_back(passing(type, "Makes targets for the loss; the image passes through.", {},
                              [](StageContext& stage) {
                                  if (libraryOf(stage.type()) == "mmpose0")
                                      stage.leaveItemsOpen();
                              }));
    all.push_back(passing(
        "mmdet.RandomSamplingNegPos",
        "Builds the text prompt. The preview keeps the boxes whose names would not fit into it."));
    return all;
}

} // namespace auglens::openmmlab
