// bench_scrolling DATASET: scrolls the images at 60 steps a second, and prints the milliseconds
// that each step takes to paint.

#include "tests/support/window_driver.h"

#include <QListView>
#include <QScrollBar>

#include <iostream>

using namespace auglens;

int main(int count, char** arguments) try {
    const QApplication application(count, arguments);
    const std::vector<std::string> words(arguments, arguments + count);
    const test::WindowDriver app(startingPreset(), words.at(1));
    const auto& grid = app.find<QListView>("Images");
    QScrollBar& bar = *grid.verticalScrollBar();
    for (int step = 1; step <= 900; ++step) {
        QElapsedTimer clock;
        clock.start();
        // Mostly a fast wheel, and now and then a jump with the scroll bar.
        bar.setValue((bar.value() + (step % 30 == 0 ? bar.maximum() / 31 : 120)) %
                     (bar.maximum() + 1));
        grid.viewport()->repaint();
        std::cout << static_cast<double>(clock.nsecsElapsed()) / 1e6 << '\n';
        test::restUntilNextFrame(clock);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
