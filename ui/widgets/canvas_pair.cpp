#include "ui/widgets/canvas_pair.h"

#include "ui/widgets/parts.h"

#include <QKeyEvent>
#include <QPainter>

namespace auglens::ui {
namespace {

constexpr int handleWidth = 16;

class WipeHandle : public QWidget {
public:
    explicit WipeHandle(QWidget* parent) : QWidget(parent) {
        setCursor(Qt::SplitHCursor);
        describe(this, "Wipe", "Drag it, or press Left and Right");
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QColor(0, 0, 0, 140));
        painter.setBrush(Qt::white);
        painter.drawRect(QRectF(width() / 2.0 - 1.5, -1, 3, height() + 2));
        painter.drawRoundedRect(QRectF(2.5, height() / 2.0 - 18, width() - 5, 36), 5, 5);
    }
};

} // namespace

CanvasPair::CanvasPair()
    : m_canvases{new Canvas, new Canvas}, m_titles{makeLabel(), makeLabel()},
      m_handle(new WipeHandle(this)) {
    setMinimumSize(200, 120);
    for (const int side : {1, 0}) {
        Canvas* canvas = m_canvases[side];
        canvas->setParent(this);
        canvas->setMinimumSize(0, 0);
        canvas->setAccessibleName(side == 0 ? "Reference" : "Compared");
        connect(canvas, &Canvas::moved, this,
                [canvas, other = m_canvases[1 - side]] { other->follow(*canvas); });
    }
    for (QLabel* title : m_titles) {
        title->setParent(this);
        title->setObjectName("card");
    }
    first().setFocusPolicy(Qt::ClickFocus);
    setFocusProxy(&second());
    m_handle->raise();
    m_handle->installEventFilter(this);
    m_flicker.setInterval(450);
    connect(&m_flicker, &QTimer::timeout, this, [this] {
        m_showsFirst = !m_showsFirst;
        if (isVisible())
            arrange();
    });
}

void CanvasPair::setMode(Mode mode) {
    m_mode = mode;
    mode == Mode::Flicker ? m_flicker.start() : m_flicker.stop();
    arrange();
}

void CanvasPair::setTitles(const QString& first, const QString& second) {
    m_titles[0]->setText(first);
    m_titles[1]->setText(second);
    arrange();
}

void CanvasPair::arrange() {
    const int half = (width() - 2) / 2;
    const bool isSplit = m_mode == Mode::SideBySide;
    first().setGeometry(0, 0, isSplit ? half : width(), height());
    second().setGeometry(isSplit ? width() - half : 0, 0, isSplit ? half : width(), height());
    const int edge = std::max(1, qRound(m_wipe * width()));
    first().setMask(m_mode == Mode::Wipe ? QRegion(0, 0, edge, height()) : QRegion());
    const bool showsFirst = m_mode == Mode::Flicker ? m_showsFirst : m_mode != Mode::SecondAlone;
    first().setVisible(showsFirst);
    m_handle->setGeometry(edge - handleWidth / 2, 0, handleWidth, height());
    m_handle->setVisible(m_mode == Mode::Wipe);
    for (QLabel* title : m_titles)
        title->resize(title->sizeHint().boundedTo({half - 10, height()}));
    m_titles[0]->move(10, 10);
    m_titles[1]->move(width() - m_titles[1]->width() - 10, 10);
    m_titles[0]->setVisible(showsFirst);
    m_titles[1]->setVisible(m_mode != Mode::Flicker || !showsFirst);
}

void CanvasPair::resizeEvent(QResizeEvent*) {
    arrange();
}

void CanvasPair::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) {
        event->ignore();
        return;
    }
    m_wipe = std::clamp(m_wipe + (event->key() == Qt::Key_Left ? -0.04 : 0.04), 0.0, 1.0);
    arrange();
}

bool CanvasPair::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::MouseMove) {
        m_wipe = std::clamp(mapFromGlobal(static_cast<QMouseEvent*>(event)->globalPosition()).x() /
                                width(),
                            0.0, 1.0);
        arrange();
    }
    return event->type() == QEvent::MouseButtonPress;
}

} // namespace auglens::ui
