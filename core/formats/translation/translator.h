#pragma once

#include "core/formats/translation/translation.h"

#include <map>

/// What the two directions share.
namespace auglens::translation {

/// A rule's view of one stage.
struct Source {
    const Stage& stage;
    Args args;
    /// The stages inside, translated: a list for each.
    std::vector<std::vector<Stage>> children;
    /// Of the image that reaches the stage, if the input has 8 bits.
    double& white;
    std::vector<std::string> differences;

    void differs(std::string what) { differences.push_back(std::move(what)); }
    void differsIf(bool condition, std::string what) {
        if (condition)
            differs(std::move(what));
    }
    /// Leaves the rule.
    static void impossibleIf(bool condition, const std::string& why);
    std::vector<Stage> allChildren() const;
};

using Rule = std::vector<Stage> (*)(Source&);

struct Direction {
    std::string_view from;
    std::string_view to;
    /// By the stage's short name.
    std::map<std::string_view, Rule> rules;
    /// Makes a rule's stages run together with this chance.
    std::vector<Stage> (*withChance)(std::vector<Stage> stages, double p);
};

Translation translate(const Pipeline& pipeline, const Direction& direction);

/// With 12 digits, so that arithmetic leaves no tail in the export.
Value tidy(double number);
Value pairOf(Range range);
Range negated(Range range);
inline bool isSymmetric(Range range) {
    return range.low == -range.high;
}
/// Each number times `factor`, as a tuple.
Value scaled(const std::vector<double>& numbers, double factor);

inline constexpr const char* warpsDiffer =
    "the two round otherwise at the image's edge, and place keypoints up to a pixel apart";
inline constexpr const char* jitterDiffers = "rounding differs, and Albumentations turns the hue "
                                             "in steps of 2°, which is off by several levels";

} // namespace auglens::translation
