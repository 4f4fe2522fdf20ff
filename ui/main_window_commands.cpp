// Each command is made once, in a menu; the tool bar and the list of shortcuts come from there.

#include "core/support/resources.h"
#include "ui/dialogs/apply_dialog.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/table_dialog.h"
#include "ui/main_window.h"
#include "ui/panels/images_panel.h"
#include "ui/panels/pipeline_panel.h"
#include "ui/panels/statistics_panel.h"
#include "ui/recent.h"
#include "ui/theme.h"
#include "ui/views/views.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/device_button.h"

#include <QActionGroup>
#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QStatusBar>
#include <QToolBar>

namespace auglens::ui {
namespace {

/// A submenu of options, of which `current` says which one holds whenever it opens.
void addOptions(QMenu* menu, const QString& title, const QStringList& options,
                const std::function<int()>& current, const std::function<void(int)>& choose) {
    QMenu* inner = menu->addMenu(title);
    auto* group = new QActionGroup(inner);
    for (int index = 0; index < options.size(); ++index)
        group->addAction(inner->addAction(options[index], inner, [=] { choose(index); }))
            ->setCheckable(true);
    QObject::connect(inner, &QMenu::aboutToShow, inner,
                     [=] { group->actions().at(current())->setChecked(true); });
}

QToolButton* addTool(QToolBar* tools, QAction* action, const QString& text = {}) {
    action->setIconText(text);
    action->setIconVisibleInMenu(false);
    tools->addAction(action);
    return static_cast<QToolButton*>(tools->widgetForAction(action));
}

} // namespace

void MainWindow::buildCommands() {
    QToolBar* tools = addToolBar("Tools");
    tools->setMovable(false);
    tools->setIconSize({16, 16});
    QMenu* fileMenu = buildFileMenu(tools);
    buildEditMenu(tools);
    buildViewMenu();
    buildRunControls(tools, fileMenu);
    tools->setMinimumWidth(tools->sizeHint().width()); // or Export would be the first to vanish
    fileMenu->addSeparator();
    fileMenu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Keyboard Shortcuts", Qt::Key_Question, this, &MainWindow::showShortcuts);
    help->addAction("&About AugLens", this, [this] {
        QMessageBox::about(this, "About",
                           "AugLens " AUGLENS_VERSION
                           "\nSee every stage of an image augmentation pipeline.");
    });
}

QMenu* MainWindow::buildFileMenu(QToolBar* tools) {
    QMenu* menu = menuBar()->addMenu("&File");
    addTool(tools,
            menu->addAction("Open &Folder…", QKeySequence::Open, &m_opener,
                            &DatasetOpener::chooseFolder),
            "Open folder");
    menu->addAction("Open &Image or Annotations…", &m_opener, &DatasetOpener::chooseFile);
    menu->addAction("Choose Images, Labels and Mas&ks…", &m_opener, &DatasetOpener::chooseParts);
    menu->addAction("Open Sa&mples", this, [this] { m_opener.open(samplesFolder(), {}); });
    buildImageOptions(menu);
    menu->addAction("Re&load Images", Qt::Key_F5, this, [this] { m_opener.reopen(); });

    menu->addSeparator();
    menu->addAction("&New Pipeline", QKeySequence::New, this, [this] { m_files.startEmpty(); });
    addTool(tools,
            menu->addAction("&Open Pipeline…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
                            [this] { m_files.chooseAndOpen(); }),
            "Open pipeline");
    QMenu* presets = menu->addMenu("&Presets");
    for (const QFileInfo& preset : QDir(presetsFolder()).entryInfoList(QDir::Files, QDir::Name))
        presets->addAction(preset.baseName(), this,
                           [this, preset] { m_files.open(preset.filesystemFilePath()); });
    addTool(tools, presets->menuAction(), "Presets")->setPopupMode(QToolButton::InstantPopup);

    QMenu* recents = menu->addMenu("Open &Recent");
    connect(recents, &QMenu::aboutToShow, this, [this, recents] {
        recents->clear();
        for (const QString& path : recent(Recent::Datasets))
            recents->addAction(menuText(path), this,
                               [this, path] { m_opener.open(path.toStdString(), {}); });
        recents->addSeparator();
        for (const QString& path : recent(Recent::Pipelines))
            recents->addAction(menuText(path), this,
                               [this, path] { m_files.open(path.toStdString()); });
        if (recents->actions().size() == 1)
            recents->addAction("Nothing yet")->setEnabled(false);
    });

    menu->addSeparator();
    // Moving the focus commits a box that is being typed in.
    menu->addAction("&Save Pipeline", QKeySequence::Save, this, [this] {
        m_views->setFocus();
        m_files.save();
    });
    menu->addAction("Save Pipeline &As…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, this,
                    [this] { m_files.saveAs(); });
    return menu;
}

void MainWindow::buildImageOptions(QMenu* menu) {
    const auto options = [this] {
        return m_session.dataset() ? m_session.dataset()->options : DatasetOptions();
    };
    addOptions(
        menu, "Su&bfolders", {"Leave Out", "Include"},
        [=] { return static_cast<int>(options().depth); },
        [this](int index) {
            m_opener.reopen(
                [=](DatasetOptions& changed) { changed.depth = static_cast<Depth>(index); });
        });
    addOptions(
        menu, "&Channel Axis of Arrays", {"By Shape", "First", "Last"},
        [=] { return static_cast<int>(options().channelAxis); },
        [this](int index) {
            m_opener.reopen([=](DatasetOptions& changed) {
                changed.channelAxis = static_cast<ChannelAxis>(index);
            });
        });
}

void MainWindow::buildEditMenu(QToolBar* tools) {
    QMenu* menu = menuBar()->addMenu("&Edit");
    QAction* undo = m_session.document().history().createUndoAction(menu);
    QAction* redo = m_session.document().history().createRedoAction(menu);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    undo->setIcon(icon("undo"));
    redo->setIcon(icon("redo"));
    for (QAction* action : {undo, redo}) {
        menu->addAction(action);
        addTool(tools, action);
    }
    menu->addSeparator();
    menu->addActions(m_pipeline->actions());
    menu->addAction("Remove All Pi&ns", this, [this] {
        m_session.document().edit("Remove All Pins", [](Pipeline& pipeline) {
            forEachStage(pipeline.stages, [](Stage& stage) { stage.pin = Value::Map(); });
        });
    });
    menu->addSeparator();
    menu->addAction("Paste Pipe&line", QKeySequence::Paste, this, [this] { m_files.paste(); });
    menu->addSeparator();
    buildPictureCommands(menu, menuBar()->actions().first()->menu());
}

void MainWindow::buildViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    menu->addActions(m_views->commands());
    menu->addSeparator();
    menu->addAction("&Next Image", Qt::Key_PageDown, this, [this] { m_images->step(1); });
    menu->addAction("&Previous Image", Qt::Key_PageUp, this, [this] { m_images->step(-1); });
    menu->addAction("Fi&lter Images", QKeySequence::Find, m_images, &ImagesPanel::focusFilter);

