#pragma once

#include "core/support/files.h"

#include <QStringList>

namespace auglens::ui {

enum class Recent : std::uint8_t { Datasets, Pipelines };

/// Newest first; kept between runs.
QStringList recent(Recent list);
void remember(Recent list, const Path& path);

} // namespace auglens::ui
