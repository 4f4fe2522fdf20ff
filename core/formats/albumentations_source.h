#pragma once

#include "core/pipeline/pipeline.h"

/// Albumentations pipelines as Python source builds them.
namespace auglens {

bool isAlbumentationsCompose(std::string_view fullName);

/// `call` is a Compose as python::evaluate() describes it. Throws Error, starting with the line.
/// `isVersion1` decides only what the arguments without names are.
Pipeline fromAlbumentationsCall(const Value& call, bool isVersion1);

} // namespace auglens
