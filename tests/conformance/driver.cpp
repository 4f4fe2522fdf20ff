// Runs our engine for the comparison harness. Each line of input is a request:
//   {pipeline, dataset, device, out, runs: [a trace to replay, or {seed, stages: []}]}
// Each line of output lists the runs' traces; out/imageN.npy and out/maskN.npy are run N's.

#include "core/backends/devices.h"
#include "core/dataset/partners.h"
#include "core/formats/json.h"
#include "core/formats/pipeline_file.h"
#include "core/formats/trace_file.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <iostream>

using namespace auglens;

namespace {

Value answer(const Value& request) {
    const Planner planner(pipelineFrom(request["pipeline"]));
    const std::shared_ptr<const Backend> backend = openDevice(request["device"].text());
    const Dataset dataset =
        openDataset(request["dataset"].text(), {.channelAxis = ChannelAxis::Last});
    const Sample sample = dataset.load(0, planner.input());
    const Partners partners = partnersIn(dataset, planner.input());

    Value::List traces;
    for (const Value& run : request["runs"].list()) {
        PlanOptions options = replayOptions(run);
        options.partners = partners;
        Trace trace(planner.plan(sample, "sample", options), backend);
        trace.runAll();
        const auto write = [&](const char* name, int lane) {
            std::ofstream(fmt("{}/{}{}.npy", request["out"].text(), name, traces.size()),
                          std::ios::binary)
                << encodeNpy(trace.imageAt(*trace.plan().end, lane));
        };
        write("image", 0);
        if (const std::optional<int> lane = trace.plan().maskLane)
            write("mask", *lane);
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
