#pragma once

#include "core/formats/export.h"

/// torchvision pipelines as Python source builds them.
namespace auglens {

bool isTorchvisionCompose(std::string_view fullName);

/// `call` is a Compose of v1 or v2, as python::evaluate() describes it. Throws Error, starting with
/// the line.
Pipeline fromTorchvisionCall(const Value& call);

/// Fills in the text and the stages.
Export toTorchvision(const Pipeline& pipeline, Syntax syntax);

} // namespace auglens
