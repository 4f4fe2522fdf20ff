#pragma once

#include "core/formats/export.h"

namespace auglens {

/// Reads what A.save writes, as A.load does.
Pipeline fromAlbumentations(const Value& document);
/// Fills in the text and the stages.
Export toAlbumentations(const Pipeline& pipeline, Syntax syntax);

/// Why a stage cannot stand inside another Albumentations stage; empty if it can.
std::string obstacleInsideAlbumentations(const Stage& stage);
/// The name that Albumentations knows a stage by.
std::string albumentationsName(const Stage& stage);

} // namespace auglens
