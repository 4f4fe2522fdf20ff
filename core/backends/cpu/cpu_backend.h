#pragma once

#include "core/ops/backend.h"

namespace auglens {

/// Has a kernel for every op.
std::shared_ptr<const Backend> cpuBackend();

/// The instruction set that the pointwise pass picked on this processor, such as "AVX2".
std::string simdTarget();
/// Limits the threads that work on one image, for the whole process.
void setCpuThreads(int count);

} // namespace auglens
