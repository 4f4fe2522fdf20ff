#include "ui/panels/viewer.h"

#include "core/render/captions.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "ui/panels/label_controls.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QLoggingCategory>
#include <QPointer>
#include <QToolButton>

namespace auglens::ui {
namespace {

Q_LOGGING_CATEGORY(timing, "auglens.timing", QtWarningMsg)

/// Every way in which the picture is not simply this stage's result in training.
QStringList caveats(const Frame& frame) {
    QStringList found;
    const Step* step = frame.viewedStep();
    if (!frame.labelFaults.empty())
        found.append("labels left out");
    if (frame.channel && frame.trace &&
        frame.display.info().channels < frame.viewedPoint().image.channels)
        found.append(QString("only %1").arg("RGBA"[*frame.channel]));
    if (!step)
        return found;
    if (frame.hold) {
        const bool isRange = !frame.hold->draws.empty() && frame.hold->draws[0] != appliedDraw;
        found.append(!isRange ? "held on" : frame.hold->at == 0 ? "low end" : "high end");
    }
    if (step->outcome != Outcome::Applied)
        found.append(step->outcome == Outcome::Skipped ? "skipped in this draw"
                                                       : qt(nameOf(step->outcome)));
    if (step->inDoubt)
        found.append("after a stage that is not previewed");
    if (hasPins(*frame.planner))
        found.append("pinned");
    if (frame.trace && frame.trace->costOf(*step).ranOnCpu)
        found.append("ran on the CPU");
    return found;
}

QString channelValues(const Image& image, QPoint pixel, bool named) {
    const ImageInfo& info = image.info();
    const char* names = info.channels < 3 ? "YA" : info.order == ColorOrder::Bgr ? "BGRA" : "RGBA";
    QStringList parts;
    for (int channel = 0; channel < info.channels; ++channel)
        parts.append((named ? QString(names[channel]) + ' ' : QString()) +
                     valueText(image, pixel, channel));
    return parts.join(named ? "  " : " ");
}

} // namespace

Viewer::Viewer(Session& session, Previewer& previewer)
    : m_session(session), m_previewer(previewer),
      m_labels(new LabelControls(session, previewer, *m_canvas)),
      m_fit(makeButton("Fit", "Fit the picture in the view (F)", "link")), m_zoom(new QLineEdit) {
    m_fit->setCheckable(true);
    describe(m_zoom, "Zoom", "Type a zoom in percent");
    m_zoom->setAlignment(Qt::AlignRight);
    m_zoom->setFixedWidth(fontMetrics().horizontalAdvance("25600%") + 14);
    m_badge->setObjectName("badge");
    m_badge->setAlignment(Qt::AlignCenter);
    m_badge->hide();
    m_busy->hide();

    auto* bar = new QWidget;
    bar->setObjectName("canvasBar");
    QHBoxLayout* header = makeHeader(m_title);
    header->setContentsMargins(12, 4, 8, 4);
    header->insertWidget(1, m_badge, 0, Qt::AlignVCenter);
    header->insertWidget(2, m_caption, 1);
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // the first to give way
    for (QWidget* widget : std::initializer_list<QWidget*>{m_busy, m_labels, m_fit, m_zoom})
        header->addWidget(widget);
    bar->setLayout(header);
    auto* top = new QHBoxLayout;
    top->addWidget(bar);
    makeColumn(this, top, m_canvas);

    previewer.fitIn([canvas = QPointer(m_canvas)] {
        return canvas && canvas->isVisible() && canvas->isFitted() ? canvas->room() : QSize();
    });
    m_patience.setSingleShot(true);
    m_patience.setInterval(200);
    connect(&m_patience, &QTimer::timeout, m_busy, &QWidget::show);
    connect(&previewer, &Previewer::requested, this, [this] {
        if (!m_patience.isActive())
            m_patience.start();
    });
    connect(&previewer, &Previewer::frameChanged, this, &Viewer::showFrame);
    connect(m_canvas, &Canvas::viewChanged, this, &Viewer::showZoom);
    connect(m_canvas, &Canvas::hoverChanged, this, &Viewer::showReadout);
    connect(
        m_canvas, &Canvas::painted, this, [] { qCDebug(timing) << "first picture"; },
        Qt::SingleShotConnection);
    connect(m_fit, &QToolButton::clicked, m_canvas, &Canvas::fit);
    connect(m_zoom, &QLineEdit::returnPressed, this, [this] {
        if (const double percent = m_zoom->text().remove('%').toDouble(); percent > 0)
            m_canvas->setZoom(percent / 100);
        m_canvas->setFocus();
        showZoom();
    });
}

void Viewer::showFrame() {
    m_patience.stop();
    m_busy->hide();
    const Frame& frame = *m_previewer.frame();
    const Step* step = frame.viewedStep();
    m_title->setText(step ? qt(shortName(step->type)) : frame.trace ? "Input" : "");
    const std::string library = step ? libraryTitle(libraryOf(step->type)) + " · " : "";
    const std::string partners =
        step && !step->partners.empty() ? " · with " + join(step->partners) : "";
    const Value* label =
        frame.trace ? frame.plan()->start->sample.get<Value>(item::label) : nullptr;
    m_caption->setText(frame.trace ? qt((label ? "“" + label->text() + "” · " : "") + library +
                                        imageCaption(frame.viewedPoint().image) + partners)
                                   : QString());
    m_caption->setToolTip(tip(m_caption->text()));
    m_badge->setText(caveats(frame).join(" · "));
    m_badge->setToolTip(
        tip(m_badge->text() + '\n' +
            qt(step && !step->reason.empty() ? step->reason : join(frame.labelFaults, "\n"))));
    m_badge->setVisible(!m_badge->text().isEmpty());
    if (frame.trace)
        m_canvas->setPicture(frame.imageAt(frame.viewedPoint()), frame.display, frame.overlay,
                             frame.isThinned ? QSize(frame.viewedPoint().image.width,
                                                     frame.viewedPoint().image.height)
                                             : QSize());
    else
        m_canvas->setMessage(qt(frame.error) + '.');
    showReadout();
}

void Viewer::showZoom() {
    m_fit->setChecked(m_canvas->isFitted());
    if (!m_zoom->hasFocus())
        m_zoom->setText(
            m_canvas->display().isNull() ? "" : QString("%1%").arg(qRound(100 * m_canvas->zoom())));
}

void Viewer::showReadout() {
    const std::optional<QPoint> pixel = m_canvas->hoveredPixel();
    if (!pixel) {
        Q_EMIT readoutChanged({});
        return;
    }
    const Frame& frame = *m_previewer.frame();
    const Image image = frame.imageAt(frame.viewedPoint());
    QStringList parts{QString("x %1  y %2").arg(pixel->x()).arg(pixel->y()),
                      channelValues(image, *pixel, true)};
    if (image.info().dtype == DType::UInt8 && !frame.channel)
        parts.append(toQImage(frame.display).pixelColor(*pixel).name());

    const Step* step = frame.viewedStep();
    const Transform* transform = step ? findTransform(step->type) : nullptr;
    if (transform && step->outcome == Outcome::Applied && !transform->schema.isContainer &&
        !transform->schema.movesPixels())
        parts.append("was " + channelValues(frame.imageAt(*step->before), *pixel, false));
    if (const std::optional<int> lane = frame.plan()->maskLane) {
        const Image mask = frame.trace->imageAt(frame.viewedPoint(), *lane);
        if (pixel->x() < mask.info().width && pixel->y() < mask.info().height) {
            const int id = static_cast<int>(mask.at(pixel->y(), pixel->x(), 0));
            const std::string name = nameOfMaskId(*frame.viewedPoint().objects->classes, id);
            parts.append(
                qt(name == std::to_string(id) ? "mask " + name : fmt("mask {} ({})", id, name)));
        }
    }
    Q_EMIT readoutChanged(parts.join("      "));
}

} // namespace auglens::ui
