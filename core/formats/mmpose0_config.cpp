#include "core/formats/mmpose0_config.h"

#include "core/formats/albumentations_config.h"
#include "core/formats/json.h"
#include "core/formats/library_args.h"
#include "core/formats/python_writer.h"
#include "core/formats/yaml.h"
#include "core/pipeline/edits.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens {
namespace {

constexpr std::string_view wrapperType = "mmpose0.Albumentation";
constexpr std::string_view loaderType = "mmpose0.LoadImageFromFile";

void wrap(std::vector<Stage>& stages) {
    std::vector<Stage> wrapped;
    bool wrapperIsOpen = false;
    for (Stage& stage : stages) {
        const bool isBare = libraryOf(stage.type) == "albumentations";
        if (isBare && !wrapperIsOpen)
            wrapped.push_back({.type = std::string(wrapperType)});
        if (!isBare && stage.type != wrapperType)
            wrap(stage.stages);
        wrapperIsOpen = isBare;
        (isBare ? wrapped.back().stages : wrapped).push_back(std::move(stage));
    }
    stages = std::move(wrapped);
}

Stage loaderFor(const InputSpec& input) {
    Stage loader{.type = std::string(loaderType)};
    const std::string type = input.color == ColorMode::Gray ? "grayscale" : "color";
    if (input.color == ColorMode::Unchanged)
        loader.args.set("color_type", "unchanged");
    else if (!input.applyExif)
        loader.args.set("color_type", type + "_ignore_orientation");
    else if (input.color == ColorMode::Gray)
        loader.args.set("color_type", type);
    if (input.color == ColorMode::Bgr)
        loader.args.set("channel_order", "bgr");
    return loader;
}

bool hasRenamedKeys(const Stage& stage) {
    return stage.type == "mmpose0.Collect" &&
           (std::ranges::any_of(stage.args["keys"].list(), &Value::isList) ||
            std::ranges::any_of(stage.args["meta_keys"].list(), &Value::isList));
}

std::string obstacleTo(const Stage& stage, std::string_view variant, Syntax syntax) {
    const std::string_view library = libraryOf(stage.type);
    const std::string name(shortName(stage.type));
    if ((library == "mmpose0" || library == "kneron") && library != variant &&
        findTransform("kneron." + name))
        return fmt("{}'s {} has the same name but computes something else. Replace it with {}.{}, "
                   "or export to {}.",
                   libraryTitle(variant), name, variant, name, library);
    if (library != "mmpose0" && library != "kneron" && isLibraryPrefix(library))
        return fmt("mmpose 0.x has no counterpart to this {} stage. Disable or replace it.",
                   libraryTitle(library));
    if (syntax != Syntax::Python && hasRenamedKeys(stage))
        return "A renamed key must be a tuple, which only Python can hold. Export to a .py file.";
    return {};
}

void grade(const std::vector<Stage>& stages, bool inWrapper, std::string_view variant,
           Syntax syntax, std::vector<ExportedStage>& graded) {
    for (const Stage& stage : stages) {
        const bool isWrapped = inWrapper || libraryOf(stage.type) == "albumentations";
        const Transform* transform = findTransform(stage.type);
        ExportedStage entry{stage.id, stage.type, Fidelity::Impossible,
                            isWrapped ? obstacleInsideAlbumentations(stage)
                                      : obstacleTo(stage, variant, syntax)};
        if (entry.note.empty()) {
            const bool leavesLabels = isWrapped && transform && transform->schema.movesPixels();
            entry.fidelity = leavesLabels ? Fidelity::Close : Fidelity::Exact;
            if (leavesLabels)
                entry.note = "Inside mmpose's wrapper it moves the image, but not the keypoints.";
            else if (!transform)
                entry.note = "Not previewed; written back unchanged.";
        }
        graded.push_back(std::move(entry));
        grade(stage.stages, isWrapped || stage.type == wrapperType, variant, syntax, graded);
    }
}

Value flat(const std::vector<Stage>& stages) {
    Value::List list;
    for (const Stage& stage : stages) {
        const bool hasPrefix = isLibraryPrefix(libraryOf(stage.type));
        Value::Map entry{
            {"type", hasPrefix ? shortName(stage.type) : std::string_view(stage.type)}};
        if (holdsStages(stage))
            entry.emplace_back("transforms", flat(stage.stages));
        entry.append_range(libraryArgs(stage).map());
        list.emplace_back(std::move(entry));
    }
    return list;
}

std::string code(const Value& stages) {
    std::vector<std::string> lines;
    for (const Value& stage : stages.list()) {
        std::vector<std::string> arguments;
        for (const auto& [key, value] : stage.map()) {
            const bool isNested = key == "transforms" && value.isList() &&
                                  std::ranges::all_of(value.list(), &Value::isMap);
            arguments.push_back(
                python::keyword(key, isNested ? code(value) : python::literal(value)));
        }
        lines.push_back(python::call("dict", arguments));
    }
    return python::listLines(lines);
}

} // namespace

Value inputOfMmposeLoader(const std::vector<Stage>& stages) {
    Value input = Value::Map();
    const auto loader = std::ranges::find(stages, loaderType, &Stage::type);
    if (loader == stages.end())
        return input;
    const std::string& type = loader->args["color_type"].text();
    if (type == "unchanged" || type.starts_with("grayscale"))
        input.set("color", type == "unchanged" ? "unchanged" : "gray");
    else
        input.set("color", loader->args["channel_order"] == Value("bgr") ? "bgr" : "rgb");
    if (type == "unchanged" || type.ends_with("ignore_orientation"))
        input.set("exif", "ignore");
    return input;
}

Pipeline wrappedForMmpose(Pipeline pipeline) {
    wrap(pipeline.stages);
    assignMissingIds(pipeline);
    return pipeline;
}

Export toMmpose(const Pipeline& pipeline, std::string_view variant, Syntax syntax) {
    Export result;
    grade(pipeline.stages, false, variant, syntax, result.stages);

    std::vector<Stage> stages = wrappedForMmpose(pipeline).stages;
    const auto loads = [](const ExportedStage& s) { return shortName(s.type).starts_with("Load"); };
    if (std::ranges::none_of(result.stages, loads))
        stages.insert(stages.begin(), loaderFor(InputSpec::from(pipeline.input)));

    const Value document = Value::Map{{"train_pipeline", flat(stages)}};
    if (syntax == Syntax::Python)
        result.text = fmt("# For {}.\ntrain_pipeline = {}\n",
                          variant == "kneron" ? "Kneron's variant of mmpose 0.x" : "mmpose 0.x",
                          code(document["train_pipeline"]));
    else
        result.text = syntax == Syntax::Json ? toJson(document) : toYaml(document);
    return result;
}

} // namespace auglens
