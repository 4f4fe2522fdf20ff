#include "core/formats/openmmlab_export.h"

#include "core/formats/albumentations_config.h"
#include "core/formats/json.h"
#include "core/formats/library_args.h"
#include "core/formats/openmmlab_import.h"
#include "core/formats/python_operations.h"
#include "core/formats/python_writer.h"
#include "core/formats/yaml.h"
#include "core/pipeline/edits.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens::openmmlab {
namespace {

/// Empty for mmseg, whose wrapper is not in the catalogue.
std::string wrapperOf(std::string_view format) {
    return format == "mmdet"        ? "mmdet.Albu"
           : format == "mmpretrain" ? "mmpretrain.Albumentations"
           : format == "mmpose"     ? "mmpose.Albumentation"
           : format == "mmseg"      ? ""
                                    : "mmpose0.Albumentation";
}

bool isWrapper(const Stage& stage) {
    const Transform* transform = findTransform(stage.type);
    return transform && !transform->schema.holds.empty();
}

bool isPreprocessor(const Stage& stage) {
    const Transform* transform = findTransform(stage.type);
    return transform && transform->schema.isPreprocessor;
}

void wrap(std::vector<Stage>& stages, const std::string& wrapper) {
    std::vector<Stage> wrapped;
    bool wrapperIsOpen = false;
    for (Stage& stage : stages) {
        const bool isBare = libraryOf(stage.type) == "albumentations";
        if (isBare && !wrapperIsOpen)
            wrapped.push_back({.type = wrapper});
        if (!isBare && !isWrapper(stage))
            wrap(stage.stages, wrapper);
        wrapperIsOpen = isBare;
        (isBare ? wrapped.back().stages : wrapped).push_back(std::move(stage));
    }
    stages = std::move(wrapped);
}

Stage loaderFor(const InputSpec& input, std::string_view format) {
    Stage loader{.type = format == "mmpose"  ? "mmpose.LoadImage"
                         : isToolbox(format) ? "mmcv.LoadImageFromFile"
                                             : "mmpose0.LoadImageFromFile"};
    const std::string type = input.color == ColorMode::Gray ? "grayscale" : "color";
    if (input.color == ColorMode::Unchanged)
        loader.args.set("color_type", "unchanged");
    else if (!input.applyExif)
        loader.args.set("color_type", type + "_ignore_orientation");
    else if (input.color == ColorMode::Gray)
        loader.args.set("color_type", type);
    if (input.color == ColorMode::Bgr && !isToolbox(format))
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
    std::string noCounterpart =
        fmt("{} has no counterpart to this {} stage. Disable or replace it.",
            libraryTitle(variant == "kneron" ? "mmpose0" : variant), libraryTitle(library));
    if (isToolbox(variant) && syntax != Syntax::Python)
        return "The toolbox tells tuples from lists, which only Python can. Export to a .py file.";
    if (isToolbox(variant))
        return isLibraryPrefix(library) && !isToolbox(library) && library != "mmcv" ? noCounterpart
                                                                                    : "";
    if ((library == "mmpose0" || library == "kneron") && library != variant &&
        findTransform("kneron." + name))
        return fmt("{}'s {} has the same name but computes something else. Replace it with {}.{}, "
                   "or export to {}.",
                   libraryTitle(variant), name, variant, name, library);
    if (library != "mmpose0" && library != "kneron" && isLibraryPrefix(library))
        return noCounterpart;
    if (syntax != Syntax::Python && hasRenamedKeys(stage))
        return "A renamed key must be a tuple, which only Python can hold. Export to a .py file.";
    return {};
}

void grade(const std::vector<Stage>& stages, bool inWrapper, std::string_view variant,
           Syntax syntax, std::vector<ExportedStage>& graded) {
    for (const Stage& stage : stages) {
        const bool isWrapped =
            inWrapper || (libraryOf(stage.type) == "albumentations" && !wrapperOf(variant).empty());
        const Transform* transform = findTransform(stage.type);
        ExportedStage entry{stage.id, stage.type, Fidelity::Impossible,
                            isWrapped ? obstacleInsideAlbumentations(stage)
                                      : obstacleTo(stage, variant, syntax)};
        if (entry.note.empty()) {
            const bool leavesLabels = isWrapped && (variant == "mmpose" || !isToolbox(variant)) &&
                                      transform && transform->schema.movesPixels();
            entry.fidelity = leavesLabels ? Fidelity::Close : Fidelity::Exact;
            if (leavesLabels)
                entry.note = "Inside mmpose's wrapper it moves the image, but not the keypoints.";
            else if (const std::string_view library = libraryOf(stage.type);
                     isToolbox(library) && library != variant)
                entry.note =
                    fmt("It is written with its scope, so training needs {} too.", library);
            else if (!transform)
                entry.note = "Not previewed; written back unchanged.";
        }
        graded.push_back(std::move(entry));
        grade(stage.stages, isWrapped || isWrapper(stage), variant, syntax, graded);
    }
}

std::string nameFor(const Stage& stage, std::string_view format) {
    const std::string_view library = libraryOf(stage.type);
    const std::string name(shortName(stage.type));
    // mmcv's transforms are in mmengine's registry, which a toolbox's own of that name hides.
    if (library == "mmcv" && findTransform(fmt("{}.{}", format, name)))
        return "mmengine." + name;
    return isLibraryPrefix(library) && (!isToolbox(library) || library == format) ? name
                                                                                  : stage.type;
}

Value flat(std::span<const Stage> stages, std::string_view format, bool areChoices = false) {
    Value::List list;
    for (const Stage& stage : stages) {
        Value::Map entry{{"type", nameFor(stage, format)}};
        const Value inner = flat(stage.stages, format, stage.type == "mmcv.RandomChoice");
        if (holdsStages(stage))
            entry.emplace_back("transforms", inner);
        entry.append_range(libraryArgs(stage).map());
        list.push_back(areChoices && stage.type == "mmcv.Compose" ? inner : Value(entry));
    }
    return list;
}

/// Dicts as the configs write them.
std::string code(const Value& value) {
    std::vector<std::string> parts;
    for (const auto& [key, item] : value.map())
        parts.push_back(python::keyword(key, code(item)));
    if (value.isMap() && !python::isFunction(value))
        return python::call("dict", parts);
    const auto holdsDicts = [](const Value& item) {
        return item.isMap() || std::ranges::any_of(item.list(), &Value::isMap);
    };
    if (value.isTuple() || std::ranges::none_of(value.list(), holdsDicts))
        return python::literal(value);
    for (const Value& item : value.list())
        parts.push_back(code(item));
    return python::listLines(parts);
}

Value valueAt(const Value& config, std::span<const Value> path) {
    return std::ranges::fold_left(path, config, python::element);
}

using Override = std::pair<Value::List, std::string>;

/// The keywords that set each path to its code. mmengine merges dicts, but replaces lists whole.
std::vector<std::string> keywordsFor(const std::vector<Override>& overrides, std::size_t depth) {
    std::vector<std::string> keywords;
    std::vector<Value> done;
    for (const auto& [path, text] : overrides) {
        if (std::ranges::contains(done, path[depth]))
            continue;
        done.push_back(path[depth]);
        std::vector<Override> below = overrides;
        std::erase_if(below,
                      [&](const Override& other) { return other.first[depth] != path[depth]; });
        keywords.push_back(path[depth].text() + (depth == 0 ? " = " : "=") +
                           (path.size() == depth + 1
                                ? text
                                : python::call("dict", keywordsFor(below, depth + 1))));
    }
    return keywords;
}

/// Sets the pipeline of each data set in a list that has the same one as the first, whose path this
/// is.
std::string assignmentsFor(const Value& config, const Slot& slot, const std::string& variable) {
    std::string lines;
    Value::List path = slot.path;
    const auto index = std::ranges::find_if(path, &Value::isInteger);
    for (std::size_t count = valueAt(config, {path.begin(), index}).list().size(), each = 0;
         each < count; ++each) {
        *index = each;
        const auto within = [](const Value& outer, const Value& key) {
            return key.isText()           ? outer[key.text()]
                   : outer.list().empty() ? Value()
                                          : python::element(outer, key);
        };
        if (std::ranges::fold_left(path, config, within) != slot.stages)
            continue;
        lines += "_base_";
        for (const Value& key : path)
            lines += key.isText() ? '.' + key.text() : fmt("[{}]", key.integer());
        lines += fmt(" = {}\n", variable);
    }
    return lines;
}

std::string childConfig(const Value& stages, const Stage* preprocessor, const ParentConfig& parent,
                        const Path& out) {
    const Path base =
        out.empty()
            ? parent.file
            : std::filesystem::proximate(parent.file, std::filesystem::absolute(out).parent_path());
    std::string text = fmt("_base_ = [{}]\n\n", python::literal(base.generic_string()));
    const std::vector<Slot> slots = slotsOf(parent.config, parent.split);
    std::vector<Override> overrides;
    auto next = stages.list().begin();
    for (std::size_t index = 0; index < slots.size(); ++index) {
        const bool isLast = index + 1 == slots.size();
        // A wrapper's own stages begin where they did.
        auto end = isLast ? stages.list().end()
                          : std::ranges::find(next, stages.list().end(),
                                              slots[index + 1].stages.list()[0]["type"],
                                              [](const Value& stage) { return stage["type"]; });
        if (!isLast && end == stages.list().end())
            end = next + std::min(end - next, std::ssize(slots[index].stages.list()));
        const std::string variable =
            isLast ? parent.split + "_pipeline" : fmt("inner_pipeline_{}", index + 1);
        text += fmt("{} = {}\n", variable, code(Value::List(std::exchange(next, end), end)));
        if (std::ranges::any_of(slots[index].path, &Value::isInteger))
            text += assignmentsFor(parent.config, slots[index], variable);
        else
            overrides.emplace_back(slots[index].path, variable);
    }
    const Value::List path = preprocessorPath(parent.config);
    const Value old = path.empty() ? Value() : valueAt(parent.config, path);
    if (preprocessor) {
        Value::Map entries{{"_delete_", true}};
        for (const char* key : {"_scope_", "type"})
            if (old.find(key))
                entries.emplace_back(key, old[key]);
        entries.append_range(libraryArgs(*preprocessor).map());
        if (path.empty())
            entries.erase(entries.begin());
        const auto isKept = [&](const auto& entry) {
            return entry.first == "_delete_" ||
                   (old.find(entry.first) && old[entry.first] == entry.second);
        };
        if (entries.size() != old.map().size() + 1 || !std::ranges::all_of(entries, isKept))
            overrides.emplace_back(path.empty() ? Value::List{"data_preprocessor"} : path,
                                   code(entries));
    }
    return text + join(keywordsFor(overrides, 0), "\n") + (overrides.empty() ? "" : "\n");
}

/// What no stage's own grade shows.
void requireFit(const Pipeline& pipeline, std::string_view format, const ParentConfig* parent,
                Export& result) {
    forEachStage(pipeline.stages, [&](const Stage& stage) {
        if (isPreprocessor(stage) &&
            (&stage != &pipeline.stages.back() || libraryOf(stage.type) != format))
            result.blockers.push_back(fmt(
                "{}: the model's data_preprocessor must be the last stage, and the toolbox's own.",
                stage.id));
    });
    if (parent && !preprocessorPath(parent->config).empty() &&
        std::ranges::none_of(pipeline.stages, isPreprocessor))
        result.blockers.emplace_back("The inherited model has a data_preprocessor, which the "
                                     "preview lacks. Put it back, or export a pipeline list.");
    Imported inherited;
    if (parent)
        addSurroundings(inherited, parent->config, parent->split, {});
    for (const char* size : {"image_size", "heatmap_size"})
        if (parent && pipeline.input[size] != inherited.pipeline.input[size])
            result.blockers.push_back(
                fmt("The input's “{}” differs from the inherited data_cfg, on which the model "
                    "depends too. Change it in that config.",
                    size));
    if (isToolbox(format) && InputSpec::from(pipeline.input).color == ColorMode::Rgb)
        result.blockers.push_back(
            fmt("{} loads BGR, but the preview shows RGB. Set the input's colour to bgr.", format));
}

} // namespace

