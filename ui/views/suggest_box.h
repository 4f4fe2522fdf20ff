#pragma once

#include "core/audit/suggest.h"
#include "ui/model/latest_job.h"
#include "ui/model/session.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"

namespace auglens::ui {

/// Finds the widest range of one argument that meets a goal, and applies it.
class SuggestBox : public QWidget {
public:
    explicit SuggestBox(Session& session);

    bool isIdle() const { return m_job.isIdle(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listArguments();
    void forget();
    void search();

    Session& m_session;
    ChoiceBox* m_argument = new ChoiceBox;
    ChoiceBox* m_goal = new ChoiceBox;
    NumberBox* m_percent = new NumberBox({0, 100}, 0.5);
    QToolButton* m_find = makeButton("Suggest", "Find the widest range that meets this goal");
    QToolButton* m_apply =
        makeButton("Apply", "Set the suggested range; Undo takes it back", "link");
    QLabel* m_result = makeLabel();
    std::optional<Fix> m_fix;
    LatestJob m_job;
};

} // namespace auglens::ui
