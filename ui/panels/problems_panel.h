#pragma once

#include "ui/model/checker.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QToolButton;

namespace auglens::ui {

/// What the checks found. Choosing a problem shows its stage, on an image and a draw that meet it.
class ProblemsPanel : public QWidget {
public:
    ProblemsPanel(Session& session, const Checker& checker);

private:
    void showProblems(const std::vector<Problem>& problems);
    /// The current problem, or with none the first that has a fix or files.
    const Problem* offered() const;
    void offerFix();

    QLabel* m_counts;
    QListWidget* m_list;
    QToolButton* m_fix;
    QToolButton* m_files;
    std::vector<Problem> m_problems;
};

} // namespace auglens::ui
