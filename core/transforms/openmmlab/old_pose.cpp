// The geometry of mmpose 0.x, whose sizes are in the data set's settings: here, the input's.

#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"
#include "core/transforms/openmmlab/person.h"

#include <algorithm>
#include <cmath>

namespace auglens::openmmlab {
namespace {

constexpr const char* family = "Pose";

double ratioOf(const StageContext& stage) {
    return 1.0 * stage.input().imageSize[0] / stage.input().imageSize[1];
}

/// Before 0.25, as in Kneron's fork, the data set makes the window itself.
Window currentWindow(StageContext& stage, double padding = 1.25) {
    if (!windowOf(stage))
        setWindow(stage, choosePerson(stage).withRatio(ratioOf(stage)).times(padding));
    return *windowOf(stage);
}

void planCenterScale(StageContext& stage) {
    setWindow(stage, currentWindow(stage, 1).times(stage.args.number("padding")));
}

void planShift(StageContext& stage) {
    Window window = currentWindow(stage);
    window.centre.x += window.size.x * drawWithin(stage, "shift_x", "shift_factor");
    window.centre.y += window.size.y * drawWithin(stage, "shift_y", "shift_factor");
    setWindow(stage, window);
}

void planHalfBody(StageContext& stage) {
    const double degrees = currentWindow(stage).degrees;
    const auto [upper, lower] = bodyHalves(stage);
    if (std::ssize(upper) + std::ssize(lower) <= stage.args.whole("num_joints_half_body") ||
        !stage.draws.isMade("upper",
                            stage.draws.quantile("upper?") < stage.args.number("prob_half_body")))
        return;
    // It means a fair coin, but tests a normal number against 0.5.
    const bool prefersUpper = stage.draws.chance("upper", 0.691462461274013);
    const std::vector<Point>& half =
        (prefersUpper && upper.size() > 2) || lower.size() <= 2 ? upper : lower;
    if (half.size() < 2)
        return;
    Window window = Window::around(half).withRatio(ratioOf(stage)).times(1.5);
    window.degrees = degrees;
    setWindow(stage, window);
}

void planScaleRotation(StageContext& stage) {
    const auto normal = [&](std::string_view draw, double most) {
        return std::clamp(normalQuantile(stage.draws.quantile(draw)), -most, most);
    };
    Window window = currentWindow(stage).times(
        stage.draws.number("scale", 1 + normal("scale", 1) * stage.args.number("scale_factor")));
    const double degrees = normal("angle", 2) * stage.args.number("rot_factor");
    const bool turns = stage.draws.isMade("angle", stage.draws.quantile("angle?") <=
                                                       stage.args.number("rot_prob"));
    window.degrees = turns ? stage.draws.number("angle", degrees) : 0;
    setWindow(stage, window);
}

void planAffine(StageContext& stage) {
    const auto [width, height] = stage.input().imageSize;
    cutOut(stage, currentWindow(stage), width, height, stage.args.flag("use_udp"));
}

void planBottomUpAffine(StageContext& stage) {
    const auto [width, height] = stage.input().imageSize;
    const bool isUnbiased = stage.args.flag("use_udp");
    const Point whole{1.0 * stage.image().width, 1.0 * stage.image().height};
    Window window =
        Window{{(whole.x - (isUnbiased ? 1 : 0)) / 2, (whole.y - (isUnbiased ? 1 : 0)) / 2}, whole}
            .times(stage.draws.uniform("scale", stage.args.range("scale_factor")));
    window.degrees = drawWithin(stage, "angle", "rot_factor");
    const auto shift = [&](std::string_view draw, double length) {
        const int reach = rounded(std::trunc(stage.args.number("trans_factor") * length / 200));
        return reach > 0 ? stage.draws.integer(draw, -reach, reach - 1) : 0;
    };
    window.centre.x += shift("shift_x", window.size.x);
    window.centre.y += shift("shift_y", window.size.y);
    const auto [least, most] = std::minmax({window.size.x / width, window.size.y / height});
    const double factor = stage.args.text("scale_type") == "long" ? most : least;
    window.size = {width * factor, height * factor};
    keepLabels(stage);
    warpPoints(stage, {{matrixOf(window, width, height, isUnbiased)}, width, height});
}

void planBottomUpFlip(StageContext& stage) {
    keepLabels(stage);
    stage.move(op::Flip{}, op::Flip{}, [&](Motion& motion) {
        // Keypoints are mirrored by their index in the heat map, whose pixels are larger.
        motion.keypoints.x0 = motion.width - 1.0 * motion.width / stage.input().heatmapSize[0];
        motion.swapsPairs = true;
    });
}

} // namespace

std::vector<Transform> oldPose() {
    const Param unbiased = flag("use_udp", false, "Measures between pixel centres.");
    std::vector<std::string> draws = windowDraws();
    draws.emplace_back("person");
    return {
        defined("mmpose0.TopDownGetBboxCenterScale", family,
                "Takes one person, and puts a window around their box.",
                {plainNumber("padding", 1.25, {0, unbounded}, "The factor on the window's sides.",
                             Range{0.5, 3})},
                planCenterScale, {"person"}),
        defined("mmpose0.TopDownRandomShiftBboxCenter", family, "Shifts the window.",
                {delta("shift_factor", 0.16, 0.5, {"shift_x", "shift_y"},
                       "The largest shift, as a share of the window."),
                 probability("prob", 0.3)},
                planShift, {"person"}),
        defined(
            "mmpose0.TopDownRandomFlip", family,
            "Mirrors the image, and swaps left and right keypoints.",
            {probability("flip_prob", 0.5)}, [](StageContext& stage) { flipWithPairs(stage, {}); },
            {}, Moves::Labels),
        defined("mmpose0.TopDownHalfBodyTransform", family,
                "Moves the window onto the upper or the lower body.",
                {wholeNumber("num_joints_half_body", 8, {0, 17},
                             "A person needs more keypoints than this."),
                 plainNumber("prob_half_body", 0.3, {0, 1}, "The probability of it.")},
                planHalfBody, {"upper", "person"}),
        defined("mmpose0.TopDownGetRandomScaleRotation", family,
                "Scales and turns the window; TopDownAffine shows the turn.",
                {delta("rot_factor", 40, 90, {"angle"},
                       "The turn's deviation, in degrees; it reaches twice that."),
                 delta("scale_factor", 0.5, 0.9, {"scale"},
                       "The zoom's deviation from 1, and its limit."),
                 plainNumber("rot_prob", 0.6, {0, 1}, "The probability of a turn.")},
                planScaleRotation, {"person"}),
        defined("mmpose0.TopDownAffine", family,
                "Cuts the window out, at the input's “image_size”.", {unbiased}, planAffine, draws,
                Moves::Labels),
        defined("mmpose0.BottomUpRandomAffine", family,
                "Scales, turns and shifts the whole image into the input's “image_size”.",
                {required(delta("rot_factor", 30, 180, {"angle"}, "The largest turn, in degrees.")),
                 required(openRange("scale_factor", pairOf(0.75, 1.5), {0.1, 3}, "scale",
                                    "The factor on what is seen.")),
                 required(oneOfTexts("scale_type", {"short", "long"},
                                     "The side that fills the result.")),
                 required(delta("trans_factor", 40, 200, {"shift_x", "shift_y"},
                                "The largest shift, in 200ths of the side.")),
                 unbiased},
                planBottomUpAffine, {}, Moves::Labels),
        defined("mmpose0.BottomUpRandomFlip", family,
                "Mirrors the image, and swaps left and right keypoints.",
                {probability("flip_prob", 0.5)}, planBottomUpFlip, {}, Moves::Labels)};
}

} // namespace auglens::openmmlab
