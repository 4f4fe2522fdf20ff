#include "core/audit/run.h"
#include "core/render/difference.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/widgets/bar_chart.h"
#include "ui/widgets/canvas_pair.h"
#include "ui/widgets/tile_grid.h"

#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QTreeWidget>

using namespace auglens;
using namespace auglens::test;
using ui::TileGrid;

namespace {

void choose(const WindowDriver& app, const char* box, const QString& text) {
    auto& combo = app.find<QComboBox>(box);
    QVERIFY2(combo.findText(text) >= 0, qPrintable(text));
    combo.setCurrentText(text);
    Q_EMIT combo.activated(combo.currentIndex());
    app.settle();
}

void openTile(const WindowDriver& app, TileGrid& grid, int index) {
    QTest::mouseClick(grid.viewport(), Qt::LeftButton, {},
                      grid.visualItemRect(grid.item(index)).center());
    app.settle();
}

void set(const WindowDriver& app, const char* stage, const char* argument, const char* yaml) {
    app.window->session().document().edit("Test", [&](Pipeline& pipeline) {
        findStage(pipeline, stage)->args.set(argument, valueOf(yaml));
    });
    app.settle();
}

std::string label(const WindowDriver& app, const char* name) {
    return app.find<QLabel>(name).text().toStdString();
}

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aVariationOpensAsThatDrawAndFollowsEdits() {
        WindowDriver app(preset("classify"));
        app.press(Qt::CTRL | Qt::Key_3);
        auto& grid = app.find<TileGrid>("Variations");
        QCOMPARE(grid.tiles().size(), 16);
        const QImage before = grid.tiles()[5].picture;
        QVERIFY(!before.isNull() && before != grid.tiles()[6].picture);
        set(app, "ColorJitter", "brightness", "[0.2, 0.3]");
        QVERIFY(grid.tiles()[5].picture != before);

        const Value drawn = grid.tiles()[5].draws;
        grid.setCurrentRow(4);
        QTest::keyClick(&grid, Qt::Key_Right);
        QTest::keyClick(&grid, Qt::Key_Return);
        app.settle();
        QVERIFY(!grid.isVisible());
        QCOMPARE(app.frame().plan()->epoch, 5);
        QCOMPARE(app.frame().plan()->step("ColorJitter")->draws, drawn["ColorJitter"]);
    }

    void aBatchShowsItsKeysOrWhyItCannotBeStacked() {
        WindowDriver app(preset("detect"));
        app.press(Qt::CTRL | Qt::Key_3);
        choose(app, "What varies", "A batch of images");
        const QTreeWidgetItem& image = *app.find<QTreeWidget>("Batch").topLevelItem(0);
        QCOMPARE(QStringList({image.text(0), image.text(1), image.text(2), image.text(3)}),
                 QStringList({"img", "16×3×640×640", "float32", "75.0 MiB"}));
        app.window->session().document().edit("Test", [](Pipeline& pipeline) {
            findStage(pipeline, "PadIfNeeded")->enabled = false;
        });
        app.settle();
        VERIFY_CONTAINS(label(app, "ragged"), "cannot be stacked");
        openTile(app, app.find<TileGrid>("Variations"), 7);
        QCOMPARE(app.frame().plan()->sampleName, "camera.jpg");
        QCOMPARE(app.frame().plan()->epoch, 1);
    }

    void theEndsOfARangeShowUnderItsSliderAndInASweep() {
        WindowDriver app(preset("detect"));
        app.find<ui::RangeSlider>("rotate").setFocus();
        app.settle();
        const std::vector<ui::Tile>& ends = app.find<TileGrid>("Ends of the range").tiles();
        QCOMPARE(QStringList({ends[0].title, ends[1].title, ends[2].title}),
                 QStringList({"-10", "0", "10"}));

        app.press(Qt::CTRL | Qt::Key_4);
        auto& grid = app.find<TileGrid>("Extremes");
        QCOMPARE(grid.tiles()[2].title, "-5");
        choose(app, "What is swept", "All ranges at their ends");
        QCOMPARE(grid.tiles()[0].draws["Affine"]["scale_x"], Value(0.5));
        QCOMPARE(grid.tiles()[8].draws["HueSaturationValue"]["hue"].number(), 20.0);
        const Value drawn = grid.tiles()[3].draws;
        QCOMPARE(std::abs(drawn["Affine"]["rotate"].number()), 10.0);
        openTile(app, grid, 3);
        QCOMPARE(app.frame().plan()->step("Affine")->draws, drawn["Affine"]);
        app.press(QKeySequence::Undo);
        QVERIFY(!app.window->session().document().isModified());
    }

