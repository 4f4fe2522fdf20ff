// bench_window PIPELINE DATASET STAGE ARGUMENT: drags that argument's slider in the real window at
// 60 moves a second, and prints the milliseconds from each move to the paint of its picture. With
// "variations" after that, it is the paint of the whole grid.

#include "tests/support/window_driver.h"
#include "ui/widgets/tile_grid.h"

#include <QElapsedTimer>

#include <iostream>

using namespace auglens;

namespace {

void runUntil(const std::function<bool()>& isDone) {
    while (!isDone())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void timeDrag(test::WindowDriver& app, ui::RangeSlider& slider) {
    ui::Document& document = app.window->session().document();
    bool isPainted = false;
    QObject::connect(&app.find<ui::Canvas>(), &ui::Canvas::painted, &slider,
                     [&] { isPainted = app.frame().planner == document.planner(); });
    const int reach = slider.width() / 4;
    QTest::mousePress(&slider, Qt::LeftButton, {}, {slider.width() - 10, 5});
    app.settle();
    for (int move = 1; move <= 200; ++move) {
        const auto before = document.planner();
        const Image shown = app.picture();
        QElapsedTimer clock;
        clock.start();
        isPainted = false;
        QTest::mouseMove(&slider, {slider.width() - 10 - 2 * (move % reach), 5});
        runUntil([&] {
            return document.planner() == before || app.frame().planner == document.planner();
        });
        if (app.picture().data() == shown.data())
            continue; // a move too small to change the picture needs no paint
        runUntil([&] { return isPainted; });
        std::cout << static_cast<double>(clock.nsecsElapsed()) / 1e6 << '\n';
        test::restUntilNextFrame(clock);
    }
}

void timeVariations(test::WindowDriver& app, ui::RangeSlider& slider) {
    app.press(Qt::CTRL | Qt::Key_3);
    auto& grid = app.find<ui::TileGrid>("Variations");
    const Planner* shown = nullptr;
    QObject::connect(&grid.renderer(), &ui::TileRenderer::finished, &slider,
                     [&](const Planner* planner) { shown = planner; });
    const auto& planner = app.window->session().document().planner();
    QTest::mousePress(&slider, Qt::LeftButton, {}, {slider.width() - 10, 5});
    app.settle();
    for (int move = 1; move <= 60; ++move) {
        const auto before = planner;
        QElapsedTimer clock;
        clock.start();
        QTest::mouseMove(&slider, {slider.width() - 10 - 2 * move, 5});
        if (planner == before)
            continue;
        runUntil([&] { return shown == planner.get(); });
        QApplication::processEvents(); // paints the last tiles
        std::cout << static_cast<double>(clock.nsecsElapsed()) / 1e6 << '\n';
        test::restUntilNextFrame(clock);
    }
}

} // namespace

int main(int count, char** arguments) try {
    const QApplication application(count, arguments);
    const std::vector<std::string> words(arguments, arguments + count);
    test::WindowDriver app(words.at(1), words.at(2));
    app.window->resize(1440, 880);
    app.window->session().select(words.at(3));
    app.settle();
    (words.size() > 5 ? timeVariations : timeDrag)(
        app, app.find<ui::RangeSlider>(QString::fromStdString(words.at(4))));
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
