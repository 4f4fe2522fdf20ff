#pragma once

#include "core/support/value.h"

/// The libraries' constants, and what stands for them in a pipeline.
namespace auglens::python {

/// By its full name, from whichever module; null if it is not known.
const Value* constantNamed(std::string_view fullName);
/// The constant whose name begins with `prefix`, as an export spells it; empty if there is none.
std::string nameOfConstant(std::string_view prefix, const Value& value);

} // namespace auglens::python
