#pragma once

#include "core/pipeline/planner.h"
#include "core/pipeline/stage_context.h"

namespace auglens {

/// The state of one walk through a pipeline. Transforms reach it through StageContext.
class PlanBuilder {
public:
    PlanBuilder(const Planner& planner, const Sample& sample, const std::string& name,
                const PlanOptions& options);
    /// Runs the outermost stages that begin before `end`.
    Plan build(std::size_t end = SIZE_MAX) &&;

private:
    friend class StageContext;

    /// Thrown by StageContext to leave a transform early.
    struct Interruption {
        Outcome outcome;
        Problem problem;
    };

    /// A container may run a stage more than once.
    struct Visits {
        std::size_t count = 0;
        std::size_t tapeUsed = 0;
    };

    void run(std::size_t index, const Scope& scope, Gate gate);
    Outcome perform(std::size_t index, const Scope& scope, Gate gate);
    bool passesGate(std::size_t index, Draws& draws, Gate gate) const;
    void interrupt(std::size_t index, Interruption interruption);
    Steering steeringFor(std::size_t index) const;
    void recordVisit(std::size_t index, const Draws& draws, bool hasRun);
    bool leadsToHeld(std::size_t index) const;
    void markSubtree(std::size_t index, Outcome outcome);
    const SnapshotPtr& snapshot();
    void append(Raster& raster, const Op& op);
    /// Gives `change` a copy of the objects, if there are any; what it adds to the history is this
    /// stage's doing.
    void changeObjects(std::size_t index, const std::function<void(Objects&, History&)>& change);
    void filterLabels(std::size_t index, const LabelRules& rules, Moment moment);

    const Planner& m_planner;
    const PlanOptions& m_options;
    const Sample& m_input;
    /// Partners have partners too, and all of them share this count.
    std::shared_ptr<int> m_partnerCount;
    Plan m_plan;
    std::vector<Visits> m_visits;
    Sample m_sample;
    ImageInfo m_image;
    ObjectsPtr m_objects;
    /// Null whenever the sample has changed since it was taken.
    SnapshotPtr m_snapshot;
    std::uint64_t m_key = 0;
    std::size_t m_heldIndex = 0;
    bool m_inDoubt = false;
    bool m_stopped = false;
    bool m_itemsAreOpen = false;
};

} // namespace auglens
