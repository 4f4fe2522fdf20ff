#include "core/pipeline/partner.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/pipeline/plan_builder.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace {

constexpr int mostPartners = 200;
/// The instance raster has 16 bits.
constexpr std::size_t mostIds = 1 << 16;

using Covering = std::vector<std::vector<int>>;

op::Layer layerOf(const Plan& plan, int lane) {
    op::Layer layer{plan.lanes[lane].input, {}, plan.end->image, [](const op::Layer& self) {
                        return cpuBackend()->runOne(self.input, self.ops);
                    }};
    layer.ops = plan.lanes[lane].ops;
    for (const Item& item : plan.end->sample.items())
        if (const auto* raster = std::get_if<Raster>(&item.content); raster && raster->lane == lane)
            layer.info = raster->info;
    return layer;
}

/// Where the outermost stage around `index` begins.
std::size_t outermostOf(const std::vector<ResolvedStage>& stages, std::size_t index) {
    while (stages[index].depth > 0)
        --index;
    return index;
}

/// Pasted ids follow our own; blended ones get an id for each pair, since both objects are there.
Covering joined(const Covering& own, Covering theirs, int firstSource, bool isPasted) {
    if ((isPasted ? own.size() + theirs.size() : own.size() * theirs.size()) > mostIds)
        throw std::length_error(
            fmt("the mixed masks have more parts than the limit of {}", mostIds));
    Covering all = isPasted ? own : Covering();
    for (std::vector<int>& sources : theirs) {
        for (int& source : sources)
            source += firstSource;
        if (isPasted)
            all.push_back(sources);
        else
            for (const std::vector<int>& below : own)
                all.emplace_back(below).append_range(sources);
    }
    return all;
}

} // namespace

Op keepingIds(Op op) {
    std::visit(
        [](auto& each) {
            if constexpr (requires { each.interpolation; })
                if (each.interpolation != op::Interpolation::NearestExact)
                    each.interpolation = op::Interpolation::Nearest;
            if constexpr (requires { each.fill; })
                each.fill = everyChannel(0);
        },
        op);
    return op;
}

void Partner::move(const Op& op, const std::optional<op::Affine>& forLabels) {
    Motion motion = Motion::of(op, picture.info);
    motion.clampsOutlines = true;
    if (forLabels)
        motion.boxes = motion.keypoints = *forLabels;
    History unrecorded;
    moveObjects(objects, motion, unrecorded);
    picture.append(op);
    for (std::optional<op::Layer>* layer : {&mask, &instances})
        if (*layer)
            (*layer)->append(keepingIds(op));
}

Partner StageContext::drawPartner(const std::string& draw, PartnerStages through, int attempt) {
    const PlanOptions& own = m_builder.m_options;
    const std::vector<ResolvedStage>& stages = m_builder.m_planner.stages();
    if (!m_builder.m_partnerCount)
        m_builder.m_partnerCount = std::make_shared<int>();
    if (++*m_builder.m_partnerCount > mostPartners)
        throw std::length_error(
            fmt("the stages mix in more samples than the limit of {}", mostPartners));
    const std::size_t index =
        draws.item(draw, std::max<std::size_t>(1, own.partners.count), attempt);
    std::pair loaded(m_builder.m_plan.sampleName, m_builder.m_input);
    try {
        if (own.partners.count > 0)
            loaded = own.partners.load(index);
    } catch (const Error& error) {
        giveUp({Severity::Warning, "not-reproduced",
                fmt("A sample to mix in cannot be read: {}.", error.what())});
    }

    const std::string role = fmt("{}/{}/", m_builder.m_plan.steps[m_index].id, draw);
    PlanOptions options{.seed = m_builder.m_plan.seed,
                        .epoch = own.epoch,
                        .sweep = own.sweep,
                        .partners = own.partners};
    for (const auto& [id, replay] : own.replay)
        if (id.starts_with(role))
            options.replay.emplace(id.substr(role.size()), replay);
    const auto mixes = [](const ResolvedStage& each) {
        return each.transform && each.transform->schema.mixes;
    };
    const std::size_t last = through == PartnerStages::AllBefore
                                 ? m_index
                                 : std::ranges::find_if(stages, mixes) - stages.begin();
    PlanBuilder builder(m_builder.m_planner, loaded.second, role + m_builder.m_plan.sampleName,
                        options);
    builder.m_partnerCount = m_builder.m_partnerCount;
    const Plan plan = std::move(builder).build(outermostOf(stages, last));
    if (const Step* stop = plan.stop(); stop && stop->outcome == Outcome::Failed)
        fail("cannot-run",
             fmt("{} fails on the partner {}: {}", stop->id, loaded.first, stop->reason));

    Partner partner{loaded.first, layerOf(plan, 0)};
    if (plan.maskLane)
        partner.mask = layerOf(plan, *plan.maskLane);
    if (plan.instanceLane)
        partner.instances = layerOf(plan, *plan.instanceLane);
    if (plan.end->objects)
        partner.objects = *plan.end->objects;
    for (Object& object : partner.objects.list)
        object.isAside = object.isLost;
    return partner;
}

void StageContext::mixIn(Partner partner, int x, int y, double ownShare) {
    const auto overlayOf = [&](const op::Layer& layer, double own, double other) {
        return op::Overlay{std::make_shared<const op::Layer>(layer), x, y, own, other};
    };
    const bool isPasted = ownShare == 0;
    apply(overlayOf(partner.picture, ownShare, 1 - ownShare));
    m_builder.m_plan.steps[m_index].partners.push_back(partner.name);
    if (auto* mask = m_builder.m_sample.get<Raster>(item::mask);
        mask && partner.mask && isPasted && mask->info.dtype == partner.mask->info.dtype)
        m_builder.append(*mask, overlayOf(*partner.mask, 0, 1));
    if (partner.objects.list.empty())
        return;

    if (!m_builder.m_objects)
        m_builder.m_objects = std::make_shared<const Objects>(Objects{partner.objects.classes});
    History unrecorded;
    const op::Affine shift = op::Affine::shift(x, y);
    moveObjects(partner.objects,
                {.width = image().width,
                 .height = image().height,
                 .pixels = shift,
                 .boxes = shift,
                 .keypoints = shift,
                 .clampsOutlines = true},
                unrecorded);
    changeLabels([&](Objects& objects, History&) {
        const auto first = static_cast<int>(objects.list.size());
        for (Object& object : partner.objects.list) {
            object.source += first;
            object.id = fmt("{} of {}", object.id, partner.name);
            objects.list.push_back(std::move(object));
        }
        auto* ids = m_builder.m_sample.get<Raster>(item::instances);
        if (!ids || !partner.instances)
            return;
        const auto count = static_cast<double>(objects.covering->size());
        objects.covering = std::make_shared<const Covering>(
            joined(*objects.covering, *partner.objects.covering, first, isPasted));
        if (isPasted)
            partner.instances->append(op::Linear::adjust(DType::UInt16, 1, count));
        m_builder.append(*ids,
                         overlayOf(*partner.instances, isPasted ? 0 : 1, isPasted ? 1 : count));
    });
}

} // namespace auglens