    void comparesStagesSnapshotsAndDevices() {
        WindowDriver app(preset("detect"));
        app.press(Qt::CTRL | Qt::Key_2);
        const auto& reference = app.find<ui::Canvas>("Reference");
        QVERIFY(haveSamePixels(reference.display(),
                               app.frame().imageAt(*app.frame().viewedStep()->before)));
        app.press(Qt::Key_Plus);
        QCOMPARE(reference.imageToWidget(), app.find<ui::Canvas>("Compared").imageToWidget());
        QVERIFY(!reference.isFitted());

        choose(app, "Compare with", "As opened");
        QCOMPARE(label(app, "difference"), "identical");
        set(app, "Affine", "rotate", "[40, 50]");
        VERIFY_CONTAINS(label(app, "difference"), "largest difference");
        app.press(Qt::CTRL | Qt::Key_T);
        QCOMPARE(label(app, "difference"), "identical");

        choose(app, "Comparison", "Difference");
        choose(app, "Compare with", "Input");
        VERIFY_CONTAINS(label(app, "difference"), "512×512");
        choose(app, "Compare with", "Device torch:cpu");
        VERIFY_CONTAINS(label(app, "difference"), "largest difference");
        QCOMPARE(app.find<ui::Canvas>("Compared").display().info().channels, 1);
    }

    void aDifferenceIsInLevelsWhateverTheUnits() {
        const Sample sample = sampleOf();
        const Image plain = sample.get<Raster>(item::image)->pixels;
        QCOMPARE(differenceOf(plain, resultOf(planOf("[Normalize, ToTensorV2]", sample))).largest,
                 0);
        const Image copy(plain.info());
        std::memcpy(copy.data(), plain.contiguous().data(), copy.info().byteCount());
        copy.row(5)[7 * 3 + 1] ^= std::byte{16};
        const Difference found = differenceOf(plain, copy);
        QCOMPARE(std::tuple(found.largest, found.x, found.y, found.share),
                 std::tuple(16.0, 7, 5, 1.0 / (48 * 64)));
    }

    void valuesChannelsAndCopies() {
        WindowDriver app(preset("detect"));
        app.window->session().setImageIndex(app.window->session().dataset()->indexOf("coffee.jpg"));
        app.window->session().select("PadIfNeeded");
        app.settle();
        const ImageInfo before = app.frame().viewedStep()->before->image;
        const double shown =
            QString::fromStdString(label(app, "shares")).section(' ', -1).chopped(1).toDouble();
        QVERIFY(std::abs(shown - 100 * (1 - before.height / 640.0)) < 100.0 / 128);
        QCOMPARE(label(app, "range"), "range 0 to 255 · NaN 0");

        const double green = app.picture().at(320, 300, 1);
        app.click("Show only channel G");
        app.settle();
        QCOMPARE(app.picture().info().channels, 1);
        QCOMPARE(app.picture().at(320, 300, 0), green);
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QVERIFY(QApplication::clipboard()->image().width() > 1000);
        const QString file = QString::fromStdString(app.folder() / "a.png");
        app.answer({file});
        app.press(Qt::CTRL | Qt::Key_P);
        QCOMPARE(qGray(QImage(file).pixel(300, 320)), green);
    }

    void anAuditsBarsOpenTheirSamples() {
        WindowDriver app(preset("detect"));
        app.press(Qt::CTRL | Qt::Key_5);
        auto& chart = app.find<ui::BarChart>("Objects lost, by stage and cause");
        QTest::keyClick(&chart, Qt::Key_Return);
        app.settle();
        QCOMPARE(app.frame().viewed, "Affine");
        QVERIFY(std::ranges::any_of(app.frame().plan()->history, &ObjectEvent::isDrop));

        app.press(Qt::CTRL | Qt::Key_5);
        auto& gallery = app.find<TileGrid>("Most padding");
        const ui::Shot worst = gallery.shots().at(0);
        openTile(app, gallery, 0);
        QCOMPARE(std::pair(app.frame().imageIndex, app.frame().plan()->epoch),
                 std::pair(worst.entry, worst.options.epoch));
    }

