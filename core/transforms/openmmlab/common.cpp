#include "core/transforms/openmmlab/common.h"

#include "core/support/text.h"

#include <algorithm>
#include <numeric>

namespace auglens::openmmlab {
namespace {

constexpr std::array directions{"horizontal", "vertical", "diagonal"};

} // namespace

Transform defined(std::string type, std::string family, std::string summary,
                  std::vector<Param> params, void (*plan)(StageContext&),
                  std::vector<std::string> draws, Moves moves) {
    Schema schema{.type = std::move(type),
                  .family = std::move(family),
                  .summary = std::move(summary),
                  .params = std::move(params),
                  .draws = std::move(draws),
                  .gating = Schema::Gating::EvenIfChosen};
    for (const Param& param : schema.params)
        if (std::ranges::contains(param.draws, appliedDraw))
            schema.gate = param.name;
    if (moves == Moves::Labels)
        schema.touches = allTargets();
    return {std::move(schema), plan};
}

Transform mixer(std::string type, std::string summary, std::vector<Param> params,
                void (*plan)(StageContext&), std::vector<std::string> draws) {
    Transform transform = defined(std::move(type), "Mixing", std::move(summary), std::move(params),
                                  plan, std::move(draws), Moves::Labels);
    transform.schema.mixes = true;
    return transform;
}

Transform renamed(Transform transform, std::string type) {
    transform.schema.type = std::move(type);
    return transform;
}

Param probability(std::string name, double initial) {
    Param param = auglens::probability(initial);
    param.name = std::move(name);
    param.needsFloats = true;
    return param;
}

Param pair(std::string name, Value initial, Range slider, const std::string& order) {
    Param param = plainNumber(std::move(name), std::move(initial), {-1e8, 1e8}, order, slider);
    param.kind = Kind::Numbers;
    param.whole = slider.high > 8;
    param.lengths = {2};
    if (const bool isWidthFirst = order.contains("[width, height]");
        isWidthFirst != order.contains("[height, width]"))
        param.parts = {isWidthFirst ? "w" : "h", isWidthFirst ? "h" : "w"};
    return param;
}

Param sides(std::string name, Value initial, const std::string& help) {
    Param param = pair(std::move(name), std::move(initial), {1, 2048}, help);
    param.limits.low = 1;
    param.unit = "px";
    param.lengths = {1, 2};
    return param;
}

Param delta(std::string name, Value initial, double most, std::vector<std::string> draws,
            std::string help) {
    Param param =
        plainNumber(std::move(name), std::move(initial), {0, 1e6}, std::move(help), Range{0, most});
    param.kind = Kind::Delta;
    param.draws = std::move(draws);
    return param;
}

Param colour(std::string name, Value initial, std::string help) {
    Param param = plainNumber(std::move(name), std::move(initial), {-1e6, 1e6}, std::move(help),
                              Range{0, 255});
    param.kind = Kind::Numbers;
    param.lengths = {1, 3};
    return param;
}

Param clipBorder(std::string name) {
    return flag(std::move(name), true, "Clips the boxes to the image.");
}

std::vector<Param> withResampling(std::vector<Param> params, const std::string& interpolation) {
    params.push_back(oneOfTexts("interpolation",
                                {"bilinear", "nearest", "bicubic", "area", "lanczos"},
                                "How the image is resampled."));
    params.back().initial = interpolation;
    params.push_back(
        oneOfTexts("backend", {"cv2", "pillow"}, "Pillow antialiases, and OpenCV does not."));
    return params;
}

std::array<int, 2> pairIn(const Args& args, std::string_view name) {
    const std::vector<double> values = args.numbers(name);
    return {rounded(values.front()), rounded(values.back())};
}

PerChannel colourIn(const Value& value) {
    PerChannel values = everyChannel(value.isNumber() ? value.number() : 0);
    for (std::size_t channel = 0; channel < std::min(values.size(), value.list().size()); ++channel)
        values[channel] = value.list()[channel].isNumber()
                              ? static_cast<float>(value.list()[channel].number())
                              : 0;
    return values;
}

op::Interpolation interpolationNamed(std::string_view name) {
    constexpr std::array names{"nearest", "bilinear", "bicubic", "area", "lanczos"};
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw std::invalid_argument(fmt("there is no interpolation “{}”", name));
    return static_cast<op::Interpolation>(found - names.begin());
}

void keepLabels(StageContext& stage) {
    stage.useLabelRules(keepingRules(stage));
}

void resize(StageContext& stage, int width, int height, bool clipsBoxes) {
    using enum op::Interpolation;
    const op::Interpolation mode = stage.args.has("interpolation")
                                       ? interpolationNamed(stage.args.text("interpolation"))
                                       : Linear;
    const auto adapt = [&](Motion& motion) { motion.clampsBoxes = clipsBoxes; };
    keepLabels(stage);
    if (!stage.args.has("backend") || stage.args.text("backend") == "cv2") {
        stage.move(op::Resize{width, height, mode}, op::Resize{width, height, Nearest}, adapt);
        return;
    }
    if (stage.image().dtype != DType::UInt8 || mode == Area)
        stage.fail("wrong-dtype", "The backend “pillow” takes only uint8, and has no “area”.");
    const op::Resize nearest{width, height, NearestExact};
    stage.move(mode == Nearest ? Op(nearest) : op::Resample{width, height, mode}, nearest, adapt);
}

op::Crop placeAtRandom(StageContext& stage, int width, int height, int attempt) {
    width = std::min(width, stage.image().width);
    height = std::min(height, stage.image().height);
    const int y = stage.draws.integer("top", 0, stage.image().height - height, 1, attempt);
    return {stage.draws.integer("left", 0, stage.image().width - width, 1, attempt), y, width,
            height};
}

op::Crop placeAtRandom(StageContext& stage, int width, int height) {
    return placeAtRandom(stage, width, height, 0);
}

void keepBoxesInside(StageContext& stage, bool clips) {
    const double width = stage.image().width;
    const double height = stage.image().height;
    stage.changeLabels([&](Objects& objects, History& history) {
        for (Object& object : objects.list) {
            if (const Box& box = object.box;
                box.x1 >= width || box.y1 >= height || box.x2 <= 0 || box.y2 <= 0)
                dropObject(object, {ObjectEvent::Kind::Outside}, history);
            else if (clips && !object.isBoxLost)
                object.box = box.clippedTo(width, height);
        }
    });
}

std::vector<Box> boxesOf(const StageContext& stage) {
    std::vector<Box> boxes;
    for (const Object& object : listIn(stage.objects()))
        if (!object.isBoxLost && stage.mayPass(Target::Boxes))
            boxes.push_back(object.box);
    return boxes;
}

void requireBytes(StageContext& stage) {
    requireRgb(stage);
    if (stage.image().dtype != DType::UInt8)
        notReproduced(stage, fmt("{} images", nameOf(stage.image().dtype)));
}

op::Flip drawFlip(StageContext& stage) {
    const Value& given = stage.args["direction"];
    std::vector<std::string> names;
    for (const Value& name : itemsOf(given))
        names.push_back(name.text());
    std::vector<double> weights =
        stage.args["prob"].isList() ? stage.args.numbers("prob") : std::vector(names.size(), 1.0);
    normaliseWeights(stage.args, weights);
    const std::string& direction =
        names[names.size() > 1 ? stage.draws.choice("direction", names, weights) : 0];
    return {.columns = direction != "vertical", .rows = direction != "horizontal"};
}

std::vector<Param> flipParams() {
    Param prob = probability("prob", 0.5);
    prob.help += " A list has one for each direction.";
    prob.isOtherForm = [](const Value& value) {
        return !value.list().empty() && std::ranges::all_of(value.list(), [](const Value& each) {
            return each.isNumber() && each.number() >= 0;
        });
    };
    Param direction = oneOfTexts("direction", {directions.begin(), directions.end()},
                                 "Or a list to choose from.");
    direction.draws = {"direction"};
    direction.isOtherForm = [](const Value& value) {
        return !value.list().empty() && std::ranges::all_of(value.list(), [](const Value& each) {
            return std::ranges::contains(directions, each.text());
        });
    };
    return {prob, direction};
}

std::vector<Problem> reviewFlip(const Args& args) {
    const std::vector<double> chances = args.numbers("prob");
    return invalidIf(args["prob"].isList() && (chances.size() != args["direction"].list().size() ||
                                               std::reduce(chances.begin(), chances.end()) > 1),
                     "A list in “prob” needs one number for each direction, and at most 1 in all.");
}

} // namespace auglens::openmmlab
