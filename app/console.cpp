#include "app/console.h"

#include "core/formats/json.h"
#include "core/support/text.h"

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

namespace auglens::app {
namespace {

bool takesColor(std::FILE* stream) {
    const char* refusal = std::getenv("NO_COLOR");
    return isatty(fileno(stream)) != 0 && (!refusal || *refusal == '\0');
}

} // namespace

void printLine(std::string_view text, std::FILE* stream) {
    std::string line(text);
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, '?');
    std::fprintf(stream, "%s\n", line.c_str());
}

void printMessage(Severity severity, std::string_view text, std::FILE* stream) {
    constexpr std::array colors{"\x1b[1;31m", "\x1b[1;33m", "\x1b[1;36m"};
    const std::string label(nameOf(severity));
    if (takesColor(stream))
        std::fprintf(stream, "%s%s:\x1b[0m ", colors[static_cast<int>(severity)], label.c_str());
    else
        std::fprintf(stream, "%s: ", label.c_str());
    printLine(text, stream);
}

bool ProgressLine::isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

void ProgressLine::show(std::int64_t done, std::int64_t all) {
    const auto now = std::chrono::steady_clock::now();
    if (!m_isShown || now - m_updated < std::chrono::milliseconds(100))
        return;
    m_updated = now;
    std::fprintf(stderr, "\r%s\x1b[K", progressText(done, all, now - m_started).c_str());
}

void ProgressLine::clear() const {
    if (m_isShown)
        std::fputs("\r\x1b[K", stderr);
}

void printJson(const Value& value) {
    std::fputs(toJson(value).c_str(), stdout);
}

} // namespace auglens::app
