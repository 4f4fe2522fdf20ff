#include "core/support/text.h"
#include "core/transforms/mmpose0/families.h"
#include "core/transforms/parts.h"

#include <algorithm>

namespace auglens::mmpose0 {
namespace {

/// Keys that mmpose's data set classes put in a sample or its ann_info. Ours have none of them.
constexpr auto dataSetKeys = std::to_array<std::string_view>({"ann_info",
                                                              "bbox",
                                                              "bbox_id",
                                                              "bbox_score",
                                                              "center",
                                                              "dataset",
                                                              "dataset_name",
                                                              "dataset_channel",
                                                              "flip_index",
                                                              "flip_pairs",
                                                              "heatmap_size",
                                                              "image_size",
                                                              "inference_channel",
                                                              "joint_weights",
                                                              "joints",
                                                              "joints_3d",
                                                              "joints_3d_visible",
                                                              "lower_body_ids",
                                                              "mask",
                                                              "num_joints",
                                                              "num_output_channels",
                                                              "num_scales",
                                                              "rotation",
                                                              "scale",
                                                              "skeleton",
                                                              "upper_body_ids",
                                                              "use_different_joint_weights"});

std::string keysFault(const Value& value) {
    const auto isKey = [](const Value& key) {
        return key.isText() ||
               (key.list().size() == 2 && std::ranges::all_of(key.list(), &Value::isText));
    };
    if (value.isList() && std::ranges::all_of(value.list(), isKey))
        return {};
    return fmt("must be a list of names or [name, new name] pairs, not {}", brief(value));
}

Sample gather(StageContext& stage, const Sample& from, const Value& keys) {
    Sample gathered;
    for (const Value& key : keys.list()) {
        const std::string& name = key.isText() ? key.text() : key.list()[0].text();
        if (const Sample::Content* content = from.find(name))
            gathered.set(key.isText() ? name : key.list()[1].text(), *content);
        else if (stage.mayLackItems() || std::ranges::contains(dataSetKeys, name))
            stage.report(Severity::Note, "missing-key",
                         fmt("The preview has no “{}”. In training, {} must supply it.", name,
                             stage.mayLackItems() ? "the data set or a stage that is not previewed"
                                                  : "the data set"));
        else
            stage.fail("missing-key",
                       fmt("Collect needs “{}”, but the sample has only: {}.{}", name,
                           join(from.names()), suggestion(name, from.names())));
    }
    return gathered;
}

void planCollect(StageContext& stage) {
    Sample from = stage.sample();
    if (const auto* info = stage.sample().get<Sample>("ann_info"))
        for (const Item& item : info->items())
            from.set(item.name, item.content);

    Sample kept = gather(stage, from, stage.args["keys"]);
    Sample meta = gather(stage, from, stage.args["meta_keys"]);
    if (const Sample::Content* id = from.find("bbox_id"))
        meta.set("bbox_id", *id);
    kept.set(stage.args.text("meta_name"), std::move(meta));
    stage.replaceSample(std::move(kept));
}

Param keyList(std::string name, std::string_view initial, std::string help) {
    return {.name = std::move(name),
            .kind = Kind::Data,
            .initial = Value::List{initial},
            .required = true,
            .innerTuples = true,
            .fault = keysFault,
            .help = std::move(help) + " A pair [name, new name] renames one."};
}

Transform collect() {
    return {{.type = "mmpose0.Collect",
             .family = "Loading and packing",
             .summary = "Keeps the items that the model needs, and gathers the metadata.",
             .params = {keyList("keys", item::image, "The items to keep."),
                        keyList("meta_keys", item::file, "The items to gather as metadata."),
                        {.name = "meta_name",
                         .kind = Kind::Text,
                         .initial = "img_metas",
                         .help = "The name of the gathered metadata."}},
             .needs = {},
             .touches = {}},
            planCollect};
}

/// The pipeline's `input` section does the loading; this stage must agree with it.
void planLoad(StageContext& stage) {
    const ImageInfo& image = stage.image();
    const bool isBgr = stage.args.text("channel_order") == "bgr";
    const std::string& type = stage.args.text("color_type");
    const bool agrees = type.starts_with("color")
                            ? image.channels == 3 && (image.order == ColorOrder::Bgr) == isBgr
                            : type == "unchanged" || image.channels == 1;
    if (!agrees)
        stage.report(
            Severity::Error, "loader-mismatch",
            "The input's colour differs from what this loader gives, so the preview is not "
            "what trains. Make “color_type” and “channel_order” agree with the input.");
    if (stage.args.flag("to_float32"))
        stage.apply(op::Linear{});
}

Transform loadImageFromFile() {
    return {{.type = "mmpose0.LoadImageFromFile",
             .family = "Loading and packing",
             .summary = "Reads “image_file” into “img”, as the pipeline's input describes.",
             .params = {flag("to_float32", false, "Casts to float32; the values stay 0..255."),
                        oneOfTexts("color_type",
                                   {"color", "grayscale", "unchanged", "color_ignore_orientation",
                                    "grayscale_ignore_orientation"},
                                   "How the file is decoded."),
                        oneOfTexts("channel_order", {"rgb", "bgr"}, "The order of a colour image."),
                        keptArgument("file_client_args", Value::Map{{"backend", "disk"}})}},
            planLoad};
}

void declareTargets(StageContext& stage) {
    Sample sample = stage.sample();
    for (const char* name : {"target", "target_weight"})
        sample.set(name, Value("made in training"));
    stage.replaceSample(std::move(sample));
}

Transform targetMaker(std::string type, std::string_view what, std::vector<Param> params) {
    return {
        {.type = std::move(type),
         .family = "Loading and packing",
         .summary = fmt("Adds “target” ({}) and “target_weight”; the image passes through.", what),
         .params = std::move(params),
         .needs = {},
         .touches = {}},
        declareTargets};
}

} // namespace

std::vector<Transform> packing() {
    return {
        loadImageFromFile(),
        targetMaker("mmpose0.TopDownGenerateTarget", "heat maps",
                    {keptArgument("sigma", 2), keptArgument("kernel", pairOf(11, 11)),
                     keptArgument("valid_radius_factor", 0.0546875),
                     keptArgument("target_type", "GaussianHeatmap"),
                     keptArgument("encoding", "MSRA"), keptArgument("unbiased_encoding", false)}),
        targetMaker("mmpose0.TopDownGenerateTargetRegression", "coordinates", {}), collect()};
}

} // namespace auglens::mmpose0