    menu->addSeparator();
    QMenu* stages = menu->addMenu("&Stage");
    const auto addJump = [&](const QString& text, const QKeySequence& key,
                             const std::function<int(int)>& to) {
        return stages->addAction(text, key, this, [this, to] {
            m_session.selectPosition(to(m_session.selectedPosition()));
        });
    };
    // Lists and number boxes have their own use for these keys.
    for (QAction* action : {addJump("Previous Stage", Qt::Key_Up, [](int at) { return at - 1; }),
                            addJump("Next Stage", Qt::Key_Down, [](int at) { return at + 1; }),
                            addJump("Input", Qt::Key_Home, [](int) { return 0; }),
                            addJump("Last Stage", Qt::Key_End, [](int) { return maxStages; })}) {
        m_views->addStageKey(action);
    }
    for (int number = 1; number <= 9; ++number)
        addJump(QString("Stage %1").arg(number), Qt::Key_0 + number,
                [number](int) { return number; });

    menu->addSeparator();
    menu->addActions(m_views->viewer().labelActions());
    QAction* values =
        menu->addAction("Show &Values", Qt::Key_V, m_statistics, &QWidget::setVisible);
    values->setCheckable(true);
    values->setChecked(!m_statistics->isHidden());

    menu->addSeparator();
    menu->addAction("&Fit", Qt::Key_F, this, [this] { m_views->canvas().fit(); });
    menu->addAction("&Actual Size", Qt::CTRL | Qt::Key_0, this,
                    [this] { m_views->canvas().setZoom(1); });
    menu->addAction("Zoom &In", this, [this] { m_views->canvas().zoomBy(1); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    menu->addAction("Zoom &Out", Qt::Key_Minus, this, [this] { m_views->canvas().zoomBy(-1); });

    menu->addSeparator();
    addOptions(
        menu, "&Theme", {"As the System", "Dark", "Light"},
        [] { return static_cast<int>(themeChoice()); },
        [](int index) { setThemeChoice(static_cast<ThemeChoice>(index)); });
}

void MainWindow::buildRunControls(QToolBar* tools, QMenu* fileMenu) {
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools->addWidget(gap);

    const auto setSeed = [this](std::int64_t seed) {
        m_session.document().edit("Change Seed", [=](Pipeline& pipeline) { pipeline.seed = seed; });
    };
    auto* seed = new QLineEdit;
    seed->setObjectName("seed");
    describe(seed, "Seed", "The same seed gives the same draws");
    seed->setAlignment(Qt::AlignRight);
    seed->setFixedWidth(fontMetrics().horizontalAdvance("0000000") + 14);
    const auto showSeed = [this, seed] {
        seed->setText(QString::number(m_session.pipeline().seed));
    };
    connect(&m_session.document(), &Document::changed, seed, showSeed);
    connect(seed, &QLineEdit::returnPressed, this, [this] { m_views->setFocus(); });
    connect(seed, &QLineEdit::editingFinished, this, [=, this] {
        bool isNumber = false;
        if (const qlonglong typed = seed->text().toLongLong(&isNumber); isNumber)
            setSeed(typed);
        else
            statusBar()->showMessage("The seed must be a whole number.", 4000);
        showSeed();
    });
    showSeed();
    tools->addWidget(makeLabel("Seed", "muted"));
    tools->addWidget(seed);
    auto* epoch = new NumberBox({0, INT32_MAX}, 1);
    describe(epoch, "Epoch", "Each epoch of training draws anew");
    connect(epoch, &NumberBox::valueChanged, this,
            [this](double typed) { m_session.setEpoch(static_cast<std::int64_t>(typed)); });
    connect(&m_session, &Session::imageChanged, epoch,
            [this, epoch] { epoch->display(static_cast<double>(m_session.epoch())); });
    tools->addWidget(makeLabel("Epoch", "muted"));
    tools->addWidget(epoch);

    QMenu* view = menuBar()->actions().last()->menu();
    auto* reroll = new QAction("&Reroll", this);
    reroll->setShortcut(Qt::Key_R);
    reroll->setToolTip("Draw again, with the next seed (R)");
    connect(reroll, &QAction::triggered, this, [=, this] {
        setSeed(m_session.pipeline().seed == INT64_MAX ? 0 : m_session.pipeline().seed + 1);
    });
    view->insertAction(view->actions().first(), reroll);
    addTool(tools, reroll, "Reroll");

    tools->addWidget(makeLabel("  Device", "muted"));
    tools->addWidget(new DeviceButton(m_session));
    QToolButton* button = addTool(
        tools, fileMenu->addAction("&Export…", Qt::CTRL | Qt::Key_E, this, &MainWindow::showExport),
        "Export…");
    fileMenu->addAction("&Write Augmented Set…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, this, [this] {
        m_views->setFocus();
        if (m_session.dataset())
            (new ApplyDialog(this, m_session.pipeline(), m_session.dataset()))->open();
    });
    button->setObjectName("export");
    button->setProperty("role", "primary");
}

void MainWindow::showExport() {
    m_views->setFocus();
    auto* dialog =
        new ExportDialog(this, m_session.document(), m_checker.inputs(), m_session.dataset());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &ExportDialog::written, this,
            [this](const QString& file) { statusBar()->showMessage("Exported to " + file, 8000); });
    dialog->open();
}

void MainWindow::showShortcuts() {
    QList<QStringList> rows;
    const auto collect = [&](this const auto& self, const QWidget* menu) -> void {
        for (const QAction* action : menu->actions()) {
            if (action->menu())
                self(action->menu());
            else if (!action->shortcut().isEmpty())
                rows.append({action->shortcut().toString(QKeySequence::NativeText),
                             action->text().remove('&')});
        }
    };
    collect(menuBar());
    showTable(this, "Keyboard Shortcuts", {"Key", "Command"}, rows);
}

} // namespace auglens::ui
