#include "core/formats/albumentations_config.h"

#include "core/formats/json.h"
#include "core/formats/library_args.h"
#include "core/formats/python_calls.h"
#include "core/formats/python_support.h"
#include "core/formats/python_writer.h"
#include "core/formats/yaml.h"
#include "core/pipeline/edits.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens {
namespace {

constexpr std::string_view classKey = "__class_fullname__";
constexpr std::string_view composeType = "albumentations.Compose";

/// Arguments of their base classes, which A.save writes and the constructors do not take.
const Value& surplusOfSaving() {
    static const Value surplus =
        Value::Map{{"albumentations.PadIfNeeded", Value::List{"padding"}},
                   {"albumentations.RGBShift",
                    Value::List{"noise_type", "spatial_mode", "noise_params", "approximation"}},
                   {"albumentations.SafeRotate",
                    Value::List{"scale", "translate_percent", "translate_px", "rotate", "shear",
                                "fit_output", "keep_ratio", "balanced_scale"}}};
    return surplus;
}

Stage stageFrom(const Value& saved, MissingP missingP) {
    const std::string& name = saved[classKey].text();
    if (name.empty())
        throw Error(fmt("{}a transform needs “{}”, but this is {}",
                        saved.line() > 0 ? fmt("line {}: ", saved.line()) : "", classKey,
                        brief(saved)));
    const bool isOwn = !name.contains('.') || name.starts_with("albumentations.");
    Stage stage{.type = isOwn ? "albumentations." + name.substr(name.rfind('.') + 1) : name,
                .line = saved.line()};
    Value::Map args;
    for (const auto& [key, value] : saved.map()) {
        if (key == "transforms")
            for (const Value& child : value.list())
                stage.stages.push_back(stageFrom(child, missingP));
        else if (key != classKey)
            args.emplace_back(key, value);
    }
    stage.args = std::move(args);
    for (const Value& surplus : surplusOfSaving()[stage.type].list())
        stage.args.erase(surplus.text());
    if (missingP == MissingP::Half && !saved.find("p") && stage.type != composeType &&
        stage.type != "albumentations.Sequential")
        stage.args.set("p", 0.5);
    return stage;
}

/// mmpose's two containers only run their stages in order, as Compose does.
void replaceMmposeContainers(Stage& stage) {
    const Value& keymap = stage.args["keymap"];
    const bool isPlainWrapper = stage.type == "mmpose0.Albumentation" &&
                                (keymap.map().empty() || keymap == Value::Map{{"img", "image"}});
    if (isPlainWrapper || stage.type == "mmpose0.Compose") {
        stage.type = composeType;
        stage.args = Value::Map();
    }
}

Value serialised(const Stage& stage) {
    Value::Map entry{{std::string(classKey), albumentationsName(stage)}};
    entry.append_range(libraryArgs(stage).map());
    if (!holdsStages(stage))
        return entry;
    Value::List children;
    for (const Stage& child : stage.stages)
        children.push_back(serialised(child));
    entry.emplace_back("transforms", std::move(children));
    return entry;
}

std::string argumentCode(const Stage& stage, const std::string& name, const Value& value) {
    const Transform* transform = findTransform(stage.type);
    const bool isRecord = name == "bbox_params" || name == "keypoint_params";
    if (stage.type != composeType || !isRecord || !value.isMap())
        return libraryCode(transform ? transform->schema.param(name) : nullptr, value);
    std::vector<std::string> fields;
    for (const auto& [key, field] : value.map())
        fields.push_back(python::keyword(key, python::literal(field)));
    return python::call(name == "bbox_params" ? "A.BboxParams" : "A.KeypointParams", fields);
}

std::string code(const Stage& stage) {
    const std::string name = albumentationsName(stage);
    const bool isClass = libraryOf(stage.type) == "albumentations" && python::isIdentifier(name) &&
                         name[0] >= 'A' && name[0] <= 'Z';
    // A user's own class is looked up in the library's registry, so its name stays a string.
    return python::stageCall(isClass ? "A." + name
                             : stage.type == python::flipType
                                 ? std::string(shortName(name))
                                 : fmt("A.{}[{}]", albumentationsRegistry, python::literal(name)),
                             stage, code, [&](const std::string& key, const Value& value) {
                                 return argumentCode(stage, key, value);
                             });
}

std::string pythonFile(const Stage& root, const Pipeline& pipeline,
                       const std::vector<std::string>& ownNames) {
    const std::string transform = code(root);
    return fmt("{}import os\nimport random\n\nimport albumentations as A\n{}import numpy as "
               "np\n\n{}transform = {}\n\n{}",
               python::heading("Albumentations 2.0.8", pipeline, ownNames),
               transform.contains("=cv2.") ? "import cv2\n" : "",
               python::flipClassFor(pipeline, "albumentations"), transform,
               python::workerReseeding());
}

} // namespace

