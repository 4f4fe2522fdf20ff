#pragma once

#include "core/dataset/dataset.h"

class QWidget;

namespace auglens::ui {

/// Asks where a data set's images, labels and masks are, starting from `options`. `doubt` is why,
/// or null if the user asked for the dialog. Unset if cancelled.
std::optional<DatasetOptions> askLayout(QWidget* parent, DatasetOptions options,
                                        const AmbiguousLayout* doubt);

} // namespace auglens::ui
