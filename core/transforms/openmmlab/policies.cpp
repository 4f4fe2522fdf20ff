// mmpretrain's RandAugment and AutoAugment, whose steps are described by maps.

#include "core/support/text.h"
#include "core/transforms/openmmlab/adjustments.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::openmmlab {
namespace {

Value step(const char* type, Value::Map args = {}) {
    args.emplace_back("type", type);
    return args;
}

const Value::List& randomPolicies(const Value& given) {
    const auto upTo = [](const char* type, double low, double high,
                         const char* direction = "horizontal") {
        return step(type, {{"magnitude_range", pairOf(low, high)}, {"direction", direction}});
    };
    static const Value::List timm{step("AutoContrast"),
                                  step("Equalize"),
                                  step("Invert"),
                                  upTo("Rotate", 0, 30),
                                  upTo("Posterize", 4, 0),
                                  upTo("Solarize", 256, 0),
                                  upTo("SolarizeAdd", 0, 110),
                                  upTo("ColorTransform", 0, 0.9),
                                  upTo("Contrast", 0, 0.9),
                                  upTo("Brightness", 0, 0.9),
                                  upTo("Sharpness", 0, 0.9),
                                  upTo("Shear", 0, 0.3),
                                  upTo("Shear", 0, 0.3, "vertical"),
                                  upTo("Translate", 0, 0.45),
                                  upTo("Translate", 0, 0.45, "vertical")};
    static const Value::List simple{timm[0], timm[1], timm[3], timm[11], timm[12]};
    return given.isList() ? given.list() : given.text() == "timm_increasing" ? timm : simple;
}

/// ImageNet's policy from “AutoAugment” (Cubuk and others, 2019), in the library's units.
const Value::List& learntPolicies(const Value& given) {
    const auto of = [](const char* type, double chance, double amount = 0) {
        return step(type, {{"prob", chance}, {"magnitude", amount}});
    };
    const auto solarize = [&](double chance, int ninths) {
        return of("Solarize", chance, 256.0 / 9 * ninths);
    };
    const auto equalize = [&](double chance) { return of("Equalize", chance); };
    const auto both = [](Value first, Value second) {
        return Value(Value::List{std::move(first), std::move(second)});
    };
    const Value turn = of("Rotate", 0.8, 30.0 / 9 * 8);
    static const Value::List imageNet{both(of("Posterize", 0.4, 4), of("Rotate", 0.6, 30)),
                                      both(solarize(0.6, 4), of("AutoContrast", 0.6)),
                                      both(equalize(0.8), equalize(0.6)),
                                      both(of("Posterize", 0.6, 5), of("Posterize", 0.6, 5)),
                                      both(equalize(0.4), solarize(0.2, 5)),
                                      both(equalize(0.4), turn),
                                      both(solarize(0.6, 6), equalize(0.6)),
                                      both(of("Posterize", 0.8, 6), equalize(1)),
                                      both(of("Rotate", 0.2, 10), solarize(0.6, 1)),
                                      both(equalize(0.6), of("Posterize", 0.4, 5)),
                                      both(turn, of("ColorTransform", 0.4)),
                                      both(of("Rotate", 0.4, 30), equalize(0.6)),
                                      both(equalize(0), equalize(0.8)),
                                      both(of("Invert", 0.6), equalize(1)),
                                      both(of("ColorTransform", 0.6, 0.4), of("Contrast", 1, 0.8)),
                                      both(turn, of("ColorTransform", 1, 0.2)),
                                      both(of("ColorTransform", 0.8, 0.8), solarize(0.8, 2)),
                                      both(of("Sharpness", 0.4, 0.7), of("Invert", 0.6)),
                                      both(of("Shear", 0.6, 0.3 / 9 * 5), equalize(1)),
                                      both(of("ColorTransform", 0.4), equalize(0.6)),
                                      both(equalize(0.4), solarize(0.2, 5)),
                                      both(solarize(0.6, 4), of("AutoContrast", 0.6)),
                                      both(of("Invert", 0.6), equalize(1)),
                                      both(of("ColorTransform", 0.6, 0.4), of("Contrast", 1, 0.8)),
                                      both(equalize(0.8), equalize(0.6))};
    return given.isList() ? given.list() : imageNet;
}

/// One step of a policy, at its place in this sample.
class Step {
public:
    Step(StageContext& stage, Value settings, int place)
        : m_stage(stage), m_settings(std::move(settings)), m_type(m_settings["type"].text()),
          m_draw(fmt("amount_{}", place)) {}

