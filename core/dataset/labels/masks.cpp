// Folders of class masks.

#include "core/dataset/survey.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace {

bool isMaskFolder(const std::string& name) {
    constexpr auto whole =
        std::to_array<std::string_view>({"gt", "gtfine", "ann", "ann_dir", "seg", "segs", "trimaps",
                                         "groundtruth", "ground_truth"});
    constexpr auto parts =
        std::to_array<std::string_view>({"mask", "label", "annot", "segmentation"});
    return std::ranges::contains(whole, name) ||
           (!name.contains("unlabel") &&
            std::ranges::any_of(parts, [&](std::string_view part) { return name.contains(part); }));
}

/// The stem without an ending that marks it as a mask.
std::string_view pictureStemOf(std::string_view file) {
    const std::string_view stem = stemOf(file);
    for (const std::string_view ending :
         {"_gtfine_labelids", "_mask", "-mask", ".mask", "_seg", "_segmentation", "_label", "_gt"})
        if (stem.size() > ending.size() &&
            lowered(stem.substr(stem.size() - ending.size())) == ending)
            return stem.substr(0, stem.size() - ending.size());
    return stem;
}

/// Whether the innermost folder that says anything says "masks".
bool isInMaskFolder(std::string_view file) {
    bool isMask = false;
    for (const std::string& name : foldersOf(file))
        isMask = isMaskFolder(name) || (isMask && !isImageFolder(name));
    return isMask;
}

bool holdsInstances(const std::string& file) {
    return lowered(folderOf(file)).contains("segmentationobject");
}

} // namespace

std::vector<std::string> takeMasks(Survey& survey) {
    std::vector<Entry>& entries = survey.dataset.entries;
    std::vector<std::string> masks = survey.maskFiles;
    const bool isChosen = !survey.dataset.options.masks.empty();

    // Neighbouring files share their folder, so it is judged once.
    std::optional<std::string> folder;
    bool isMaskPlace = false;
    bool hasImageFolder = false;
    const auto seemsMask = [&](const std::string& file) {
        if (folder != folderOf(file)) {
            folder = folderOf(file);
            isMaskPlace = isInMaskFolder(file);
            hasImageFolder |= std::ranges::any_of(foldersOf(file), isImageFolder);
        }
        return isMaskPlace || pictureStemOf(file) != stemOf(file);
    };
    if (!isChosen)
        std::erase_if(masks, [&](const std::string& file) { return !seemsMask(file); });
    std::vector<std::string> suspects;
    std::vector<std::string_view> pictures;
    for (const Entry& entry : entries) {
        if (seemsMask(entry.file))
            suspects.push_back(entry.file);
        else
            pictures.emplace_back(entry.file);
    }

    // A name alone is no proof: "with_mask" and "no_mask" are classes of faces.
    if (!suspects.empty() && !pictures.empty()) {
        const PictureFinder finder(pictures);
        const auto isPaired = [&](const std::string& file) {
            return !finder.find(pictureStemOf(file), file).pictures.empty();
        };
        const bool foldersHoldMasks =
            hasImageFolder || std::ranges::any_of(suspects, [&](const std::string& file) {
                return !hasSuffix(file, {".jpg", ".jpeg"}) && isPaired(file);
            });
        std::erase_if(suspects, [&](const std::string& file) {
            return isInMaskFolder(file) ? !foldersHoldMasks : !isPaired(file);
        });
    } else {
        suspects.clear();
    }
    if (isChosen) // among the pictures' own folder, only those that are marked can be told apart
        std::erase_if(masks, [&](const std::string& file) {
            return !file.contains('/') && !seemsMask(file);
        });
    else
        masks.append_range(suspects);
    std::ranges::sort(masks);
    std::ranges::sort(suspects);
    masks.erase(std::ranges::unique(masks).begin(), masks.end());
    if (!masks.empty() || !suspects.empty())
        std::erase_if(entries, [&](const Entry& entry) {
            return std::ranges::binary_search(masks, entry.file) ||
                   std::ranges::binary_search(suspects, entry.file);
        });
    return masks;
}

void attachMasks(Survey& survey, const std::vector<std::string>& masks) {
    std::vector<std::string> classMasks;
    std::vector<std::string> instanceMasks;
    for (const std::string& file : masks) {
        // Cityscapes keeps colours and instances beside the class ids.
        if (!file.contains("_gtFine_") || pictureStemOf(file) != stemOf(file))
            (holdsInstances(file) ? instanceMasks : classMasks).push_back(file);
    }
    if (!classMasks.empty())
        survey.pairUp(classMasks, &Entry::maskFile, pictureStemOf);
    if (!instanceMasks.empty() && survey.dataset.format == "voc")
        survey.pairUp(instanceMasks, &Entry::instanceFile);

    const bool hasAny = std::ranges::any_of(
        survey.dataset.entries, [](const Entry& entry) { return !entry.maskFile.empty(); });
    if (hasAny && survey.dataset.format == "unlabelled")
        survey.dataset.format = "masks";
    if (survey.dataset.format == "masks")
        readNamesFile(survey);
    if (const Path& chosen = survey.dataset.options.masks; !hasAny && !chosen.empty())
        throw Error(fmt("{}: no file there has the name of a picture.", chosen.string()));
}

} // namespace auglens
