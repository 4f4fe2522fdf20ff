#pragma once

#include "core/pipeline/problem.h"
#include "core/support/value.h"

#include <chrono>
#include <cstdio>

namespace auglens::app {

/// Control characters in the text, which may come from a file's name, are shown as "?".
void printLine(std::string_view text, std::FILE* stream = stdout);
/// "error: ..." with the first word in colour on a terminal, unless NO_COLOR is set.
void printMessage(Severity severity, std::string_view text, std::FILE* stream = stdout);
void printJson(const Value& value);

/// One line on standard error that is rewritten as a job goes on, if that is a terminal.
class ProgressLine {
public:
    void show(std::int64_t done, std::int64_t all);
    void clear() const;

private:
    std::chrono::steady_clock::time_point m_started = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point m_updated = m_started;
    bool m_isShown = isTerminal(stderr);

    static bool isTerminal(std::FILE* stream);
};

} // namespace auglens::app
