#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace auglens {

using Path = std::filesystem::path;

// Failures throw Error with the cause alone; the caller knows how to name the file.

std::ifstream openFile(const Path& file);
/// Refuses a file larger than `limit` bytes before reading it.
/// The result has room for `spare` more.
std::string readFile(const Path& file, std::uint64_t limit, std::size_t spare = 0);
/// The same, without a UTF-8 byte-order mark, and with "\n" at the end of every line.
std::string readText(const Path& file, std::uint64_t limit);

/// Afterwards the file holds either all of `bytes` or what it held before. Follows a symbolic
/// link and keeps the permissions. The error names the file.
void writeFileAtomically(const Path& file, std::string_view bytes);

/// The same for files that only this program writes: it makes the folders, does not wait for the
/// disk, and leaves nothing behind that writing the file again does not take away.
void writeOwnFile(const Path& file, std::string_view bytes);

/// The ending with its dot, in lower case.
std::string suffixOf(const Path& file);
/// Whether `path` is `folder` or lies in it, after resolving links. `path` need not exist.
bool isInside(const Path& path, const Path& folder);

/// The folder that holds `bin`, `lib` and `share`, found from the running executable.
Path installationRoot();

} // namespace auglens
