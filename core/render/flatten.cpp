#include "core/render/flatten.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/cpu/mat.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace auglens {
namespace {

void drawLabels(const cv::Mat& picture, const Overlay& overlay, double scale) {
    cv::FontFace font("sans");
    const auto at = [&](Point point) {
        const auto place = [&](double value) {
            return static_cast<int>(std::clamp(value * scale, -1e4, 1e4));
        };
        return cv::Point(place(point.x), place(point.y));
    };
    const auto scalar = [](Rgb colour) {
        return cv::Scalar(colour >> 16, colour >> 8 & 255, colour & 255);
    };
    if (!overlay.tint.isNull()) {
        cv::Mat_<cv::Vec4b> tint;
        cv::resize(matOf(overlay.tint), tint, picture.size(), 0, 0, cv::INTER_NEAREST);
        cv::Mat_<cv::Vec3b>(picture).forEach([&](cv::Vec3b& pixel, const int* position) {
            const cv::Vec4b& over = tint(position[0], position[1]);
            pixel = pixel * (1 - over[3] / 255.0) + cv::Vec3b(over[2], over[1], over[0]);
        });
    }
    for (const auto& [box, colour, isGhost, isSelected] : overlay.frames) {
        const std::array corners{at({box.x1, box.y1}), at({box.x2, box.y1}), at({box.x2, box.y2}),
                                 at({box.x1, box.y2})};
        for (std::size_t side = 0; side < corners.size(); ++side) {
            cv::LineIterator line(picture, corners[side], corners[(side + 1) % 4]);
            for (int step = 0; step < line.count; ++step, ++line)
                if (!isGhost || step % 8 < 4)
                    std::copy_n(scalar(colour).val, 3, *line);
        }
    }
    for (const Overlay::Bone& bone : overlay.bones)
        cv::line(picture, at(bone.from), at(bone.to), scalar(bone.colour), 1, cv::LINE_AA);
    for (const Overlay::Joint& joint : overlay.joints)
        if (joint.visibility > 0)
            cv::circle(picture, at(joint.at), 2, scalar(joint.colour), cv::FILLED, cv::LINE_AA);
    for (const Overlay::Tag& tag : overlay.tags)
        cv::putText(picture, tag.text, at(tag.at) + cv::Point(3, 12), scalar(tag.colour), font, 11,
                    600);
}

} // namespace

Image flattened(const Image& display, const Overlay& overlay, int labelledWidth) {
    const Op toRgb =
        op::Channels{display.info().channels == 1 ? std::vector{0, 0, 0} : std::vector{0, 1, 2}};
    Image rgb = cpuBackend()->runOne(display, {&toRgb, 1});
    drawLabels(matOf(rgb), overlay, static_cast<double>(rgb.info().width) / labelledWidth);
    return rgb;
}

} // namespace auglens
