#include "app/console.h"

#include "core/formats/json.h"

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

void printJson(const Value& value) {
    std::fputs(toJson(value).c_str(), stdout);
}

} // namespace auglens::app
