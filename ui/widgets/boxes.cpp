#include "ui/widgets/boxes.h"

#include <QKeyEvent>
#include <QLineEdit>

#include <cmath>

namespace auglens::ui {
namespace {

/// Keeps whole numbers within what the schema accepts.
constexpr double largest = 1e8;

Value typedNumber(const QString& text) {
    return numberIn(text.trimmed().replace(',', '.').toStdString());
}

} // namespace

NumberBox::NumberBox(Range limits, double step) {
    setDecimals(step >= 1 ? 0 : 15);
    setRange(std::max(limits.low, -largest), std::min(limits.high, largest));
    setSingleStep(step);
    setAlignment(Qt::AlignRight);
    setKeyboardTracking(false);
    setCorrectionMode(CorrectToPreviousValue);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void NumberBox::display(double number) {
    const QSignalBlocker silence(this);
    if (number != value())
        setValue(number);
}

QSize NumberBox::sizeHint() const {
    return {fontMetrics().horizontalAdvance("-0.000") + 16, QDoubleSpinBox::sizeHint().height()};
}

QString NumberBox::textFromValue(double number) const {
    return std::abs(number) >= 1000 ? QString::number(number, 'f', 0)
                                    : QString::number(number, 'g', 4);
}

double NumberBox::valueFromText(const QString& text) const {
    // The text is rounded, so merely passing through the box must not write it back.
    const Value typed = typedNumber(text);
    return text == textFromValue(value()) || typed.isNull() ? value() : typed.number();
}

QValidator::State NumberBox::validate(QString& text, int&) const {
    return typedNumber(text).isNull() ? QValidator::Intermediate : QValidator::Acceptable;
}

bool NumberBox::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        // Letters are no part of a number, and Undo is the document's unless typing has begun.
        const auto* key = static_cast<QKeyEvent*>(event);
        const bool isLetter = key->key() >= Qt::Key_A && key->key() <= Qt::Key_Z &&
                              key->key() != Qt::Key_E && key->modifiers() == Qt::NoModifier;
        const bool isHistory = key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
        if (isLetter || (isHistory && text() == textFromValue(value())))
            return false;
    }
    return QDoubleSpinBox::event(event);
}

void NumberBox::wheelEvent(QWheelEvent* event) {
    hasFocus() ? QDoubleSpinBox::wheelEvent(event) : event->ignore();
}

ChoiceBox::ChoiceBox() {
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToContents);
}

void ChoiceBox::wheelEvent(QWheelEvent* event) {
    hasFocus() ? QComboBox::wheelEvent(event) : event->ignore();
}

} // namespace auglens::ui
