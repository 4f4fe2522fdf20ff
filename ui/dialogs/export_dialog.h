#pragma once

#include "core/verify/verify.h"
#include "ui/model/document.h"
#include "ui/model/latest_job.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace auglens::ui {

/// Shows the pipeline in each format, to copy or to write to a file.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, const Document& document, std::vector<CheckInput> inputs,
                 std::shared_ptr<const Dataset> dataset);

Q_SIGNALS:
    void written(const QString& file);

private:
    int likeliestFormat() const;
    /// `out` is empty until the user has chosen it.
    Export exportFor(const Path& out) const;
    void showFormat();
    void verify();
    void showVerification(const Verification& result);
    void fitNotes();
    void write();

    const Document& m_document;
    std::vector<CheckInput> m_inputs;
    /// Null if none is open.
    std::shared_ptr<const Dataset> m_dataset;
    Export m_export;
    QComboBox* m_format;
    QCheckBox* m_inherit;
    QPlainTextEdit* m_text;
    QListWidget* m_notes;
    QPushButton* m_copy;
    QPushButton* m_write;
    QLineEdit* m_python;
    QPushButton* m_verify;
    LatestJob m_verifying;
};

} // namespace auglens::ui
