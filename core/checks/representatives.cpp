#include "core/checks/representatives.h"

#include "core/pipeline/execute.h"

#include <map>
#include <set>

namespace auglens {

CheckInput withoutPixels(std::string name, const Sample& sample) {
    return {std::move(name), withPixels(sample, [](int) { return Image(); })};
}

std::vector<CheckInput> representatives(const Dataset& dataset, const std::vector<Scanned>& scanned,
                                        const InputSpec& input, const std::stop_token& stop) {
    // For each way of standing out, the best score and the entry that has it.
    std::map<int, std::pair<std::int64_t, std::size_t>> best;
    for (std::size_t index = 0; index < scanned.size(); ++index) {
        const std::optional<ImageInfo>& info = scanned[index].info;
        if (!info || !scanned[index].problem.empty())
            continue;
        const auto offer = [&](int way, std::int64_t score) {
            auto& held = best.try_emplace(way, score, index).first->second;
            if (score > held.first)
                held = {score, index};
        };
        offer(-1, -info->width);
        offer(-2, -info->height);
        offer(-3, std::int64_t{info->width} * info->height);
        const Entry& entry = dataset.entries[index];
        const std::array hasLabels{entry.objectCount > 0, !entry.maskFile.empty(),
                                   entry.hasKeypoints, entry.hasEmptyBox, entry.hasStrayBox};
        for (int kind = 0; std::cmp_less(kind, hasLabels.size()); ++kind)
            if (hasLabels[kind])
                offer(-4 - kind, 0);
        if (input.color == ColorMode::Unchanged)
            offer(static_cast<int>(info->dtype) * 10 + info->channels, 0);
    }

    std::set<std::size_t> chosen;
    for (const auto& [way, held] : best)
        chosen.insert(held.second);
    std::vector<CheckInput> inputs;
    for (const std::size_t index : chosen) {
        try {
            // Decoded, because only the values say whether floats run to 1 or to 255.
            if (!stop.stop_requested())
                inputs.push_back(
                    withoutPixels(dataset.entries[index].name, dataset.load(index, input)));
        } catch (const Error&) {
            continue; // an unreadable file is the scan's to report, not the pipeline's fault
        }
    }
    return inputs;
}

} // namespace auglens
