#pragma once

#include "core/support/value.h"

namespace auglens {

/// Throws Error, starting with the line. Comments are passed over.
Value parseJson(const std::string& text);
/// Throws as parseJson() does, but builds nothing, and allows no comments.
void requireValidJson(const std::string& text);

/// For text that parseJson() accepts.
bool jsonHasComments(const std::string& text);
/// ASCII only, so that Python reads it under any locale. Throws Error for a NaN or an infinity.
std::string toJson(const Value& value, int indent = 2);

} // namespace auglens
