#pragma once

#include <cstddef>
#include <memory>

namespace auglens {

/// Uninitialised memory, aligned for any vector. Large blocks are reused once released, because
/// faulting in fresh pages costs more than most kernels. Thread-safe.
std::shared_ptr<std::byte> allocateBuffer(std::size_t bytes);

} // namespace auglens
