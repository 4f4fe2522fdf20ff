#pragma once

#include "core/render/overlay.h"

#include <QPainter>

namespace auglens::ui {

enum class Detail : std::uint8_t { Thumbnail, Full };

/// `toView` takes the picture, whose size is `picture`, to the painter's coordinates.
void paintOverlay(QPainter& painter, const Overlay& overlay, const QTransform& toView,
                  QSizeF picture, Detail detail);

} // namespace auglens::ui
