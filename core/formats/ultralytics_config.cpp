#include "core/formats/ultralytics_config.h"

#include "core/formats/library_args.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens {
namespace {

struct Setting {
    const char* key;
    const char* argument;
};

struct Place {
    const char* name;
    std::vector<Setting> settings;
    /// For the two flips.
    const char* direction = nullptr;
    /// It runs whatever the settings are.
    bool isFixed = false;
};

const std::vector<Place>& places() {
    static const std::vector<Place> all{
        {"LoadImage", {{"imgsz", "imgsz"}}, nullptr, true},
        {"Mosaic", {{"mosaic", "p"}, {"close_mosaic", "close_mosaic"}}},
        {"CopyPaste", {{"copy_paste", "p"}, {"copy_paste_mode", "mode"}}},
        {"LetterBox", {}, nullptr, true},
        {"RandomPerspective",
         {{"degrees", "degrees"},
          {"translate", "translate"},
          {"scale", "scale"},
          {"shear", "shear"},
          {"perspective", "perspective"}},
         nullptr,
         true},
        {"MixUp", {{"mixup", "p"}}},
        {"CutMix", {{"cutmix", "p"}}},
        {"Albumentations", {}},
        {"RandomHSV", {{"hsv_h", "hgain"}, {"hsv_s", "sgain"}, {"hsv_v", "vgain"}}},
        {"RandomFlip", {{"flipud", "p"}}, "vertical"},
        {"RandomFlip", {{"fliplr", "p"}}, "horizontal"},
        {"Format", {{"bgr", "bgr"}}, nullptr, true}};
    return all;
}

std::string typeOf(const Place& place) {
    return fmt("ultralytics.{}", place.name);
}

std::vector<Stage> hiddenSteps() {
    std::vector<Stage> stages;
    for (const char* name : {"Blur", "MedianBlur", "ToGray", "CLAHE"})
        stages.push_back({.type = fmt("albumentations.{}", name), .args = Value::Map{{"p", 0.01}}});
    return stages;
}

Value argumentOf(const Stage& stage, std::string_view name) {
    const Value given = libraryArgs(stage);
    return Args(findTransform(stage.type)->schema.params, given)[name];
}

bool standsAt(const Stage& stage, const Place& place) {
    return stage.type == typeOf(place) &&
           (!place.direction || argumentOf(stage, "direction") == Value(place.direction));
}

ExportedStage gradeOfHidden(const Stage& stage) {
    const auto isAlike = [](const Stage& one, const Stage& other) {
        return one.type == other.type && one.args == other.args;
    };
    if (std::ranges::equal(stage.stages, hiddenSteps(), isAlike))
        return {stage.id, stage.type, Fidelity::Exact,
                "These run only where Albumentations is installed."};
    return {stage.id, stage.type, Fidelity::Impossible,
            "A settings file cannot change these steps. Put them back, or disable them all."};
}

} // namespace

bool isUltralyticsSettings(const Value& document) {
    return !document.find("type") && std::ranges::any_of(places(), [&](const Place& place) {
        return std::ranges::any_of(place.settings, [&](const Setting& setting) {
            return document.find(setting.key) != nullptr;
        });
    });
}

