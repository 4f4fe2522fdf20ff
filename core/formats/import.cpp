#include "core/formats/import.h"

#include "core/formats/albumentations_config.h"
#include "core/formats/albumentations_source.h"
#include "core/formats/json.h"
#include "core/formats/mmengine_config.h"
#include "core/formats/openmmlab_import.h"
#include "core/formats/pipeline_file.h"
#include "core/formats/python_reader.h"
#include "core/formats/torchvision_source.h"
#include "core/formats/ultralytics_config.h"
#include "core/formats/yaml.h"
#include "core/pipeline/resolved.h"
#include "core/support/text.h"
#include "core/transforms/albumentations/migration.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <unordered_set>

namespace auglens {
namespace {

constexpr std::array listNames{"train_pipeline", "pipeline"};

bool isCompose(std::string_view fullName) {
    return isAlbumentationsCompose(fullName) || isTorchvisionCompose(fullName);
}

std::vector<std::string> namesOf(const python::Module& module) {
    std::vector<std::string> names(module.calls.size());
    std::ranges::transform(module.calls, names.begin(), &python::Module::Call::name);
    const auto training = std::ranges::find_if(
        names, [](const std::string& name) { return lowered(name).contains("train"); });
    if (training != names.end())
        std::rotate(names.begin(), training, training + 1);
    return names;
}

/// A pipeline as a call, or else the variables of a config.
Value pipelineInPython(const std::string& source, const ImportOptions& options, const Path& file) {
    const python::Module module = python::readModule(source, options.values, isCompose);
    const std::vector<std::string> names = namesOf(module);
    const std::string& wanted =
        options.select.empty() && !names.empty() ? names[0] : options.select;
    const auto call = std::ranges::find(module.calls, wanted, &python::Module::Call::name);
    if (call == module.calls.end() && (names.empty() || module.variables.contains(wanted))) {
        Value config = resolveConfig(source, file, options.values);
        const auto has = [&](std::string_view name) { return config.find(name) != nullptr; };
        if (!has(wanted) && std::ranges::none_of(listNames, has) &&
            openmmlab::splitsOf(config).empty())
            throw Error("no Compose of Albumentations or torchvision is built in this file, and no "
                        "list called “train_pipeline” or “pipeline” is assigned");
        return config;
    }
    if (call == module.calls.end())
        throw Error(fmt("there is no pipeline “{}”; there is {}", wanted, join(names)));
    if (!call->value)
        throw python::Unknown(call->value.error().what(), call->value.error().name);
    return *call->value;
}

[[noreturn]] void refuseUnqualified(const std::vector<Stage>& stages, const std::string& name) {
    const auto isOldPose = [](const Stage& stage) {
        return findTransform("kneron." + stage.type) != nullptr;
    };
    if (std::ranges::any_of(stages, isOldPose))
        throw AmbiguousFormat(
            "the file does not say which library it is for, and mmpose's and Kneron's ToTensor "
            "differ. Choose with --from mmpose0 or --from kneron",
            {"mmpose0", "kneron"});
    const std::vector<std::string> formats{"mmdet",   "mmpose", "mmseg",         "mmpretrain",
                                           "mmpose0", "kneron", "albumentations"};
    throw AmbiguousFormat(fmt("the file does not say which library “{}” is from, and stages of one "
                              "name differ between them. Choose with --from {}",
                              name, join(formats, ", --from ")),
                          formats);
}

/// Gives a library's prefix to the types that have none.
void qualify(std::vector<Stage>& stages, std::string_view library) {
    for (Stage& stage : stages) {
        if (libraryOf(stage.type).empty()) {
            if (library.empty())
                refuseUnqualified(stages, stage.type);
            const bool isShared = library == "kneron" && !findTransform("kneron." + stage.type);
            stage.type = fmt("{}.{}", isShared ? "mmpose0" : library, stage.type);
        }
        const bool holdsAlbumentations =
            stage.type == "mmpose0.Albumentation" || libraryOf(stage.type) == "albumentations";
        qualify(stage.stages, holdsAlbumentations ? "albumentations" : library);
    }
}

Imported asAlbumentations(const Value& value, bool isVersion1) {
    Imported imported{value.find(python::classKey) ? fromAlbumentationsCall(value, isVersion1)
                                                   : fromAlbumentations(value)};
    requireWithinLimits(imported.pipeline);
    if (isVersion1)
        imported.notes = albumentations::migrateFromVersion1(imported.pipeline.stages);
    return imported;
}

std::size_t errorsIn(const Pipeline& pipeline) {
    std::size_t count = 0;
    for (const ResolvedStage& resolved : resolveStages(pipeline))
        count += std::ranges::count(resolved.problems, Severity::Error, &Problem::severity);
    return count;
}

Imported asAlbumentations(const Value& value, const ImportOptions& options) {
    if (const std::string& version = value["__version__"].text(); !version.empty())
        return asAlbumentations(value, version.starts_with("0.") || version.starts_with("1."));
    Imported imported = asAlbumentations(value, options.libraryVersion == 1);
    if (const std::size_t errors = errorsIn(imported.pipeline);
        options.libraryVersion == 0 && errors > 0) {
        try {
            imported.mayBeVersion1 = errorsIn(asAlbumentations(value, true).pipeline) < errors;
        } catch (const Error&) {
            imported.mayBeVersion1 = false; // version 1 would refuse the call
        }
    }
    return imported;
}

/// `config` is what stands around the list.
Imported fromStageList(const Value& stages, const Value& config, const std::string& from) {
    python::requireKnown(stages);
    const std::string toolbox = from.empty() ? openmmlab::toolboxOf(config, stages) : from;
    if (openmmlab::isToolbox(toolbox))
        return {openmmlab::fromList(stages, toolbox, config)};
    Imported imported{{.stages = stagesFrom(stages)}};
    qualify(imported.pipeline.stages, toolbox);
    imported.pipeline.input = openmmlab::inputOfLoader(imported.pipeline.stages);
    return imported;
}

Imported fromWholeConfig(const Value& config, const ImportOptions& options, const Path& file) {
    const std::vector<std::string> splits = openmmlab::splitsOf(config);
    const std::string& split = options.select.empty() ? splits[0] : options.select;
    Value::List stages;
    for (const openmmlab::Slot& slot : openmmlab::slotsOf(config, split)) {
        python::requireKnown(slot.stages);
        stages.append_range(slot.stages.list());
    }
    Imported imported = fromStageList(stages, config, options.from);
    openmmlab::addSurroundings(imported, config, split, file);
    if (!file.empty())
        imported.parent = {std::filesystem::absolute(file), split, config};
    return imported;
}

Imported interpret(const Value& value, const ImportOptions& options, const Path& file) {
    const std::string& from = options.from;
    if (isTorchvisionCompose(value[python::classKey].text()))
        return {fromTorchvisionCall(value)};
    if (value.find(python::classKey))
        return asAlbumentations(value, options);
    if (value.find("auglens") || (value.find("stages") && !value.find("type"))) {
        Imported native{pipelineFrom(value), true};
        if (!from.empty() && from != "auglens")
            qualify(native.pipeline.stages, from);
        return native;
    }
    if (value.find("transform"))
        return asAlbumentations(value, options);

    if (from == "ultralytics")
        return fromUltralytics(value, file);
    const std::vector<std::string> splits = openmmlab::splitsOf(value);
    if (!splits.empty() &&
        (options.select.empty() || std::ranges::contains(splits, options.select)))
        return fromWholeConfig(value, options, file);

    for (const char* name : listNames)
        if (const Value* stages = value.find(options.select.empty() ? name : options.select))
            return fromStageList(*stages, value, from);
    if (isUltralyticsSettings(value))
        return fromUltralytics(value, file);
    if (!options.select.empty() && value.isMap())
        throw Error(fmt("there is no pipeline “{}”{}", options.select,
                        splits.empty() ? "" : "; there is " + join(splits)));
    if (!value.isList() && !value.find("type"))
        throw Error("this is not a pipeline: it has no “stages”, no Albumentations “transform”, no "
                    "“train_pipeline” and no settings of Ultralytics");
    return fromStageList(value, {}, from);
}

void requireUniqueIds(const Pipeline& pipeline) {
    std::unordered_set<std::string> seen;
    forEachStage(pipeline.stages, [&](const Stage& stage) {
        if (!stage.id.empty() && !seen.insert(stage.id).second)
            throw Error(fmt("{}two stages have the id “{}”; change one",
                            stage.line > 0 ? fmt("line {}: ", stage.line) : "", stage.id));
    });
}

} // namespace

std::optional<Syntax> syntaxOf(const Path& file) {
    const std::string suffix = suffixOf(file);
    if (suffix == ".yaml" || suffix == ".yml")
        return Syntax::Yaml;
    if (suffix == ".json")
        return Syntax::Json;
    return suffix == ".py" ? std::optional(Syntax::Python) : std::nullopt;
}

const std::vector<std::string>& formatNames() {
    static const std::vector<std::string> names{
        "auglens", "albumentations", "torchvision", "mmpose0",    "kneron",
        "mmpose",  "mmdet",          "mmseg",       "mmpretrain", "ultralytics"};
    return names;
}

std::vector<std::string> pipelinesIn(const std::string& source, const Path& file) {
    const std::vector<std::string> names = namesOf(python::readModule(source, {}, isCompose));
    return names.empty() ? openmmlab::splitsOf(resolveConfig(source, file)) : names;
}

Imported importText(const std::string& text, Syntax syntax, const ImportOptions& options,
                    const Path& file) {
    if (text.find_first_not_of(" \t\r\n") == std::string::npos)
        throw Error("the file is empty");
    YamlDocument document;
    if (syntax == Syntax::Yaml)
        document = parseYaml(text);
    else if (syntax == Syntax::Json)
        document = {parseJson(text), jsonHasComments(text)};
    else
        document.value = pipelineInPython(text, options, file);
    if (syntax != Syntax::Python && document.value.find("_base_"))
        document.value = resolveConfig(text, file);

    Imported imported = interpret(document.value, options, file);
    imported.hasComments = document.hasComments;
    requireWithinLimits(imported.pipeline);
    requireUniqueIds(imported.pipeline);
    assignMissingIds(imported.pipeline);
    return imported;
}

Imported importPipeline(const Path& file, const ImportOptions& options) {
    const auto located = [&](std::string_view message) {
        const bool isComplete = message.ends_with('.') || message.ends_with('?');
        return fmt("{}: {}{}", file.string(), message, isComplete ? "" : ".");
    };
    try {
        return importText(readText(file, largestConfig), syntaxOf(file).value_or(Syntax::Yaml),
                          options, file);
    } catch (const python::Unknown& error) {
        throw python::Unknown(located(error.what()), error.name);
    } catch (const AmbiguousFormat& error) {
        throw AmbiguousFormat(located(error.what()), error.formats);
    } catch (const Error& error) {
        throw Error(located(error.what()));
    }
}

std::optional<Validation> validationIn(const Path& file, ImportOptions options) try {
    if (syntaxOf(file) != Syntax::Python)
        return std::nullopt;
    const std::string source = readText(file, largestConfig);
    const std::vector<std::string> names = pipelinesIn(source, file);
    const auto validates = [](const std::string& name) {
        const std::string word = lowered(name);
        return !word.contains("train") && (word.contains("val") || word.contains("test"));
    };
    const auto found = std::ranges::find_if(names, validates);
    if (found == names.end() || validates(options.select.empty() ? names[0] : options.select))
        return std::nullopt;
    options.select = *found;
    return Validation{*found, importText(source, Syntax::Python, options, file).pipeline};
} catch (const Error&) {
    return std::nullopt; // opening that pipeline says why
}

} // namespace auglens
