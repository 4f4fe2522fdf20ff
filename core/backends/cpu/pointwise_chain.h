#pragma once

#include "core/backends/cpu/pointwise_pass.h"

namespace auglens::cpu {

/// Gathers consecutive pointwise ops, to run them in one pass over the image. The bytes are those
/// that running the ops one by one would give.
class PointwiseChain {
public:
    explicit PointwiseChain(Image input) : m_input(std::move(input)), m_output(m_input.info()) {}

    /// Returns false, and changes nothing, for an op that the pass cannot run.
    bool append(const Op& op);
    Image run() const;

private:
    void appendLinear(const op::Linear& linear);
    /// Composes a map of 8-bit values with the tables before it.
    template <class Map>
    void appendTables(const Map& map);

    Image m_input;
    ImageInfo m_output;
    std::vector<PointwiseStep> m_steps;
    /// Mirroring commutes with every step, so it is done while reading.
    op::Flip m_mirrors{.columns = false};
};

} // namespace auglens::cpu
