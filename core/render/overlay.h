#pragma once

#include "core/pipeline/trace.h"

namespace auglens {

/// 0xRRGGBB.
using Rgb = std::uint32_t;

struct OverlayOptions {
    bool boxes = true;
    bool masks = true;
    bool keypoints = true;
    std::optional<ObjectKey> selected;

    bool operator==(const OverlayOptions&) const = default;
};

/// What to draw over a picture to show its labels, in the picture's coordinates.
struct Overlay {
    struct Frame {
        Box box;
        Rgb colour = 0;
        bool isGhost = false;
        bool isSelected = false;
    };
    /// A name that sits on the top left corner of a box, or in the middle of an area.
    struct Tag {
        Point at;
        Rgb colour = 0;
        std::string text;
        bool isGhost = false;
        bool isCentred = false;
    };
    struct Bone {
        Point from;
        Point to;
        Rgb colour = 0;
    };
    struct Joint {
        Point at;
        Rgb colour = 0;
        /// As in COCO: 2 visible, 1 hidden; and 0 for one that was lost.
        int visibility = 0;
    };

    /// The masks, to be stretched over the picture: premultiplied 0xAARRGGBB. Null if there are
    /// none.
    Image tint;
    std::vector<Frame> frames;
    std::vector<Tag> tags;
    std::vector<Bone> bones;
    std::vector<Joint> joints;
};

/// The tint's sides are at most `longestSide`.
Overlay overlayAt(const Trace& trace, const Snapshot& point, const OverlayOptions& options,
                  std::optional<int> ignoreIndex, int longestSide);

Rgb colourOfClass(std::size_t index);

/// The name of a value in class masks; the number if it has none.
std::string nameOfMaskId(const ClassList& classes, int id);

/// The object to select by a click: the one whose mask is there, or else the smallest box.
std::optional<ObjectKey> objectAt(const Trace& trace, const Snapshot& point, Point position);

} // namespace auglens
