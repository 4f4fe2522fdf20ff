#include "core/transforms/torchvision/warps.h"

#include "core/labels/bends.h"
#include "core/transforms/torchvision/common.h"
#include "core/transforms/torchvision/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::torchvision {
namespace {

using op::Affine;

constexpr const char* family = "Geometry";
constexpr const char* pillowWarping =
    "Pillow takes a few other pixels as nearest, and does not darken the edge when it blends";

void sample(StageContext& stage, std::vector<float> coefficients, int width, int height,
            const std::function<void(Motion&)>& adapt) {
    const op::Interpolation mode = interpolationOf(stage.args);
    if (mode != op::Interpolation::Nearest && mode != op::Interpolation::Linear)
        stage.fail("invalid-argument",
                   "On a tensor, the library warps only with nearest and bilinear.");
    const op::SourceMap map(
        op::GridMap{std::move(coefficients), stage.image().width, stage.image().height}, width,
        height);
    const bool fadesTwice =
        mode == op::Interpolation::Linear && !entryFor(stage.args["fill"], "Image").isNull();
    const op::Remap forImage{map, mode, op::Border::Constant, imageFill(stage), fadesTwice};
    stage.move(forImage,
               op::Remap{map, op::Interpolation::Nearest, op::Border::Constant, maskFill(stage)},
               adapt);
}

/// From input to output, both measured from their centres.
Affine matrixOf(const AffineValues& values, const ImageInfo& image) {
    const double turn = radians(values.degrees);
    const double slantY = radians(values.shearDegrees.y);
    const double slantX = std::tan(radians(values.shearDegrees.x));
    const double xx = std::cos(turn - slantY) / std::cos(slantY);
    const double yx = std::sin(turn - slantY) / std::cos(slantY);
    const Affine linear{xx, -xx * slantX - std::sin(turn), 0, yx, std::cos(turn) - yx * slantX, 0};
    const double x = values.centre ? values.centre->x - image.width / 2.0 : 0;
    const double y = values.centre ? values.centre->y - image.height / 2.0 : 0;
    return Affine::shift(x + values.shift.x, y + values.shift.y) *
           Affine::scale(values.scale, values.scale) * linear * Affine::shift(-x, -y);
}

Box extentUnder(const Affine& matrix, const ImageInfo& image) {
    std::vector<Point> corners;
    for (const double x : {-0.5, 0.5})
        for (const double y : {-0.5, 0.5})
            corners.push_back(
                std::make_from_tuple<Point>(matrix(x * image.width, y * image.height)));
    return Box::around(corners);
}

/// With `expands`, the library pushes the labels' frame into the corner, while it centres the
/// pixels.
auto followed(const Affine& matrix, const ImageInfo& image, bool expands) {
    const Box extent = extentUnder(matrix, image);
    return [=, fromCorner = matrix * Affine::shift(-image.width / 2.0, -image.height / 2.0)](
               Motion& motion) {
        motion.pixels = Affine::shift(motion.width / 2.0, motion.height / 2.0) * fromCorner;
        motion.boxes = motion.keypoints =
            expands ? Affine::shift(-extent.x1, -extent.y1) * fromCorner : motion.pixels;
        motion.clampsBoxes = true;
    };
}

void warpBy(StageContext& stage, const Affine& matrix, bool expands) {
    const ImageInfo image = stage.image();
    const Affine back = matrix.inverse();
    const Box extent = extentUnder(back, image);
    const auto lengthOf = [&](double low, double high, int length) {
        const auto settled = [&](double edge) {
            return std::trunc((edge + length / 2.0) * 1e4) / 1e4;
        };
        return expands ? rounded(std::ceil(settled(high)) - std::floor(settled(low))) : length;
    };
    const std::array coefficients{back.xx, back.xy, back.x0, back.yx, back.yy, back.y0};
    sample(stage, {coefficients.begin(), coefficients.end()},
           lengthOf(extent.x1, extent.x2, image.width),
           lengthOf(extent.y1, extent.y2, image.height), followed(matrix, image, expands));
}

std::optional<Point> centreOf(const Args& args) {
    const std::vector<double> centre = args.numbers("center");
    return centre.empty() ? std::nullopt : std::optional(Point{centre[0], centre[1]});
}

void planRotation(StageContext& stage) {
    rotate(stage, drawFrom(stage, "angle", stage.args.range("degrees")), stage.args.flag("expand"),
           centreOf(stage.args));
}

void planAffine(StageContext& stage) {
    const Args& args = stage.args;
    AffineValues values{.degrees = drawFrom(stage, "angle", args.range("degrees")),
                        .centre = centreOf(args)};
    if (const std::vector<double> most = args.numbers("translate"); !most.empty()) {
        const auto along = [&](std::string_view draw, double reach) {
            return std::nearbyint(drawFrom(stage, draw, {-reach, reach}));
        };
        values.shift = {along("translate_x", most[0] * stage.image().width),
                        along("translate_y", most[1] * stage.image().height)};
    }
    if (!args["scale"].isNull())
        values.scale = drawFrom(stage, "scale", args.range("scale"));
    if (const std::vector<double> shear = args.numbers("shear"); shear.size() == 4)
        values.shearDegrees = {drawFrom(stage, "shear_x", {shear[0], shear[1]}),
                               drawFrom(stage, "shear_y", {shear[2], shear[3]})};
    else if (!shear.empty())
        values.shearDegrees.x = drawFrom(stage, "shear_x", args.range("shear"));
    warp(stage, values);
}

constexpr std::array cornerDraws{"top_left_x",    "top_left_y",     "top_right_x",
                                 "top_right_y",   "bottom_right_x", "bottom_right_y",
                                 "bottom_left_x", "bottom_left_y"};

void planPerspective(StageContext& stage) {
    const std::array lengths{stage.image().width, stage.image().height};
    const double right = lengths[0] - 1;
    const double bottom = lengths[1] - 1;
    const op::Quad frame{{{0, 0}, {right, 0}, {right, bottom}, {0, bottom}}};
    op::Quad quad = frame;
    for (std::size_t i = 0; i < cornerDraws.size(); ++i) {
        const int half = lengths[i % 2] / 2;
        const int reach = static_cast<int>(stage.args.number("distortion_scale") * half);
        double& place = quad[i / 2][i % 2];
        const int low = place > 0 ? lengths[i % 2] - 1 - reach : 0;
        place = stage.draws.integer(cornerDraws[i], low, low + reach);
    }
    const op::Homography m = op::Homography::between(quad, frame);
    const std::array coefficients{m.xx, m.xy, m.x0, m.yx, m.yy, m.y0, m.wx, m.wy};
    if (!std::ranges::all_of(coefficients, [](double each) { return std::isfinite(each); }))
        notReproduced(stage, "corners that fall in line");
    sample(stage, {coefficients.begin(), coefficients.end()}, lengths[0], lengths[1],
           [&](Motion& motion) {
               motion.bend = bendOf(m.inverse());
               motion.clampsBoxes = true;
           });
}

void planHorizontalFlip(StageContext& stage) {
    if (stage.image().dtype == DType::UInt16)
        stage.report(Severity::Warning, "wrong-dtype",
                     "PyTorch 2.13 cannot mirror a contiguous uint16 tensor, and raises. Put "
                     "ToDtype before it.");
    stage.move(op::Flip{});
}

void planVerticalFlip(StageContext& stage) {
    stage.move(op::Flip{.columns = false, .rows = true});
}

Param angles(std::string name, Range slider, std::string draw, const std::string& help) {
    return {.name = std::move(name),
            .kind = Kind::Range,
            .initial = 10,
            .slider = slider,
            .unit = "°",
            .fromScalar = [](double reach) { return Range{-reach, reach}; },
            .scalarLimits = {0, unbounded},
            .draws = {std::move(draw)},
            .help = help + " A single number n means −n to n."};
}

Param optionalPair(std::string name, Value whenSet, Range limits, Range slider, std::string help) {
    Param param =
        optional(plainNumber(std::move(name), std::move(whenSet), limits, std::move(help), slider));
    param.kind = Kind::Numbers;
    param.lengths = {2};
    return param;
}

} // namespace

