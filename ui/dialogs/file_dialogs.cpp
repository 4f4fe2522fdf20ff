#include "ui/dialogs/file_dialogs.h"

#include <QFileDialog>
#include <QSettings>

namespace auglens::ui {
namespace {

Path run(QFileDialog& dialog, const QString& suggested = {}) {
    const QString key = "folders/" + dialog.windowTitle();
    dialog.setDirectory(QSettings().value(key, QDir::currentPath()).toString());
    dialog.selectFile(suggested);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    const QString chosen = dialog.selectedFiles().value(0);
    QSettings().setValue(key, QFileInfo(chosen).absolutePath());
    return chosen.toStdString();
}

} // namespace

Path chooseFolder(QWidget* parent, const QString& title) {
    QFileDialog dialog(parent, title);
    dialog.setFileMode(QFileDialog::Directory);
    return run(dialog);
}

Path chooseFile(QWidget* parent, const QString& title, const QString& filter) {
    QFileDialog dialog(parent, title, {}, filter + ";;All files (*)");
    dialog.setFileMode(QFileDialog::ExistingFile);
    return run(dialog);
}

Path chooseFileToWrite(QWidget* parent, const QString& title, const QString& suggested,
                       const QString& filter) {
    QFileDialog dialog(parent, title, {}, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggested).suffix());
    return run(dialog, suggested);
}

} // namespace auglens::ui
