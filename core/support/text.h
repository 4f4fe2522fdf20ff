#pragma once

#include <chrono>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>
#include <vector>

namespace auglens {

std::string formatArguments(std::string_view pattern, std::format_args arguments);

/// std::format, with its machinery compiled once instead of in every file.
template <class... Arguments>
std::string fmt(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    return formatArguments(pattern.get(), std::make_format_args(arguments...));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
/// Lowers ASCII letters only.
std::string lowered(std::string_view text);
/// Without the white space at its ends.
std::string_view trimmed(std::string_view text);

/// Each line, trimmed.
std::vector<std::string_view> linesOf(std::string_view text);

/// Turns offsets in a text into line numbers. Each offset must be no less than the last.
class LineCounter {
public:
    explicit LineCounter(std::string_view text) : m_text(text) {}

    int at(std::size_t offset);
    /// "line 3", with the column too if the line is long.
    std::string placeOf(std::size_t offset);

private:
    std::string_view m_text;
    std::size_t m_offset = 0;
    std::size_t m_lineStart = 0;
    int m_line = 1;
};

/// "1 image", "2 images".
std::string counted(std::size_t count, std::string_view noun);
/// "37.5%", "0.02%"; only all is "100%", and only none "0%".
std::string percentText(double share);
/// "120 of 5000, 3 min left".
std::string progressText(std::int64_t done, std::int64_t all, std::chrono::duration<double> taken);
/// "512 B", "1.5 MiB".
std::string formatBytes(std::uint64_t bytes);

/// " Did you mean “x”?" for the nearest of `known`, or nothing if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

/// Orders "2" before "10" and ignores letter case, except to break a tie.
bool naturalLess(std::string_view left, std::string_view right);

} // namespace auglens
