#pragma once

#include "core/labels/motion.h"

#include <span>

namespace auglens {

/// What a library does to the labels that training passes. A label that has no rules is there for
/// reference: it is clipped, and dropped only when it has left the image.
struct LabelRules {
    struct Boxes {
        double minArea = 0;
        double minVisibility = 0;
        double minWidth = 0;
        double minHeight = 0;
        std::optional<double> maxRatio;
        /// If not, only at the end.
        bool afterEachStage = true;
        /// A box that reaches past the image is dropped, and not clipped.
        bool dropsStrays = false;
    };
    struct Keypoints {
        bool removesInvisible = true;
        bool afterEachStage = true;
    };

    std::optional<Boxes> boxes;
    std::optional<Keypoints> keypoints;
};

/// For libraries in which an object goes with its box. One that has gone already stays as it is.
void dropObject(Object& object, ObjectEvent why, History& history);

enum class Moment : std::uint8_t { AfterStage, AtEnd };

/// Applies the rules that are due, on an image of this size.
void filterObjects(Objects& objects, const LabelRules& rules, Moment moment, int width, int height,
                   History& history);

/// What dropout does to the labels that have rules: a box is cut to whole pixels and shrunk to what
/// the holes leave of it, and a keypoint in a hole is lost.
void coverObjects(Objects& objects, std::span<const op::Crop> holes, const LabelRules& rules,
                  int width, int height, History& history);

/// The same for single pixels, those that are not 0 in `dropped`: boxes only meet the thresholds.
void speckleObjects(Objects& objects, const Image& dropped, const LabelRules& rules,
                    History& history);

/// moveObjects(), then what holds without waiting for the stage's end: labels for reference are
/// filtered, and new pieces of which nothing is left are forgotten.
void followMotion(Objects& objects, const Motion& motion, const LabelRules& rules,
                  History& history);

} // namespace auglens
