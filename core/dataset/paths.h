#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

/// What the names in a data set say. Paths here are relative, with forward slashes.
namespace auglens {

std::string_view folderOf(std::string_view path);
std::string_view baseNameOf(std::string_view path);
/// The base name without its last ending.
std::string_view stemOf(std::string_view path);
/// The names of its folders, in lower case, outermost first.
std::vector<std::string> foldersOf(std::string_view path);

/// "train", "val" or "test" if one of the name's words says so, as in "valid" or
/// "instances_train2017"; else empty.
std::string_view splitWordIn(std::string_view name);
/// The same for the innermost folder that says so.
std::string_view splitOfPath(std::string_view path);

/// Whether a folder's name, in lower case, is one that pictures are usually kept under.
bool isImageFolder(std::string_view name);

/// Finds the pictures that a label or mask file belongs to.
class PictureFinder {
public:
    /// The paths must outlive it.
    explicit PictureFinder(std::vector<std::string_view> pictures);

    struct Match {
        /// Indices of the best ones; several if they tie.
        std::vector<std::size_t> pictures;
        int score = -1;
    };

    /// Among the pictures with that stem, those whose folders are most like the folders of `path`.
    /// None is taken from another split or class folder than `path` names.
    Match find(std::string_view stem, std::string_view path) const;

private:
    std::vector<std::string_view> m_pictures;
    std::unordered_map<std::string, std::vector<std::size_t>> m_byStem;
    /// The innermost folders of the pictures, and how many each holds.
    std::unordered_map<std::string, std::size_t> m_folders;
};

} // namespace auglens
