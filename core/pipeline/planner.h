#pragma once

#include "core/pipeline/draws.h"
#include "core/pipeline/input.h"
#include "core/pipeline/plan.h"
#include "core/pipeline/resolved.h"

#include <map>

namespace auglens {

/// Makes one stage run whatever the draws say, and keeps some of its draws still.
struct Hold {
    std::string stage;
    std::vector<std::string> draws;
    /// From 0 for the low end of their range to 1.
    double at = 0;
    bool operator==(const Hold&) const = default;
};

/// One stage's part in an earlier run: our recorded values, or a library's random calls.
struct StageReplay {
    Value draws;
    std::optional<std::vector<double>> tape;
};
using Replay = std::map<std::string, StageReplay>;

enum class Pins : std::uint8_t { Ignore, Use };

/// The samples that a stage may mix in. With none, a sample is its own partner.
struct Partners {
    std::size_t count = 0;
    /// Its name and the sample. Throws Error if it cannot be read.
    std::function<std::pair<std::string, Sample>(std::size_t)> load;
};

struct PlanOptions {
    /// The pipeline's own if unset.
    std::optional<std::int64_t> seed;
    std::int64_t epoch = 0;
    Pins pins = Pins::Ignore;
    std::optional<Hold> hold;
    /// Takes the place of pins for the stages that it names.
    Replay replay;
    std::optional<Sweep> sweep;
    Partners partners;
};

/// Turns samples into plans. It is immutable, so threads may share one.
class Planner {
public:
    explicit Planner(Pipeline pipeline);
    Planner(const Planner&) = delete;
    Planner& operator=(const Planner&) = delete;

    /// Needs no pixels. A stage that fails ends the plan; nothing is thrown.
    Plan plan(const Sample& sample, const std::string& name, const PlanOptions& options = {}) const;

    /// Whether a stage that can run looks at masks or outlines to place or to filter.
    bool readsMasks() const;

    const Pipeline& pipeline() const { return m_pipeline; }
    const InputSpec& input() const { return m_input; }
    const std::vector<ResolvedStage>& stages() const { return m_stages; }

private:
    Pipeline m_pipeline;
    InputSpec m_input;
    std::vector<ResolvedStage> m_stages;
};

} // namespace auglens
