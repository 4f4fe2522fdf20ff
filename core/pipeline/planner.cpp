#include "core/pipeline/planner.h"

#include "core/pipeline/plan_builder.h"

namespace auglens {

Planner::Planner(Pipeline pipeline)
    : m_pipeline(std::move(pipeline)), m_input(InputSpec::from(m_pipeline.input)),
      m_stages(resolveStages(m_pipeline)) {}

Plan Planner::plan(const Sample& sample, const std::string& name,
                   const PlanOptions& options) const {
    return PlanBuilder(*this, sample, name, options).build();
}

bool Planner::readsMasks() const {
    return m_input.mayPass(Target::Mask) &&
           std::ranges::any_of(m_stages, [](const ResolvedStage& each) {
               return each.enabled && each.transform && each.transform->schema.readsMasks;
           });
}

} // namespace auglens
