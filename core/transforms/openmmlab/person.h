#pragma once

#include "core/pipeline/stage_context.h"

/// Top-down pose: a sample is one person, and the stages move a window around them until it is cut
/// out.
namespace auglens::openmmlab {

struct Window {
    Point centre;
    /// Its width and height.
    Point size;
    double degrees = 0;

    /// Grown on one axis to this width over height.
    Window withRatio(double ratio) const;
    Window times(double factor) const {
        return {centre, {size.x * factor, size.y * factor}, degrees};
    }
    /// Centred on their mean, which is not the middle of their extent.
    static Window around(const std::vector<Point>& points);
};

/// Unset until a stage has chosen the person.
std::optional<Window> windowOf(const StageContext& stage);
/// The person's box shows it.
void setWindow(StageContext& stage, const Window& window);
/// Draws one of those who have keypoints, sets the other objects aside, and gives their box. With
/// no one there, that is the whole image.
Window choosePerson(StageContext& stage);

/// The person's keypoints that training has, in the upper and in the lower half of the body.
std::array<std::vector<Point>, 2> bodyHalves(const StageContext& stage);

/// Mirrors by pixel indices, the window too, and swaps left and right keypoints unless it is on
/// both axes.
void flipWithPairs(StageContext& stage, const op::Flip& flip);

/// From the image to an output of this size. `isUnbiased` is for “use_udp”, which turns the other
/// way.
op::Affine matrixOf(const Window& window, int width, int height, bool isUnbiased);
/// Cuts the window out; keypoints that it misses stay.
void cutOut(StageContext& stage, Window window, int width, int height, bool isUnbiased);
std::vector<std::string> windowDraws();

} // namespace auglens::openmmlab
