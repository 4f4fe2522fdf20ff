#pragma once

#include "core/pipeline/transform.h"

namespace auglens {

const std::vector<Transform>& catalogue();
const std::vector<std::string>& catalogueTypes();
/// Null for an unknown type.
const Transform* findTransform(std::string_view type);

/// Whether a prefix names a library, and not a module of the user's own.
bool isLibraryPrefix(std::string_view prefix);
/// "Albumentations" for "albumentations"; any other prefix as it is.
std::string libraryTitle(std::string_view prefix);

} // namespace auglens
