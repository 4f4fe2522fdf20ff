#pragma once

#include "core/formats/import.h"

/// Finds the pipeline in a config of an OpenMMLab toolbox, or in a bare list.
namespace auglens::openmmlab {

/// Those on mmengine, as `--from` and `--to` name them.
bool isToolbox(std::string_view format);

/// A list of stages that a data set reads, and the keys that lead to it.
struct Slot {
    Value::List path;
    Value stages;
};
/// "train", "val" and "test", as far as the config has them.
std::vector<std::string> splitsOf(const Value& config);
/// In the order in which they run, so the innermost data set's first.
std::vector<Slot> slotsOf(const Value& config, const std::string& split);
/// Where the data_preprocessor is; empty if there is none.
Value::List preprocessorPath(const Value& config);

/// By the config's scope, or else by a stage that only one of them has; empty if neither tells.
std::string toolboxOf(const Value& config, const Value& stages);
/// `stages` is a list of dicts. `config` may add a data_preprocessor.
Pipeline fromList(const Value& stages, const std::string& toolbox, const Value& config);
/// The `input` section that the stages' loader implies; empty if there is none.
Value inputOfLoader(const std::vector<Stage>& stages);

/// What the rest of the config says: the input's settings, and the data set.
void addSurroundings(Imported& imported, const Value& config, const std::string& split,
                     const Path& file);

} // namespace auglens::openmmlab
