#pragma once

#include "core/formats/export.h"

/// The training settings of Ultralytics 8.4.25, whose steps and their order are fixed.
namespace auglens {

/// An args.yaml, or a file with some of its augmentation settings.
bool isUltralyticsSettings(const Value& document);
/// What is left out has the library's default.
Imported fromUltralytics(const Value& settings, const Path& file);
Export toUltralytics(const Pipeline& pipeline, Syntax syntax);

} // namespace auglens
