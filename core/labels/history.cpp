#include "core/labels/history.h"

#include "core/support/text.h"

#include <cmath>

namespace auglens {

using Kind = ObjectEvent::Kind;

std::string_view causeOf(Kind drop) {
    constexpr std::array causes{
        "outside",       "no area",        "under a hole",       "shattered",
        "past the edge", "centre outside", "too little visible", "too small",
        "too narrow",    "too low",        "too elongated"};
    static_assert(causes.size() == static_cast<std::size_t>(Kind::Clipped));
    return causes.at(static_cast<std::size_t>(drop));
}

std::string reasonOf(const ObjectEvent& event) {
    // Rounded down, or 29.6% would seem to meet a threshold of 30%.
    const double percent = std::floor(100 * event.value + 1e-6);
    switch (event.kind) {
    case Kind::Outside:
        return "outside the image";
    case Kind::NoArea:
        return "its box has no area";
    case Kind::Shattered:
        return "no part of its box is large enough";
    case Kind::CentreOutside:
        return "its centre is outside the crop";
    case Kind::Stray:
        return "its box reaches past the image";
    case Kind::KeypointsMissed:
        return "the library does not find them after the distortion";
    case Kind::Hidden:
        return fmt("{}% visible, threshold {:g}%", percent, 100 * event.limit);
    case Kind::Small:
        return fmt("area {:.5g} px², threshold {:g}", event.value, event.limit);
    case Kind::Narrow:
        return fmt("{:.4g} px wide, threshold {:g}", event.value, event.limit);
    case Kind::Low:
        return fmt("{:.4g} px high, threshold {:g}", event.value, event.limit);
    case Kind::Elongated:
        return fmt("sides {:.3g} to 1, limit {:g} to 1", event.value, event.limit);
    case Kind::Covered:
    case Kind::KeypointsCovered:
        return "under a hole";
    case Kind::Clipped:
    case Kind::PartlyCovered:
        return fmt("{}% visible", percent);
    case Kind::KeypointsLost:
        return "outside the image";
    case Kind::Mirrored:
        return "left and right keypoints are not swapped";
    case Kind::LeftBehind:
        return "the pixels moved without it";
    case Kind::Grew:
    case Kind::Reflected:
    case Kind::Split:
        break;
    }
    return {};
}

std::string describe(const ObjectEvent& event, const std::string& stage) {
    std::string what = event.isBoxAlone ? "box dropped" : "dropped";
    if (event.kind == Kind::Clipped)
        what = "clipped";
    else if (event.kind == Kind::PartlyCovered)
        what = "partly covered";
    else if (event.kind == Kind::Grew)
        what = std::abs(event.value - 2) < 0.05
                   ? "box area doubled"
                   : fmt("box area grew {:.0f}%", 100 * (event.value - 1));
    else if (event.kind == Kind::Reflected)
        what = "made by the reflecting border";
    else if (event.kind == Kind::Split)
        what = "split off";
    else if (event.kind == Kind::KeypointsLost || event.kind == Kind::KeypointsCovered ||
             event.kind == Kind::KeypointsMissed)
        what = counted(static_cast<std::size_t>(event.value), "keypoint") + " lost";
    else if (event.kind == Kind::Mirrored)
        what = "mirrored";
    else if (event.kind == Kind::LeftBehind)
        what = "left behind";
    const std::string reason = reasonOf(event);
    return fmt("{} at {}{}{}", what, stage, reason.empty() ? "" : ": ", reason);
}

} // namespace auglens
