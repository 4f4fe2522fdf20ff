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
inline Path verifyScript() {
    return installationRoot() / "share" / "auglens" / "verify" / "auglens_verify.py";
}
inline Path startingPreset() {
    return presetsFolder() / "detect.auglens.yaml";
}

} // namespace auglens
