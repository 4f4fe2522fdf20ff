#pragma once

#include "core/checks/check.h"
#include "core/formats/import.h"

namespace auglens {

enum class Fidelity : std::uint8_t { Exact, Close, Impossible };
std::string_view nameOf(Fidelity fidelity);

struct ExportedStage {
    std::string id;
    std::string type;
    Fidelity fidelity = Fidelity::Exact;
    std::string note;
};

struct Export {
    /// Empty if it is blocked.
    std::string text;
    /// For a child config: the same pipeline as a list, which loads from any folder.
    std::string standalone;
    /// The stages that are written, parents first.
    std::vector<ExportedStage> stages;
    /// One sentence for each error or impossible stage, naming the stage.
    std::vector<std::string> blockers;
    /// What the user must know about the file as a whole.
    std::vector<std::string> notes;
    std::string format;
    /// Classes and functions that the text names and the user must supply.
    std::vector<std::string> ownNames;
    /// What the text holds, in the library's own stages.
    Pipeline written;
};

struct ExportOptions {
    /// For OpenMMLab: the config to inherit from. If null, the result is a pipeline list.
    const ParentConfig* parent = nullptr;
    /// Where the text will be written, if that is known.
    Path out;
};

/// Whether an export in this format can inherit from a config.
bool canInherit(std::string_view format);

/// `format` is one of formatNames(). Our own format keeps everything and is never blocked; the
/// others leave out pins and disabled stages, and are checked against `inputs` first.
Export exportPipeline(const Pipeline& pipeline, std::string_view format, Syntax syntax,
                      std::span<const CheckInput> inputs = {}, const ExportOptions& options = {});

/// The text that saving writes.
std::string nativeText(const Pipeline& pipeline, Syntax syntax);

} // namespace auglens
