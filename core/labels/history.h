#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace auglens {

/// Something that a stage did to an object. It holds numbers, so that planning formats no text.
struct ObjectEvent {
    enum class Kind : std::uint8_t {
        // The box is dropped:
        Outside,
        NoArea,
        Covered,
        Shattered,
        Stray,
        CentreOutside,
        Hidden, ///< `value` is the visible share, and `limit` the threshold, as for the next four
        Small,
        Narrow,
        Low,
        Elongated,
        // It stays:
        Clipped,          ///< `value` is the visible share
        PartlyCovered,    ///< the same
        Grew,             ///< `value` is the factor on its area, beyond that of the zoom
        Reflected,        ///< this piece was made
        Split,            ///< the same
        KeypointsLost,    ///< `value` is how many
        KeypointsCovered, ///< the same
        KeypointsMissed,  ///< the same
        Mirrored,         ///< its paired keypoints kept their slots
        LeftBehind,       ///< the pixels moved and it did not
    };

    Kind kind = Kind::Outside;
    int source = 0;
    int piece = 0;
    double value = 0;
    double limit = 0;
    /// The object's keypoints are still in training.
    bool isBoxAlone = false;
    /// An index into the plan's steps.
    std::size_t step = 0;

    bool isDrop() const { return kind < Kind::Clipped; }
};
using History = std::vector<ObjectEvent>;

/// Why a box is dropped, without the numbers: "too little visible".
std::string_view causeOf(ObjectEvent::Kind drop);
/// "18% visible, threshold 30%".
std::string reasonOf(const ObjectEvent& event);

/// "dropped at RandomCrop: 18% visible, threshold 30%".
std::string describe(const ObjectEvent& event, const std::string& stage);

} // namespace auglens
