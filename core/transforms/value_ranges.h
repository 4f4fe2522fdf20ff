#pragma once

#include "core/pipeline/stage_context.h"

/// Checks on the range of an image's values, shared by the transforms of all libraries.
namespace auglens {

/// The least and the greatest value that black and white stand at, over all channels.
Range nominalRange(const ImageInfo& info);

/// For stages that clip floats to 0..1: an error if the picture is in other units.
void expectUnitFloats(StageContext& stage);

/// Emits a change of units, with an error if its input was not in the units that it assumes.
void normalise(StageContext& stage, const op::Linear& linear);

} // namespace auglens
