#include "ui/widgets/parts.h"

#include "ui/theme.h"

#include <QHBoxLayout>
#include <QMessageBox>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace auglens::ui {
namespace {

void chainTabs(QObject* part, QWidget*& previous) {
    auto* widget = qobject_cast<QWidget*>(part);
    if (const auto* layout = qobject_cast<QLayout*>(part)) {
        for (int index = 0; QLayoutItem* item = layout->itemAt(index); ++index)
            chainTabs(item->widget() ? static_cast<QObject*>(item->widget()) : item->layout(),
                      previous);
    } else if (const auto* area = qobject_cast<QScrollArea*>(part)) {
        chainTabs(area->widget(), previous);
    } else if (widget && (widget->focusPolicy() & Qt::TabFocus) != 0) {
        if (previous)
            QWidget::setTabOrder(previous, widget);
        previous = widget;
    } else if (widget) {
        chainTabs(widget->layout(), previous);
    }
}

void prepare(QMessageBox& box, Severity severity, const QString& title, const QString& message) {
    box.setWindowTitle(title);
    box.setTextFormat(Qt::PlainText);
    box.setText(message);
    box.setTextInteractionFlags(Qt::TextSelectableByMouse);
    box.setIconPixmap(iconOf(severity).pixmap(32));
}

} // namespace

QString tip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString valueText(const Image& image, QPoint pixel, int channel) {
    return QString::number(image.at(pixel.y(), pixel.x(), channel), 'g',
                           isFloat(image.info().dtype) ? 4 : 6);
}

QImage toQImage(const Image& display) {
    const ImageInfo& info = display.info();
    const QImage::Format format = info.channels == 1   ? QImage::Format_Grayscale8
                                  : info.channels == 3 ? QImage::Format_RGB888
                                                       : QImage::Format_RGBA8888;
    return {reinterpret_cast<const uchar*>(display.data()),
            info.width,
            info.height,
            static_cast<qsizetype>(display.rowBytes()),
            format,
            [](void* owner) { delete static_cast<Image*>(owner); },
            new Image(display)};
}

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QToolButton* makeButton(const QString& text, const QString& help, const char* role) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tip(help));
    button->setAccessibleName(help);
    button->setProperty("role", role);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

void describe(QWidget* control, const QString& name, const QString& help) {
    control->setAccessibleName(name);
    control->setToolTip(tip(help));
}

void orderTabsByLayout(QWidget* panel) {
    QWidget* previous = nullptr;
    chainTabs(panel, previous);
}

QHBoxLayout* makeHeader(QWidget* title) {
    auto* header = new QHBoxLayout;
    header->setContentsMargins(12, 7, 10, 5);
    header->setSpacing(8);
    header->addWidget(title);
    header->addStretch();
    return header;
}

QVBoxLayout* makeColumn(QWidget* panel, QLayout* header, QWidget* body) {
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(body, 1);
    return column;
}

ElidedLabel::ElidedLabel(const char* role) {
    setTextFormat(Qt::PlainText);
    setProperty("role", role);
}

void ElidedLabel::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect room = contentsRect();
    const bool fits = fontMetrics().horizontalAdvance(text()) <= room.width();
    painter.drawText(room, static_cast<int>(alignment()),
                     fits ? text()
                          : fontMetrics().elidedText(text(), Qt::ElideRight, room.width()));
}

void showError(QWidget* parent, const QString& title, const QString& message) {
    QMessageBox box(parent);
    prepare(box, Severity::Error, title, message);
    box.exec();
}

int ask(QWidget* parent, const QString& title, const QString& message, const QStringList& buttons) {
    QMessageBox box(parent);
    prepare(box, Severity::Warning, title, message);
    QList<QAbstractButton*> added;
    for (const QString& text : buttons)
        added.append(box.addButton(text, added.isEmpty() ? QMessageBox::AcceptRole
                                                         : QMessageBox::ActionRole));
    box.setDefaultButton(static_cast<QPushButton*>(added.first()));
    box.addButton("Cancel", QMessageBox::RejectRole);
    box.exec();
    return static_cast<int>(added.indexOf(box.clickedButton()));
}

} // namespace auglens::ui
