#include "core/pipeline/stage_context.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/pipeline/plan_builder.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
StageContext::StageContext(PlanBuilder& builder, std::size_t index, const Scope& scope,
                           Draws& draws)
    : args(builder.m_planner.stages()[index].transform->schema.params,
           builder.m_planner.stages()[index].stage->args),
      draws(draws), scope(scope), m_builder(builder), m_index(index), m_rules(scope.rules) {}

const Schema& StageContext::schema() const {
    return m_builder.m_planner.stages()[m_index].transform->schema;
}

void StageContext::plan() {
    if (std::ranges::contains(schema().needs, Target::Image))
        requireAcceptedImage();
    if (!schema().onPillow.empty() && image().storage == Storage::Array)
        report(
            Severity::Note, "pillow-input",
            fmt("The preview shows this on a tensor. If the loader gives a Pillow image: {}. Put "
                "ToImage first to make the two the same.",
                schema().onPillow));
    if (schema().movesPixels() && !scope.wrapper.empty())
        reportLabelsLeftBehind();
    else if (schema().movesPixels() && scope.labelsFollow)
        reportUndeclaredLabels();
    m_builder.m_planner.stages()[m_index].transform->plan(*this);
}

const Raster& StageContext::picture() const {
    const auto* raster = sample().get<Raster>(scope.image);
    if (!raster)
        fail("missing-item", fmt("{} needs the image “{}”, but the sample has only: {}.",
                                 shortName(schema().type), scope.image, join(sample().names())));
    return *raster;
}

void StageContext::requireAcceptedImage() const {
    const ImageInfo& info = image();
    const std::string_view name = shortName(schema().type);
    if (schema().accepts == Accepts::Array && info.storage == Storage::Tensor)
        fail("wrong-storage", fmt("{} needs a NumPy array, but gets a tensor. Move it before the "
                                  "stage that makes the tensor.",
                                  name));
    if (schema().accepts == Accepts::Array && info.layout == Layout::CHW)
        fail("wrong-layout",
             fmt("{} needs the channels last, but gets {} (CHW). Move it before the "
                 "stage that puts the channels first.",
                 name, shapeText(info.shape())));
    if (schema().accepts == Accepts::Tensor && info.storage == Storage::Array)
        fail("wrong-storage",
             fmt("{} needs a tensor, but gets a NumPy array. Put ToTensor before it.", name));
}

void StageContext::reportLabelsLeftBehind() {
    std::vector<Target> present;
    if (sample().get<Raster>(item::mask))
        present.push_back(Target::Mask);
    if (objects() && !objects()->list.empty())
        present.push_back(objects()->hasKeypoints() ? Target::Keypoints : Target::Boxes);
    std::vector<std::string> behind;
    for (const Target label : m_builder.m_planner.input().labels.value_or(present))
        if (label == Target::Mask ? !std::ranges::contains(scope.masks, item::mask)
                                  : !scope.labelsFollow)
            behind.emplace_back(nameOf(label));
    if (!scope.labelsFollow)
        m_builder.changeObjects(m_index, [](Objects& objects, History& history) {
            for (const Object& object : objects.list)
                if (!object.isLost)
                    history.push_back({ObjectEvent::Kind::LeftBehind, object.source, object.piece});
        });
    if (!behind.empty())
        report(Severity::Error, "labels-left-behind",
               fmt("{} moves pixels, but inside {} the {} stay where they were, so they no longer "
                   "match the image. Use the toolbox's own stage for this.",
                   shortName(schema().type), scope.wrapper, join(behind, " and ")));
}

void StageContext::reportUndeclaredLabels() {
    const auto& passed = m_builder.m_planner.input().labels;
    if (passed && libraryOf(schema().type) == "albumentations" && !scope.rules.boxes &&
        mayPass(Target::Boxes))
        report(
            Severity::Error, "undeclared-labels",
            "Training passes boxes, but no Compose around this stage has “bbox_params”, so "
            "Albumentations takes their pixels for shares of the image. Add a Compose with them.");
}

const ObjectsPtr& StageContext::objects() const {
    return m_builder.m_objects;
}

void StageContext::filterLabels(const LabelRules& rules) {
    m_builder.filterLabels(m_index, rules, Moment::AtEnd);
}

void StageContext::applyToInstances(const Op& op) {
    if (auto* instances = m_builder.m_sample.get<Raster>(item::instances);
        instances && scope.labelsFollow)
        m_builder.append(*instances, keepingIds(op));
}

void StageContext::changeLabels(const std::function<void(Objects&, History&)>& change) {
    m_builder.changeObjects(m_index, change);
}

