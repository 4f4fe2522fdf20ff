#pragma once

#include "core/pipeline/problem.h"
#include "core/support/value.h"

#include <cstdio>

namespace auglens::app {

/// Control characters in the text, which may come from a file's name, are shown as "?".
void printLine(std::string_view text, std::FILE* stream = stdout);
/// "error: ..." with the first word in colour on a terminal, unless NO_COLOR is set.
void printMessage(Severity severity, std::string_view text, std::FILE* stream = stdout);
void printJson(const Value& value);

} // namespace auglens::app
