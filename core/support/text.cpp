#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

namespace auglens {
namespace {

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::size_t editDistance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> row(right.size() + 1);
    std::ranges::iota(row, 0);
    for (const char letter : left) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(right[i - 1]) ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

std::string_view lastPart(std::string_view dotted) {
    return dotted.substr(dotted.rfind('.') + 1);
}

/// Removes the leading digits from `text`, and returns them without leading zeros.
std::string_view takeNumber(std::string_view& text) {
    const auto length = std::ranges::find_if_not(text, isDigit) - text.begin();
    std::string_view digits = text.substr(0, length);
    text.remove_prefix(length);
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

} // namespace

std::string formatArguments(std::string_view pattern, std::format_args arguments) {
    return std::vformat(pattern, arguments);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) {
        if (&part != parts.data())
            joined += separator;
        joined += part;
    }
    return joined;
}

std::string lowered(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower);
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    for (const auto line : std::views::split(text, '\n'))
        lines.push_back(trimmed(std::string_view(line)));
    return lines;
}

int LineCounter::at(std::size_t offset) {
    const std::string_view before = m_text.substr(0, offset);
    for (std::size_t end = before.find('\n', m_offset); end != std::string_view::npos;
         end = before.find('\n', end + 1)) {
        m_lineStart = end + 1;
        ++m_line;
    }
    m_offset = std::max(m_offset, before.size());
    return m_line;
}

std::string LineCounter::placeOf(std::size_t offset) {
    const int line = at(offset);
    const std::size_t column = offset - m_lineStart + 1;
    return column > 80 ? fmt("line {}, column {}", line, column) : fmt("line {}", line);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percentText(double share) {
    if (share > 0 && share < 1e-4)
        return "<0.01%";
    return fmt("{:.{}g}%", share < 1 ? std::min(100 * share, 99.9) : 100 * share,
               share < 0.1 ? 2 : 3);
}

std::string progressText(std::int64_t done, std::int64_t all, std::chrono::duration<double> taken) {
    const double seconds = taken.count() * static_cast<double>(all - done) /
                           static_cast<double>(std::max<std::int64_t>(1, done));
    return fmt("{} of {}, {} left", done, all,
               seconds < 90     ? fmt("{:.0f} s", std::ceil(seconds))
               : seconds < 5400 ? fmt("{:.0f} min", seconds / 60)
                                : fmt("{:.1f} h", seconds / 3600));
}

std::string formatBytes(std::uint64_t bytes) {
    if (bytes < 1024)
        return fmt("{} B", bytes);
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1023.95 && unit + 1 < units.size(); ++unit)
        amount /= 1024;
    return fmt("{:.1f} {}", amount, units[unit]);
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
    constexpr std::size_t longestName = 200;
    if (typed.size() > longestName)
        return {};
    // Names are compared without their prefix, which only breaks ties.
    const std::string name = lowered(lastPart(typed));
    const std::string* nearest = nullptr;
    std::pair<std::size_t, std::size_t> best;
    for (const std::string& candidate : known) {
        const std::string other = lowered(lastPart(candidate));
        const std::pair distance{editDistance(name, other), editDistance(typed, candidate)};
        const bool near = distance.first <= std::max<std::size_t>(2, name.size() / 3) ||
                          (name.size() >= 3 && other.contains(name)) ||
                          (other.size() >= 3 && name.contains(other));
        if (near && (!nearest || distance < best)) {
            nearest = &candidate;
            best = distance;
        }
    }
    return nearest ? fmt(" Did you mean “{}”?", *nearest) : std::string();
}

bool naturalLess(std::string_view left, std::string_view right) {
    std::string_view a = left;
    std::string_view b = right;
    while (!a.empty() && !b.empty()) {
        if (isDigit(a[0]) && isDigit(b[0])) {
            const std::string_view first = takeNumber(a);
            const std::string_view second = takeNumber(b);
            if (first != second)
                return std::pair(first.size(), first) < std::pair(second.size(), second);
        } else if (lower(a[0]) != lower(b[0])) {
            return static_cast<unsigned char>(lower(a[0])) <
                   static_cast<unsigned char>(lower(b[0]));
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.size() != b.size() ? a.size() < b.size() : left < right;
}

} // namespace auglens
