#pragma once

#include "core/support/files.h"

namespace auglens {

/// The presets and sample pictures that are installed with the program.
inline Path presetsFolder() {
    return installationRoot() / "share" / "auglens" / "presets";
}
inline Path samplesFolder() {
    return installationRoot() / "share" / "auglens" / "samples";
}
inline Path startingPreset() {
    return presetsFolder() / "detect.auglens.yaml";
}

} // namespace auglens
