#include "core/formats/export.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/tile_grid.h"

#include <QProcess>

#include <sys/resource.h>

#include <csignal>

using namespace auglens;
using namespace auglens::test;

namespace {

constexpr auto victimKey = "AUGLENS_TEST_VICTIM";

void setSeed(const WindowDriver& app, int seed) {
    app.window->session().document().edit("Test",
                                          [=](Pipeline& pipeline) { pipeline.seed = seed; });
    app.settle();
}

Path ownCopy(WindowDriver& app) {
    const Path file = app.folder() / "mine.yaml";
    writeFileAtomically(file, nativeText(app.pipeline(), Syntax::Yaml));
    app.start(file);
    return file;
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qputenv("AUGLENS_TORCH_PLUGIN", FAILING_PLUGIN); }

    void theSlidersAreUncoveredWithoutImages() {
        WindowDriver app(preset("detect"));
        app.window = std::make_unique<ui::MainWindow>();
        app.window->resize(1280, 720);
        app.window->show();
        app.window->openAny(preset("detect"));
        app.settle();
        const auto& slider = app.find<ui::RangeSlider>("scale");
        QCOMPARE(app.window->childAt(slider.mapTo(app.window.get(), slider.rect().center())),
                 &slider);
    }

    // Run by the next test, in a process of its own.
    void victim() {
        if (!qEnvironmentVariableIsSet(victimKey))
            QSKIP("This one is killed.");
        const Path folder = qgetenv(victimKey).toStdString();
        WindowDriver app(preset("classify"));
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope,
                           QString::fromStdString(folder / "settings"));
        app.start(folder / "mine.yaml");
        setSeed(app, 1234);
        QTRY_VERIFY(!QDir(QFileInfo(QSettings().fileName()).path() + "/unsaved")
                         .entryList({"*.yaml"})
                         .isEmpty());
        std::raise(SIGKILL);
    }

    void unsavedWorkComesBackAfterAKill() {
        WindowDriver app(preset("detect"));
        const Path file = ownCopy(app);
        Pipeline expected = app.pipeline();
        expected.seed = 1234;
        qputenv(victimKey, app.folder().c_str());
        QCOMPARE(QProcess::execute(QCoreApplication::applicationFilePath(), {"victim"}), -1);
        qunsetenv(victimKey);

        app.window->close();
        app.start(preset("classify"), samplesFolder(), {"Cancel"});
        QCOMPARE(app.pipeline().seed, 42);
        app.start(preset("classify"), samplesFolder(), {"Restore"});
        VERIFY_CONTAINS(app.messages, "mine.yaml");
        QVERIFY(app.pipeline() == expected && app.window->session().document().isModified());
        app.press(QKeySequence::Save);
        QVERIFY(importPipeline(file).pipeline == expected);
        app.start(preset("classify")); // it would wait here if it asked again
    }

    void aSaveThatFailsLeavesTheOldFile() {
        WindowDriver app(preset("detect"));
        const Path file = ownCopy(app);
        const std::string before = readText(file, 1 << 20);
        setSeed(app, 7);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit full{100, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &full);
        app.answer({"OK"});
        app.press(QKeySequence::Save);
        setrlimit(RLIMIT_FSIZE, &usual);
        VERIFY_CONTAINS(app.messages, "Nothing was changed");
        QCOMPARE(readText(file, 1 << 20), before);
        QVERIFY(app.window->session().document().isModified());
        QCOMPARE(QDir(file.parent_path()).entryList({".auglens-*"}, QDir::Hidden | QDir::Files),
                 QStringList());
        // Not even root can make a file there.
        VERIFY_CONTAINS(errorOf([&] { app.window->session().document().saveTo("/proc/a.yaml"); }),
                        "Nothing was changed");
    }

    void savingOverAChangedFileAsksFirst() {
        WindowDriver app(preset("detect"));
        const Path file = ownCopy(app);
        setSeed(app, 7);
        writeFileAtomically(file, "stages: [albumentations.Blur]");
        app.answer({"Cancel"});
        app.press(QKeySequence::Save);
        VERIFY_CONTAINS(app.messages, "changed on disk");
        QCOMPARE(importPipeline(file).pipeline.stages[0].id, "Blur");
        app.answer({"Replace"});
        app.press(QKeySequence::Save);
        setSeed(app, 8);
        app.press(QKeySequence::Save);
        QCOMPARE(importPipeline(file).pipeline.seed, 8);
    }

    void picturesThatVanishAndADeviceThatIsFull() {
        WindowDriver app(preset("classify"));
        std::filesystem::copy(samplesFolder(), app.folder() / "set");
        app.start(preset("classify"), app.folder() / "set");
        std::filesystem::remove(app.folder() / "set" / "camera.jpg");
        app.press(Qt::Key_PageDown);
        VERIFY_CONTAINS(app.frame().error, "camera.jpg: cannot be read");
        for (const Qt::Key tab : {Qt::Key_2, Qt::Key_5, Qt::Key_4, Qt::Key_3})
            app.press(Qt::CTRL | tab);
        VERIFY_CONTAINS(app.find<ui::TileGrid>("Variations").tiles()[0].fault.toStdString(),
                        "cannot be read");

        app.press(Qt::Key_PageDown);
        app.window->session().setDevice("cuda");
        app.settle();
        VERIFY_CONTAINS(app.frame().error, "out of memory");
        VERIFY_CONTAINS(app.find<ui::TileGrid>("Variations").tiles()[0].fault.toStdString(),
                        "out of memory");
        app.window->session().setDevice("cpu");
        app.press(Qt::CTRL | Qt::Key_1);
        QCOMPARE(app.picture().info().width, 224);
    }
};

QTEST_MAIN(FaultsTest)
#include "tst_faults.moc"
