#pragma once

#include "core/support/value.h"

#include <expected>
#include <map>

/// Reads Python source without running it. It evaluates literals, dict(), variables, subscripts,
/// unpacking and arithmetic.
namespace auglens {

/// Each top-level variable with its value, or why that is not known, starting with the line.
using PythonVariables = std::map<std::string, std::expected<Value, std::string>>;

/// Other statements are passed over, and a variable that one of them may change becomes unknown.
/// Throws Error only if the text is not Python.
PythonVariables readPythonVariables(std::string_view source);

/// The value of one expression. Throws Error if it is not known.
Value evaluatePython(std::string_view expression);

} // namespace auglens
