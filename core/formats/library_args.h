#pragma once

#include "core/pipeline/pipeline.h"
#include "core/pipeline/schema.h"

namespace auglens {

/// A stage's arguments as its library should get them: in the schema's order, pairs as tuples,
/// `p` always, and none that the library would adjust with a warning. Those of a stage that is not
/// in the catalogue are unchanged.
Value libraryArgs(const Stage& stage);

/// A value in Python, by the name of its constant if it has one. `param` may be null.
std::string libraryCode(const Param* param, const Value& value);

} // namespace auglens
