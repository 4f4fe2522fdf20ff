#pragma once

#include "core/pipeline/args.h"

namespace auglens {

class StageContext;

/// A kind of step. It touches no pixels: it draws values and emits ops.
struct Transform {
    Schema schema;
    void (*plan)(StageContext&) = nullptr;
    /// Optional: what can be said about valid arguments without an input. An error whose rule is
    /// "invalid-argument" means that the library refuses them, so the stage cannot run.
    std::vector<Problem> (*review)(const Args&) = nullptr;
    /// Optional, for containers: turns the children's own probabilities into the chances that
    /// they run when the container does.
    void (*shareOut)(const Args&, std::vector<double>& probabilities) = nullptr;
};

} // namespace auglens