Imported fromUltralytics(const Value& settings, const Path& file) {
    const std::string& task = settings["task"].text();
    if (!task.empty() && task != "detect" && task != "segment" && task != "pose")
        throw Error(
            fmt("the task is “{}”, and AugLens previews Ultralytics for detect, segment and pose",
                task));
    const bool isRectangular = settings["rect"] == Value(true);
    Imported imported{{.input = Value::Map{{"color", "bgr"}}}};
    for (const Place& place : places()) {
        Stage stage{.type = typeOf(place), .id = place.direction ? place.settings[0].key : ""};
        if (place.direction)
            stage.args =
                Value::Map{{"direction", place.direction}, {"p", stage.id == "fliplr" ? 0.5 : 0.0}};
        for (const auto& [key, argument] : place.settings) {
            const Value& value = settings[key];
            stage.line = std::max(stage.line, value.line());
            if (!value.isNull()) // of two sizes, training takes the larger
                stage.args.set(argument,
                               value.list().size() == 2 &&
                                       std::ranges::all_of(value.list(), &Value::isNumber) &&
                                       stage.type.ends_with("LoadImage")
                                   ? std::ranges::max(value.list(), {}, &Value::number)
                                   : value);
        }
        if (isRectangular && findTransform(stage.type)->schema.mixes &&
            !stage.type.ends_with("CopyPaste"))
            stage.args.set("p", 0.0);
        if (stage.type == "ultralytics.Albumentations")
            stage.stages = hiddenSteps();
        imported.pipeline.stages.push_back(std::move(stage));
    }
    if (!task.empty())
        imported.pipeline.input.set(
            "labels", task == "detect"
                          ? Value::List{"boxes"}
                          : Value::List{"boxes", task == "pose" ? "keypoints" : "masks"});
    Value::List unseen;
    if (isRectangular)
        unseen.emplace_back("With “rect”, nothing is mixed, and each batch is padded to its own "
                            "shape; the preview pads to a square.");
    if (const Value& scales = settings["multi_scale"];
        scales == Value(true) || (scales.isNumber() && scales.number() > 0))
        unseen.emplace_back("“multi_scale” resizes whole batches, and is not previewed.");
    if (!settings["augmentations"].isNull())
        unseen.emplace_back("“augmentations” takes the place of the four Albumentations steps, and "
                            "is not previewed.");
    if (!unseen.empty())
        imported.pipeline.input.set("not_previewed", unseen);
    std::error_code absent;
    for (Path start = file.empty() ? file : std::filesystem::absolute(file);
         start.has_relative_path() && imported.dataset.images.empty();) {
        start = start.parent_path();
        if (const Path data = start / settings["data"].text();
            std::filesystem::is_regular_file(data, absent))
            imported.dataset.images = data;
    }
    return imported;
}

Export toUltralytics(const Pipeline& pipeline, Syntax syntax) {
    Export result{.written = pipeline};
    if (syntax != Syntax::Yaml)
        result.blockers.emplace_back(
            "Ultralytics reads its settings from YAML. Export to a .yaml file.");
    std::vector<const Stage*> filled(places().size());
    auto next = places().begin();
    for (const Stage& stage : pipeline.stages) {
        const auto fits = [&](const Place& place) { return standsAt(stage, place); };
        const auto place = std::ranges::find_if(next, places().end(), fits);
        if (place == places().end()) {
            result.stages.push_back(
                {stage.id, stage.type, Fidelity::Impossible,
                 std::ranges::any_of(places(), fits)
                     ? fmt("Ultralytics' order is fixed: this runs once, and before {}.",
                           next[-1].name)
                     : "Ultralytics runs a fixed list of steps, and this is none of them. Disable "
                       "it, or start from the preset “yolo”."});
            continue;
        }
        filled[place - places().begin()] = &stage;
        next = place + 1;
        result.stages.push_back(stage.type == "ultralytics.Albumentations"
                                    ? gradeOfHidden(stage)
                                    : ExportedStage{stage.id, stage.type});
    }
    Value settings = Value::Map();
    for (auto stage = filled.begin(); const Place& place : places()) {
        const Stage* own = *stage++;
        if (!own && place.isFixed)
            result.blockers.push_back(
                fmt("Ultralytics always runs {}, which the preview lacks there. Add or enable it.",
                    place.name));
        if (!own && typeOf(place) == "ultralytics.Albumentations")
            result.stages.push_back({place.name, typeOf(place), Fidelity::Close,
                                     "Where Albumentations is installed, four of its steps run "
                                     "unasked, each on 1% of the samples."});
        for (const auto& [key, argument] : place.settings)
            if (own || std::string_view(argument) != "mode")
                settings.set(key, own ? argumentOf(*own, argument) : Value(0));
    }
    if (const Value& size = settings["imgsz"]; size.isWhole() && size.integer() % 32 != 0)
        result.blockers.emplace_back("Ultralytics rounds “imgsz” up to a multiple of the model's "
                                     "stride. Make it a multiple of 32.");
    result.text =
        "# For Ultralytics 8.4. Put cfg= first, because it discards the arguments before it:\n"
        "#   yolo train cfg=THIS_FILE model=… data=…\n";
    for (const auto& [key, value] : settings.map())
        result.text += toYaml(Value::Map{{key, value}});
    return result;
}

} // namespace auglens
