#pragma once

#include "core/pipeline/pipeline.h"

/// Changes to a pipeline's tree. An id that does not exist throws Error, as does passing a limit.
namespace auglens {

/// A gap among the children of `parent`, or of the pipeline if that is empty.
struct Place {
    std::string parent;
    std::size_t index = 0;
};

Place placeOf(const Pipeline& pipeline, std::string_view id);
/// Where a stage added "here" belongs: last inside a container, after any other stage, and at the
/// end if `id` is empty.
Place placeAfter(const Pipeline& pipeline, std::string_view id);

/// One row up or down from a stage's own place, which may lead into or out of a container.
Place placeAbove(const Pipeline& pipeline, const Place& own);
Place placeBelow(const Pipeline& pipeline, const Place& own);

/// A stage of a catalogue type, with starting values for the arguments that have no default.
Stage newStage(std::string_view type);

/// These two return the new stage's id.
std::string insertStage(Pipeline& pipeline, const Place& place, Stage stage);
std::string duplicateStage(Pipeline& pipeline, std::string_view id);
Stage removeStage(Pipeline& pipeline, std::string_view id);
/// `place` is counted before the stage is taken out.
void moveStage(Pipeline& pipeline, std::string_view id, Place place);

/// Takes the type and the arguments, and the stages inside if there were none.
void replaceStage(Pipeline& pipeline, std::string_view id, Stage stage);
void removeDisabled(std::vector<Stage>& stages);

/// A sentence for each difference, as far as it matters to training.
std::vector<std::string> changesBetween(Pipeline before, Pipeline after);

/// Whether stages can be put inside this one.
bool holdsStages(const Stage& stage);

} // namespace auglens
