#include "core/dataset/scan.h"

#include "core/dataset/labels/annotations.h"
#include "core/dataset/labels/mask_file.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

namespace auglens {
namespace {

void compareWithLabels(const Entry& entry, const Peeked& picture, Scanned& result) {
    const int width = picture.info.width;
    const int height = picture.info.height;
    if (picture.orientation != 1)
        result.remarks.push_back(
            {entry.name,
             fmt("its EXIF orientation is {}: cv2.imread turns it upright, but Pillow and "
                 "torchvision do not, and for those the input's “exif” must be “ignore”",
                 picture.orientation),
             Severity::Note});
    if (entry.hasStrayBox() && std::ranges::max(entry.overshoot) <= roundingOvershoot)
        result.remarks.push_back(
            {entry.name,
             fmt("a box reaches {:.3g} px past the image, as rounding does; Albumentations raises "
                 "on it unless “clip” is set",
                 std::max(entry.overshoot[0] * width, entry.overshoot[1] * height)),
             Severity::Note});
    if (entry.labelledWidth <= 0 || entry.labelledHeight <= 0 ||
        (entry.labelledWidth == width && entry.labelledHeight == height))
        return;
    const bool fitsUnturned =
        picture.orientation >= 5 && entry.labelledWidth == height && entry.labelledHeight == width;
    result.remarks.push_back({entry.name,
                              fmt("its labels are for {}×{}, but the picture is {}×{}{}",
                                  entry.labelledWidth, entry.labelledHeight, width, height,
                                  fitsUnturned ? " once its EXIF orientation is applied; they fit "
                                                 "if the input's “exif” is “ignore”"
                                               : ""),
                              Severity::Warning});
}

void examine(const Dataset& dataset, std::size_t index, Thoroughness thoroughness,
             Scanned& result) {
    const Entry& entry = dataset.entries[index];
    const Peeked picture = peekImage(dataset.sourceOf(index));
    std::vector<std::string> faults;
    if (thoroughness == Thoroughness::Decode) {
        const Sample sample = dataset.load(index, {.color = ColorMode::Unchanged}, &faults);
        result.info = sample.get<Raster>(item::image)->info;
        if (const auto* mask = sample.get<Raster>(item::mask))
            result.maskIds = idsIn(mask->pixels);
    } else {
        result.info = picture.info;
        try {
            if (thoroughness == Thoroughness::Masks && !entry.maskFile.empty())
                result.maskIds = idsIn(loadMask(dataset.root / entry.maskFile, picture.info));
            else if (!entry.maskFile.empty())
                requireSameSize(peekImage({dataset.root / entry.maskFile}).info, picture.info);
        } catch (const Error& error) {
            faults.push_back(fmt("{}: {}", entry.maskFile, error.what()));
        }
    }
    for (std::string& fault : faults)
        result.remarks.push_back({entry.name, std::move(fault)});
    if (const std::vector<int> ids = unknownMaskIds(*dataset.classes, result.maskIds, 255);
        !ids.empty())
        result.remarks.push_back(
            {entry.name, fmt("its mask holds {}, which no class has", brief(Value::listOf(ids))),
             Severity::Warning});
    result.orientation = picture.orientation;
    compareWithLabels(entry, picture, result);
}

} // namespace

std::vector<int> unknownMaskIds(const ClassList& classes, std::vector<int> ids,
                                std::optional<int> ignoreIndex) {
    // Classes that are named by their number were made up from the labels, so they are no list.
    const bool isListed = std::ranges::any_of(classes, [](const ObjectClass& each) {
        return each.id >= 0 && each.name != std::to_string(each.id);
    });
    std::erase_if(ids, [&](int id) {
        return !isListed || id == 0 || id == ignoreIndex ||
               std::ranges::contains(classes, id, &ObjectClass::id);
    });
    return ids;
}

Scanned scanEntry(const Dataset& dataset, std::size_t index, Thoroughness thoroughness) {
    Scanned result;
    try {
        try {
            examine(dataset, index, thoroughness, result);
        } catch (const AmbiguousAxis& ambiguity) {
            ImageSource source = dataset.sourceOf(index);
            source.channelAxis = ChannelAxis::Last;
            result = {peekImage(source).info, ambiguity.what()};
        }
    } catch (const std::exception& error) {
        result = {std::nullopt, error.what()};
    }
    return result;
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
