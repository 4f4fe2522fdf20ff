#pragma once

#include "core/apply/apply.h"
#include "ui/model/latest_job.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace auglens::ui {

class NumberBox;

/// Writes augmented copies of the data set. It deletes itself when it is closed.
class ApplyDialog : public QDialog {
public:
    ApplyDialog(QWidget* parent, Pipeline pipeline, std::shared_ptr<const Dataset> dataset);

private:
    void write();
    void setRunning(bool isRunning);

    Pipeline m_pipeline;
    std::shared_ptr<const Dataset> m_dataset;
    QWidget* m_form;
    QLineEdit* m_folder;
    NumberBox* m_copies;
    QComboBox* m_format;
    QProgressBar* m_progress;
    QLabel* m_status;
    QPushButton* m_write;
    LatestJob m_job;
};

} // namespace auglens::ui