Export toConfig(const Pipeline& pipeline, std::string_view format, Syntax syntax,
                const ExportOptions& options) {
    Export result{.written = pipeline};
    grade(pipeline.stages, false, format, syntax, result.stages);
    requireFit(pipeline, format, options.parent, result);
    if (!wrapperOf(format).empty())
        wrap(result.written.stages, wrapperOf(format));
    assignMissingIds(result.written);

    std::vector<Stage> stages = result.written.stages;
    const auto loads = [](const ExportedStage& s) { return shortName(s.type).starts_with("Load"); };
    if (std::ranges::none_of(result.stages, loads) && !options.parent)
        stages.insert(stages.begin(), loaderFor(InputSpec::from(pipeline.input), format));
    const Stage* preprocessor =
        !stages.empty() && isPreprocessor(stages.back()) ? &stages.back() : nullptr;
    const Value list =
        flat(std::span(stages).first(stages.size() - (preprocessor ? 1 : 0)), format);

    if (syntax != Syntax::Python) {
        const Value document = Value::Map{{"train_pipeline", list}};
        result.text = syntax == Syntax::Json ? toJson(document) : toYaml(document);
    } else if (options.parent) {
        result.standalone = toConfig(pipeline, format, syntax, {}).text;
        result.text = childConfig(list, preprocessor, *options.parent, options.out);
    } else {
        result.text = isToolbox(format)
                          ? fmt("default_scope = {}\n", python::literal(format))
                          : fmt("# For {}.\n", format == "kneron" ? "Kneron's variant of mmpose 0.x"
                                                                  : "mmpose 0.x");
        result.text += fmt("train_pipeline = {}\n", code(list));
        if (preprocessor)
            result.text += fmt("# The arguments of the model's own.\ndata_preprocessor = {}\n",
                               code(libraryArgs(*preprocessor)));
    }
    return result;
}

} // namespace auglens::openmmlab
