#pragma once

#include "ui/model/checker.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QToolButton;

namespace auglens::ui {

/// What the checks found. Choosing a problem selects its stage.
class ProblemsPanel : public QWidget {
public:
    ProblemsPanel(Session& session, const Checker& checker);

private:
    void showProblems(const std::vector<Problem>& problems);
    /// The current problem, or with none the first, if it has a fix.
    const Problem* fixable() const;
    void offerFix();

    QLabel* m_counts;
    QListWidget* m_list;
    QToolButton* m_fix;
    std::vector<Problem> m_problems;
};

} // namespace auglens::ui
