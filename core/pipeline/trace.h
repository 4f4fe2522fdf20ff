#pragma once

#include "core/ops/backend.h"
#include "core/pipeline/plan.h"

#include <map>
#include <stop_token>

namespace auglens {

/// A plan with the pixels after each stage. Copies are cheap, as they share plan and pixels.
class Trace {
public:
    /// Runs nothing yet, but takes over what `previous` computed with the same input and ops.
    Trace(Plan plan, std::shared_ptr<const Backend> backend, const Trace* previous = nullptr);

    /// Computes every stage up to a point of the plan. Returns false if stopped before that.
    bool runTo(const Snapshot& point, const std::stop_token& stop = {});
    bool runAll(const std::stop_token& stop = {}) { return runTo(*plan().end, stop); }

    /// Computes that point alone, fusing the stages since the last one that is known.
    void skipTo(const Snapshot& point);

    const Plan& plan() const { return *m_plan; }
    std::string device() const { return m_backend->name(); }

    /// Null if that point has not been computed.
    Image imageAt(const Snapshot& point, int lane = 0) const;

    /// Evenly spaced pixels of a point, computed or not, which after a resize saves making the
    /// rest. Null if the lane has not the picture's size there.
    Image thinnedAt(const Snapshot& point, int lane, int width, int height) const;

    struct Cost {
        double milliseconds = 0;
        /// The device had no kernel for one of the ops.
        bool ranOnCpu = false;
    };
    Cost costBetween(const Snapshot& from, const Snapshot& to) const;
    Cost costOf(const Step& step) const { return costBetween(*step.before, *step.after); }

private:
    struct Result {
        Image image;
        Cost cost;
    };

    void inherit(const Trace& previous);
    /// How many of its ops had run at the last result that is known, up to that point.
    std::size_t lastKnown(std::size_t lane, const Snapshot& point) const;
    void compute(std::size_t lane, std::size_t from, std::size_t to);

    std::shared_ptr<const Plan> m_plan;
    std::shared_ptr<const Backend> m_backend;
    /// For each lane, by the number of ops that have run; one entry for each end of a stage.
    std::vector<std::map<std::size_t, Result>> m_results;
};

} // namespace auglens
