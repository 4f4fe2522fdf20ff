#include "core/transforms/albumentations/migration.h"
#include "core/pipeline/edits.h"

#include "core/pipeline/args.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace auglens::albumentations {
namespace {

constexpr int reflect101 = 4;

Stage made(std::string_view name, Value::Map args, std::vector<Stage> stages = {}) {
    return {.type = fmt("albumentations.{}", name),
            .args = std::move(args),
            .stages = std::move(stages)};
}

/// Unset unless it is a pair of numbers, or one number, which is then the high end.
std::optional<Range> rangeIn(const Value& value, std::optional<double> low = {}) {
    if (value.isNumber())
        return Range{low.value_or(value.number()), value.number()};
    if (value.list().size() == 2 && std::ranges::all_of(value.list(), &Value::isNumber))
        return Range{value.list()[0].number(), value.list()[1].number()};
    return std::nullopt;
}

/// Rewrites one stage. A value that makes no sense stays as it is, for validation to name.
class Migration {
public:
    Migration(Stage& stage, bool changesDefaults)
        : m_stage(stage), m_args(stage.args), m_changesDefaults(changesDefaults) {}

    std::vector<std::string> run() && {
        replaceRemovedClass();
        if (take("always_apply") == Value(true))
            m_args.set("p", 1);
        if (const Transform* transform = findTransform(m_stage.type)) {
            m_schema = &transform->schema;
            migrateBorder();
            migrateSizes();
            migrateHoles();
            migrateValues();
            keepDefaults();
        }
        return std::move(m_notes);
    }

private:
    bool is(std::string_view name) const { return shortName(m_stage.type) == name; }
    bool has(std::string_view name) const { return !m_args[name].isNull(); }

    Value take(std::string_view name, const Value& otherwise = {}) {
        Value value = has(name) ? m_args[name] : otherwise;
        m_args.erase(name);
        return value;
    }

    void rename(std::string_view from, std::string_view to) {
        if (m_schema && (m_schema->param(from) || !m_schema->param(to)))
            return;
        if (const Value value = take(from); !value.isNull())
            m_args.set(to, value);
    }

    void join(std::string_view low, std::string_view high, std::string_view to,
              const Value& lowDefault, const Value& highDefault) {
        const bool isGiven = has(low) || has(high);
        const Value second = take(high, highDefault);
        const Value first = take(low, lowDefault.isNull() ? second : lowDefault);
        if (isGiven)
            m_args.set(to, pairOf(first, second));
    }

    void drop(std::string_view name, std::string_view what) {
        if (const Value value = take(name); !value.isNull() && value != Value(0))
            m_notes.push_back(fmt("“{}” is left out: version 2 has no {}.", name, what));
    }

    void setDefault(std::string_view name, const Value& value) {
        if (m_changesDefaults && !has(name))
            m_args.set(name, value);
    }

    /// From levels out of 255.
    void rescale(std::string_view from, std::string_view to, std::optional<double> low,
                 double power = 1) {
        const std::optional<Range> range = rangeIn(m_args[from], low);
        if (!range || (power != 1 && std::min(range->low, range->high) < 0))
            return;
        const auto share = [&](double level) {
            return std::min(
                1.0,
                std::floor(std::pow(level, power) / 255 * 1e4 + (power == 1 ? 1e-6 : 0.5)) / 1e4);
        };
        m_args.erase(from);
        m_args.set(to, pairOf(share(range->low), share(range->high)));
    }

    void become(std::string_view name) { m_stage.type = fmt("albumentations.{}", name); }

    void replaceRemovedClass() {
        if (is("Flip")) {
            const Stage across = made("HorizontalFlip", {{"p", 1}});
            const Stage down = made("VerticalFlip", {{"p", 1}});
            become("OneOf");
            m_stage.stages = {across, down, made("Sequential", {{"p", 1}}, {across, down})};
        } else if (is("RandomBrightness") || is("RandomContrast")) {
            const bool isBrightness = is("RandomBrightness");
            m_args.set(isBrightness ? "brightness_limit" : "contrast_limit", take("limit", 0.2));
            m_args.set(isBrightness ? "contrast_limit" : "brightness_limit", 0);
            become("RandomBrightnessContrast");
        } else if (is("Cutout")) {
            m_args.set("max_holes", take("num_holes", 8));
            m_args.set("max_height", take("max_h_size", 8));
            m_args.set("max_width", take("max_w_size", 8));
            m_notes.emplace_back("CoarseDropout keeps its holes inside the image, and shrinks the "
                                 "boxes under them.");
            become("CoarseDropout");
        } else if (is("ToTensor") && !has("normalize")) {
            m_args = Value::Map{{"p", 1}};
            become("Sequential");
            m_stage.stages = {made("ToFloat", {}), made("ToTensorV2", {})};
            m_notes.emplace_back("Masks are no longer scaled to floats.");
        } else if (is("IAAAdditiveGaussianNoise")) {
            m_args.set("scale", take("scale", pairOf(2.55, 12.75)));
            m_args.set("per_channel", take("per_channel", false));
            rescale("scale", "std_range", {});
            rename("loc", "mean");
            become("GaussNoise");
        } else if (is("JpegCompression")) {
            become("ImageCompression");
        } else if (is("IAAFliplr") || is("IAAFlipud")) {
            become(is("IAAFliplr") ? "HorizontalFlip" : "VerticalFlip");
        } else if (shortName(m_stage.type).starts_with("IAA")) {
            become(std::string(shortName(m_stage.type).substr(3)));
            rename("order", "interpolation");
            m_notes.emplace_back(
                "imgaug's arithmetic differs from that of the library's own class.");
        }
    }

