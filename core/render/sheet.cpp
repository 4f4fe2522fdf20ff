#include "core/render/sheet.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/cpu/mat.h"
#include "core/render/captions.h"
#include "core/render/display.h"
#include "core/render/overlay.h"
#include "core/support/text.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace auglens {
namespace {

constexpr int pictureSide = 320;
constexpr int captionHeight = 112;
constexpr int gap = 16;
constexpr int mostColumns = 6;

struct Tile {
    const Snapshot* point;
    std::string title;
    std::string detail;
    bool isDimmed = false;
};

std::vector<Tile> tilesOf(const Trace& trace) {
    const Plan& plan = trace.plan();
    std::vector<Tile> tiles{
        {plan.start.get(), "Input", fmt("{}, seed {}", plan.sampleName, plan.seed)}};
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        const Step& step = plan.steps[index];
        const bool ranInside = step.outcome == Outcome::Applied || step.outcome == Outcome::Skipped;
        if (step.outcome == Outcome::Disabled || (step.isContainer && ranInside))
            continue;
        tiles.push_back({step.after.get(), stepTitle(plan, index),
                         drawsCaption(step) + (step.reason.empty() ? "" : ": " + step.reason),
                         step.outcome != Outcome::Applied});
    }
    return tiles;
}

void drawLabels(const cv::Mat& picture, const Overlay& overlay, double scale, cv::FontFace& font) {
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

void drawTile(const cv::Mat& cell, const Trace& trace, const Tile& tile,
              std::optional<int> ignoreIndex, cv::FontFace& font) {
    const Image small =
        thumbnail(displayPixels(trace.imageAt(*tile.point)), pictureSide, pictureSide);
    const Op toRgb =
        op::Channels{small.info().channels == 1 ? std::vector{0, 0, 0} : std::vector{0, 1, 2}};
    const Image rgb = cpuBackend()->runOne(small, {&toRgb, 1});
    const cv::Mat picture = matOf(rgb);
    const cv::Point corner((pictureSide - picture.cols) / 2, (pictureSide - picture.rows) / 2);
    cell.rowRange(0, pictureSide).setTo(cv::Scalar(21, 22, 24));
    picture.convertTo(cell({corner, picture.size()}), -1, tile.isDimmed ? 0.35 : 1);
    if (!tile.isDimmed)
        drawLabels(cell({corner, picture.size()}),
                   overlayAt(trace, *tile.point, {}, ignoreIndex, pictureSide),
                   static_cast<double>(picture.cols) / tile.point->image.width, font);

    const cv::Scalar bright(226, 228, 232);
    const cv::Scalar muted(155, 160, 168);
    cv::putText(cell, tile.title, {0, pictureSide + 22}, bright, font, 17, 500);
    cv::putText(cell, imageCaption(tile.point->image), {0, pictureSide + 43}, muted, font, 14);
    cv::putText(cell, tile.detail, {0, pictureSide + 63}, muted, font, 14, 0, cv::PUT_TEXT_WRAP,
                {0, pictureSide});
}

} // namespace

Image stageSheet(const Trace& trace, std::optional<int> ignoreIndex) {
    const std::vector<Tile> tiles = tilesOf(trace);
    const int count = static_cast<int>(tiles.size());
    const int rows = (count + mostColumns - 1) / mostColumns;
    const int columns = (count + rows - 1) / rows;
    const cv::Size cell(pictureSide, pictureSide + captionHeight);
    const cv::Mat sheet(gap + rows * (cell.height + gap), gap + columns * (cell.width + gap),
                        CV_8UC3, cv::Scalar(38, 41, 46));
    cv::FontFace font("sans");
    for (int i = 0; i < count; ++i) {
        const cv::Point corner(gap + i % columns * (cell.width + gap),
                               gap + i / columns * (cell.height + gap));
        drawTile(sheet({corner, cell}), trace, tiles[i], ignoreIndex, font);
    }
    return imageOf(sheet);
}

} // namespace auglens
