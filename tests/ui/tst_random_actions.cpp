#include "core/backends/devices.h"
#include "core/dataset/partners.h"
#include "core/pipeline/edits.h"
#include "core/render/display.h"
#include "core/transforms/catalogue.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <random>

using namespace auglens;
using namespace auglens::test;

namespace {

/// Does what a hasty user does, without waiting for any picture.
class Monkey {
public:
    void act() {
        ui::Session& session = app.window->session();
        ui::Document& document = session.document();
        const int roll = below(100);
        if (roll < 30)
            drag();
        else if (roll < 45)
            roll < 40 ? document.history().undo() : document.history().redo();
        else if (roll < 55)
            session.setImageIndex(below(6));
        else if (roll < 58)
            session.setEpoch(below(40));
        else if (roll < 62)
            session.setDevice(below(3) == 0 ? "torch:cpu" : "cpu");
        else if (roll < 76)
            session.selectPosition(below(12));
        else if (roll < 86)
            restructure(document, session.selected());
        else if (roll < 92)
            QTest::keySequence(app.window.get(),
                               Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + below(5)));
        else if (roll < 99)
            QTest::keyClick(app.window.get(),
                            std::array{Qt::Key_B, Qt::Key_M, Qt::Key_R, Qt::Key_L, Qt::Key_V,
                                       Qt::Key_Plus, Qt::Key_F}[below(7)]);
        else if (below(3) == 0) // closes the window while it is busy
            app.start(preset(
                std::array{"classify", "detect", "pose", "topdown", "yolo", "imagenet"}[below(6)]));
        QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    /// What is on screen must be what a fresh run of the present state gives.
    void verify() {
        app.press(Qt::CTRL | Qt::Key_1);
        ui::Session& session = app.window->session();
        const Planner& planner = *session.document().planner();
        const Partners samples = partnersIn(*session.dataset(), planner.input());
        const auto [name, sample] = samples.load(session.imageIndex());
        Trace fresh(
            planner.plan(sample, name,
                         {.epoch = session.epoch(), .pins = Pins::Use, .partners = samples}),
            openDevice(session.device()));
        const Step* step = fresh.plan().step(session.selected());
        const Snapshot& point = step ? *step->after : *fresh.plan().start;
        fresh.runTo(point);
        QCOMPARE(app.frame().error, "");
        QVERIFY(haveSamePixels(app.picture(), displayPixels(fresh.imageAt(point))));
    }

    WindowDriver app{preset("detect")};

private:
    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }

    void drag() {
        QList<ui::RangeSlider*> sliders = app.window->findChildren<ui::RangeSlider*>();
        sliders.removeIf([](const QWidget* slider) { return !slider->isVisible(); });
        if (sliders.isEmpty())
            return;
        ui::RangeSlider* slider = sliders[below(sliders.size())];
        slider->setFocus();
        QTest::mousePress(slider, Qt::LeftButton, {}, {below(slider->width() / 2), 5});
        QTest::mouseMove(slider, {below(slider->width() / 2), 5});
        QTest::mouseRelease(slider, Qt::LeftButton);
    }

    void restructure(ui::Document& document, const std::string& id) {
        document.edit("Test", [&](Pipeline& pipeline) {
            const int roll = id.empty() ? 0 : below(4);
            if (roll == 0)
                insertStage(pipeline, placeAfter(pipeline, id),
                            newStage(catalogueTypes()[below(catalogueTypes().size())]));
            else if (roll == 1)
                removeStage(pipeline, id);
            else if (roll == 2)
                findStage(pipeline, id)->enabled ^= true;
            else
                moveStage(pipeline, id, placeAbove(pipeline, placeOf(pipeline, id)));
        });
    }

    std::mt19937_64 m_random{
        static_cast<std::uint64_t>(qEnvironmentVariableIntValue("AUGLENS_SEED"))};
};

} // namespace

class RandomActionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void leaveNoStalePicture() {
        const int count = qEnvironmentVariableIntegerValue("AUGLENS_ACTIONS").value_or(1500);
        Monkey monkey;
        for (int done = 1; done <= count && !QTest::currentTestFailed(); ++done) {
            monkey.act();
            if (done % 100 == 0)
                monkey.verify();
            if (QFile status("/proc/self/status");
                done % 1000 == 0 && status.open(QIODevice::ReadOnly))
                qInfo().noquote()
                    << done << "actions:"
                    << QString(status.readAll()).section("VmRSS:", 1).section('\n', 0, 0).trimmed();
        }
    }
};

QTEST_MAIN(RandomActionsTest)
#include "tst_random_actions.moc"
