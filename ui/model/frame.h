#pragma once

#include "core/pipeline/planner.h"
#include "core/render/overlay.h"

#include <QImage>

namespace auglens::ui {

/// The box that a stage's small picture fits in, before scaling for the screen.
inline constexpr QSize thumbnailSize{132, 84};

/// One answer of the preview. It is immutable once delivered.
struct Frame {
    /// What was asked for.
    std::shared_ptr<const Planner> planner;
    std::size_t imageIndex = 0;
    std::string viewed;
    std::optional<Hold> hold;
    OverlayOptions shown;
    std::int64_t epoch = 0;
    std::optional<int> channel;
    /// In screen pixels, while a handle is held and the picture is fitted; else empty.
    QSize room;

    /// Unset if the image could not be read or the device failed; `error` then says why.
    std::optional<Trace> trace;
    std::string error;
    /// The viewed stage's result as a picture.
    Image display;
    /// Whether that has only the pixels that `room` can show, and the trace not yet the result.
    bool isThinned = false;
    std::shared_ptr<const Overlay> overlay;
    /// Why some of the image's labels are missing.
    std::vector<std::string> labelFaults;
    /// Whether all stages have run, not only those up to the viewed one.
    bool isComplete = false;
    /// Of a complete frame, with their labels.
    std::map<const Snapshot*, QImage> thumbnails;

    const Plan* plan() const { return trace ? &trace->plan() : nullptr; }
    /// Null for the input, and without a trace.
    const Step* viewedStep() const { return trace ? trace->plan().step(viewed) : nullptr; }
    /// Needs a trace.
    const Snapshot& viewedPoint() const {
        return viewedStep() ? *viewedStep()->after : *plan()->start;
    }
    Image imageAt(const Snapshot& point) const { return trace ? trace->imageAt(point) : Image(); }
};
using FramePtr = std::shared_ptr<const Frame>;

} // namespace auglens::ui
