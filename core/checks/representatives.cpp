#include "core/checks/representatives.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/pipeline/execute.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

#include <map>
#include <set>

namespace auglens {

namespace {

/// Sizes and files are known for every entry; labels and masks are read for this many.
constexpr std::size_t mostLabelsRead = 1000;
constexpr std::size_t mostMasksRead = 24;
constexpr int probeSide = 64;

/// For each way of standing out, the best score and the entry that has it.
class Contest {
public:
    void offer(const std::string& way, std::size_t index, double score = 0) {
        auto& held = best.try_emplace(way, score, index).first->second;
        if (score > held.first)
            held = {score, index};
    }

    std::map<std::string, std::pair<double, std::size_t>> best;
};

void offerByHeader(Contest& contest, std::size_t index, const Entry& entry, const Scanned& scanned,
                   const ImageInfo& info, const InputSpec& input) {
    contest.offer("narrow", index, -info.width);
    contest.offer("low", index, -info.height);
    contest.offer("large", index, 1.0 * info.width * info.height);
    const bool isTurned = scanned.orientation >= 5 && !input.applyExif;
    for (const auto& [way, has] :
         {std::pair("objects", entry.objectCount > 0),
          {"mask", !entry.maskFile.empty()},
          {"keypoints", entry.hasKeypoints},
          {"empty box", entry.hasEmptyBox},
          {"stray box", entry.hasStrayBox()},
          {"exif", scanned.orientation != 1},
          {"other size", entry.labelledWidth > 0 &&
                             entry.labelledWidth != (isTurned ? info.height : info.width)}})
        if (has)
            contest.offer(way, index);
    if (input.color == ColorMode::Unchanged)
        contest.offer(fmt("{} {}", nameOf(info.dtype), info.channels), index);
}

void offerByLabels(Contest& contest, std::size_t index, const Sample& sample) {
    const ImageInfo& info = sample.get<Raster>(item::image)->info;
    const auto* objects = sample.get<ObjectsPtr>(item::objects);
    for (const Object& object : listIn(objects ? *objects : nullptr)) {
        if (const double side = std::min(object.box.width(), object.box.height()); side > 0)
            contest.offer("thin box", index, -side / std::max(info.width, info.height));
        for (const Keypoint& keypoint : object.keypoints) {
            const auto [x, y] = keypoint.at;
            if (keypoint.isPresent() && (x < 0 || y < 0 || x >= info.width || y >= info.height))
                contest.offer("stray keypoint", index);
            else if (keypoint.isPresent() && (x > info.width - 1 || y > info.height - 1))
                contest.offer("keypoint at the edge", index);
        }
    }
}

void offerByMask(Contest& contest, std::size_t index, const std::vector<int>& ids,
                 const Dataset& dataset, const InputSpec& input) {
    if (!ids.empty())
        contest.offer("many classes", index, static_cast<double>(ids.size()));
    if (!unknownMaskIds(*dataset.classes, ids, input.ignoreIndex).empty())
        contest.offer("unknown class", index);
}

} // namespace

CheckInput checkInputOf(const Dataset& dataset, std::size_t index, const Sample& sample,
                        int orientation) {
    const Entry& entry = dataset.entries[index];
    CheckInput input{.name = entry.name,
                     .sample = withPixels(sample, [](int) { return Image(); }),
                     .format = dataset.format,
                     .orientation = orientation,
                     .labelledWidth = entry.labelledWidth,
                     .labelledHeight = entry.labelledHeight};
    const Raster& picture = *sample.get<Raster>(item::image);
    const Op thinning =
        op::Resize{std::min(picture.info.width, probeSide),
                   std::min(picture.info.height, probeSide), op::Interpolation::Nearest};
    if (!picture.pixels.isNull())
        input.probe = cpuBackend()->runOne(picture.pixels, {&thinning, 1});
    if (const auto* mask = sample.get<Raster>(item::mask))
        input.mask = mask->pixels;
    return input;
}

std::vector<CheckInput> representatives(const Dataset& dataset, const std::vector<Scanned>& scanned,
                                        const InputSpec& input, const std::stop_token& stop) {
    Contest contest;
    std::vector<std::size_t> labelled;
    std::vector<std::size_t> masked;
    for (std::size_t index = 0; index < scanned.size(); ++index) {
        const std::optional<ImageInfo>& info = scanned[index].info;
        if (!info || !scanned[index].problem.empty())
            continue;
        const Entry& entry = dataset.entries[index];
        offerByHeader(contest, index, entry, scanned[index], *info, input);
        if (entry.objectCount > 0)
            labelled.push_back(index);
        if (!entry.maskFile.empty())
            masked.push_back(index);
    }
    // An unreadable file is the scan's to report, not the pipeline's fault.
    const auto attempt = [&](const auto& work) {
        try {
            if (!stop.stop_requested())
                work();
        } catch (const Error&) {
            return;
        }
    };
    for (const std::size_t pick : spreadOver(labelled.size(), mostLabelsRead))
        attempt([&] {
            offerByLabels(contest, labelled[pick],
                          dataset.load(labelled[pick], {.applyExif = input.applyExif}, nullptr,
                                       {false, false}));
        });
    for (const std::size_t pick : spreadOver(masked.size(), mostMasksRead))
        attempt([&] {
            offerByMask(contest, masked[pick],
                        scanEntry(dataset, masked[pick], Thoroughness::Masks).maskIds, dataset,
                        input);
        });

    std::set<std::size_t> chosen;
    for (const auto& [way, held] : contest.best)
        chosen.insert(held.second);
    std::vector<CheckInput> inputs;
    for (const std::size_t index : chosen)
        attempt([&] {
            inputs.push_back(checkInputOf(dataset, index, dataset.load(index, input),
                                          scanned[index].orientation));
        });
    return inputs;
}

} // namespace auglens
