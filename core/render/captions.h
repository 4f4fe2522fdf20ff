#pragma once

#include "core/pipeline/plan.h"

/// The words under a stage's picture, the same in the window and on the sheet.
namespace auglens {

/// "640×480 uint8 RGB", "224×224 float32 RGB CHW".
std::string imageCaption(const ImageInfo& info);
/// A stage's name; inside a OneOf, "OneOf › Blur".
std::string stepTitle(const Plan& plan, std::size_t index);
/// One drawn value, short.
std::string drawCaption(const Value& value);

/// The draws, or why the stage did not run.
std::string drawsCaption(const Step& step);
std::string timeCaption(double milliseconds);

} // namespace auglens
