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

struct ImportOptions {
    /// Empty, or one of formatNames().
    std::string from;
    /// Which of a Python file's pipelines; by default the first with "train" in its name, else the
    /// first. Of an OpenMMLab config: "train", "val" or "test".
    std::string select;
    /// Values for a Python file's variables, by name.
    Value values;
    /// The major version of Albumentations that trains, where the file does not say; 0 for unknown,
    /// which is read as 2.
    int libraryVersion = 0;
};

struct ParentConfig {
    Path file;
    std::string split;
    /// As it resolves.
    Value config;
};

struct Imported {
    Pipeline pipeline;
    /// The file is in our own format, so saving may replace it.
    bool isNative = false;
    bool hasComments = false;
    /// The file does not say which Albumentations trains, and has what only version 1 takes.
    bool mayBeVersion1 = false;
    /// What was changed in order to keep the meaning of version 1.
    std::vector<std::string> notes;
    /// The data set that the file names; `images` is empty unless it was found.
    struct {
        Path images;
        Path labels;
        Path masks;
    } dataset;
    /// Set for a whole OpenMMLab config, from which an export can inherit.
    std::optional<ParentConfig> parent;
};

/// The file does not say which library its stages are from.
class AmbiguousFormat : public Error {
public:
    AmbiguousFormat(const std::string& message, std::vector<std::string> formats)
        : Error(message), formats(std::move(formats)) {}

    std::vector<std::string> formats;
};

/// Never executes the file. Throws python::Unknown, with a name, where a value for it would help.
/// Errors name the file, and the
/// line where that is known.
Imported importPipeline(const Path& file, const ImportOptions& options = {});
Imported importText(const std::string& text, Syntax syntax, const ImportOptions& options = {},
                    const Path& file = {});

/// The names of the pipelines in Python source, the default one first.
std::vector<std::string> pipelinesIn(const std::string& source, const Path& file = {});

/// The pipeline that a Python file validates with, beside the one that `options` selects.
struct Validation {
    std::string name;
    Pipeline pipeline;
};

/// Unset if there is none that can be read, or the selected one is not for training.
std::optional<Validation> validationIn(const Path& file, ImportOptions options);

} // namespace auglens
