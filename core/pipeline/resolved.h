#pragma once

#include "core/pipeline/pipeline.h"
#include "core/pipeline/transform.h"

namespace auglens {

/// A stage with all that can be worked out before any sample is seen. It refers to its pipeline.
struct ResolvedStage {
    const Stage* stage = nullptr;
    /// Null for a type that is not in the catalogue.
    const Transform* transform = nullptr;
    int depth = 0;
    /// The index after its last descendant.
    std::size_t end = 0;
    /// Indices of its enabled children, and the chance of each when this stage runs.
    std::vector<std::size_t> children;
    std::vector<double> shares;
    /// It and all its containers are enabled.
    bool enabled = true;
    /// For torchvision's stages: the loader gives a tensor, because no later stage makes one or
    /// needs an array. If not, the stage may get a Pillow image.
    bool getsTensor = false;
    /// Its own `p`, or 1.
    double p = 1;
    /// The probability that it runs on a sample.
    double chance = 0;
    std::vector<Problem> problems;
    /// Why the library would refuse to build it; empty if it can run.
    std::string refusal;
};

/// All stages, parents before their children.
std::vector<ResolvedStage> resolveStages(const Pipeline& pipeline);

} // namespace auglens
