#pragma once

#include "ui/model/checker.h"
#include "ui/panels/viewer.h"

class QStackedWidget;
class QTabBar;

namespace auglens::ui {

class CompareView;
class View;

/// The middle of the window: a tab for each way of looking, above the strip of stages.
class Views : public QWidget {
public:
    Views(Session& session, Previewer& previewer, const Checker& checker);

    Viewer& viewer() { return *m_viewer; }
    /// The one that zooming acts on.
    Canvas& canvas();
    QImage picture();
    /// They switch the tabs, and take a snapshot.
    const QList<QAction*>& commands() const { return m_commands; }
    /// Gives a command its key wherever a stage's picture has the focus.
    void addStageKey(QAction* action);
    bool isIdle() const;

private:
    void showTab(int index);

    QTabBar* m_tabs;
    QStackedWidget* m_stack;
    Viewer* m_viewer;
    CompareView* m_compare;
    QWidget* m_strip;
    std::vector<View*> m_others;
    QList<QAction*> m_commands;
};

} // namespace auglens::ui
