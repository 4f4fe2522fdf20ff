#include "core/formats/torchvision_source.h"

#include "core/formats/library_args.h"
#include "core/formats/python_calls.h"
#include "core/formats/python_support.h"
#include "core/formats/python_writer.h"
#include "core/pipeline/edits.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <ranges>

namespace auglens {
namespace {

using python::classKey;

constexpr std::string_view composeType = "torchvision.Compose";

std::string typeOf(std::string_view fullName) {
    const std::string_view name = fullName.substr(fullName.rfind('.') + 1);
    if (fullName == "torch.nn.Sequential")
        return std::string(composeType);
    if (fullName.starts_with("torchvision.") || fullName == "torch.nn.Identity")
        return fmt("torchvision.{}", name);
    return fullName.contains('.') ? std::string(fullName) : fmt("__main__.{}", name);
}

Stage stageFrom(const Value& call) {
    python::requireCall(call);
    Stage stage{.type = python::isFlipCall(call) ? std::string(python::flipType)
                                                 : typeOf(call[classKey].text()),
                .line = call.line()};
    const bool isOldCast = stage.type == "torchvision.ConvertImageDtype";
    if (isOldCast)
        stage.type = "torchvision.ToDtype";
    const Transform* transform = findTransform(stage.type);
    const bool isSequence = call[classKey].text() == "torch.nn.Sequential";
    const std::vector<std::string> names =
        transform ? python::argumentNames(transform->schema) : std::vector<std::string>();
    stage.args = python::argumentsOf(call, transform && !isSequence ? &names : nullptr);
    if (isOldCast)
        stage.args = Value::Map{
            {"dtype", stage.args.find("dtype") ? stage.args["dtype"] : "float32"}, {"scale", true}};

    if (holdsStages(stage)) {
        const std::string_view key = isSequence ? python::positionalKey : "transforms";
        const Value& inner = stage.args[key];
        const bool isWrapped = inner[classKey].text() == "torch.nn.ModuleList" &&
                               inner[python::positionalKey].list().size() == 1;
        const Value& children = isWrapped ? inner[python::positionalKey].list()[0] : inner;
        if (!children.isList())
            python::refuse(call, fmt("{} needs a list of transforms", shortName(stage.type)));
        for (const Value& child : children.list())
            stage.stages.push_back(stageFrom(child));
        stage.args.erase(key);
    }
    python::requireNoCalls(stage.args);
    return stage;
}

/// What the file calls a stage's class. Ours import nothing for a class of the user's own.
std::string className(const Stage& stage) {
    const std::string_view library = libraryOf(stage.type);
    return library == "torchvision" ? fmt("v2.{}", shortName(stage.type))
           : library == "__main__" || stage.type == python::flipType
               ? std::string(shortName(stage.type))
               : stage.type;
}

std::string obstacleTo(const Stage& stage) {
    const std::string_view library = libraryOf(stage.type);
    if (library != "torchvision" && isLibraryPrefix(library) && stage.type != python::flipType)
        return fmt("torchvision has no counterpart to this {} stage. Disable or replace it.",
                   libraryTitle(library));
    if (holdsStages(stage) && stage.stages.empty())
        return "torchvision refuses a container with no stages. Disable or remove it.";
    // Anything else could reach other code through the modules that the file imports.
    const std::string name = className(stage);
    const auto parts = name | std::views::split('.') | std::ranges::to<std::vector<std::string>>();
    const bool isClass = !parts.empty() && std::ranges::all_of(parts, python::isIdentifier) &&
                         parts.back()[0] >= 'A' && parts.back()[0] <= 'Z';
    const bool isOurs =
        library == "torchvision" ? parts.size() == 2
        : library == "torch"
            ? parts.size() == 3 && parts[1] == "nn"
            : isClass &&
                  !std::ranges::contains(std::array{"v2", "tv_tensors", "torch"}, parts[0]) &&
                  !parts[0].starts_with("__");
    return isClass && isOurs ? ""
                             : "This is not the name of a class, so it cannot be written as code.";
}

std::string argumentCode(const Param* param, const Value& value) {
    if (!param || !value.isMap() || !faultIn(*param, value).empty() || python::isFunction(value))
        return libraryCode(param, value);
    std::vector<std::string> entries;
    for (const auto& [kind, own] : value.map())
        entries.push_back(
            fmt("{}: {}", python::constantOr("tv_tensors.", kind), libraryCode(param, own)));
    return "{" + join(entries) + "}";
}

std::string code(const Stage& stage) {
    const Transform* transform = findTransform(stage.type);
    return python::stageCall(
        className(stage), stage, code, [&](const std::string& name, const Value& value) {
            return argumentCode(transform ? transform->schema.param(name) : nullptr, value);
        });
}

std::string wrapper(const Pipeline& pipeline) {
    const InputSpec input = InputSpec::from(pipeline.input);
    bool needsPillow = false;
    forEachStage(pipeline.stages, [&](const Stage& stage) {
        needsPillow |=
            stage.type == "torchvision.ToTensor" || stage.type == "torchvision.PILToTensor";
    });
    std::string arguments;
    std::string lines;
    const auto wrap = [&](Target label, std::string_view name, std::string_view wrapped) {
        if (input.labels && !std::ranges::contains(*input.labels, label))
            return;
        arguments += fmt(", {}=None", name);
        lines += fmt("    if {0} is not None:\n        target[\"{0}\"] = {1}\n", name, wrapped);
    };
    wrap(Target::Boxes, "boxes",
         "tv_tensors.BoundingBoxes(\n            boxes, format=\"XYXY\", canvas_size=size, "
         "dtype=torch.float32\n        )");
    wrap(Target::Boxes, "labels", "torch.as_tensor(labels)");
    wrap(Target::Mask, "mask", "tv_tensors.Mask(mask)");
    wrap(Target::Keypoints, "keypoints", "tv_tensors.KeyPoints(keypoints, canvas_size=size)");
    const std::string image =
        needsPillow ? "image = v2.ToPILImage()(image)" : "image = v2.functional.to_image(image)";
    if (lines.empty())
        return fmt("def augment(image):\n    \"\"\"v2 passes over a NumPy array, so this converts "
                   "it.\"\"\"\n    {}\n    return transform(image)\n",
                   image);
    return fmt("def augment(image{}):\n"
               "    \"\"\"v2 moves only what is wrapped in tv_tensors. Returns the image and a "
               "dict.\"\"\"\n"
               "    {}\n    size = v2.functional.get_size(image)\n    target = {{}}\n{}    return "
               "transform(image, target)\n",
               arguments, image, lines);
}

} // namespace

bool isTorchvisionCompose(std::string_view fullName) {
    return fullName.starts_with("torchvision.") && typeOf(fullName) == composeType;
}

Pipeline fromTorchvisionCall(const Value& call) {
    return {.stages = stageFrom(call).stages};
}

Export toTorchvision(const Pipeline& pipeline, Syntax syntax) {
    if (syntax != Syntax::Python)
        throw Error("torchvision has no file format of its own; end the file's name in .py.");
    Export result;
    forEachStage(pipeline.stages, [&](const Stage& stage) {
        ExportedStage& graded = result.stages.emplace_back(stage.id, stage.type,
                                                           Fidelity::Impossible, obstacleTo(stage));
        if (!graded.note.empty())
            return;
        graded.fidelity = Fidelity::Exact;
        if (!findTransform(stage.type))
            graded.note = "Not previewed; written back unchanged.";
        if (!findTransform(stage.type) && libraryOf(stage.type) != "torchvision" &&
            libraryOf(stage.type) != "torch")
            result.ownNames.push_back(className(stage));
        result.ownNames.append_range(python::functionsIn(stage.args));
    });
    if (pipeline.stages.empty())
        result.blockers.emplace_back("torchvision refuses a pipeline with no stages.");
    const bool hasRoot = pipeline.stages.size() == 1 && pipeline.stages[0].type == composeType;
    result.text =
        fmt("{}import torch\nfrom torchvision import tv_tensors\nfrom torchvision.transforms "
            "import v2\n\n"
            "{}transform = {}\n\n\n{}",
            python::heading("torchvision 0.28", pipeline, result.ownNames),
            python::flipClassFor(pipeline, "torchvision"),
            code(hasRoot ? pipeline.stages[0]
                         : Stage{.type = std::string(composeType), .stages = pipeline.stages}),
            wrapper(pipeline));
    return result;
}

} // namespace auglens
