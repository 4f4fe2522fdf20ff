#pragma once

#include "core/pipeline/pipeline.h"

/// The Python that an export needs besides its pipeline.
namespace auglens::python {

inline constexpr std::string_view flipType = "auglens.FlipWithPairs";

/// The class behind that stage, for "albumentations" or "torchvision"; empty if it is not used.
std::string flipClassFor(const Pipeline& pipeline, std::string_view library);
/// Whether a call is to that class, as an export wrote it.
bool isFlipCall(const Value& call);

/// Gives each loader worker of Albumentations' `transform` its own random stream.
std::string_view workerReseeding();

} // namespace auglens::python
