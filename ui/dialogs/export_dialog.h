#pragma once

#include "core/formats/export.h"
#include "ui/model/document.h"

#include <QDialog>

class QComboBox;
class QListWidget;
class QPlainTextEdit;

namespace auglens::ui {

/// Shows the pipeline in each format, to copy or to write to a file.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, const Document& document, std::vector<CheckInput> inputs);

Q_SIGNALS:
    void written(const QString& file);

private:
    int likeliestFormat() const;
    void showFormat();
    void write();

    const Document& m_document;
    std::vector<CheckInput> m_inputs;
    Export m_export;
    QComboBox* m_format;
    QPlainTextEdit* m_text;
    QListWidget* m_notes;
    QPushButton* m_copy;
    QPushButton* m_write;
};

} // namespace auglens::ui
