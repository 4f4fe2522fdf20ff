#pragma once

#include "core/formats/export.h"

namespace auglens {

/// Where, within the package, every transform class is kept by its full name.
inline constexpr std::string_view albumentationsRegistry =
    "core.serialization.SERIALIZABLE_REGISTRY";

/// What a transform with no `p` gets: A.load gives it 0.5, whatever the class's own default is.
enum class MissingP : std::uint8_t { Half, ClassDefault };

/// Reads what A.save writes.
Pipeline fromAlbumentations(const Value& document, MissingP missingP = MissingP::Half);
/// Fills in the text and the stages.
Export toAlbumentations(const Pipeline& pipeline, Syntax syntax);

/// Why a stage cannot stand inside another Albumentations stage; empty if it can.
/// `isCalled` if it is written as a call in Python, not as data.
std::string obstacleInsideAlbumentations(const Stage& stage, bool isCalled = false);
/// The name that Albumentations knows a stage by.
std::string albumentationsName(const Stage& stage);

} // namespace auglens
