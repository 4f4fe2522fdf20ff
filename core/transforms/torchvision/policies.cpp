// Transforms that pick from a fixed set of steps.

#include "core/support/text.h"
#include "core/transforms/torchvision/adjustments.h"
#include "core/transforms/torchvision/common.h"
#include "core/transforms/torchvision/families.h"
#include "core/transforms/torchvision/warps.h"

#include <algorithm>
#include <cmath>

namespace auglens::torchvision {
namespace {

constexpr const char* family = "Policies";
constexpr int mostSteps = 100;

/// Those up to Sharpness take a sign. Only AutoAugment has Invert.
enum Step : std::uint8_t {
    Identity,
    ShearX,
    ShearY,
    TranslateX,
    TranslateY,
    Rotate,
    Brightness,
    Color,
    Contrast,
    Sharpness,
    Posterize,
    Solarize,
    AutoContrast,
    Equalize,
    Invert
};

const std::vector<std::string>& stepNames() {
    static const std::vector<std::string> names{
        "Identity",  "ShearX",     "ShearY",       "TranslateX", "TranslateY",
        "Rotate",    "Brightness", "Color",        "Contrast",   "Sharpness",
        "Posterize", "Solarize",   "AutoContrast", "Equalize"};
    return names;
}

/// The amounts at the highest magnitude.
struct Strongest {
    double shear;
    Point shift;
    double degrees;
    double factor;
    int droppedBits;
};

Strongest usualFor(const ImageInfo& image) {
    return {0.3, {150.0 / 331 * image.width, 150.0 / 331 * image.height}, 30, 0.9, 4};
}

/// torch.linspace, which counts from the nearer end in float32.
double stepBetween(float first, float last, int bin, int bins) {
    const float step = bins > 1 ? (last - first) / static_cast<float>(bins - 1) : 0;
    return bin < bins / 2 || bins == 1 ? std::fma(step, static_cast<float>(bin), first)
                                       : std::fma(-step, static_cast<float>(bins - 1 - bin), last);
}

bool hasAmount(Step step) {
    return step > Identity && step <= Solarize;
}

double amountOf(Step step, const Strongest& most, int bin, int bins) {
    if (step == Posterize)
        return std::nearbyint(8 -
                              static_cast<float>(bin) /
                                  static_cast<float>(std::max(1.0, bins - 1.0) / most.droppedBits));
    if (step == Solarize)
        return stepBetween(1, 0, bin, bins);
    const std::array highest{most.shear,   most.shear,   most.shift.x,
                             most.shift.y, most.degrees, most.factor};
    return stepBetween(0, static_cast<float>(highest[std::min(step, Brightness) - ShearX]), bin,
                       bins);
}

void perform(StageContext& stage, Step step, double amount) {
    const double slant = std::atan(amount) / radians(1);
    const double factor = std::max(0.0, 1 + amount);
    switch (step) {
    case Identity:
        return;
    case ShearX:
        return warp(stage, {.shearDegrees = {slant, 0}, .centre = Point()});
    case ShearY:
        return warp(stage, {.shearDegrees = {0, slant}, .centre = Point()});
    case TranslateX:
        return warp(stage, {.shift = {std::trunc(amount), 0}});
    case TranslateY:
        return warp(stage, {.shift = {0, std::trunc(amount)}});
    case Rotate:
        return rotate(stage, amount);
    case Brightness:
        return adjustBrightness(stage, factor);
    case Color:
        return adjustSaturation(stage, factor);
    case Contrast:
        return adjustContrast(stage, factor);
    case Sharpness:
        return adjustSharpness(stage, factor);
    case Posterize:
        return posterize(stage, rounded(amount));
    case Solarize:
        return solarize(stage, amount * fullScale(stage.image().dtype));
    case AutoContrast:
        return autocontrast(stage);
    case Equalize:
        return equalize(stage);
    case Invert:
        return invert(stage);
    }
}

/// `place` counts the stage's steps from 1.
void performAt(StageContext& stage, int place, Step step, const Strongest& most, int bin,
               int bins) {
    if (!hasAmount(step)) {
        perform(stage, step, 0);
        return;
    }
    const std::string draw = fmt("amount_{}", place);
    const bool isNegative = step <= Sharpness && stage.draws.quantile(draw) <= 0.5;
    perform(stage, step,
            stage.draws.number(draw, (isNegative ? -1 : 1) * amountOf(step, most, bin, bins)));
}

Step drawStep(StageContext& stage, int place) {
    const std::vector weights(stepNames().size(), 1.0 / static_cast<double>(stepNames().size()));
    return static_cast<Step>(stage.draws.choice(fmt("step_{}", place), stepNames(), weights));
}

/// Labels are moved only for reference.
void admit(StageContext& stage) {
    refuseLabels(stage, {Target::Boxes, Target::Mask, Target::Keypoints}, "in this stage");
    stage.useLabelRules({});
}

void planRandAugment(StageContext& stage) {
    admit(stage);
    if (stage.args.whole("num_ops") > mostSteps)
        throw std::length_error(fmt("“num_ops” is past the limit of {}", mostSteps));
    for (int place = 1; place <= stage.args.whole("num_ops"); ++place)
        performAt(stage, place, drawStep(stage, place), usualFor(stage.image()),
                  stage.args.whole("magnitude"), stage.args.whole("num_magnitude_bins"));
}

void planTrivialAugment(StageContext& stage) {
    admit(stage);
    const Step step = drawStep(stage, 1);
    const int bins = stage.args.whole("num_magnitude_bins");
    const int bin = hasAmount(step) ? stage.draws.integer("magnitude", 0, bins - 1) : 0;
    performAt(stage, 1, step, {0.99, {32, 32}, 135, 0.99, 6}, bin, bins);
}

struct Entry {
    Step step;
    double chance;
    int magnitude = 0;
};
using Policy = std::array<std::array<Entry, 2>, 25>;

/// The policies that Cubuk and others found in “AutoAugment” (2019).
const Policy& policyNamed(const std::string& name) {
    static constexpr Policy imageNet{
        {{{{Posterize, 0.4, 8}, {Rotate, 0.6, 9}}}, {{{Solarize, 0.6, 5}, {AutoContrast, 0.6}}},
         {{{Equalize, 0.8}, {Equalize, 0.6}}},      {{{Posterize, 0.6, 7}, {Posterize, 0.6, 6}}},
         {{{Equalize, 0.4}, {Solarize, 0.2, 4}}},   {{{Equalize, 0.4}, {Rotate, 0.8, 8}}},
         {{{Solarize, 0.6, 3}, {Equalize, 0.6}}},   {{{Posterize, 0.8, 5}, {Equalize, 1}}},
         {{{Rotate, 0.2, 3}, {Solarize, 0.6, 8}}},  {{{Equalize, 0.6}, {Posterize, 0.4, 6}}},
         {{{Rotate, 0.8, 8}, {Color, 0.4}}},        {{{Rotate, 0.4, 9}, {Equalize, 0.6}}},
         {{{Equalize, 0}, {Equalize, 0.8}}},        {{{Invert, 0.6}, {Equalize, 1}}},
         {{{Color, 0.6, 4}, {Contrast, 1, 8}}},     {{{Rotate, 0.8, 8}, {Color, 1, 2}}},
         {{{Color, 0.8, 8}, {Solarize, 0.8, 7}}},   {{{Sharpness, 0.4, 7}, {Invert, 0.6}}},
         {{{ShearX, 0.6, 5}, {Equalize, 1}}},       {{{Color, 0.4}, {Equalize, 0.6}}},
         {{{Equalize, 0.4}, {Solarize, 0.2, 4}}},   {{{Solarize, 0.6, 5}, {AutoContrast, 0.6}}},
         {{{Invert, 0.6}, {Equalize, 1}}},          {{{Color, 0.6, 4}, {Contrast, 1, 8}}},
         {{{Equalize, 0.8}, {Equalize, 0.6}}}}};
    static constexpr Policy cifar{{{{{Invert, 0.1}, {Contrast, 0.2, 6}}},
                                   {{{Rotate, 0.7, 2}, {TranslateX, 0.3, 9}}},
                                   {{{Sharpness, 0.8, 1}, {Sharpness, 0.9, 3}}},
                                   {{{ShearY, 0.5, 8}, {TranslateY, 0.7, 9}}},
                                   {{{AutoContrast, 0.5}, {Equalize, 0.9}}},
                                   {{{ShearY, 0.2, 7}, {Posterize, 0.3, 7}}},
                                   {{{Color, 0.4, 3}, {Brightness, 0.6, 7}}},
                                   {{{Sharpness, 0.3, 9}, {Brightness, 0.7, 9}}},
                                   {{{Equalize, 0.6}, {Equalize, 0.5}}},
                                   {{{Contrast, 0.6, 7}, {Sharpness, 0.6, 5}}},
                                   {{{Color, 0.7, 7}, {TranslateX, 0.5, 8}}},
                                   {{{Equalize, 0.3}, {AutoContrast, 0.4}}},
                                   {{{TranslateY, 0.4, 3}, {Sharpness, 0.2, 6}}},
                                   {{{Brightness, 0.9, 6}, {Color, 0.2, 8}}},
                                   {{{Solarize, 0.5, 2}, {Invert, 0}}},
                                   {{{Equalize, 0.2}, {AutoContrast, 0.6}}},
                                   {{{Equalize, 0.2}, {Equalize, 0.6}}},
                                   {{{Color, 0.9, 9}, {Equalize, 0.6}}},
                                   {{{AutoContrast, 0.8}, {Solarize, 0.2, 8}}},
                                   {{{Brightness, 0.1, 3}, {Color, 0.7}}},
                                   {{{Solarize, 0.4, 5}, {AutoContrast, 0.9}}},
                                   {{{TranslateY, 0.9, 9}, {TranslateY, 0.7, 9}}},
                                   {{{AutoContrast, 0.9}, {Solarize, 0.8, 3}}},
                                   {{{Equalize, 0.8}, {Invert, 0.1}}},
                                   {{{TranslateY, 0.7, 9}, {AutoContrast, 0.9}}}}};
    static constexpr Policy houseNumbers{
        {{{{ShearX, 0.9, 4}, {Invert, 0.2}}},          {{{ShearY, 0.9, 8}, {Invert, 0.7}}},
         {{{Equalize, 0.6}, {Solarize, 0.6, 6}}},      {{{Invert, 0.9}, {Equalize, 0.6}}},
         {{{Equalize, 0.6}, {Rotate, 0.9, 3}}},        {{{ShearX, 0.9, 4}, {AutoContrast, 0.8}}},
         {{{ShearY, 0.9, 8}, {Invert, 0.4}}},          {{{ShearY, 0.9, 5}, {Solarize, 0.2, 6}}},
         {{{Invert, 0.9}, {AutoContrast, 0.8}}},       {{{Equalize, 0.6}, {Rotate, 0.9, 3}}},
         {{{ShearX, 0.9, 4}, {Solarize, 0.3, 3}}},     {{{ShearY, 0.8, 8}, {Invert, 0.7}}},
         {{{Equalize, 0.9}, {TranslateY, 0.6, 6}}},    {{{Invert, 0.9}, {Equalize, 0.6}}},
         {{{Contrast, 0.3, 3}, {Rotate, 0.8, 4}}},     {{{Invert, 0.8}, {TranslateY, 0, 2}}},
         {{{ShearY, 0.7, 6}, {Solarize, 0.4, 8}}},     {{{Invert, 0.6}, {Rotate, 0.8, 4}}},
         {{{ShearY, 0.3, 7}, {TranslateX, 0.9, 3}}},   {{{ShearX, 0.1, 6}, {Invert, 0.6}}},
         {{{Solarize, 0.7, 2}, {TranslateY, 0.6, 7}}}, {{{ShearY, 0.8, 4}, {Invert, 0.8}}},
         {{{ShearX, 0.7, 9}, {TranslateY, 0.8, 3}}},   {{{ShearY, 0.8, 5}, {AutoContrast, 0.7}}},
         {{{ShearX, 0.7, 2}, {Invert, 0.1}}}}};
    return name == "imagenet" ? imageNet : name == "cifar10" ? cifar : houseNumbers;
}

void planAutoAugment(StageContext& stage) {
    admit(stage);
    const Policy& policy = policyNamed(stage.args.text("policy"));
    const int last = static_cast<int>(policy.size()) - 1;
    for (int place = 1; const auto& [step, chance, magnitude] :
                        policy[std::clamp(stage.draws.integer("pair", 0, last), 0, last)]) {
        const std::string draw = fmt("step_{}", place);
        if (stage.draws.isMade(draw, stage.draws.quantile(draw) <= chance)) {
            stage.draws.record(draw, step == Invert ? "Invert" : stepNames()[step]);
            performAt(stage, place, step, usualFor(stage.image()), magnitude, 10);
        }
        ++place;
    }
}

Description policy(std::string name, std::string summary, std::vector<Param> params, int steps,
                   std::vector<std::string> draws = {}) {
    params.append_range(std::array{interpolation({"nearest", "bilinear"}), fill(Value())});
    for (int place = 1; place <= steps; ++place)
        draws.append_range(std::array{fmt("step_{}", place), fmt("amount_{}", place)});
    return {std::move(name), std::move(summary), std::move(params), std::move(draws),
            "Pillow rounds otherwise, by about a level, and takes a few other pixels as nearest"};
}

} // namespace

std::vector<Transform> policies() {
    const Param bins =
        wholeNumber("num_magnitude_bins", 31, {1, 64}, "How many magnitudes there are.");
    Param learnt = oneOfTexts("policy", {"imagenet", "cifar10", "svhn"},
                              "The data set that it was learnt on.");
    learnt.constants = "AutoAugmentPolicy.";
    return {onPixels<planRandAugment>(
                family,
                policy("RandAugment", "Runs a few of 14 steps, all at one magnitude.",
                       {wholeNumber("num_ops", 2, {0, 4}, "How many steps."),
                        wholeNumber("magnitude", 9, {0, 30}, "How strong they are."), bins},
                       4),
                [](const Args& args) {
                    return invalidIf(args.whole("magnitude") >= args.whole("num_magnitude_bins"),
                                     "“magnitude” must be below “num_magnitude_bins”.");
                }),
            onPixels<planTrivialAugment>(
                family, policy("TrivialAugmentWide", "Runs one of 14 steps, at a random magnitude.",
                               {bins}, 1, {"magnitude"})),
            onPixels<planAutoAugment>(family,
                                      policy("AutoAugment", "Runs one of 25 learnt pairs of steps.",
                                             {learnt}, 2, {"pair"}))};
}

} // namespace auglens::torchvision
