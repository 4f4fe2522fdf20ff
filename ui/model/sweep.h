#pragma once

#include "ui/model/tile_renderer.h"

namespace auglens::ui {

/// The selected stage's arguments that have a low and a high end.
std::vector<const Param*> sweepable(const Session& session);

/// The selected stage on the present image, from one end of an argument to the other: of the range
/// that it draws from, or else of its slider. Empty if it is not sweepable.
std::vector<Shot> sweepOf(Session& session, const std::string& argument, int count);

} // namespace auglens::ui