    void migrateBorder() {
        const bool hasFill = has("value") && m_args["value"] != Value(0);
        for (const char* name : {"mode", "pad_mode"})
            rename(name, "border_mode");
        for (const char* name : {"value", "cval", "pad_val", "pad_cval", "fill_value"})
            rename(name, "fill");
        for (const char* name :
             {"mask_value", "cval_mask", "mask_pad_val", "pad_cval_mask", "mask_fill_value"})
            rename(name, "fill_mask");
        // imgaug names its borders.
        constexpr std::array borders{"constant", "edge", "symmetric", "wrap", "reflect"};
        if (const auto named = std::ranges::find(borders, m_args["border_mode"].text());
            named != borders.end())
            m_args.set("border_mode", named - borders.begin());

        constexpr std::array reflecting{"PadIfNeeded",      "Rotate",           "SafeRotate",
                                        "ShiftScaleRotate", "ElasticTransform", "GridDistortion",
                                        "OpticalDistortion"};
        if (!m_changesDefaults || has("border_mode") ||
            !std::ranges::contains(reflecting, shortName(m_stage.type)))
            return;
        if (hasFill)
            m_notes.emplace_back(
                "The border takes “value” here. Version 1 ignored that and reflected, unless "
                "“border_mode” was constant.");
        else
            m_args.set("border_mode", reflect101);
    }

    void migrateSizes() {
        if (is("RandomResizedCrop") || is("RandomSizedCrop")) {
            // Read as version 2, a height and a width without names land in these.
            if (const char* second = is("RandomSizedCrop") ? "w2h_ratio" : "scale";
                m_args["size"].isNumber() && m_args[second].isInteger() && !has("width"))
                m_args.set("width", take(second));
            if (m_args["size"].isNumber() && has("width"))
                m_args.set("height", take("size"));
            if (m_args["height"].isList())
                m_args.set("size", take("height"));
            join("height", "width", "size", {}, {});
        } else if (is("Downscale")) {
            join("scale_min", "scale_max", "scale_range", 0.25, 0.25);
            if (const Value mode = take("interpolation"); !mode.isNull())
                m_args.set("interpolation_pair",
                           mode.isMap() ? mode
                                        : Value::Map{{"upscale", mode}, {"downscale", mode}});
        } else if (is("ElasticTransform")) {
            setDefault("alpha_affine", 50);
            drop("alpha_affine", "affine part here, which moved the image by up to that many "
                                 "pixels; add Affine for it");
        } else if (is("OpticalDistortion")) {
            drop("shift_limit", "shift of the centre");
        } else if (is("Affine")) {
            const std::array names{"scale", "translate_percent", "translate_px", "rotate", "shear"};
            if (std::ranges::none_of(names, [&](const char* name) { return has(name); })) {
                setDefault("scale", pairOf(0.9, 1.1));
                setDefault("translate_percent", pairOf(-0.1, 0.1));
                setDefault("rotate", pairOf(-15, 15));
                setDefault("shear", pairOf(-10, 10));
            }
            for (const char* name : {"scale", "rotate", "shear"})
                if (!has(name))
                    m_args.erase(name);
        }
    }

    void migrateHoles() {
        if (is("CoarseDropout")) {
            const bool isOld = std::ranges::any_of(m_args.keys(), [](const std::string& name) {
                return name.starts_with("max_") || name.starts_with("min_");
            });
            const auto joinFor = [&](std::string_view what, std::string_view to) {
                join(fmt("min_{}", what), fmt("max_{}", what), to, {}, 8);
                if ((isOld || m_changesDefaults) && !has(to))
                    m_args.set(to, pairOf(8, 8));
            };
            joinFor("holes", "num_holes_range");
            joinFor("height", "hole_height_range");
            joinFor("width", "hole_width_range");
        } else if (is("GridDropout")) {
            // The high end was included, and the numbers of holes were in the order of their names.
            if (m_args["unit_size_max"].isWhole())
                m_args.set("unit_size_max", m_args["unit_size_max"].integer() + 1);
            join("unit_size_min", "unit_size_max", "unit_size_range", 2, {});
            join("holes_number_y", "holes_number_x", "holes_number_xy", {}, 10);
            join("shift_x", "shift_y", "shift_xy", 0, 0);
        }
    }

