#pragma once

#include "ui/dataset_opener.h"
#include "ui/model/image_list_model.h"
#include "ui/widgets/parts.h"

class QLineEdit;
class QListView;

namespace auglens::ui {

/// The data set's pictures, with a filter and the files that cannot be read.
class ImagesPanel : public QWidget {
public:
    ImagesPanel(Session& session, Checker& checker, DatasetOpener& opener);

    /// Moves on among the pictures that pass the filter.
    void step(int distance);
    void focusFilter();

private:
    std::vector<FileProblem> problems() const;
    void showCounts();
    void showCurrent();

    Session& m_session;
    Checker& m_checker;
    ImageListModel m_model;
    QLabel* m_count = new ElidedLabel("muted");
    QLineEdit* m_filter;
    QToolButton* m_problems;
    QListView* m_grid;
};

} // namespace auglens::ui
