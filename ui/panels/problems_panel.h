#pragma once

#include "ui/model/checker.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace auglens::ui {

/// What the checks found. Choosing a problem selects its stage.
class ProblemsPanel : public QWidget {
public:
    ProblemsPanel(Session& session, const Checker& checker);

private:
    void showProblems(const std::vector<Problem>& problems);

    QLabel* m_counts;
    QListWidget* m_list;
};

} // namespace auglens::ui
