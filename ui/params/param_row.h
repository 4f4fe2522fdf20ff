#pragma once

#include "ui/params/draw_chip.h"
#include "ui/params/editors.h"

class QBoxLayout;
class QCheckBox;

namespace auglens::ui {

/// One argument: its name, draw, buttons and editor, or the rows of its fields.
class ParamRow : public QWidget {
public:
    explicit ParamRow(Argument argument);

    /// Follows the document, changing the editor if the value has another form now.
    void refresh();
    const std::string& name() const { return m_argument.param().name; }
    void showStep(const Step* step);
    void setHelpVisible(bool visible);

private:
    /// What an editor is made for.
    struct Form {
        enum class Kind : std::uint8_t { None, Text, Flag, Choice, Sliders, Fields };
        Kind kind = Kind::None;
        /// How many sliders a value that is split by axis or channel has; else 0.
        std::size_t parts = 0;
        bool operator==(const Form&) const = default;
    };

    Form formOfValue() const;
    void rebuild();
    void toggleSplit();

    Argument m_argument;
    std::optional<Form> m_form;
    QBoxLayout* m_column;
    QBoxLayout* m_top;
    QLabel* m_help;
    QToolButton* m_reset;
    // These are null where they do not apply.
    QCheckBox* m_isSet = nullptr;
    QToolButton* m_split = nullptr;
    DrawChip* m_draws = nullptr;
    Editor* m_editor = nullptr;
    std::vector<ParamRow*> m_fields;
};

} // namespace auglens::ui
