#pragma once

#include "ui/model/session.h"
#include "ui/model/stage_tree_model.h"

#include <QWidget>

class QToolButton;
class QTreeView;

namespace auglens::ui {

/// The tree of stages. Its actions() edit the selected one.
class PipelinePanel : public QWidget {
public:
    PipelinePanel(Session& session, const Checker& checker);

private:
    void defineActions();
    void openCatalogue();
    void showSelection();
    /// Edits the pipeline, then selects the stage whose id `change` returns.
    void editAndSelect(const QString& description,
                       const std::function<std::string(Pipeline&)>& change);

    Session& m_session;
    StageTreeModel m_model;
    QToolButton* m_add;
    QTreeView* m_tree;
    QList<QAction*> m_needSelection;
};

} // namespace auglens::ui
