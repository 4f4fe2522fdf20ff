#include "core/pipeline/plan_builder.h"

#include "core/support/text.h"

#include <algorithm>
#include <stdexcept>

namespace auglens {
namespace {

/// Holds the draws of each run, for a stage that ran more than once.
constexpr std::string_view repeatedRuns = "runs";
/// Repeats multiply through nested containers.
constexpr std::size_t mostRuns = 100;

} // namespace

PlanBuilder::PlanBuilder(const Planner& planner, const Sample& sample, const std::string& name,
                         const PlanOptions& options)
    : m_planner(planner), m_options(options), m_input(sample), m_visits(planner.stages().size()) {
    m_plan.sampleName = name;
    m_plan.seed = options.seed.value_or(planner.pipeline().seed);
    m_plan.epoch = options.epoch;
    m_key = keyWith(keyWith(keyWith(0, m_plan.seed), name), options.epoch);

    m_plan.lanes.emplace_back();
    m_sample = sample.mapped([&](const std::string& path, Sample::Content content) {
        if (auto* raster = std::get_if<Raster>(&content)) {
            if (path == item::image)
                m_image = raster->info;
            else
                m_plan.lanes.emplace_back();
            raster->lane = path == item::image ? 0 : static_cast<int>(m_plan.lanes.size()) - 1;
            m_plan.lanes[raster->lane].input = std::exchange(raster->pixels, {});
        }
        return content;
    });

    if (const auto* objects = m_sample.get<ObjectsPtr>(item::objects))
        m_objects = *objects;
    if (const auto* mask = m_sample.get<Raster>(item::mask))
        m_plan.maskLane = mask->lane;
    if (const auto* instances = m_sample.get<Raster>(item::instances))
        m_plan.instanceLane = instances->lane;

    m_heldIndex = planner.stages().size();
    m_plan.steps.reserve(planner.stages().size());
    for (const ResolvedStage& resolved : planner.stages()) {
        if (options.hold && options.hold->stage == resolved.stage->id)
            m_heldIndex = m_plan.steps.size();
        m_plan.steps.push_back({.id = resolved.stage->id,
                                .type = resolved.stage->type,
                                .depth = resolved.depth,
                                .isContainer = !resolved.stage->stages.empty()});
    }
}

Plan PlanBuilder::build(std::size_t end) && {
    m_plan.start = snapshot();
    Scope scope;
    for (const Item& each : m_sample.items())
        if (each.name.starts_with(item::furtherMask))
            scope.masks.push_back(each.name);
    for (std::size_t index = 0; index < std::min(end, m_plan.steps.size());
         index = m_planner.stages()[index].end)
        run(index, scope, Gate::Drawn);
    m_plan.end = snapshot();
    return std::move(m_plan);
}

const SnapshotPtr& PlanBuilder::snapshot() {
    if (!m_snapshot) {
        Snapshot state{m_sample, m_image, m_objects};
        for (const Lane& lane : m_plan.lanes)
            state.opCounts.push_back(lane.ops.size());
        m_snapshot = std::make_shared<const Snapshot>(std::move(state));
    }
    return m_snapshot;
}

void PlanBuilder::append(Raster& raster, const Op& op) {
    raster.info = infoAfter(op, raster.info);
    m_plan.lanes[raster.lane].ops.push_back(op);
    if (raster.lane == 0)
        m_image = raster.info;
    m_snapshot.reset();
}

void PlanBuilder::changeObjects(std::size_t index,
                                const std::function<void(Objects&, History&)>& change) {
    if (!m_objects)
        return;
    auto changed = std::make_shared<Objects>(*m_objects);
    History events;
    change(*changed, events);
    for (ObjectEvent& event : events)
        event.step = index;
    m_plan.history.append_range(events);
    m_objects = std::move(changed);
    if (m_sample.find(item::objects))
        m_sample.set(item::objects, m_objects);
    m_snapshot.reset();
}

void PlanBuilder::filterLabels(std::size_t index, const LabelRules& rules, Moment moment) {
    if (rules.boxes || rules.keypoints)
        changeObjects(index, [&](Objects& objects, History& history) {
            filterObjects(objects, rules, moment, m_image.width, m_image.height, history);
        });
}

/// Gives a stage and all inside it an outcome that changes nothing, until they are run.
void PlanBuilder::markSubtree(std::size_t index, Outcome outcome) {
    for (std::size_t inner = index; inner < m_planner.stages()[index].end; ++inner) {
        if (m_visits[inner].count > 0)
            continue;
        Step& step = m_plan.steps[inner];
        step.outcome = m_planner.stages()[inner].enabled ? outcome : Outcome::Disabled;
        step.inDoubt = m_inDoubt;
        step.before = step.after = snapshot();
    }
}

bool PlanBuilder::leadsToHeld(std::size_t index) const {
    return index <= m_heldIndex && m_heldIndex < m_planner.stages()[index].end;
}

Steering PlanBuilder::steeringFor(std::size_t index) const {
    const Stage& stage = *m_planner.stages()[index].stage;
    const Visits& visits = m_visits[index];
    Steering steering{.sweep = m_options.sweep};
    if (m_options.hold && m_options.hold->stage == stage.id) {
        steering.held = m_options.hold->draws;
        steering.heldAt = m_options.hold->at;
    }
    if (const auto found = m_options.replay.find(stage.id); found != m_options.replay.end()) {
        const StageReplay& replay = found->second;
        steering.fixed = &replay.draws;
        if (const Value::List& runs = replay.draws[repeatedRuns].list(); visits.count < runs.size())
            steering.fixed = &runs[visits.count];
        if (replay.tape)
            steering.tape = std::span(*replay.tape).subspan(visits.tapeUsed);
    } else if (m_options.pins == Pins::Use) {
        steering.fixed = &stage.pin;
    }
    return steering;
}

void PlanBuilder::run(std::size_t index, const Scope& scope, Gate gate) {
    markSubtree(index, m_stopped ? Outcome::NotReached : Outcome::Skipped);
    const ResolvedStage& resolved = m_planner.stages()[index];
    if (m_stopped || !resolved.enabled)
        return;

    Step& step = m_plan.steps[index];
    if (!resolved.transform) {
        markSubtree(index, Outcome::NotPreviewed);
        step.reason = "This stage is not in the catalogue.";
        m_inDoubt = true;
    } else if (!resolved.refusal.empty()) {
        step.outcome = Outcome::Failed;
        step.reason = resolved.refusal;
        m_stopped = true;
    } else {
        try {
            step.outcome = perform(index, scope, leadsToHeld(index) ? Gate::Held : gate);
        } catch (const Interruption& interruption) {
            interrupt(index, interruption);
        } catch (const std::length_error& error) {
            interrupt(index, {Outcome::Failed,
                              {Severity::Error, "size-limit", fmt("Here {}.", error.what())}});
        } catch (const std::invalid_argument& error) {
            interrupt(index,
                      {Outcome::Failed,
                       {Severity::Error, "cannot-run", fmt("This cannot run: {}.", error.what())}});
        }
    }
    if (!m_stopped) // the library filters after a skipped stage too
        filterLabels(index, scope.rules, Moment::AfterStage);
    step.after = snapshot();
}

void PlanBuilder::recordVisit(std::size_t index, const Draws& draws, bool hasRun) {
    Step& step = m_plan.steps[index];
    Visits& visits = m_visits[index];
    visits.tapeUsed += draws.tapeUsed();
    if (visits.count++ == 0) {
        step.draws = draws.recorded();
        return;
    }
    const auto withGate = [](Value values, bool applied) {
        values.set(appliedDraw, applied);
        return values;
    };
    Value::List runs = visits.count > 2
                           ? step.draws[repeatedRuns].list()
                           : Value::List{withGate(step.draws, step.outcome == Outcome::Applied)};
    runs.push_back(withGate(draws.recorded(), hasRun));
    step.draws = Value::Map{{std::string(repeatedRuns), std::move(runs)}};
}

bool PlanBuilder::passesGate(std::size_t index, Draws& draws, Gate gate) const {
    const ResolvedStage& stage = m_planner.stages()[index];
    const Schema& schema = stage.transform->schema;
    if (gate == Gate::Held || schema.gating == Schema::Gating::Never ||
        !schema.param(schema.gate) ||
        (gate == Gate::Forced && schema.gating == Schema::Gating::Usual))
        return true;
    // Albumentations spends a random call on a certain outcome only in its containers.
    const bool isFree = (stage.p <= 0 || stage.p >= 1) && !schema.isContainer &&
                        schema.gating == Schema::Gating::Usual && steeringFor(index).tape;
    return isFree ? stage.p >= 1 : draws.gate(stage.p);
}

Outcome PlanBuilder::perform(std::size_t index, const Scope& scope, Gate gate) {
    const ResolvedStage& resolved = m_planner.stages()[index];
    const Schema& schema = resolved.transform->schema;
    if (const auto* picture = m_sample.get<Raster>(item::image);
        picture && resolved.getsTensor && picture->info.storage == Storage::Array)
        append(*m_sample.get<Raster>(item::image), op::Relayout{Layout::CHW, Storage::Tensor});
    const std::uint64_t key = keyWith(m_key, resolved.stage->id);
    const std::size_t earlier = m_visits[index].count;
    if (earlier >= mostRuns)
        throw std::length_error(fmt("the stage repeats past the limit of {} times", mostRuns));
    Draws draws(earlier == 0 ? key : keyWith(key, earlier), steeringFor(index));
    if (!passesGate(index, draws, gate)) {
        recordVisit(index, draws, false);
        return m_plan.steps[index].outcome;
    }

    // Draws are pure, so planning again for each further image gives it the same ones.
    if (!schema.isContainer && std::ranges::contains(schema.touches, Target::Image)) {
        for (const std::string& name : scope.moreImages) {
            if (!m_sample.get<Raster>(name))
                continue;
            const Scope alone{.image = name, .masks = {}, .wrapper = {}, .labelsFollow = false};
            Draws same = draws;
            StageContext(*this, index, alone, same).plan();
        }
    }
    StageContext(*this, index, scope, draws).plan();
    recordVisit(index, draws, true);
    return Outcome::Applied;
}

void PlanBuilder::interrupt(std::size_t index, Interruption interruption) {
    Step& step = m_plan.steps[index];
    Problem& problem = interruption.problem;
    if (interruption.outcome == Outcome::Failed && m_inDoubt && problem.rule != "size-limit") {
        // The stage that was not previewed may be the one that makes this work.
        interruption.outcome = Outcome::NotPreviewed;
        problem.severity = Severity::Note;
        problem.message += " An earlier stage that is not previewed may put this right.";
    }
    step.outcome = interruption.outcome;
    step.reason = problem.message;
    (step.outcome == Outcome::NotPreviewed ? m_inDoubt : m_stopped) = true;
    if (step.outcome != Outcome::Dropped) {
        problem.stage = step.id;
        m_plan.problems.push_back(std::move(problem));
    }
}

} // namespace auglens
