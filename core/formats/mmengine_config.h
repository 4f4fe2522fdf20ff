#pragma once

#include "core/support/files.h"
#include "core/support/value.h"

namespace auglens {

/// The variables of a config with all that it inherits, as mmengine resolves them, but without
/// running anything. `file` places the bases, and is empty for pasted text. Throws Error.
Value resolveConfig(const std::string& source, const Path& file, const Value& given = {});

} // namespace auglens
