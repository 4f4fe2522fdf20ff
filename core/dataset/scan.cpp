#include "core/dataset/scan.h"

#include "core/support/parallel.h"

namespace auglens {
namespace {

Scanned scanSource(ImageSource source, Thoroughness thoroughness) {
    try {
        if (thoroughness == Thoroughness::Headers)
            return {peekImage(source)};
        return {loadImage(source, {.color = ColorMode::Unchanged}).info()};
    } catch (const AmbiguousAxis& ambiguity) {
        source.channelAxis = ChannelAxis::Last;
        return {scanSource(source, thoroughness).info, ambiguity.what()};
    } catch (const std::exception& error) {
        return {std::nullopt, error.what()};
    }
}

} // namespace

Scanned scanEntry(const Dataset& dataset, std::size_t index, Thoroughness thoroughness) {
    return scanSource(dataset.sourceOf(index), thoroughness);
}

std::vector<Scanned> scanDataset(const Dataset& dataset, Thoroughness thoroughness,
                                 const std::stop_token& stop) {
    std::vector<Scanned> results(dataset.entries.size());
    forEachInParallel(results.size(), [&](std::size_t index) {
        if (!stop.stop_requested())
            results[index] = scanEntry(dataset, index, thoroughness);
    });
    return results;
}

} // namespace auglens
