#include "core/audit/audit.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

std::size_t binOf(std::span<const double> ends, double value) {
    return std::min<std::size_t>(std::ranges::upper_bound(ends, value) - ends.begin(),
                                 ends.size() - 1);
}

std::size_t binOf(const Box& box) {
    return binOf(Audit::boxSides, std::sqrt(std::max(0.0, box.area())));
}

void rank(std::vector<Ranked>& list, Ranked candidate) {
    const auto isWorse = [](const Ranked& a, const Ranked& b) {
        return std::tie(b.score, a.example) < std::tie(a.score, b.example);
    };
    const auto same = std::ranges::find(list, candidate.example.entry,
                                        [](const Ranked& each) { return each.example.entry; });
    if (same != list.end() && !isWorse(candidate, *same))
        return;
    if (same != list.end())
        list.erase(same);
    list.insert(std::ranges::upper_bound(list, candidate, isWorse), candidate);
    list.resize(std::min(list.size(), Audit::galleryLength));
}

void count(Survival& survival, Example example, std::int64_t seen, std::int64_t lost) {
    survival.seen.add(example, seen);
    survival.lost.add(example, lost);
}

void addObjects(Audit& audit, Example example, const Plan& plan) {
    const Step* stop = plan.stop();
    const std::span<const Object> own = listIn(plan.start->objects);
    const std::span<const Object> all = listIn(plan.end->objects);
    int seen = 0;
    int lost = 0;
    int kept = 0;
    for (const Object& object : all) {
        if (object.isAside)
            continue;
        const int isLost = stop || object.isLost || object.isBoxLost ? 1 : 0;
        if (isLost == 0) {
            ++kept;
            audit
                .sizesAfter[binOf(
                    object.box.clippedTo(plan.end->image.width, plan.end->image.height))]
                .add(example);
        }
        if (object.piece > 0)
            continue;
        ++seen;
        lost += isLost;
        count(audit.byClass[object.category], example, 1, isLost);
        if (std::cmp_less(object.source, own.size()))
            count(audit.bySize[binOf(own[object.source].box)], example, 1, isLost);
        for (const Keypoint& keypoint : object.keypoints)
            if (keypoint.visibility > 0)
                count(audit.keypoints, example, 1,
                      stop || object.isLost || keypoint.isLost ? 1 : 0);
        if (stop && !object.isBoxLost)
            audit.losses[{stop - plan.steps.data(), ""}].add(example);
    }
    for (const ObjectEvent& event : plan.history)
        if (event.isDrop() && event.piece == 0 && !all[event.source].isAside)
            audit.losses[{event.step, causeOf(event.kind)}].add(example);
    count(audit.objects, example, seen, lost);
    audit.objectsOut += kept;
    if (seen > 0 && kept == 0 && !stop)
        audit.emptied.add(example);
    if (lost > 0)
        rank(audit.worst[static_cast<int>(Ranking::MostLost)], {example, 1.0 * lost});
}

} // namespace

void Tally::add(Example example, std::int64_t times) {
    count += times;
    if (times > 0)
        first = std::min(first.value_or(example), example);
}

void Audit::addFailure(Example example, std::string stage, std::string reason, std::int64_t times) {
    samples += times;
    failed += times;
    if (const auto known = failures.find(example.entry);
        known == failures.end() || example.epoch < known->second.epoch)
        failures[example.entry] = {example.epoch, std::move(stage), std::move(reason)};
    if (failures.size() > mostFailures)
        failures.erase(std::prev(failures.end()));
}

void Audit::addPlan(Example example, const Plan& plan) {
    ++samples;
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        const Step& step = plan.steps[index];
        if (step.outcome == Outcome::Applied || step.outcome == Outcome::Dropped)
            fired[index].add(example);
        if (step.draws.find("fallback"))
            fallbacks[index].add(example);
    }
    addObjects(*this, example, plan);
    if (plan.stop()) {
        dropped.add(example);
        return;
    }
    shapes[{plan.end->image.shape(), plan.end->image.dtype}].add(example);
    if (shapes.size() > mostShapes)
        shapes.erase(std::prev(shapes.end()));
}

void Audit::addLook(Example example, const Look& look, double clippedBefore) {
    ++looks;
    sum.channels = std::max(sum.channels, look.channels);
    for (int channel = 0; channel < maxChannels; ++channel) { // grey stands for every channel
        const int own = channel < look.channels ? channel : 0;
        sum.mean[channel] += look.mean[own];
        sum.meanSquare[channel] += look.meanSquare[own];
    }
    sum.clipped += look.clipped;
    sum.padding += look.padding;
    clippedAsLoaded += clippedBefore;
    clipping[binOf(shares, look.clipped)].add(example);
    padding[binOf(shares, look.padding)].add(example);
    for (const auto& [ranking, score] : {std::pair(Ranking::Darkest, 1 - look.brightness()),
                                         {Ranking::MostClipped, look.clipped},
                                         {Ranking::MostPadding, look.padding}})
        if (score > 0)
            rank(worst[static_cast<int>(ranking)], {example, score});
}

std::vector<double> Audit::mean() const {
    std::vector<double> means(sum.channels);
    for (int channel = 0; channel < sum.channels; ++channel)
        means[channel] = sum.mean[channel] / looks;
    return means;
}

std::vector<double> Audit::deviation() const {
    std::vector<double> deviations = mean();
    for (int channel = 0; double& value : deviations)
        value = std::sqrt(std::max(0.0, sum.meanSquare[channel++] / looks - value * value));
    return deviations;
}

} // namespace auglens