    void anAuditsStatisticsStandardiseItsOutput_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("Albumentations") << "classify";
        QTest::newRow("BGR in levels") << "imagenet";
    }

    void anAuditsStatisticsStandardiseItsOutput() {
        QFETCH(const QString, name);
        WindowDriver app(preset(qPrintable(name)));
        app.press(Qt::CTRL | Qt::Key_5);
        app.click("use statistics");
        const Planner& planner = *app.window->session().document().planner();
        const Dataset& dataset = *app.window->session().dataset();
        double sum = 0;
        double squares = 0;
        int count = 0;
        for (std::size_t index = 0; index < dataset.entries.size(); ++index) {
            for (int epoch = 0; epoch < usualDraws(dataset); ++epoch) {
                const Image result =
                    resultOf(planner.plan(dataset.load(index, planner.input()),
                                          dataset.entries[index].name, {.epoch = epoch}));
                for (int pixel = 0; pixel < 224 * 224; pixel += 11, ++count) {
                    const double red = result.at(pixel / 224, pixel % 224, 0);
                    sum += red;
                    squares += red * red;
                }
            }
        }
        QVERIFY2(std::abs(sum / count) < 0.01 && std::abs(squares / count - 1) < 0.02,
                 qPrintable(QString("%1 %2").arg(sum / count).arg(squares / count)));
    }

    void aSuggestionIsAppliedAndAnAuditCancelled() {
        WindowDriver app(preset("detect"));
        app.press(Qt::CTRL | Qt::Key_5);
        choose(app, "Range to suggest", "Affine: scale");
        app.find<QDoubleSpinBox>("Share").setValue(99);
        app.click("suggest");
        app.settle();
        app.click("apply suggestion");
        app.settle();
        const Audit audit = runAudit(*app.window->session().document().planner(),
                                     *app.window->session().dataset(), {500, true});
        QVERIFY(audit.objects.kept() >= 0.99 && audit.objects.kept() < 1);

        app.find<QDoubleSpinBox>("Draws").setValue(maxDraws);
        QTRY_VERIFY(label(app, "audit status").contains("left"));
        app.click("run audit");
        app.settle();
        VERIFY_CONTAINS(label(app, "audit status"), "stopped after");
        app.answer({QString::fromStdString(app.folder() / "a.html")});
        app.click("report");
        app.settle();
        VERIFY_CONTAINS(readText(app.folder() / "a.html", 1 << 24), "Stopped after");
    }

    void anAugmentedSetIsWritten() {
        WindowDriver app(preset("classify"));
        QTest::keySequence(app.window.get(), Qt::CTRL | Qt::SHIFT | Qt::Key_E);
        app.find<QLineEdit>("Folder").setText(QString::fromStdString(app.folder() / "out"));
        app.find<QDoubleSpinBox>("Copies").setValue(2);
        app.click("Write");
        QTRY_VERIFY_WITH_TIMEOUT(label(app, "apply status").starts_with("12 samples written"),
                                 60'000);
        QCOMPARE(openDataset(app.folder() / "out").entries.size(), 12U);
    }

    void aProblemOpensASampleThatShowsIt() {
        WindowDriver app(preset("detect"));
        app.window->session().setImageIndex(3);
        app.window->session().document().edit("Test", [](Pipeline& pipeline) {
            pipeline.input.erase("labels");
            findStage(pipeline, "Compose")->args.set("keypoint_params", valueOf("{format: xy}"));
        });
        app.settle();
        auto& list = app.find<QListWidget>("problems");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                          list.visualItemRect(list.item(0)).topLeft() + QPoint(40, 6));
        app.settle();
        QCOMPARE(app.frame().viewed, "HorizontalFlip");
        QVERIFY(std::ranges::contains(app.frame().plan()->history, ObjectEvent::Kind::Mirrored,
                                      &ObjectEvent::kind));
        app.click("fix");
        app.settle();
        QCOMPARE(findStage(app.pipeline(), "HorizontalFlip")->type, "auglens.FlipWithPairs");
        const ui::ExportDialog dialog(nullptr, app.window->session().document(), {}, nullptr);
        QCOMPARE(dialog.findChild<QComboBox*>()->currentText(), "Albumentations, Python");
        app.press(QKeySequence::Undo);
        QCOMPARE(findStage(app.pipeline(), "HorizontalFlip")->type,
                 "albumentations.HorizontalFlip");
    }
};

QTEST_MAIN(ViewsTest)
#include "tst_views.moc"
