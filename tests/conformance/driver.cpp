// Runs our engine for the comparison harness. Each line of input is a request:
//   {pipeline, image: FILE, device, out: FOLDER, runs: [a trace to replay, or {seed, stages:
//   []}]}
// Each line of output lists the runs' traces, and FOLDER/N.npy holds the image of run N.

#include "core/backends/devices.h"
#include "core/dataset/image_file.h"
#include "core/formats/json.h"
#include "core/formats/pipeline_file.h"
#include "core/formats/trace_file.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <iostream>

using namespace auglens;

namespace {

Image read(const Value& file) {
    return loadImage({file.text(), 0, ChannelAxis::Last}, {.color = ColorMode::Unchanged});
}

Value answer(const Value& request) {
    const Planner planner(pipelineFrom(request["pipeline"]));
    const std::shared_ptr<const Backend> backend = openDevice(request["device"].text());
    Sample sample;
    sample.set(item::image, Raster::of(read(request["image"])));
    sample.set(item::file, request["image"]);

    Value::List traces;
    for (const Value& run : request["runs"].list()) {
        Trace trace(planner.plan(sample, "sample", replayOptions(run)), backend);
        trace.runAll();
        std::ofstream(fmt("{}/{}.npy", request["out"].text(), traces.size()), std::ios::binary)
            << encodeNpy(trace.imageAt(*trace.plan().end));
        traces.push_back(toValue(trace));
    }
    return traces;
}

} // namespace

int main() try {
    for (std::string line; std::getline(std::cin, line);)
        std::cout << toJson(answer(parseJson(line)), -1) << std::flush;
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