void warp(StageContext& stage, const AffineValues& values) {
    warpBy(stage, matrixOf(values, stage.image()), false);
}

void rotate(StageContext& stage, double degrees, bool expands, std::optional<Point> centre) {
    const ImageInfo image = stage.image();
    degrees -= 360 * std::floor(degrees / 360);
    const Affine matrix = matrixOf({.degrees = -degrees, .centre = centre}, image);
    const bool fitsTurned = expands || image.width == image.height;
    if (centre || std::fmod(degrees, fitsTurned ? 90 : 180) != 0) {
        warpBy(stage, matrix, expands);
        return;
    }
    const op::Flip quarters{degrees == 90 || degrees == 270, degrees == 180 || degrees == 270,
                            degrees == 90 || degrees == 180};
    stage.move(quarters, quarters, followed(matrix, image, expands));
}

std::vector<Transform> warps() {
    const Param nearest = interpolation({"nearest", "bilinear"});
    const Param centre = optionalPair("center", pairOf(0, 0), {-1e8, 1e8}, {0, 1024},
                                      "The pivot as [x, y]; by default the image's centre.");
    Param translate = optionalPair("translate", pairOf(0.1, 0.1), {0, 1}, {0, 1},
                                   "The greatest shift as [x, y], in shares of the sides.");
    translate.draws = {"translate_x", "translate_y"};
    Param shear = optional(angles("shear", {-45, 45}, "shear_x",
                                  "The slant along x; four numbers add a range for y."));
    shear.isOtherForm = [](const Value& value) {
        const Value::List& list = value.list();
        return list.size() == 4 && std::ranges::all_of(list, &Value::isNumber) &&
               list[0].number() <= list[1].number() && list[2].number() <= list[3].number();
    };
    return {
        onEverything<planHorizontalFlip>(
            family, {"RandomHorizontalFlip", "Mirrors left and right.", {probability(0.5)}}),
        onEverything<planVerticalFlip>(
            family, {"RandomVerticalFlip", "Mirrors top and bottom.", {probability(0.5)}}),
        onEverything<planRotation>(
            family, {"RandomRotation",
                     "Turns the image.",
                     {required(angles("degrees", {-180, 180}, "angle", "The turn, anticlockwise.")),
                      nearest, flag("expand", false, "Sizes the result to hold the whole image."),
                      centre, fill()},
                     {},
                     pillowWarping}),
        onEverything<planAffine>(
            family,
            {"RandomAffine",
             "Turns, shifts, scales and shears in one warp.",
             {required(angles("degrees", {-180, 180}, "angle", "The turn, clockwise.")), translate,
              optional(positiveRange("scale", pairOf(0.9, 1.1), {0.1, 3}, "scale", "The zoom.")),
              shear, nearest, fill(), centre},
             {"shear_y"},
             pillowWarping}),
        onEverything<planPerspective>(
            family, {"RandomPerspective",
                     "Moves each corner inwards.",
                     {plainNumber("distortion_scale", 0.5, {0, 1},
                                  "How far, as a share of the way to the centre."),
                      probability(0.5), interpolation({"bilinear", "nearest"}), fill()},
                     {cornerDraws.begin(), cornerDraws.end()},
                     pillowWarping})};
}

} // namespace auglens::torchvision
