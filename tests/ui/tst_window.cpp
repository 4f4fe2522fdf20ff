#include "core/backends/cpu/cpu_backend.h"
#include "core/formats/import.h"
#include "core/pipeline/edits.h"
#include "core/support/process.h"
#include "core/transforms/catalogue.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "ui/dialogs/export_dialog.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QSplitter>
#include <QStatusBar>
#include <QToolButton>
#include <QTreeWidget>

using namespace auglens;
using namespace auglens::test;
using ui::RangeSlider;

namespace {

void drag(RangeSlider& slider, double from, std::initializer_list<double> through) {
    QTest::mousePress(&slider, Qt::LeftButton, {}, slider.pointOf(from));
    for (const double value : through)
        QTest::mouseMove(&slider, slider.pointOf(value));
}

void type(QWidget& box, const QString& text) {
    box.setFocus();
    QTest::keySequence(&box, QKeySequence::SelectAll);
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void openDragUndoChangeDeviceAndExport() {
        WindowDriver app(preset("classify"));
        app.answer({AUGLENS_SOURCE "/tests/data/photometric/"});
        app.press(QKeySequence::Open);
        QCOMPARE(app.window->session().dataset()->location.filename(), "photometric");
        app.find<QLineEdit>("filter").setText("input");
        app.press(Qt::Key_PageDown);
        QCOMPARE(app.frame().plan()->sampleName, "input.png");

        app.press(Qt::Key_3);
        const Image before = app.picture();
        auto& slider = app.find<RangeSlider>("brightness");
        drag(slider, 1.4, {1.6, 1.8, 2});
        app.settle();
        QCOMPARE(app.frame().viewedStep()->draws["brightness"].number(), 2.0);
        QTest::mouseRelease(&slider, Qt::LeftButton);
        app.settle();
        QCOMPARE(app.pipeline().stages[2].args["brightness"], pairOf(0.6, 2));
        QVERIFY(!haveSamePixels(app.picture(), before));
        QVERIFY(app.window->isWindowModified());

        app.press(QKeySequence::Undo);
        QVERIFY(haveSamePixels(app.picture(), before));
        QVERIFY(!app.window->isWindowModified());
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);

        QMenu& menu = *app.find<QToolButton>("device").menu();
        QTimer chooser;
        connect(&chooser, &QTimer::timeout, &menu, [&] {
            const QAction* active = menu.activeAction();
            QTest::keyClick(&menu, active && active->data() == "torch:cpu" ? Qt::Key_Return
                                                                           : Qt::Key_Down);
        });
        chooser.start(10);
        app.click("device");
        QTRY_VERIFY_WITH_TIMEOUT(!menu.isVisible(), 60'000);
        chooser.stop();
        app.settle();
        QCOMPARE(app.frame().trace->device(), "torch:cpu");
        const QList<QAction*> devices = menu.actions();
        const QAction* missing = *std::ranges::find(devices, QVariant("mps"), &QAction::data);
        QVERIFY(!missing->isEnabled() && missing->text().contains("Mac"));

        app.click("export");
        const std::string previewed = app.find<QPlainTextEdit>().toPlainText().toStdString();
        VERIFY_CONTAINS(previewed, "brightness=(0.6, 2.0)");
        app.click("copy");
        QCOMPARE(QApplication::clipboard()->text().toStdString(), previewed);
        writeFileAtomically(app.folder() / "out.py", "mine");
        app.answer({(app.folder() / "out.py").c_str(), "Yes"});
        app.click("write");
        VERIFY_CONTAINS(app.messages, "already exists");
        QCOMPARE(readFile(app.folder() / "out.py", 1 << 20), previewed);
    }

    void aHeldHandleShowsItsEndOnASkippedStage() {
        WindowDriver app(preset("pose"));
        app.window->session().document().edit(
            "", [](Pipeline& pipeline) { findStage(pipeline, "OneOf")->args.set("p", 0); });
        app.window->session().select("Blur");
        app.settle();
        const auto before = app.window->session().document().planner();
        auto& slider = app.find<RangeSlider>("blur_limit");
        drag(slider, 3, {31});
        app.settle();
        QCOMPARE(app.frame().viewedStep()->draws["kernel"], Value(31));
        QCOMPARE(app.find<QLabel>("badge").text(), "high end");

        QTest::mouseMove(&slider, slider.pointOf(3));
        QTest::mouseRelease(&slider, Qt::LeftButton);
        app.settle();
        QCOMPARE(app.frame().viewedStep()->outcome, Outcome::Skipped);
        QVERIFY(app.pipeline() == before->pipeline());
        QCOMPARE(app.window->session().document().history().count(), 1);
    }

    void aDeltaMirrorsItsHandlesAndResets() {
        WindowDriver app(preset("pose"));
        auto& slider = app.find<RangeSlider>("hue_delta");
        drag(slider, -18, {-90});
        QTest::mouseRelease(&slider, Qt::LeftButton);
        QVERIFY(app.pipeline().stages[0].args["hue_delta"].isInteger());
        QCOMPARE(app.pipeline().stages[0].args["hue_delta"], Value(90));
        app.click("reset hue_delta");
        QVERIFY(!app.pipeline().stages[0].args.find("hue_delta"));
    }

    void boxesEditOnlyWhenMeantTo() {
        WindowDriver app(preset("classify"));
        auto& box = app.find<QDoubleSpinBox>("ratio high");
        QWheelEvent wheel({5, 5}, {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&box, &wheel);
        box.setFocus();
        QTest::keyClick(&box, Qt::Key_Return); // it shows 4/3 rounded
        QVERIFY(!app.window->isWindowModified());
        type(box, "0.5");
        QCOMPARE(app.pipeline().stages[0].args["ratio"], pairOf(0.5, 0.5));
        app.press(QKeySequence::Undo);
        QVERIFY(!app.window->isWindowModified());
    }

    void aPinSurvivesAReroll() {
        WindowDriver app(preset("classify"));
        const Value before = app.frame().viewedStep()->draws;
        app.click("pin scale");
        app.press(Qt::Key_R);
        QCOMPARE(app.pipeline().seed, 43);
        QCOMPARE(app.frame().viewedStep()->draws["scale"], before["scale"]);
        QVERIFY(app.frame().viewedStep()->draws["top"] != before["top"]);
        QCOMPARE(app.find<QLabel>("badge").text(), "pinned");
    }

    void stagesAreAddedAndProblemsFollow() {
        WindowDriver app(preset("classify"));
        app.press(Qt::Key_End);
        app.click("addStage");
        type(*app.find<QFrame>("popup").findChild<QLineEdit*>(), "median");
        app.settle();
        QCOMPARE(app.pipeline().stages.back().type, "albumentations.MedianBlur");
        const auto& problems = app.find<QListWidget>("problems");
        VERIFY_CONTAINS(problems.item(0)->text().toStdString(), "MedianBlur needs a NumPy array");
        app.click("export");
        QVERIFY(!app.find<QAbstractButton>("write").isEnabled());
        QTest::keyClick(&app.find<QDialog>(), Qt::Key_Escape);
        app.settle();

        app.press(Qt::CTRL | Qt::Key_H);
        QCOMPARE(problems.item(0)->text(), "None found.");
        app.press(Qt::CTRL | Qt::Key_D);
        QCOMPARE(app.window->session().selected(), "MedianBlur_2");
        app.press(QKeySequence::Delete);
        QCOMPARE(app.pipeline().stages.size(), 6);
        QCOMPARE(app.window->session().selected(), "MedianBlur");
    }

    void everySliderOfEveryStageEditsAndFits() {
        WindowDriver app(preset("classify"));
        ui::Session& session = app.window->session();
        for (const std::string& type : catalogueTypes()) {
            Pipeline pipeline;
            const std::string id = insertStage(pipeline, {}, newStage(type));
            session.document().replace(pipeline, {});
            session.select(id);
            app.settle();
            const QScrollArea& area = app.find<QScrollArea>();
            QVERIFY2(area.widget()->width() <= area.viewport()->width(), type.c_str());
            for (RangeSlider* slider : area.widget()->findChildren<RangeSlider*>()) {
                QTest::mouseClick(slider, Qt::LeftButton, {}, {slider->width() * 2 / 3, 5});
                QTest::keyClick(slider, Qt::Key_Right);
                QVERIFY2(app.pipeline() != pipeline, qPrintable(slider->objectName()));
                QVERIFY2(session.document().planner()->stages()[0].refusal.empty(),
                         qPrintable(slider->objectName()));
                session.document().history().setIndex(0);
            }
        }
    }

    void theReadoutGivesTrueValues() {
        WindowDriver app(preset("classify"));
        app.press(Qt::Key_End);
        auto& canvas = app.find<ui::Canvas>();
        QTest::mouseMove(app.window->windowHandle(),
                         canvas.mapTo(app.window.get(),
                                      canvas.imageToWidget().map(QPointF(30.5, 20.5)).toPoint()));
        const double red = resultOf(*app.frame().plan()).at(20, 30, 0);
        VERIFY_CONTAINS(app.find<QLabel>("readout").text().toStdString(),
                        std::format("x 30  y 20      R {:.4g}", red));
    }

    void savingNeverLosesWork() {
        WindowDriver app(preset("classify"));
        const Path file = app.folder() / "mine.yaml";
        writeFileAtomically(file, "# why\nstages: [albumentations.Blur]\n");
        app.window->openAny(file);
        app.press(Qt::Key_R);

        app.answer({"Cancel"});
        QVERIFY(!app.window->close());
        app.answer({"Save", "Cancel"});
        QVERIFY(!app.window->close());
        VERIFY_CONTAINS(app.messages, "has comments");
        app.settle();
        app.messages.clear();
        app.answer({file.c_str(), "Yes", "Cancel"});
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        VERIFY_CONTAINS(app.messages, "has comments");
        VERIFY_CONTAINS(readFile(file, 99), "# why");

        writeFileAtomically(app.folder() / "broken.yaml", "stages: [\n");
        app.answer({"OK"});
        app.window->openAny(app.folder() / "broken.yaml");
        VERIFY_CONTAINS(app.messages, "broken.yaml: line ");
        app.settle();
        app.answer({"Save and Drop"});
        app.press(QKeySequence::Save);
        QCOMPARE(importPipeline(file).pipeline.seed, 1);
        QVERIFY(app.window->close());
    }

    void anImportedFileIsNeverSavedOver() {
        WindowDriver app(preset("classify"));
        const Path file = app.folder() / "theirs.yaml";
        writeFileAtomically(file, "train_pipeline: [{type: ToTensor}]");
        app.answer({"Kneron"});
        app.window->openAny(file);
        QCOMPARE(app.pipeline().stages.at(0).type, "kneron.ToTensor");
        app.settle();
        app.answer({file.c_str(), "Yes", "OK"});
        app.press(QKeySequence::Save);
        VERIFY_CONTAINS(app.messages, "imported from");
        QCOMPARE(readFile(file, 99), "train_pipeline: [{type: ToTensor}]");
    }

    void aScriptIsAskedAboutAndFollowedOnDisk() {
        WindowDriver app(preset("classify"));
        const Path file = app.folder() / "train.py";
        const auto write = [&](const std::string& stage) {
            writeFileAtomically(file, "train = A.Compose([])\nval = A.Compose([A." + stage +
                                          "(args.size, 9)])\n");
        };
        write("Resize");
        app.answer({"val", "32 * 2"});
        app.window->openAny(file);
        QCOMPARE(app.pipeline().stages.at(0).args, valueOf("{height: 64, width: 9}"));

        write("RandomCrop");
        QTRY_COMPARE(app.pipeline().stages.at(0).type, "albumentations.RandomCrop");
        QVERIFY(!app.window->isWindowModified());
        app.settle();
        app.press(Qt::Key_R);
        write("Resize");
        QTRY_VERIFY(app.window->statusBar()->currentMessage().contains("edits are kept"));
        QCOMPARE(app.pipeline().stages.at(0).type, "albumentations.RandomCrop");
    }

    void anInterpreterThatHangsLeavesTheWindowAlive() {
        WindowDriver app(preset("classify"));
        const Path script = app.folder() / "hangs";
        writeFileAtomically(script, "#!/bin/sh\ntouch \"$0.started\"\nsleep 1000\n");
        std::filesystem::permissions(script, std::filesystem::perms::owner_all);
        app.click("export");
        app.find<QLineEdit>("python").setText(script.c_str());
        app.click("verify");
        QTRY_VERIFY(std::filesystem::exists(app.folder() / "hangs.started"));
        QCOMPARE(app.find<QAbstractButton>("verify").text(), "Stop");
        app.click("verify");

        app.find<QLineEdit>("python").setText("no-such-python");
        app.click("verify");
        const QListWidget& notes = *app.find<QDialog>().findChild<QListWidget*>();
        QTRY_VERIFY(notes.item(0)->text().startsWith("no-such-python cannot be started"));
        VERIFY_CONTAINS(errorOf([&] { runProgram({script}, app.folder() / "log", {}, {}); }),
                        "no answer");
    }

    void pastedCodeOpens() {
        WindowDriver app(preset("classify"));
        QApplication::clipboard()->setText("    return A.Compose([\n        A.Blur(p=1),\n    ])");
        app.press(QKeySequence::Paste);
        QVERIFY(app.pipeline() == pipelineOf("[{type: Blur, p: 1}]"));
    }

    void aDragOnAnEnlargementShowsItsOwnPixelsAndThenAllOfThem() {
        WindowDriver app(preset("segment"));
        app.window->session().select("RandomScale");
        app.settle();
        auto& canvas = app.find<ui::Canvas>();
        Image first;
        connect(&canvas, &ui::Canvas::viewChanged, &canvas, [&] {
            if (app.frame().isThinned)
                first = app.picture();
        });
        auto& slider = app.find<RangeSlider>("scale_limit");
        drag(slider, 1, {1.8});
        app.settle();
        QVERIFY(!first.isNull() && first.info().width < app.picture().info().width);
        const Op thin =
            op::Resize{first.info().width, first.info().height, op::Interpolation::Nearest};
        QVERIFY(haveSamePixels(first, cpuBackend()->runOne(app.picture(), {&thin, 1})));
        QVERIFY(haveSamePixels(app.picture(), app.frame().imageAt(app.frame().viewedPoint())));
        QTest::mouseRelease(&slider, Qt::LeftButton);
    }

    void oldArgumentsAreAskedAboutFixedAndListedAsChanges() {
        WindowDriver app(preset("classify"));
        QApplication::clipboard()->setText("A.Compose([A.PadIfNeeded(8, 8, value=114), A.Flip()])");
        app.answer({"Version 1", "Open"});
        app.press(QKeySequence::Paste);
        VERIFY_CONTAINS(app.messages, "Which one do you train with?");
        QCOMPARE(app.pipeline().stages[1].type, "albumentations.OneOf");

        app.answer({"Version 2"});
        app.press(QKeySequence::Paste);
        for (int fixes = 0; fixes < 2; ++fixes) {
            app.click("fix");
            app.settle();
        }
        QVERIFY(app.pipeline().stages[0].args["fill"] == Value(114));
        QCOMPARE(app.pipeline().stages[1].stages.size(), 3U);
        VERIFY_CONTAINS(app.find<QAbstractButton>("fix").text().toStdString(), "Add Resize");

        ui::ExportDialog dialog(nullptr, app.window->session().document(), {}, nullptr);
        const auto* changes = dialog.findChild<QListWidget*>("changes");
        VERIFY_CONTAINS(changes->item(1)->text().toStdString(), "fill 0 → 114");
        app.press(QKeySequence::Undo);
        QCOMPARE(app.pipeline().stages[1].type, "albumentations.Flip");
    }

    void aWholeConfigOffersItsDataSetAndExportsAsAChild() {
        WindowDriver app(preset("classify"));
        std::filesystem::create_directories(app.folder() / "data/train");
        std::filesystem::copy(samplesFolder() / "coffee.jpg", app.folder() / "data/train");
        const Path config = app.folder() / "config.py";
        writeFileAtomically(config, "default_scope = 'mmdet'\n"
                                    "train_dataloader = dict(dataset=dict(data_root='data', "
                                    "data_prefix=dict(img='train'),\n"
                                    "    pipeline=[dict(type='RandomFlip', prob=0.5)]))\n");
        app.answer({"Open Data Set"});
        app.window->open({.dataset = samplesFolder(), .pipeline = config});
        QTRY_COMPARE(app.window->session().dataset()->location.filename(), "train");
        app.settle();

        ui::ExportDialog dialog(nullptr, app.window->session().document(), {}, nullptr);
        const auto text = [&] {
            return dialog.findChild<QPlainTextEdit*>()->toPlainText().toStdString();
        };
        VERIFY_CONTAINS(text(), "train_dataloader = dict(dataset=dict(pipeline=train_pipeline))");
        dialog.findChild<QCheckBox*>("inherit")->setChecked(false);
        VERIFY_CONTAINS(text(), "default_scope = \"mmdet\"");
    }

    void aDroppedFolderOpensAndListsWhatIsUnreadable() {
        WindowDriver app(preset("classify"));
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(AUGLENS_SOURCE "/tests/data/awkward/files")});
        QDragEnterEvent enter(QPointF(9, 9), Qt::CopyAction, &data, {}, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &data, {}, {});
        QApplication::sendEvent(app.window.get(), &enter);
        QApplication::sendEvent(app.window.get(), &drop);
        QTRY_COMPARE(app.window->session().dataset()->location.filename(), "files");
        app.settle();
        app.click("unreadable");
        const QList<QTreeWidgetItem*> found =
            app.find<QTreeWidget>().findItems("empty.jpg", Qt::MatchExactly, 1);
        QCOMPARE(found.at(0)->text(2), "the file is empty");
    }