Pipeline fromAlbumentations(const Value& document, MissingP missingP) {
    Stage root = stageFrom(document["transform"], missingP);
    const Transform* compose = findTransform(composeType);
    const auto saysNothing = [&](const auto& entry) {
        const Param* param = compose->schema.param(entry.first);
        return param && (entry.second == param->initial || entry.second == Value::Map());
    };
    if (root.type == composeType && std::ranges::all_of(root.args.map(), saysNothing))
        return {.stages = std::move(root.stages)};
    return {.stages = {std::move(root)}};
}

std::string albumentationsName(const Stage& stage) {
    return libraryOf(stage.type) == "albumentations" ? std::string(shortName(stage.type))
                                                     : stage.type;
}

std::string obstacleInsideAlbumentations(const Stage& stage, bool isCalled) {
    const std::string_view library = libraryOf(stage.type);
    if (library != "albumentations" && isLibraryPrefix(library))
        return fmt("Albumentations has no counterpart to this {} stage. Disable or replace it.",
                   libraryTitle(library));
    if (stage.args.find(python::positionalKey) && !isCalled)
        return "It has arguments without names, which this format cannot hold. Name them in the "
               "source.";
    if (!python::functionsIn(stage.args).empty() && !isCalled)
        return "It takes a function, which this format cannot hold. Export to a .py file.";
    if (stage.type == composeType &&
        !(stage.args["bbox_params"].isNull() && stage.args["keypoint_params"].isNull()))
        return "A Compose with label settings corrupts labels when it is inside another. Move "
               "every "
               "stage into it, so that it is the only one at the top.";
    return {};
}

Export toAlbumentations(const Pipeline& pipeline, Syntax syntax) {
    Stage root{.type = std::string(composeType), .stages = pipeline.stages};
    const bool hasSoleStage = root.stages.size() == 1;
    Export result;
    forEachStage(root.stages, [&](Stage& stage) {
        ExportedStage& graded = result.stages.emplace_back(stage.id, stage.type);
        replaceMmposeContainers(stage);
        result.ownNames.append_range(python::functionsIn(stage.args));
        const bool isRoot = hasSoleStage && result.stages.size() == 1 && stage.type == composeType;
        if (stage.type == python::flipType) {
            graded.fidelity = syntax == Syntax::Python ? Fidelity::Exact : Fidelity::Impossible;
            graded.note = syntax == Syntax::Python ? ""
                                                   : "It needs a class of its own, which this "
                                                     "format cannot hold. Export to a .py file.";
            return;
        }
        graded.note = isRoot ? "" : obstacleInsideAlbumentations(stage, syntax == Syntax::Python);
        if (!graded.note.empty()) {
            graded.fidelity = Fidelity::Impossible;
        } else if (!findTransform(stage.type) && !stage.args.find("p") &&
                   syntax != Syntax::Python) {
            graded.fidelity = Fidelity::Close;
            graded.note =
                "Not previewed. It has no “p”, so A.load gives it 0.5, whatever its default is.";
        } else if (!findTransform(stage.type)) {
            graded.note = "Not previewed; written back unchanged.";
        }
    });
    if (hasSoleStage && root.stages[0].type == composeType)
        root = Stage(root.stages[0]);

    result.notes.emplace_back(
        syntax == Syntax::Python
            ? "Loader workers would all repeat the same draws, so the file reseeds each one that "
              "is forked. Where they are spawned, as on Windows and macOS, call its reseed() in "
              "worker_init_fn."
            : "Every loader worker copies the Compose's random state, and repeats the same draws "
              "in every epoch. Reseed it in worker_init_fn, or export to a .py file, which does.");
    const Value document = Value::Map{{"__version__", "2.0.8"}, {"transform", serialised(root)}};
    result.text = syntax == Syntax::Python ? pythonFile(root, pipeline, result.ownNames)
                  : syntax == Syntax::Json ? toJson(document)
                                           : toYaml(document);
    return result;
}

} // namespace auglens
