#include "core/support/files.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include <unistd.h>

namespace auglens {
namespace fs = std::filesystem;
namespace {

std::error_code lastError() {
    return {errno, std::generic_category()};
}

enum class Writing : std::uint8_t { NewAndSynced, Quick };

std::error_code writeBytes(const Path& file, std::string_view bytes, Writing how) {
    std::FILE* stream = std::fopen(file.c_str(), how == Writing::Quick ? "wb" : "wbx");
    if (!stream)
        return lastError();
    std::error_code error;
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size() ||
        std::fflush(stream) != 0 || (how == Writing::NewAndSynced && fsync(fileno(stream)) != 0))
        error = lastError();
    if (std::fclose(stream) != 0 && !error)
        error = lastError();
    return error;
}

std::error_code replaceFile(const Path& file, std::string_view bytes) {
    std::error_code error;
    const Path target = fs::weakly_canonical(file, error);
    if (error)
        return error;
    std::error_code absent;
    const fs::file_status previous = fs::status(target, absent);
    // A rename would replace a device, a pipe or a read-only file without complaint.
    if (fs::is_directory(previous))
        return std::make_error_code(std::errc::is_a_directory);
    if (fs::exists(previous) && !fs::is_regular_file(previous))
        return std::make_error_code(std::errc::operation_not_supported);
    if (fs::exists(previous) && access(target.c_str(), W_OK) != 0)
        return lastError();

    const Path temporary = target.parent_path() / fmt(".auglens-{:08x}", std::random_device()());
    error = writeBytes(temporary, bytes, Writing::NewAndSynced);
    if (!error && fs::exists(previous))
        fs::permissions(temporary, previous.permissions(), error);
    if (!error)
        fs::rename(temporary, target, error);
    if (error)
        fs::remove(temporary, absent);
    return error;
}

} // namespace

std::ifstream openFile(const Path& file) {
    std::error_code error;
    if (fs::is_directory(file, error))
        throw Error("this is a folder, not a file");
    std::ifstream stream(file, std::ios::binary);
    if (!stream)
        throw Error("cannot be read: " + lastError().message());
    return stream;
}

std::string readFile(const Path& file, std::uint64_t limit, std::size_t spare) {
    std::ifstream stream = openFile(file);
    std::error_code error;
    const std::uint64_t size = fs::file_size(file, error);
    if (error)
        throw Error("cannot be read: " + error.message());
    if (size > limit)
        throw Error(fmt("its {} are past the limit of {}", formatBytes(size), formatBytes(limit)));
    std::string bytes(size + spare, '\0');
    bytes.resize(size);
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
        throw Error("cannot be read to its end");
    return bytes;
}

std::string readText(const Path& file, std::uint64_t limit) {
    std::string text = readFile(file, limit);
    if (text.starts_with("\xEF\xBB\xBF"))
        text.erase(0, 3);
    for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1))
        if (text[at + 1] != '\n')
            text[at] = '\n';
    return text;
}

void writeFileAtomically(const Path& file, std::string_view bytes) {
    if (const std::error_code error = replaceFile(fs::absolute(file), bytes))
        throw Error(
            fmt("{}: cannot be written: {}. Nothing was changed.", file.string(), error.message()));
}

void writeOwnFile(const Path& file, std::string_view bytes) {
    const Path temporary =
        file.parent_path() / fmt(".{:x}.part", std::hash<std::string>()(file.filename().string()));
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    if (!error)
        error = writeBytes(temporary, bytes, Writing::Quick);
    if (!error)
        fs::rename(temporary, file, error);
    if (std::error_code absent; error) {
        fs::remove(temporary, absent);
        throw Error(fmt("{}: cannot be written: {}.", file.string(), error.message()));
    }
}

std::string suffixOf(const Path& file) {
    return lowered(file.extension().string());
}

bool isInside(const Path& path, const Path& folder) {
    const Path relative =
        fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::canonical(folder));
    return !relative.empty() && *relative.begin() != "..";
}

Path installationRoot() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

} // namespace auglens
