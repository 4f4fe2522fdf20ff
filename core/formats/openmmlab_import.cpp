#include "core/formats/openmmlab_import.h"

#include "core/formats/python_calls.h"
#include "core/pipeline/input.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens::openmmlab {
namespace {

namespace fs = std::filesystem;

struct Place {
    Value::List path;
    const Value* dataset;
};

/// The split's data set, then each that it wraps. Of several side by side, the first stands for
/// all.
std::vector<Place> datasetsOf(const Value& config, const std::string& split) {
    const std::string loader = split + "_dataloader";
    Place place = config.find(loader) ? Place{{loader, "dataset"}, &config[loader]["dataset"]}
                                      : Place{{"data", split}, &config["data"][split]};
    if (config[loader].find(python::unknownKey))
        place.dataset = &config[loader];
    std::vector<Place> places;
    while (true) {
        if (!place.dataset->list().empty()) {
            place.path.emplace_back(0);
            place.dataset = &place.dataset->list().front();
        }
        if (!place.dataset->isMap())
            return places;
        places.push_back(place);
        const char* inner = place.dataset->find("datasets") ? "datasets" : "dataset";
        place.path.emplace_back(inner);
        place.dataset = &(*place.dataset)[inner];
    }
}

std::string qualified(const std::string& name, const std::string& toolbox) {
    const std::string_view scope = libraryOf(name);
    const std::string shortened(shortName(name));
    if (!scope.empty() && !isToolbox(scope) && scope != "mmcv" && scope != "mmengine")
        return name;
    const std::string own = fmt("{}.{}", scope.empty() ? toolbox : scope, shortened);
    return findTransform(own) || !findTransform("mmcv." + shortened) ? own : "mmcv." + shortened;
}

Stage stageFrom(const Value& value, const std::string& toolbox) {
    Stage stage{.line = value.line()};
    const Value* inner = &value;
    if (value.isList()) {
        stage.type = "mmcv.Compose";
    } else if (const std::string& name = value["type"].text(); !name.empty()) {
        const std::string& scope = value["_scope_"].text();
        stage.type = toolbox == "albumentations"
                         ? "albumentations." + name
                         : qualified(name, isToolbox(scope) ? scope : toolbox);
        stage.args = value;
        stage.args.erase("type");
        stage.args.erase("_scope_");
        inner = &value["transforms"];
    } else {
        python::refuse(value, fmt("a stage needs a “type”, but this is {}", brief(value)));
    }
    // What an unknown stage holds stays among its arguments, to be written back as it is.
    if (const Transform* transform = findTransform(stage.type);
        transform && transform->schema.isContainer) {
        const std::string& holds = transform->schema.holds;
        for (const Value& child : itemsOf(*inner))
            stage.stages.push_back(stageFrom(child, holds.empty() ? toolbox : holds));
        stage.args.erase("transforms");
    }
    return stage;
}

Value labelsPassed(const std::vector<Stage>& stages, const std::string& toolbox) {
    if (toolbox != "mmdet")
        return toolbox == "mmpretrain" ? Value::List()
               : toolbox == "mmseg"    ? Value::List{"masks"}
                                       : Value::List{"boxes", "keypoints"};
    Value::List labels{"boxes"};
    forEachStage(stages, [&](const Stage& stage) {
        const bool hasMasks = stage.args["with_mask"] == Value(true) ||
                              stage.args["with_seg"] == Value(true) ||
                              stage.type == "mmdet.LoadPanopticAnnotations";
        if (hasMasks && labels.size() == 1)
            labels.emplace_back("masks");
    });
    return labels;
}

Value::List unseenIn(const Value& config, const std::string& split) {
    Value::List lines;
    if (split != "train")
        return lines;
    for (const Value& hook : config["custom_hooks"].list())
        if (const std::string& type = hook["type"].text();
            type.contains("Switch") || type.contains("Size"))
            lines.emplace_back(
                fmt("The hook {} changes the augmentation during training, and is not previewed.",
                    type));
    const Value& augments = config["model"]["train_cfg"]["augments"];
    for (const Value& augment : itemsOf(augments))
        lines.emplace_back(fmt("{} mixes whole batches in the model, and is not previewed.",
                               augment["type"].text()));
    const std::vector<Place> places = datasetsOf(config, split);
    if (std::ranges::any_of(places, [](const Place& place) {
            return (*place.dataset)["datasets"].list().size() > 1;
        }))
        lines.emplace_back(
            "The config joins several data sets. What only the later ones do is not previewed.");
    const std::vector<Slot> slots = slotsOf(config, split);
    if (config.find("train_pipeline") && !slots.empty() &&
        !std::ranges::contains(slots, config["train_pipeline"], &Slot::stages))
        lines.emplace_back(unusedPipelineLine);
    return lines;
}

/// Paths are from where training starts, which is one of the folders above the config.
void findDataset(Imported& imported, const Value& dataset, const Path& file) {
    const Value& prefixes =
        dataset.find("data_prefix") ? dataset["data_prefix"] : dataset["img_prefix"];
    const std::string& images = (prefixes.isText()      ? prefixes
                                 : prefixes.find("img") ? prefixes["img"]
                                                        : prefixes["img_path"])
                                    .text();
    const std::string& labels = dataset["ann_file"].text();
    const std::string& masks = prefixes["seg_map_path"].text();
    std::error_code absent;
    for (Path start = fs::absolute(file); start.has_relative_path();) {
        start = start.parent_path();
        const Path root = start / dataset["data_root"].text();
        const Path pictures = root / (images.empty() ? dataset["split"].text() : images);
        if (pictures.lexically_normal() == (start / "").lexically_normal() ||
            !fs::is_directory(pictures, absent))
            continue;
        imported.dataset = {pictures};
        if (labels.ends_with(".json") && fs::is_regular_file(root / labels, absent))
            imported.dataset.labels = root / labels;
        if (!masks.empty() && fs::is_directory(root / masks, absent))
            imported.dataset.masks = root / masks;
        return;
    }
}

} // namespace

