#include "ui/main_window.h"

#include "core/formats/import.h"
#include "core/render/captions.h"
#include "core/support/resources.h"
#include "ui/panels/images_panel.h"
#include "ui/panels/params_panel.h"
#include "ui/panels/pipeline_panel.h"
#include "ui/panels/problems_panel.h"
#include "ui/panels/statistics_panel.h"
#include "ui/views/views.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QMimeData>
#include <QScopedValueRollback>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>
#include <QToolButton>

namespace auglens::ui {

MainWindow::MainWindow()
    : m_images(new ImagesPanel(m_session, m_checker, m_opener)),
      m_pipeline(new PipelinePanel(m_session, m_checker)),
      m_params(new ParamsPanel(m_session, m_previewer)),
      m_statistics(new StatisticsPanel(m_session, m_previewer)),
      m_views(new Views(m_session, m_previewer, m_checker)) {
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    layOutPanels();
    buildCommands();
    buildStatusBar();
    connect(&m_session.document(), &Document::editRefused, this,
            [this](const QString& reason) { showError(this, "Cannot Edit", reason); });

    if (!restoreGeometry(QSettings().value("layout/window").toByteArray()))
        resize(QSize(1440, 880).boundedTo(screen()->availableSize()));
    m_views->setFocus();
}

// Widgets refer to the models, which are members and would otherwise go first.
MainWindow::~MainWindow() {
    hide();
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::layOutPanels() {
    // `stretches` is the index of the part that takes up a change of size.
    const auto split = [&](const char* name, Qt::Orientation way, const QList<QWidget*>& parts,
                           const QList<int>& sizes, int stretches) {
        auto* splitter = new QSplitter(way);
        splitter->setObjectName(QString("layout/") + name);
        for (QWidget* part : parts)
            splitter->addWidget(part);
        splitter->setStretchFactor(stretches, 1);
        splitter->setSizes(sizes);
        splitter->restoreState(QSettings().value(splitter->objectName()).toByteArray());
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
        m_splitters.append(splitter);
        return splitter;
    };
    m_params->layout()->addWidget(m_statistics);
    m_statistics->setVisible(QSettings().value("layout/values", true).toBool());
    QWidget* middle = split("middle", Qt::Vertical,
                            {m_views, new ProblemsPanel(m_session, m_checker)}, {300, 84}, 0);
    QWidget* side = split("side", Qt::Vertical, {m_pipeline, m_params}, {230, 200}, 1);
    side->setMinimumWidth(300);
    setCentralWidget(
        split("columns", Qt::Horizontal, {m_images, middle, side}, {224, 400, 336}, 1));
}

void MainWindow::buildStatusBar() {
    QLabel* readout = new ElidedLabel;
    QLabel* time = makeLabel();
    QLabel* name = makeLabel();
    QToolButton* cancel = makeButton("Cancel", "Stop opening", "link");
    readout->setObjectName("readout");
    readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(readout, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{cancel, time, name})
        statusBar()->addPermanentWidget(widget);
    cancel->hide();

    connect(&m_views->viewer(), &Viewer::readoutChanged, readout, &QLabel::setText);
    connect(&m_files, &PipelineFiles::noticed, statusBar(),
            [this](const QString& message) { statusBar()->showMessage(message, 10'000); });
    connect(&m_files, &PipelineFiles::namesDataset, this,
            [this](const Path& location, const DatasetOptions& options) {
                const bool isOpen =
                    m_session.dataset() && m_session.dataset()->location == location;
                if (!isOpen && !m_keepsDataset &&
                    ask(this, "Open Its Data Set?",
                        "This config trains on " + qt(location.lexically_normal().string()) + '.',
                        {"Open Data Set"}) == 0)
                    m_opener.open(location, options);
            });
    connect(cancel, &QToolButton::clicked, &m_opener, &DatasetOpener::cancel);
    connect(&m_opener, &DatasetOpener::busyChanged, cancel, [this, cancel](const QString& what) {
        cancel->setVisible(!what.isEmpty());
        statusBar()->showMessage(what);
        if (!m_session.dataset())
            m_views->viewer().canvas().setMessage(
                what.isEmpty() ? "Drop a folder of images here, or open one with Ctrl+O." : "");
    });
    connect(&m_previewer, &Previewer::frameChanged, time, [this, time] {
        const Frame& frame = *m_previewer.frame();
        if (frame.isComplete && frame.trace)
            time->setText(
                "pipeline " +
                qt(timeCaption(frame.trace->costBetween(*frame.plan()->start, *frame.plan()->end)
                                   .milliseconds)));
    });
    const auto showName = [this, name] {
        const Document& document = m_session.document();
        name->setText(document.origin().name + (document.isModified() ? " · modified" : ""));
        setWindowTitle(document.origin().name + "[*]");
        setWindowModified(document.isModified());
    };
    connect(&m_session.document(), &Document::stateChanged, name, showName);
    showName();
}

void MainWindow::open(const Launch& request) {
    m_session.setDevice(request.device);
    m_session.setEpoch(request.epoch);
    m_opener.open(request.dataset, request.datasetOptions, request.item);
    const QScopedValueRollback named(m_keepsDataset, request.dataset != samplesFolder());
    m_files.open(request.pipeline, request.importOptions, request.seed);
    m_files.recover();
}

bool MainWindow::isIdle() const {
    return m_opener.isIdle() && m_previewer.isIdle() && m_checker.isIdle() && m_params->isIdle() &&
           m_statistics->isIdle() && m_views->isIdle();
}

void MainWindow::openAny(const Path& path) {
    std::error_code absent;
    if (syntaxOf(path) && !std::filesystem::is_directory(path, absent) && !describesDataset(path))
        m_files.open(path);
    else
        m_opener.open(path, {});
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_views->setFocus(); // commits a box that is being typed in
    event->setAccepted(m_files.mayDiscard());
    QSettings settings;
    settings.setValue("layout/values", !m_statistics->isHidden());
    settings.setValue("layout/window", saveGeometry());
    for (const QSplitter* splitter : std::as_const(m_splitters))
        settings.setValue(splitter->objectName(), splitter->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile()) {
        event->setDropAction(Qt::CopyAction); // after a move, the source would delete the files
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Later, because a dialog inside the drop would freeze the program that it came from.
    QMetaObject::invokeMethod(
        this,
        [this, urls = event->mimeData()->urls()] {
            for (const QUrl& url : urls)
                if (url.isLocalFile())
                    openAny(url.toLocalFile().toStdString());
        },
        Qt::QueuedConnection);
}

} // namespace auglens::ui