    void migrateValues() {
        if (is("GaussNoise")) {
            if (!has("std_range"))
                setDefault("var_limit", pairOf(10, 50));
            rescale("var_limit", "std_range", 0, 0.5);
            rescale("mean", "mean_range", {});
        } else if (is("Solarize")) {
            rescale("threshold", "threshold_range", {});
        } else if (is("ImageCompression")) {
            join("quality_lower", "quality_upper", "quality_range", 99, 100);
            if (const Value& type = m_args["compression_type"]; type.isInteger())
                m_args.set("compression_type", type.integer() == 1 ? "webp" : "jpeg");
        } else if (is("RandomGamma")) {
            m_args.erase("eps");
        } else if (is("Compose")) {
            m_args.erase("save_key");
            rename("return_params", "save_applied_params");
        } else if (is("MultiplicativeNoise") && !has("per_channel")) {
            m_args.erase("per_channel");
        }
    }

    void keepDefaults() {
        static const Value changed = Value::Map{
            {"ColorJitter", Value::Map{{"hue", 0.2}}},
            {"ElasticTransform", Value::Map{{"noise_distribution", "uniform"}}},
            {"FromFloat", Value::Map{{"dtype", "uint16"}}},
            {"GaussianBlur", Value::Map{{"blur_limit", pairOf(3, 7)}, {"sigma_limit", 0}}},
            {"GridDistortion", Value::Map{{"normalized", false}}},
            {"GridDropout", Value::Map{{"random_offset", false}}},
            {"RandomRotate90", Value::Map{{"p", 0.5}}},
            {"SomeOf", Value::Map{{"replace", true}}}};
        for (const auto& [name, value] : changed[shortName(m_stage.type)].map())
            setDefault(name, value);
        if (!m_changesDefaults)
            return;
        // A sigma of 0 followed from the kernel's size.
        if (const auto sizes = rangeIn(m_args["blur_limit"], 3);
            is("GaussianBlur") && sizes && rangeIn(m_args["sigma_limit"]) == Range{}) {
            const auto sigmaOf = [](double size) { return (15 * std::max(3.0, size) + 35) / 100; };
            m_args.set("sigma_limit", pairOf(sigmaOf(sizes->low), sigmaOf(sizes->high)));
        }
        if (is("SomeOf")) {
            for (Stage& child : m_stage.stages)
                child.args.set("p", 1);
            m_notes.emplace_back("The stages that it picks always run, as in version 1, but their "
                                 "“p” no longer weights the choice.");
        }
    }

    Stage& m_stage;
    Value& m_args;
    const Schema* m_schema = nullptr;
    bool m_changesDefaults;
    std::vector<std::string> m_notes;
};

std::string changedArguments(const Value& before, const Value& after) {
    std::vector<std::string> changed;
    for (const auto& [name, value] : after.map())
        if (!before.find(name) || before[name] != value)
            changed.push_back(fmt("{}={}", name, brief(value)));
    return join(changed);
}

} // namespace

std::vector<std::string> migrateFromVersion1(std::vector<Stage>& stages) {
    std::vector<std::string> notes;
    for (Stage& stage : stages) {
        notes.append_range(migrateFromVersion1(stage.stages));
        if (libraryOf(stage.type) != "albumentations") {
            // A class of the user's own hands it on to the library's base class.
            if (stage.args["always_apply"] == Value(false))
                stage.args.erase("always_apply");
            continue;
        }
        const std::string name(shortName(stage.type));
        for (const std::string& note : Migration(stage, true).run())
            notes.push_back(fmt("{}: {}", name, note));
    }
    return notes;
}

