#pragma once

#include "core/render/overlay.h"

#include <QPainter>

namespace auglens::ui {

enum class Detail : std::uint8_t { Thumbnail, Full };

/// `toView` takes the picture, whose size is `picture`, to the painter's coordinates.
void paintOverlay(QPainter& painter, const Overlay& overlay, const QTransform& toView,
                  QSizeF picture, Detail detail);

/// A small picture with the labels of the image, of that size, that it was made from.
QImage withOverlay(QImage thumbnail, const Overlay& overlay, QSizeF picture);

} // namespace auglens::ui
