#pragma once

#include "core/pipeline/pipeline.h"

/// Albumentations pipelines as Python source builds them.
namespace auglens {

bool isAlbumentationsCompose(std::string_view fullName);

/// `call` is a Compose as python::evaluate() describes it. Throws Error, starting with the line.
Pipeline fromAlbumentationsCall(const Value& call);

} // namespace auglens
