#pragma once

#include "ui/dataset_opener.h"
#include "ui/launch.h"
#include "ui/model/checker.h"
#include "ui/pipeline_files.h"

#include <QMainWindow>

class QSplitter;

namespace auglens::ui {

class ImagesPanel;
class PipelinePanel;
class ParamsPanel;
class StatisticsPanel;
class Views;

/// Owns the models and lays the panels out. Its commands are in main_window_commands.cpp.
class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    void open(const Launch& request);
    /// A pipeline or a data set, whichever it is.
    void openAny(const Path& path);

    Session& session() { return m_session; }
    const Previewer& previewer() const { return m_previewer; }
    /// Whether everything that was asked for is on screen.
    bool isIdle() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOutPanels();
    void buildStatusBar();

    void buildCommands();
    QMenu* buildFileMenu(QToolBar* tools);
    void buildImageOptions(QMenu* menu);
    void buildEditMenu(QToolBar* tools);
    void buildViewMenu();
    void buildRunControls(QToolBar* tools, QMenu* fileMenu);
    void buildPictureCommands(QMenu* editMenu, QMenu* fileMenu);
    /// Null until every stage has run.
    QImage sheet() const;
    void savePicture(const QString& title, const QImage& picture);
    void showExport();
    void showShortcuts();

    Session m_session;
    Previewer m_previewer{m_session};
    Checker m_checker{m_session, m_previewer};
    DatasetOpener m_opener{this, m_session};
    PipelineFiles m_files{this, m_session.document()};

    ImagesPanel* m_images;
    PipelinePanel* m_pipeline;
    ParamsPanel* m_params;
    StatisticsPanel* m_statistics;
    Views* m_views;
    QList<QSplitter*> m_splitters;
    /// The user has just named a data set, so the config's own is not offered.
    bool m_keepsDataset = false;
};

} // namespace auglens::ui
