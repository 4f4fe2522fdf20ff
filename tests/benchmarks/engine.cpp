// bench_engine PIPELINE IMAGE COUNT: prints the milliseconds per sample, planning included, on
// one thread.

#include "core/backends/cpu/cpu_backend.h"
#include "core/dataset/dataset.h"
#include "core/formats/import.h"
#include "core/pipeline/execute.h"
#include "core/pipeline/planner.h"

#include <chrono>
#include <iostream>

using namespace auglens;

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments, arguments + count);
    const Planner planner(importPipeline(words.at(1)).pipeline);
    const Sample sample = openDataset(words.at(2)).load(0, planner.input());
    const int samples = std::stoi(words.at(3));
    setCpuThreads(1);

    const auto run = [&](int epoch) {
        const Plan plan = planner.plan(sample, "image", {.epoch = epoch});
        if (const Step* stop = plan.stop())
            throw Error(stop->reason);
        runPlans(*cpuBackend(), {&plan, 1})[0].get<Raster>(item::image)->pixels.contiguous();
    };
    for (int epoch = -3; epoch < 0; ++epoch) // the Python side is warm too
        run(epoch);
    const auto start = std::chrono::steady_clock::now();
    for (int epoch = 0; epoch < samples; ++epoch)
        run(epoch);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    std::cout << taken.count() / samples << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
