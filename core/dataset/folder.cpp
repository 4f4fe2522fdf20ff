#include "core/dataset/folder.h"

#include "core/support/text.h"

#include <algorithm>
#include <set>

namespace auglens {
namespace fs = std::filesystem;

std::vector<std::string> listFiles(const Path& folder, Depth depth,
                                   std::vector<FileProblem>& problems,
                                   const std::stop_token& stop) {
    std::vector<std::string> names;
    std::set<Path> visited;
    // Linked folders wait until the real ones are done, so that a file keeps its real name.
    std::set<std::pair<bool, std::string>> pending{{false, ""}};
    while (!pending.empty() && !stop.stop_requested()) {
        const auto [linked, prefix] = pending.extract(pending.begin()).value();
        std::error_code error;
        const Path real = fs::canonical(folder / prefix, error);
        if (!error && !visited.insert(real).second)
            continue;
        for (fs::directory_iterator entry(folder / prefix, error), end; entry != end;
             entry.increment(error)) {
            const std::string name = entry->path().filename().string();
            std::error_code unknown;
            if (name.starts_with('.'))
                continue;
            if (entry->is_directory(unknown)) {
                if (depth == Depth::Recursive)
                    pending.emplace(linked || entry->is_symlink(unknown), prefix + name + '/');
            } else if (!entry->is_other(unknown)) { // reading a pipe would never end
                names.push_back(prefix + name);
            }
        }
        if (error)
            problems.push_back(
                {prefix.empty() ? "." : prefix, "cannot be read: " + error.message()});
    }
    std::ranges::sort(names, naturalLess);
    return names;
}

std::string prefixOf(const Path& folder, const Path& root) {
    // By name where that stays inside, because the way there may be through a link.
    Path relative = (fs::absolute(folder) / "")
                        .lexically_normal()
                        .lexically_relative((fs::absolute(root) / "").lexically_normal());
    if (relative.string().starts_with(".."))
        relative = fs::relative(folder, root);
    return relative == "." ? std::string() : (relative / "").generic_string();
}

bool hasSuffix(std::string_view name, const std::vector<std::string>& suffixes) {
    return std::ranges::any_of(suffixes, [name](const std::string& suffix) {
        return name.size() > suffix.size() &&
               lowered(name.substr(name.size() - suffix.size())) == suffix;
    });
}

const std::vector<std::string>& imageSuffixes() {
    static const std::vector<std::string> suffixes{".jpg", ".png",  ".jpeg", ".jfif", ".webp",
                                                   ".tif", ".tiff", ".bmp",  ".gif",  ".npy"};
    return suffixes;
}

} // namespace auglens
