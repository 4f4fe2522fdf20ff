#pragma once

#include "ui/model/session.h"
#include "ui/widgets/parts.h"

namespace auglens::ui {

/// What a stage drew for some of its draws, and the button that pins them.
class DrawChip : public QWidget {
public:
    DrawChip(Session& session, std::string stage, std::vector<std::string> names);

    /// `step` is null if there is no preview.
    void follow(const Step* step);

private:
    bool isPinned() const;
    void togglePin();

    Session& m_session;
    std::string m_stage;
    std::vector<std::string> m_names;
    Value m_drawn;
    QLabel* m_label;
    QToolButton* m_pin;
};

} // namespace auglens::ui