std::vector<std::string> argumentsInVersion1(std::string_view name) {
    // A star stands for always_apply and p. The classes that are not here had today's arguments
    // before those two.
    static const Value orders = Value::Map{
        {"Affine", "scale translate_percent translate_px rotate shear interpolation "
                   "mask_interpolation cval cval_mask mode fit_output keep_ratio rotate_method *"},
        {"CenterCrop", "height width *"},
        {"ChannelDropout", "channel_drop_range fill_value *"},
        {"CoarseDropout", "max_holes max_height max_width min_holes min_height min_width "
                          "fill_value mask_fill_value *"},
        {"Crop", "x_min y_min x_max y_max *"},
        {"CropAndPad", "px percent pad_mode pad_cval pad_cval_mask keep_size sample_independently "
                       "interpolation *"},
        {"Cutout", "num_holes max_h_size max_w_size fill_value *"},
        {"Downscale", "scale_min scale_max interpolation *"},
        {"ElasticTransform", "alpha sigma alpha_affine interpolation border_mode value mask_value "
                             "always_apply approximate same_dxdy p"},
        {"Flip", "*"},
        {"GaussNoise", "var_limit mean per_channel *"},
        {"GridDistortion",
         "num_steps distort_limit interpolation border_mode value mask_value normalized *"},
        {"GridDropout", "ratio unit_size_min unit_size_max holes_number_x holes_number_y shift_x "
                        "shift_y random_offset fill_value mask_fill_value *"},
        {"ImageCompression", "quality_lower quality_upper compression_type *"},
        {"JpegCompression", "quality_lower quality_upper *"},
        {"LongestMaxSize", "max_size interpolation *"},
        {"MotionBlur", "blur_limit allow_shifted *"},
        {"Normalize", "mean std max_pixel_value *"},
        {"OpticalDistortion",
         "distort_limit shift_limit interpolation border_mode value mask_value *"},
        {"PadIfNeeded", "min_height min_width pad_height_divisor pad_width_divisor position "
                        "border_mode value mask_value *"},
        {"Perspective", "scale keep_size pad_mode pad_val mask_pad_val fit_output interpolation *"},
        {"RandomBrightness", "limit *"},
        {"RandomBrightnessContrast", "brightness_limit contrast_limit brightness_by_max *"},
        {"RandomContrast", "limit *"},
        {"RandomCrop", "height width *"},
        {"RandomGamma", "gamma_limit eps *"},
        {"RandomResizedCrop", "height width scale ratio interpolation *"},
        {"RandomScale", "scale_limit interpolation *"},
        {"RandomSizedBBoxSafeCrop", "height width erosion_rate interpolation *"},
        {"RandomSizedCrop", "min_max_height height width w2h_ratio interpolation *"},
        {"RandomToneCurve", "scale *"},
        {"Resize", "height width interpolation *"},
        {"Rotate", "limit interpolation border_mode value mask_value rotate_method crop_border *"},
        {"SafeRotate", "limit interpolation border_mode value mask_value *"},
        {"Sharpen", "alpha lightness *"},
        {"ShiftScaleRotate", "shift_limit scale_limit rotate_limit interpolation border_mode value "
                             "mask_value shift_limit_x shift_limit_y rotate_method *"},
        {"SmallestMaxSize", "max_size interpolation *"},
        {"Solarize", "threshold *"},
        {"ToGray", "*"},
        {"ToRGB", "*"}};
    std::vector<std::string> names;
    for (const auto word : orders[name].text() | std::views::split(' '))
        names.emplace_back(std::string_view(word));
    const Transform* transform = findTransform(fmt("albumentations.{}", name));
    if (names.empty() && transform && !transform->schema.isContainer)
        for (const Param& param : transform->schema.params)
            names.push_back(param.name == "p" ? "*" : param.name);
    if (!names.empty() && names.back() == "*") {
        names.back() = "always_apply";
        names.emplace_back("p");
    }
    return names;
}

void explainVersion1(const Stage& stage, std::vector<Problem>& problems) {
    if (problems.empty() || libraryOf(stage.type) != "albumentations")
        return;
    Stage fix = stage;
    const std::vector<std::string> notes = Migration(fix, false).run();
    if (fix == stage)
        return;
    const std::string changed = changedArguments(stage.args, fix.args);
    const std::string caveat = notes.empty() ? "" : " " + join(notes, " ");
    if (fix.type != stage.type) {
        problems = {{Severity::Error, "removed-class",
                     fmt("Albumentations 2 has no {}. Use {}{}.{}", shortName(stage.type),
                         shortName(fix.type), changed.empty() ? "" : " with " + changed, caveat)}};
    } else {
        std::vector<std::string> old;
        for (const std::string& name : stage.args.keys())
            if (!fix.args.find(name) &&
                std::erase_if(
                    problems,
                    [&](const Problem& problem) {
                        return problem.rule == "unknown-argument" &&
                               problem.message.starts_with(fmt("There is no argument “{}”", name));
                    }) + (findTransform(stage.type) ? 0 : 1) >
                    0)
                old.push_back(fmt("“{}”", name));
        if (!old.empty())
            problems.push_back(
                {Severity::Error, "unknown-argument",
                 fmt("Albumentations 2 ignores {} of version 1, and so does the preview. {}{}",
                     join(old), changed.empty() ? "Leave that out." : fmt("It meant {}.", changed),
                     caveat)});
    }
    for (Problem& problem : problems)
        if (problem.severity == Severity::Error)
            problem.fix = Fix{"Migrate to version 2", [id = stage.id, fix](Pipeline& pipeline) {
                                  replaceStage(pipeline, id, fix);
                              }};
}

} // namespace auglens::albumentations
