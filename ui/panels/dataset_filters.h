#pragma once

#include "ui/model/image_list_model.h"

#include <QWidget>

class QComboBox;

namespace auglens::ui {

/// The choice of a split and of a class. Each is shown only if the data set offers one.
class DatasetFilters : public QWidget {
    Q_OBJECT

public:
    DatasetFilters(Session& session, Checker& checker, ImageListModel& model);

Q_SIGNALS:
    /// Empty for all of them.
    void splitChosen(const std::string& split);

private:
    void showSplits();
    void showClasses();

    Session& m_session;
    Checker& m_checker;
    QComboBox* m_split;
    QComboBox* m_class;
    /// One for each of the box's rows after the first.
    std::vector<ImageListModel::ClassFilter> m_filters;
};

} // namespace auglens::ui
