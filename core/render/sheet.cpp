#include "core/render/sheet.h"

#include "core/backends/cpu/mat.h"
#include "core/render/captions.h"
#include "core/render/display.h"
#include "core/render/flatten.h"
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

void drawTile(const cv::Mat& cell, const Trace& trace, const Tile& tile,
              std::optional<int> ignoreIndex, cv::FontFace& font) {
    const Image small =
        thumbnail(displayPixels(trace.imageAt(*tile.point)), pictureSide, pictureSide);
    const Image rgb = flattened(
        small,
        tile.isDimmed ? Overlay() : overlayAt(trace, *tile.point, {}, ignoreIndex, pictureSide),
        tile.point->image.width);
    const cv::Mat picture = matOf(rgb);
    const cv::Point corner((pictureSide - picture.cols) / 2, (pictureSide - picture.rows) / 2);
    cell.rowRange(0, pictureSide).setTo(cv::Scalar(21, 22, 24));
    picture.convertTo(cell({corner, picture.size()}), -1, tile.isDimmed ? 0.35 : 1);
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
