#include "ui/widgets/overlay_painter.h"

#include "ui/widgets/parts.h"

namespace auglens::ui {
namespace {

constexpr QColor ink(0x15, 0x16, 0x18);

QPointF pointOf(Point point) {
    return {point.x, point.y};
}

void paintJoints(QPainter& painter, const Overlay& overlay, const QTransform& toView,
                 double radius) {
    for (const Overlay::Joint& joint : overlay.joints) {
        const QPointF at = toView.map(pointOf(joint.at));
        const QColor colour(joint.colour);
        painter.setPen(joint.visibility == 2 ? QPen(ink, radius / 4) : QPen(colour, radius / 2.5));
        painter.setBrush(joint.visibility == 2 ? QBrush(colour) : QBrush());
        if (joint.visibility > 0) {
            painter.drawEllipse(at, radius, radius);
        } else {
            painter.drawLine(at - QPointF(radius, radius), at + QPointF(radius, radius));
            painter.drawLine(at - QPointF(radius, -radius), at + QPointF(radius, -radius));
        }
    }
}

/// A name that would cover another is left out, so that a crowd stays visible.
void paintTags(QPainter& painter, const Overlay& overlay, const QTransform& toView,
               const QRectF& picture) {
    QFont font = painter.font();
    font.setPointSizeF(0.85 * font.pointSizeF());
    font.setWeight(QFont::DemiBold);
    painter.setFont(font);
    QList<QRectF> taken;
    for (const Overlay::Tag& tag : overlay.tags) {
        const QString text = qt(tag.text);
        QRectF place(toView.map(pointOf(tag.at)),
                     QSizeF(painter.fontMetrics().horizontalAdvance(text) + 8,
                            painter.fontMetrics().height()));
        if (tag.isCentred)
            place.moveCenter(place.topLeft());
        else if (place.top() - place.height() >= picture.top())
            place.moveBottom(place.top());
        if (tag.isGhost) // a ghost's corner is often out of sight
            place.moveTo(
                std::max(0.0, std::min(place.left(), painter.window().right() - place.width())),
                std::max(place.top(), picture.top()));
        else
            place.moveTo(
                std::max(picture.left(), std::min(place.left(), picture.right() - place.width())),
                std::max(picture.top(), std::min(place.top(), picture.bottom() - place.height())));
        if (!place.intersects(painter.window()) ||
            std::ranges::any_of(taken,
                                [&](const QRectF& other) { return other.intersects(place); }))
            continue;
        taken.append(place);
        painter.fillRect(place, tag.isGhost ? ink : QColor(tag.colour));
        painter.setPen(tag.isGhost ? QColor(tag.colour) : ink);
        painter.drawText(place, Qt::AlignCenter, text);
    }
}

} // namespace

void paintOverlay(QPainter& painter, const Overlay& overlay, const QTransform& toView,
                  QSizeF picture, Detail detail) {
    const bool isFull = detail == Detail::Full;
    const QRectF whole = toView.mapRect(QRectF({}, picture));
    painter.save();
    if (const Image& tint = overlay.tint; !tint.isNull()) {
        // Sampling alone would break the outlines up.
        painter.setRenderHint(QPainter::SmoothPixmapTransform, whole.width() < tint.info().width);
        painter.drawImage(whole,
                          QImage(reinterpret_cast<const uchar*>(tint.data()), tint.info().width,
                                 tint.info().height, QImage::Format_ARGB32_Premultiplied));
    }

    painter.setBrush(Qt::NoBrush);
    const QRectF reach =
        QRectF(painter.window()).adjusted(-9, -9, 9, 9); // or far dashes are worked out too
    for (const Overlay::Frame& frame : overlay.frames) {
        const QRectF box = toView.mapRect(
            QRectF(QPointF(frame.box.x1, frame.box.y1), QPointF(frame.box.x2, frame.box.y2)));
        const QRectF shown = box.adjusted(0, 0, 0.01, 0.01) & reach;
        if (shown.isNull())
            continue;
        if (frame.isSelected && isFull) {
            painter.setPen(QPen(Qt::white, 4, frame.isGhost ? Qt::DotLine : Qt::SolidLine,
                                Qt::SquareCap, Qt::MiterJoin));
            painter.drawRect(shown);
        }
        painter.setPen(QPen(QColor(frame.colour), isFull ? 2 : 1,
                            frame.isGhost ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap,
                            Qt::MiterJoin));
        painter.drawRect(shown);
    }

    painter.setRenderHint(QPainter::Antialiasing);
    for (const Overlay::Bone& bone : overlay.bones) {
        painter.setPen(QPen(QColor(bone.colour), isFull ? 2 : 1));
        painter.drawLine(toView.map(pointOf(bone.from)), toView.map(pointOf(bone.to)));
    }
    paintJoints(painter, overlay, toView, isFull ? 3.5 : 1);
    if (isFull)
        paintTags(painter, overlay, toView, whole);
    painter.restore();
}

QImage withOverlay(QImage thumbnail, const Overlay& overlay, QSizeF picture) {
    thumbnail.convertTo(QImage::Format_ARGB32_Premultiplied);
    QPainter painter(&thumbnail);
    paintOverlay(painter, overlay,
                 QTransform::fromScale(thumbnail.width() / picture.width(),
                                       thumbnail.height() / picture.height()),
                 picture, Detail::Thumbnail);
    painter.end();
    return thumbnail;
}

} // namespace auglens::ui
