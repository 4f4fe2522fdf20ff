#pragma once

#include "core/formats/export.h"

namespace auglens::openmmlab {

/// A pipeline list, or a child config. `format` is a toolbox, "mmpose0" or "kneron".
Export toConfig(const Pipeline& pipeline, std::string_view format, Syntax syntax,
                const ExportOptions& options);

} // namespace auglens::openmmlab
