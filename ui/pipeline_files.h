#pragma once

#include "core/dataset/dataset.h"
#include "core/formats/import.h"
#include "ui/model/document.h"
#include "ui/recovery.h"

#include <QFileSystemWatcher>
#include <QTimer>

class QWidget;

namespace auglens::ui {

/// Opens and saves the document, asking whatever must be asked so that no work is lost.
class PipelineFiles : public QObject {
    Q_OBJECT

public:
    PipelineFiles(QWidget* window, Document& document);

    // These return false if the user cancelled or was shown an error.
    /// A preset opens as an untitled copy.
    bool open(const Path& file, ImportOptions options = {}, std::optional<std::int64_t> seed = {});
    bool save();
    bool saveAs();
    /// Offers to save unsaved work.
    bool mayDiscard();

    /// Offers what a window that was killed had not saved.
    void recover();

    void chooseAndOpen();
    void startEmpty();
    /// Opens the clipboard's text as an untitled pipeline.
    void paste();

Q_SIGNALS:
    /// What became of a change on disk.
    void noticed(const QString& message);
    /// The opened config names a data set that is here.
    void namesDataset(const Path& location, const DatasetOptions& options);

private:
    /// Asks whatever the text leaves open, adding the answers to `options`. `file` may be empty.
    std::optional<Imported> import(const Path& file, const std::string& pasted,
                                   ImportOptions& options);
    bool saveTo(const Path& file);
    void watch(const Path& file, ImportOptions options);
    void reload();
    void keepUnsaved();
    void restore(const Value& work);

    QWidget* m_window;
    Document& m_document;
    /// The file that the document follows, and how it is read; empty if there is none.
    Path m_watched;
    ImportOptions m_options;
    /// Of that file's content when it was last read or saved.
    QByteArray m_digest;
    RecoveryFile m_recovery;
    QTimer m_keeping;
    QFileSystemWatcher m_watcher;
    /// Editors write a file in several steps.
    QTimer m_settling;
};

} // namespace auglens::ui
