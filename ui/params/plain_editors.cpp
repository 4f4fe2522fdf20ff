#include "core/formats/yaml.h"
#include "core/pipeline/args.h"
#include "core/support/error.h"
#include "ui/params/editors.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QStyle>

namespace auglens::ui {
namespace {

template <class Control>
class EditorOf : public Editor {
protected:
    explicit EditorOf(Argument edited) : argument(std::move(edited)) {
        control->setAccessibleName(qt(argument.param().name));
        column->setContentsMargins({});
        column->setSpacing(2);
        column->addWidget(control);
    }

    const Argument argument;
    Control* const control = new Control;
    QVBoxLayout* const column = new QVBoxLayout(this);
};

class FlagEditor : public EditorOf<QCheckBox> {
public:
    explicit FlagEditor(const Argument& edited) : EditorOf(edited) {
        connect(control, &QCheckBox::clicked, this, [this](bool isOn) { argument.set(isOn); });
    }

    void refresh() override { control->setChecked(argument.value().boolean()); }
};

class ChoiceEditor : public EditorOf<ChoiceBox> {
public:
    explicit ChoiceEditor(const Argument& edited) : EditorOf(edited) {
        for (const Choice& choice : choices())
            control->addItem(qt(choice.label));
        connect(control, &QComboBox::activated, this,
                [this](int index) { argument.set(choices()[index].value); });
    }

    void refresh() override {
        const auto found = std::ranges::find(choices(), argument.value(), &Choice::value);
        control->setCurrentIndex(static_cast<int>(found - choices().begin()));
    }

private:
    const std::vector<Choice>& choices() const { return argument.param().choices; }
};

class TextEditor : public EditorOf<QLineEdit> {
public:
    explicit TextEditor(const Argument& edited) : EditorOf(edited) {
        m_fault->setWordWrap(true);
        column->addWidget(m_fault);
        control->setPlaceholderText(argument.param().required ? "required" : "not set");
        connect(control, &QLineEdit::editingFinished, this, &TextEditor::commit);
    }

    void refresh() override {
        if (m_shown == argument.value())
            return; // another argument changed; what is being typed here stays
        m_shown = argument.value();
        control->setText(m_shown->isNull() ? QString() : qt(toYamlLine(*m_shown)));
        control->setCursorPosition(0);
        showFault(faultIn(argument.param(), *m_shown));
    }

private:
    void commit() {
        if (!control->isModified())
            return;
        try {
            const Value typed = parseYaml(control->text().toStdString()).value;
            const std::string fault = faultIn(argument.param(), typed);
            showFault(fault);
            if (fault.empty()) {
                control->setModified(false);
                argument.set(typed);
            }
        } catch (const Error& error) {
            showFault(std::string("is not YAML: ") + error.what());
        }
    }

    void showFault(const std::string& fault) {
        m_fault->setText(qt("This " + fault + '.'));
        m_fault->setVisible(!fault.empty());
        control->setProperty("invalid", !fault.empty());
        style()->polish(control);
    }

    QLabel* m_fault = makeLabel({}, "error");
    std::optional<Value> m_shown;
};

} // namespace

Editor* makeCheckBox(const Argument& argument) {
    return new FlagEditor(argument);
}

Editor* makeChoiceBox(const Argument& argument) {
    return new ChoiceEditor(argument);
}

Editor* makeTextBox(const Argument& argument) {
    return new TextEditor(argument);
}

} // namespace auglens::ui