    void aClickOnAGhostSaysWhyItWasLost() {
        WindowDriver app(preset("detect"));
        app.window->session().document().replace(
            pipelineOf("{type: Compose, bbox_params: {format: coco, min_visibility: 0.9}, stages: "
                       "[{type: RandomCrop, height: 512, width: 420, pin: {left: 0}}]}"),
            {});
        app.window->session().select("RandomCrop");
        app.settle();
        QCOMPARE(app.find<QToolButton>("lost").text(), "2 lost");
        QCOMPARE(std::ranges::count(app.frame().overlay->frames, true, &Overlay::Frame::isGhost),
                 2);
        auto& canvas = app.find<ui::Canvas>();
        QTest::mouseClick(&canvas, Qt::LeftButton, {},
                          canvas.imageToWidget().map(QPoint(440, 450)));
        app.settle();
        // The helmet spans x from 277 to 511.
        QCOMPARE(app.find<QLabel>("card").text(),
                 "helmet 3\n• dropped at RandomCrop: 61% visible, threshold 90%");
        app.press(Qt::Key_L);
        QVERIFY(app.find<QLabel>("card").text().startsWith("rocket 4"));
    }

    void overlaysTellSidesApartAndSwitchOff() {
        WindowDriver app(preset("detect"));
        app.press(Qt::Key_Home);
        const auto colours = [&] {
            const std::vector<Overlay::Joint>& joints = app.frame().overlay->joints;
            return std::pair(joints.at(1).colour, joints.at(2).colour);
        };
        const auto [leftEye, rightEye] = colours();
        QVERIFY(leftEye != rightEye);
        type(app.find<QLineEdit>("flip_pairs"), "[[2, 1]]");
        app.find<ui::Canvas>().setFocus();
        app.settle();
        QVERIFY(colours() == std::pair(rightEye, leftEye));

        app.press(Qt::Key_B);
        app.press(Qt::Key_K);
        QVERIFY(!app.frame().overlay->tint.isNull());
        const QImage tinted = app.find<ui::Canvas>().grab().toImage();
        app.press(Qt::Key_M);
        const Overlay& overlay = *app.frame().overlay;
        QVERIFY(overlay.tint.isNull() && overlay.frames.empty() && overlay.joints.empty());
        QVERIFY(app.find<ui::Canvas>().grab().toImage() != tinted);
    }