bool isToolbox(std::string_view format) {
    return format == "mmdet" || format == "mmpose" || format == "mmseg" || format == "mmpretrain";
}

std::vector<Slot> slotsOf(const Value& config, const std::string& split) {
    std::vector<Slot> slots;
    for (auto [path, dataset] : datasetsOf(config, split)) {
        path.emplace_back("pipeline");
        const Value& stages = dataset->find(python::unknownKey) ? *dataset : (*dataset)["pipeline"];
        if (!stages.isMap() && stages.list().empty())
            continue;
        slots.insert(slots.begin(), {path, stages});
        // Those inside only bring each data set's labels to the common form.
        if (dataset->find("datasets"))
            break;
    }
    return slots;
}

std::vector<std::string> splitsOf(const Value& config) {
    std::vector<std::string> splits{"train", "val", "test"};
    std::erase_if(splits, [&](const std::string& split) { return slotsOf(config, split).empty(); });
    return splits;
}

Value::List preprocessorPath(const Value& config) {
    if (!config["model"]["data_preprocessor"].isNull() || config["model"].find(python::unknownKey))
        return {"model", "data_preprocessor"};
    return config["data_preprocessor"].isNull() ? Value::List() : Value::List{"data_preprocessor"};
}

std::string toolboxOf(const Value& config, const Value& stages) {
    if (isToolbox(config["default_scope"].text()))
        return config["default_scope"].text();
    std::vector<std::string> candidates{"mmdet", "mmpose", "mmseg", "mmpretrain", "mmpose0"};
    for (const Value& stage : stages.list()) {
        const std::string& name = stage["type"].text();
        const auto lacks = [&](const std::string& toolbox) {
            return !findTransform(fmt("{}.{}", toolbox, name)) &&
                   (toolbox == "mmpose0" || !findTransform("mmcv." + name));
        };
        if (!std::ranges::all_of(candidates, lacks))
            std::erase_if(candidates, lacks);
    }
    // Kneron's fork is older than the one, and differs only in the other two.
    const auto has = [&](std::string_view name) {
        return std::ranges::any_of(
            stages.list(), [&](const Value& stage) { return stage["type"].text() == name; });
    };
    const bool mayBeKneron =
        !has("TopDownGetBboxCenterScale") && (has("ToTensor") || has("NormalizeTensor"));
    return candidates.size() == 1 && !(candidates[0] == "mmpose0" && mayBeKneron) ? candidates[0]
                                                                                  : "";
}

Pipeline fromList(const Value& stages, const std::string& toolbox, const Value& config) {
    Pipeline pipeline;
    for (const Value& stage : stages.list())
        pipeline.stages.push_back(stageFrom(stage, toolbox));
    if (const Value::List path = preprocessorPath(config); !path.empty()) {
        const Value& holder = path.size() > 1 ? config["model"] : config;
        Value args = holder.find(python::unknownKey) ? holder : holder["data_preprocessor"];
        python::requireKnown(args);
        if (args.isMap()) {
            args.erase("type");
            args.erase("_scope_");
            pipeline.stages.push_back(
                {.type = toolbox + ".DataPreprocessor", .args = std::move(args)});
        }
    }
    pipeline.input = Value::Map{{"color", "bgr"}};
    const Value loaded = inputOfLoader(pipeline.stages);
    for (const auto& [key, value] : loaded.map())
        pipeline.input.set(key, value);
    pipeline.input.set("labels", labelsPassed(pipeline.stages, toolbox));
    return pipeline;
}

Value inputOfLoader(const std::vector<Stage>& stages) {
    Value input = Value::Map();
    const auto loader = std::ranges::find_if(stages, [](const Stage& stage) {
        return shortName(stage.type).starts_with("LoadImage") && findTransform(stage.type);
    });
    if (loader == stages.end())
        return input;
    const std::string& type = loader->args["color_type"].text();
    if (type == "unchanged" || type.starts_with("grayscale"))
        input.set("color", type == "unchanged" ? "unchanged" : "gray");
    else
        input.set("color", libraryOf(loader->type) != "mmpose0" ||
                                   loader->args["channel_order"] == Value("bgr")
                               ? "bgr"
                               : "rgb");
    if (type == "unchanged" || type.ends_with("ignore_orientation"))
        input.set("exif", "ignore");
    return input;
}

void addSurroundings(Imported& imported, const Value& config, const std::string& split,
                     const Path& file) {
    const Value& innermost = *datasetsOf(config, split).back().dataset;
    for (const char* name : {"image_size", "heatmap_size"}) {
        const Value& size = innermost["data_cfg"][name];
        python::requireKnown(size);
        // Bottom-up models list the side of each heat map, and are given the last one's keypoints.
        if (!size.isNull())
            imported.pipeline.input.set(name, innermost["data_cfg"]["image_size"].isNumber() &&
                                                      !size.list().empty()
                                                  ? size.list().back()
                                                  : size);
    }
    if (const Value::List lines = unseenIn(config, split); !lines.empty())
        imported.pipeline.input.set("not_previewed", lines);
    if (!file.empty())
        findDataset(imported, innermost, file);
}

} // namespace auglens::openmmlab
