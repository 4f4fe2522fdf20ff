// The commands that copy and save what is on screen.

#include "core/render/sheet.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/main_window.h"
#include "ui/views/views.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QMenu>
#include <QStatusBar>

namespace auglens::ui {

void MainWindow::buildPictureCommands(QMenu* editMenu, QMenu* fileMenu) {
    const auto copy = [](const QImage& picture) {
        if (!picture.isNull())
            QApplication::clipboard()->setImage(picture);
    };
    editMenu->addAction("&Copy Picture", QKeySequence::Copy, this,
                        [=, this] { copy(m_views->picture()); });
    editMenu->addAction("Copy S&heet of Stages", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this,
                        [=, this] { copy(sheet()); });
    fileMenu->addAction("Save Pic&ture…", Qt::CTRL | Qt::Key_P, this,
                        [this] { savePicture("picture", m_views->picture()); });
    fileMenu->addAction("Save S&heet of Stages…", Qt::CTRL | Qt::SHIFT | Qt::Key_P, this,
                        [this] { savePicture("sheet", sheet()); });
    fileMenu->addSeparator();
}

QImage MainWindow::sheet() const {
    const FramePtr& frame = m_previewer.frame();
    if (!frame || !frame->isComplete || !frame->trace)
        return {};
    return toQImage(stageSheet(*frame->trace, frame->planner->input().ignoreIndex)).copy();
}

void MainWindow::savePicture(const QString& title, const QImage& picture) {
    if (picture.isNull()) {
        statusBar()->showMessage("There is no " + title + " to save yet.", 4000);
        return;
    }
    const Path file =
        chooseFileToWrite(this, "Save Picture", title + ".png", "PNG pictures (*.png)");
    if (file.empty())
        return;
    QBuffer bytes;
    picture.save(&bytes, "PNG");
    try {
        if (suffixOf(file) != ".png")
            throw Error("Pictures are saved as PNG; end the name in .png.");
        writeFileAtomically(file, bytes.data().toStdString());
    } catch (const Error& error) {
        showError(this, "Cannot Save", qt(error.what()));
    }
}

} // namespace auglens::ui