    void imagesAreFilteredByClass() {
        WindowDriver app(preset("detect"));
        auto& classes = app.find<QComboBox>("Class");
        classes.setFocus();
        for (int row = 0; row < classes.findText("rocket"); ++row)
            QTest::keyClick(&classes, Qt::Key_Down);
        app.settle();
        QCOMPARE(app.find<QListView>("Images").model()->rowCount(), 2);
        app.press(Qt::Key_PageDown);
        QCOMPARE(app.frame().plan()->sampleName, "rocket.jpg");
    }

    void anAmbiguousLayoutIsAskedAboutAndSplitsAreOffered() {
        WindowDriver app(preset("detect"));
        const Path folder = app.folder() / "set";
        for (const char* split : {"train", "val"}) {
            for (const char* part : {"images", "masks", "masks_old"}) {
                std::filesystem::create_directories(folder / part / split);
                std::filesystem::copy(samplesFolder() / "masks/coffee.png", folder / part / split);
            }
        }
        QTimer chooser;
        connect(&chooser, &QTimer::timeout, this, [&] {
            if (QWidget* dialog = QApplication::activeModalWidget()) {
                app.find<QComboBox>("Masks").setCurrentIndex(1);
                QTest::keyClick(dialog, Qt::Key_Return);
            }
        });
        chooser.start(10);
        app.window->openAny(folder);
        QTRY_COMPARE(app.window->session().dataset()->format, "masks");
        QTest::keyClick(&app.find<QComboBox>("Split"), Qt::Key_End);
        app.settle();
        const std::vector<Entry>& entries = app.window->session().dataset()->entries;
        QCOMPARE(entries.size(), 1);
        QCOMPARE(entries[0].maskFile, "masks_old/val/coffee.png");
    }

    void theLayoutFitsASmallScreenAndIsRemembered() {
        WindowDriver app(preset("pose"));
        QVERIFY(QRect(0, 0, 1280, 660).contains(QRect({}, app.window->minimumSizeHint())));
        auto& side = app.find<QSplitter>("layout/side");
        side.setSizes({120, side.height() - 121});
        QVERIFY(app.window->close());
        app.start(preset("pose"));
        QCOMPARE(app.find<QSplitter>("layout/side").sizes().first(), 120);
    }
};

QTEST_MAIN(WindowTest)
#include "tst_window.moc"
