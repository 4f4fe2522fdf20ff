#pragma once

#include "ui/params/argument.h"

#include <QWidget>

namespace auglens::ui {

/// The controls for one argument's value.
class Editor : public QWidget {
public:
    /// Shows the argument's present value, which must still have the form it was made for.
    virtual void refresh() = 0;
    /// Marks what the stage drew for the image on screen.
    virtual void showDraws(const Value& /*draws*/) {}
};

/// For a valid Number, Delta, Range, Size or Numbers.
Editor* makeSliders(const Argument& argument);
Editor* makeCheckBox(const Argument& argument);
Editor* makeChoiceBox(const Argument& argument);
/// Any value as a line of YAML. Text that is not valid stays in the box, with the reason below it.
Editor* makeTextBox(const Argument& argument);

} // namespace auglens::ui