Image StageContext::pixelsOf(const Raster& raster) const {
    const Lane& lane = m_builder.m_plan.lanes[raster.lane];
    return lane.input.isNull() ? Image() : cpuBackend()->runOne(lane.input, lane.ops);
}

const Sample& StageContext::sample() const {
    return m_builder.m_sample;
}

void StageContext::replaceSample(Sample sample) {
    m_builder.m_sample = std::move(sample);
    m_builder.m_snapshot.reset();
}

void StageContext::setItem(std::string_view name, Value value) {
    m_builder.m_sample.set(name, std::move(value));
    m_builder.m_snapshot.reset();
}

void StageContext::leaveItemsOpen() {
    m_builder.m_itemsAreOpen = true;
}

bool StageContext::mayLackItems() const {
    return inDoubt() || m_builder.m_itemsAreOpen;
}

const InputSpec& StageContext::input() const {
    return m_builder.m_planner.input();
}

void StageContext::apply(const Op& op) {
    m_builder.append(const_cast<Raster&>(picture()), op);
}

void StageContext::rescale(const Op& op) {
    apply(op);
    m_builder.m_sample.get<Raster>(scope.image)->rescaledBy = schema().type;
}

void StageContext::applyToMasks(const std::function<Op(const ImageInfo&)>& opFor) {
    for (const std::string& name : scope.masks)
        if (auto* mask = m_builder.m_sample.get<Raster>(name))
            m_builder.append(*mask, opFor(mask->info));
}

void StageContext::move(const Op& op, const Op& forMasks,
                        const std::function<void(Motion&)>& adapt) {
    const ImageInfo before = image();
    if (scope.labelsFollow) {
        m_builder.changeObjects(m_index, [&](Objects& objects, History& history) {
            Motion motion = Motion::of(op, before);
            if (adapt)
                adapt(motion);
            followMotion(objects, motion, m_rules, history);
        });
    }
    applyToInstances(forMasks);
    apply(op);
    applyToMasks([&](const ImageInfo&) { return forMasks; });
}

void StageContext::runChildren(const Scope& inner) {
    for (const std::size_t child : m_builder.m_planner.stages()[m_index].children)
        m_builder.run(child, inner, Gate::Drawn);
}

std::size_t StageContext::childCount() const {
    return m_builder.m_planner.stages()[m_index].children.size();
}

void StageContext::runChildrenAt(std::vector<int> places) {
    const std::vector<std::size_t>& children = m_builder.m_planner.stages()[m_index].children;
    for (int place = 0; std::cmp_less(place, children.size()); ++place)
        if (m_builder.leadsToHeld(children[place]) && !std::ranges::contains(places, place))
            places.insert(std::ranges::find_if(places, [&](int other) { return other > place; }),
                          place);
    for (const int place : places)
        m_builder.run(children[place], scope, Gate::Drawn);
}

void StageContext::runOneChild() {
    const std::vector<ResolvedStage>& stages = m_builder.m_planner.stages();
    const ResolvedStage& self = stages[m_index];
    if (self.children.empty())
        return;
    std::vector<std::string> ids;
    ids.reserve(self.children.size());
    for (const std::size_t child : self.children)
        ids.push_back(stages[child].stage->id);
    std::size_t chosen = self.children[draws.choice("choice", ids, self.shares)];
    for (const std::size_t child : self.children)
        if (m_builder.leadsToHeld(child))
            chosen = child;
    draws.record("choice", stages[chosen].stage->id);
    m_builder.run(chosen, scope, Gate::Forced);
}

void StageContext::report(Severity severity, std::string rule, std::string message) {
    if (severity == Severity::Error && inDoubt())
        severity = Severity::Note;
    m_builder.m_plan.problems.push_back(
        {severity, std::move(rule), std::move(message), m_builder.m_plan.steps[m_index].id});
}

// NOLINTBEGIN(bugprone-std-exception-baseclass): never leaves PlanBuilder::run
void StageContext::fail(std::string rule, std::string message) const {
    throw PlanBuilder::Interruption{Outcome::Failed,
                                    {Severity::Error, std::move(rule), std::move(message)}};
}

void StageContext::giveUp(Problem problem) const {
    if (inDoubt())
        problem.severity = Severity::Note;
    throw PlanBuilder::Interruption{Outcome::NotPreviewed, std::move(problem)};
}

void StageContext::dropSample(std::string reason) const {
    throw PlanBuilder::Interruption{Outcome::Dropped, {.message = std::move(reason)}};
}
// NOLINTEND(bugprone-std-exception-baseclass)

bool StageContext::inDoubt() const {
    return m_builder.m_inDoubt;
}

} // namespace auglens
