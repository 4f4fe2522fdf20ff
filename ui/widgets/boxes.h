#pragma once

#include "core/pipeline/schema.h"

#include <QComboBox>
#include <QDoubleSpinBox>

namespace auglens::ui {

/// A box for one number, written as in a config. It reports a value once typing ends, and takes the
/// wheel only when it has the focus.
class NumberBox : public QDoubleSpinBox {
public:
    /// A `step` of 1 or more allows whole numbers only.
    NumberBox(Range limits, double step);

    /// Emits nothing.
    void display(double number);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    QString textFromValue(double number) const override;
    double valueFromText(const QString& text) const override;
    QValidator::State validate(QString& text, int& position) const override;
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

/// A combo box that takes the wheel only when it has the focus.
class ChoiceBox : public QComboBox {
public:
    ChoiceBox();

protected:
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace auglens::ui
