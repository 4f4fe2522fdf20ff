#pragma once

#include "core/formats/export.h"

/// Pipeline lists of mmpose 0.x and of Kneron's variant.
namespace auglens {

/// The `input` section that the list's LoadImageFromFile implies; empty if it has none.
Value inputOfMmposeLoader(const std::vector<Stage>& stages);

/// The pipeline with each run of bare Albumentations stages inside mmpose's wrapper.
Pipeline wrappedForMmpose(Pipeline pipeline);
/// Fills in the text and the stages. `variant` is "mmpose0" or "kneron".
Export toMmpose(const Pipeline& pipeline, std::string_view variant, Syntax syntax);

} // namespace auglens
