#pragma once

#include "core/pipeline/pipeline.h"
#include "core/support/error.h"
#include "core/support/files.h"

#include <optional>

namespace auglens {

enum class Syntax : std::uint8_t { Yaml, Json, Python };
/// By the file's ending; unset for any other than .yaml, .yml, .json and .py.
std::optional<Syntax> syntaxOf(const Path& file);

/// The names that `--from` and `--to` take.
const std::vector<std::string>& formatNames();

struct Imported {
    Pipeline pipeline;
    /// The file is in our own format, so saving may replace it.
    bool isNative = false;
    bool hasComments = false;
};

/// The file does not say which library its stages are from.
class AmbiguousFormat : public Error {
public:
    using Error::Error;
};

/// Never executes the file. `from` is empty or one of formatNames(). Errors name the file, and the
/// line where that is known.
Imported importPipeline(const Path& file, std::string_view from = {});
Imported importText(const std::string& text, Syntax syntax, std::string_view from = {});

} // namespace auglens
