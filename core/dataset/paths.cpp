#include "core/dataset/paths.h"

#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace auglens {
namespace {

/// Where a stem is this common, as 0001 is among the frames of many clips, it is looked up
/// together with its folder, so that the time stays in proportion to the number of files.
constexpr std::size_t commonStem = 8;

std::string innermostOf(std::string_view path) {
    return lowered(baseNameOf(folderOf(path)));
}

/// Cityscapes gives the picture an ending of its own, which its masks do not have.
std::string keyOf(std::string_view stem) {
    constexpr std::string_view camera = "_leftImg8bit";
    return lowered(stem.ends_with(camera) ? stem.substr(0, stem.size() - camera.size()) : stem);
}

} // namespace

std::string_view folderOf(std::string_view path) {
    return path.contains('/') ? path.substr(0, path.rfind('/')) : std::string_view();
}

std::string_view baseNameOf(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view stemOf(std::string_view path) {
    const std::string_view name = baseNameOf(path);
    return name.substr(0, name.rfind('.'));
}

std::vector<std::string> foldersOf(std::string_view path) {
    std::vector<std::string> names;
    for (const auto name : std::views::split(folderOf(path), '/'))
        names.push_back(lowered(std::string_view(name)));
    return names;
}

std::string_view splitWordIn(std::string_view name) {
    constexpr auto meanings =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"train", "train"},
                                                                      {"training", "train"},
                                                                      {"val", "val"},
                                                                      {"valid", "val"},
                                                                      {"validation", "val"},
                                                                      {"test", "test"},
                                                                      {"testing", "test"}});
    std::string words = lowered(name);
    std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    std::string_view found;
    for (const auto word : std::views::split(words, ' '))
        for (const auto& [spelling, split] : meanings)
            if (std::string_view(word) == spelling)
                found = split;
    return found;
}

std::string_view splitOfPath(std::string_view path) {
    return splitWordIn(folderOf(path));
}

bool isImageFolder(std::string_view name) {
    constexpr auto names = std::to_array<std::string_view>(
        {"images", "image", "imgs", "img", "img_dir", "jpegimages", "leftimg8bit"});
    return std::ranges::contains(names, name);
}

PictureFinder::PictureFinder(std::vector<std::string_view> pictures)
    : m_pictures(std::move(pictures)) {
    m_byStem.reserve(m_pictures.size());
    for (std::size_t index = 0; index < m_pictures.size(); ++index) {
        m_byStem[keyOf(stemOf(m_pictures[index]))].push_back(index);
        ++m_folders[innermostOf(m_pictures[index])];
    }
    for (std::size_t index = 0; index < m_pictures.size(); ++index) {
        const std::string key = keyOf(stemOf(m_pictures[index]));
        if (m_byStem[key].size() > commonStem)
            for (const std::string& folder : foldersOf(m_pictures[index]))
                m_byStem[fmt("{}/{}", folder, key)].push_back(index);
    }
}

PictureFinder::Match PictureFinder::find(std::string_view stem, std::string_view path) const {
    const std::string key = keyOf(stem);
    const auto all = m_byStem.find(key);
    if (all == m_byStem.end())
        return {};
    const std::vector<std::string> folders = foldersOf(path);
    const std::vector<std::size_t>* candidates = &all->second;
    for (const std::string& folder : folders)
        if (const auto fewer = m_byStem.find(fmt("{}/{}", folder, key));
            fewer != m_byStem.end() && fewer->second.size() < candidates->size())
            candidates = &fewer->second;

    const std::string_view split = splitOfPath(path);
    const std::string innermost = innermostOf(path);
    const bool namesItsFolder = !innermost.empty() && m_folders.contains(innermost);
    Match best;
    for (const std::size_t index : *candidates) {
        const std::string_view picture = m_pictures[index];
        const std::string_view own = splitOfPath(picture);
        if ((!split.empty() && !own.empty() && own != split) ||
            (namesItsFolder && innermostOf(picture) != innermost))
            continue;
        const std::vector<std::string> theirs = foldersOf(picture);
        int score = (folderOf(picture) == folderOf(path) ? 8 : 0) +
                    (!own.empty() && own == split ? 2 : 0) +
                    (std::ranges::any_of(theirs, isImageFolder) ? 1 : 0);
        for (const std::string& folder : folders)
            score += std::ranges::contains(theirs, folder) ? 2 : 0;
        if (score > best.score)
            best = {{}, score};
        if (score == best.score)
            best.pictures.push_back(index);
    }
    return best;
}

} // namespace auglens
