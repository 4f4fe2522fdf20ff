#pragma once

#include "core/formats/export.h"

namespace auglens {

/// A pipeline with the stages of one library put into another's.
struct Translation {
    Pipeline pipeline;
    /// For the stages that were translated, or could not be; those stay in the pipeline.
    std::vector<ExportedStage> grades;
};

// Neither takes disabled stages. A pipeline with nothing to translate comes back as it is.
Translation translateToTorchvision(const Pipeline& pipeline);
Translation translateToAlbumentations(const Pipeline& pipeline);

} // namespace auglens