    void perform() {
        if (!m_stage.draws.isMade(m_draw,
                                  m_stage.draws.quantile(m_draw + "?") <= number("prob", 0.5)))
            return;
        if (m_type == "AutoContrast" || m_type == "Equalize" || m_type == "Invert")
            performPlain();
        else if (m_type == "Solarize" || m_type == "SolarizeAdd" || m_type == "Posterize")
            performByTable(m_stage.draws.number(m_draw, drawAmount()));
        else
            performSigned();
    }

private:
    double number(std::string_view name, double otherwise) const {
        return m_settings[name].isNumber() ? m_settings[name].number() : otherwise;
    }

    double drawAmount() {
        for (const char* name : {"magnitude", "angle", "bits"})
            if (m_settings[name].isNumber())
                return m_settings[name].number();
        const Value::List& range = m_settings["magnitude_range"].list();
        if (range.size() != 2 || !std::ranges::all_of(range, &Value::isNumber))
            return m_type == "Solarize"
                       ? number("thr", 128)
                       : throw std::invalid_argument(fmt("{} has no magnitude", m_type));
        const double total = number("total_level", 10);
        double level = number("magnitude_level", 10);
        if (m_settings["magnitude_std"].isText())
            level *= m_stage.draws.quantile(m_draw);
        else if (const double deviation = number("magnitude_std", 0); deviation > 0)
            level = std::clamp(level + deviation * normalQuantile(m_stage.draws.quantile(m_draw)),
                               0.0, std::max(0.0, total));
        return level / total * (range[1].number() - range[0].number()) + range[0].number();
    }

    void performPlain() {
        m_stage.draws.record(m_draw, true);
        if (m_type == "Invert")
            invert(m_stage);
        else if (m_type == "Equalize")
            m_stage.apply(op::Equalise{op::Equalise::Rule::Pillow});
        else
            m_stage.apply(op::Equalise{op::Equalise::Rule::StretchTruncating});
    }

    void performByTable(double amount) {
        const int dropped = 8 - std::clamp(rounded(std::ceil(amount)), 0, 8);
        m_stage.apply(tablesOf([&, below = number("thr", 128)](int level) -> double {
            if (m_type == "Posterize")
                return level >> dropped << dropped;
            if (m_type == "Solarize")
                return level < amount ? level : 255 - level;
            return level < below ? level + amount : level;
        }));
    }

    void performSigned() {
        constexpr std::array known{"Rotate",   "Shear",      "Translate", "ColorTransform",
                                   "Contrast", "Brightness", "Sharpness"};
        if (!std::ranges::contains(known, m_type))
            notReproduced(m_stage, fmt("the step {}", m_type));
        const double size = drawAmount();
        const bool isNegative =
            m_stage.draws.quantile(m_draw + "-") < number("random_negative_prob", 0.5);
        const double amount = m_stage.draws.number(m_draw, isNegative ? -size : size);
        if (m_type == "ColorTransform")
            applyAsRgb(m_stage, op::GreyBlend{1 + amount});
        else if (m_type == "Contrast")
            adjustContrast(m_stage, 1 + amount);
        else if (m_type == "Brightness")
            adjustBrightness(m_stage, 1 + amount);
        else if (m_type == "Sharpness")
            m_stage.apply(op::Sharpen{.style = op::Sharpen::Style::Whole,
                                      .amount = static_cast<float>(amount)});
        else
            warp(amount);
    }

    void warp(double amount) {
        const int width = m_stage.image().width;
        const int height = m_stage.image().height;
        const bool isVertical = m_settings["direction"].text() == "vertical";
        const Value fill = m_settings.find("pad_val") ? m_settings["pad_val"] : 128;
        const std::string& mode = m_settings["interpolation"].text();
        op::Warp warp{{},
                      width,
                      height,
                      interpolationNamed(!mode.empty()       ? mode
                                         : m_type == "Shear" ? "bicubic"
                                                             : "nearest"),
                      op::Border::Constant,
                      colourIn(fill)};
        if (m_type == "Shear") {
            (isVertical ? warp.matrix.yx : warp.matrix.xy) = static_cast<float>(amount);
        } else if (m_type == "Translate") {
            (isVertical ? warp.matrix.y0 : warp.matrix.x0) =
                static_cast<float>(amount * (isVertical ? height : width));
        } else {
            const op::Affine toCentre = op::Affine::shift((width - 1) / 2.0, (height - 1) / 2.0);
            warp.matrix = {toCentre * turnedBy(radians(amount)) * toCentre.inverse()};
            warp.fill = fill.isList() ? warp.fill
                                      : PerChannel{warp.fill[0]}; // one number fills one channel
        }
        warpPoints(m_stage, warp);
    }

    StageContext& m_stage;
    Value m_settings;
    std::string m_type;
    std::string m_draw;
};

std::size_t drawIndex(StageContext& stage, const std::string& draw, const Value::List& options) {
    std::vector<std::string> labels;
    for (const Value& option : options)
        labels.push_back(fmt("{}{}", option.isList() ? "pair " : option["type"].text() + ' ',
                             labels.size() + 1));
    return options.size() > 1
               ? stage.draws.choice(
                     draw, labels,
                     std::vector(labels.size(), 1.0 / static_cast<double>(labels.size())))
               : 0;
}

void planRandAugment(StageContext& stage) {
    requireBytes(stage);
    if (stage.args.whole("num_policies") > 100)
        throw std::length_error("“num_policies” is past the limit of 100");
    const Value::List& policies = randomPolicies(stage.args["policies"]);
    Value::List chosen;
    for (int place = 1; place <= stage.args.whole("num_policies"); ++place)
        chosen.push_back(policies[drawIndex(stage, fmt("step_{}", place), policies)]);
    for (int place = 1; Value& settings : chosen) {
        for (const auto& [name, value] : stage.args["hparams"].map())
            if (!settings.find(name))
                settings.set(name, value);
        for (const char* name : {"magnitude_level", "total_level", "magnitude_std"})
            settings.set(name, stage.args[name]);
        Step(stage, settings, place++).perform();
    }
}

void planAutoAugment(StageContext& stage) {
    requireBytes(stage);
    const Value::List& policies = learntPolicies(stage.args["policies"]);
    for (int place = 1; const Value& settings : policies[drawIndex(stage, "pair", policies)].list())
        Step(stage, settings, place++).perform();
}

Param policyList(const std::vector<std::string>& names) {
    Param param = required(oneOfTexts("policies", names, "A name, or the steps written out."));
    param.isOtherForm = [](const Value& value) {
        return !value.list().empty() && std::ranges::all_of(value.list(), [](const Value& each) {
            return each.isMap() || each.isList();
        });
    };
    return param;
}

} // namespace

std::vector<Transform> policies() {
    const Param shared =
        keptArgument("hparams", Value::Map{{"pad_val", 128}},
                     "Arguments for every step that takes them: pad_val and interpolation.");
    Param deviation =
        plainNumber("magnitude_std", 0.0, {0, unbounded},
                    "The level's deviation; “inf” draws it uniformly from 0.", Range{0, 3});
    deviation.isOtherForm = [](const Value& value) { return value.text() == "inf"; };
    Transform learnt = defined(
        "mmpretrain.AutoAugment", "Policies", "Runs one of the learnt pairs of steps.",
        {policyList({"imagenet"}), shared}, planAutoAugment, {"pair", "amount_1", "amount_2"});
    learnt.review = [](const Args& args) {
        std::vector<Problem> problems;
        if (args.given().find("hparams"))
            problems.push_back({Severity::Warning, "ignored-argument",
                                "mmpretrain 1.2 builds AutoAugment's steps without “hparams”, so "
                                "turned corners are blue. The preview does the same."});
        return problems;
    };
    return {defined("mmpretrain.RandAugment", "Policies",
                    "Picks a few steps, each of which then runs half of the time.",
                    {policyList({"timm_increasing", "simple_increasing"}),
                     required(wholeNumber("num_policies", 2, {1, 4}, "How many are picked.")),
                     required(plainNumber("magnitude_level", 9, {0, unbounded},
                                          "How strong they are.", Range{0, 10})),
                     deviation,
                     plainNumber("total_level", 10, {1e-9, unbounded},
                                 "The level of full strength.", Range{1, 30}),
                     shared},
                    planRandAugment,
                    {"step_1", "step_2", "step_3", "step_4", "amount_1", "amount_2", "amount_3",
                     "amount_4"}),
            learnt};
}

} // namespace auglens::openmmlab
