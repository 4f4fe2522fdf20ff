#include "core/audit/charts.h"

#include "core/sample/sample.h"
#include "core/support/text.h"

#include <algorithm>
#include <ranges>

namespace auglens {
namespace {

constexpr std::size_t mostBars = 20;

double shareOf(std::int64_t part, std::int64_t whole) {
    return whole == 0 ? 0 : 1.0 * part / whole;
}

std::string sideLabel(std::size_t bin) {
    const auto& ends = Audit::boxSides;
    return bin == 0                 ? fmt("under {} px", ends[0])
           : bin + 1 == ends.size() ? fmt("{} px and up", ends[bin - 1])
                                    : fmt("{} to {} px", ends[bin - 1], ends[bin]);
}

std::string shareLabel(std::size_t bin) {
    const auto& ends = Audit::shares;
    return bin == 0 ? "under " + percentText(ends[0])
           : bin + 1 == ends.size()
               ? percentText(ends[bin - 1]) + " and up"
               : fmt("{:g} to {}", 100 * ends[bin - 1], percentText(ends[bin]));
}

Bar barOf(std::string label, const Tally& tally, std::int64_t whole) {
    return {std::move(label), shareOf(tally.count, whole), percentText(shareOf(tally.count, whole)),
            tally.first};
}

Bar barOf(std::string label, const Survival& survival) {
    return {.label = std::move(label),
            .length = survival.kept(),
            .text = fmt("{} of {}", percentText(survival.kept()), survival.seen.count),
            .example = survival.lost.first ? survival.lost.first : survival.seen.first,
            .isAlarming = survival.kept() < 0.8};
}

std::string numbersText(const std::vector<double>& numbers) {
    return join(numbers |
                std::views::transform([](double number) { return fmt("{:.3f}", number); }) |
                std::ranges::to<std::vector>());
}

struct Summariser {
    const Audit& audit;
    const Planner& planner;
    const Dataset& dataset;
    Summary summary;

    const std::string& idOf(std::size_t place) const { return planner.stages()[place].stage->id; }

    void add(Chart chart, std::string_view which = "first") {
        if (chart.bars.size() > mostBars)
            chart.title += fmt(" (the {} {})", which, mostBars);
        chart.bars.resize(std::min(chart.bars.size(), mostBars));
        if (!chart.bars.empty())
            summary.charts.push_back(std::move(chart));
    }

    void figures() {
        auto& all = summary.figures;
        all.push_back({std::to_string(audit.samples), "samples"});
        all.push_back({std::to_string(audit.failed), "would crash"});
        if (audit.objects.seen.count > 0) {
            all.push_back({percentText(audit.objects.kept()), "objects kept"});
            all.push_back(
                {percentText(shareOf(audit.emptied.count, audit.finished())), "left empty"});
        }
        if (audit.keypoints.seen.count > 0 && planner.input().mayPass(Target::Keypoints))
            all.push_back({percentText(audit.keypoints.kept()), "keypoints kept"});
        if (audit.looks == 0)
            return;
        all.push_back(
            {percentText(audit.meanClipping()),
             fmt("clipped ({} as loaded)", percentText(audit.clippedAsLoaded / audit.looks))});
        all.push_back({percentText(audit.meanPadding()), "padding"});
    }

    void caveats() {
        for (const ResolvedStage& each : planner.stages())
            if (each.enabled && !each.transform)
                summary.caveats.push_back(
                    fmt("{} is not previewed, so the figures leave it out.", each.stage->id));
        if (const auto count =
                std::ranges::count(dataset.problems, Severity::Error, &FileProblem::severity);
            count > 0)
            summary.caveats.push_back(
                fmt("Opening the data set found {} and left those parts out; a scan lists them.",
                    counted(count, "error")));
    }

    void failures() {
        Chart chart{.title = "Files that would crash training", .isList = true};
        for (const auto& [entry, failure] : audit.failures)
            chart.bars.push_back(
                {dataset.entries[entry].name, 0,
                 failure.stage.empty() ? failure.reason : failure.stage + ": " + failure.reason,
                 Example{entry, failure.epoch}, failure.stage, true});
        add(std::move(chart));
    }

    void survival() {
        Chart classes{"Objects kept, by class"};
        for (const auto& [category, each] : audit.byClass)
            classes.bars.push_back(barOf((*dataset.classes)[category].name, each));
        std::ranges::stable_sort(classes.bars, {}, &Bar::length);
        add(std::move(classes), "worst");

        Chart sizes{"Objects kept, by size in the data set"};
        for (std::size_t bin = 0; bin < audit.bySize.size(); ++bin)
            if (audit.bySize[bin].seen.count > 0)
                sizes.bars.push_back(barOf(sideLabel(bin), audit.bySize[bin]));
        add(std::move(sizes));
    }

    void losses() {
        Chart stages{"Objects lost, by stage and cause"};
        for (const auto& [key, tally] : audit.losses) {
            Bar& bar = stages.bars.emplace_back(barOf(
                fmt("{}: {}", idOf(key.first), key.second.empty() ? "sample dropped" : key.second),
                tally, audit.objects.seen.count));
            bar.stage = idOf(key.first);
            bar.isAlarming = true;
        }
        std::ranges::stable_sort(stages.bars, std::greater(), &Bar::length);
        add(std::move(stages), "worst");
    }

    void boxSizes() {
        Chart before{"Box sides before"};
        Chart after{"Box sides after"};
        std::int64_t own = 0;
        for (const Survival& each : audit.bySize)
            own += each.seen.count;
        for (std::size_t bin = 0; bin < audit.bySize.size() && own > 0; ++bin) {
            before.bars.push_back(barOf(sideLabel(bin), audit.bySize[bin].seen, own));
            after.bars.push_back(barOf(sideLabel(bin), audit.sizesAfter[bin], audit.objectsOut));
        }
        add(std::move(before));
        add(std::move(after));
    }

    void outputs() {
        Chart chart{"Outputs"};
        for (const auto& [form, tally] : audit.shapes)
            chart.bars.push_back(barOf(fmt("{} {}", shapeText(form.first), nameOf(form.second)),
                                       tally, audit.samples - audit.failed));
        std::ranges::stable_sort(chart.bars, std::greater(), &Bar::length);
        for (const auto& [label, tally] :
             {std::pair("left with no object", audit.emptied), {"dropped", audit.dropped}})
            if (tally.count > 0)
                chart.bars
                    .insert(chart.bars.begin(), barOf(label, tally, audit.samples - audit.failed))
                    ->isAlarming = true;
        add(std::move(chart));
    }

    void firing() {
        Chart chart{"How often each stage ran"};
        for (std::size_t place = 0; place < planner.stages().size() && audit.samples > audit.failed;
             ++place) {
            const ResolvedStage& stage = planner.stages()[place];
            if (!stage.enabled || !stage.transform ||
                (stage.transform->schema.isContainer && stage.chance == 1))
                continue;
            const auto ran = audit.fired.find(place);
            chart.bars.push_back(barOf(idOf(place),
                                       ran == audit.fired.end() ? Tally() : ran->second,
                                       audit.samples - audit.failed));
            chart.bars.back().stage = idOf(place);
            if (const auto fell = audit.fallbacks.find(place); fell != audit.fallbacks.end()) {
                Bar& bar = chart.bars.emplace_back(
                    barOf(idOf(place) + ": fell back", fell->second, audit.samples - audit.failed));
                bar.stage = idOf(place);
                bar.isAlarming = true;
            }
        }
        if (!chart.bars.empty())
            summary.charts.push_back(std::move(chart));
    }

    void pixels() {
        if (audit.looks == 0)
            return;
        for (const auto& [title, bins] : {std::pair("Samples, by share clipped", &audit.clipping),
                                          {"Samples, by share of padding", &audit.padding}}) {
            Chart chart{title};
            for (std::size_t bin = 0; bin < bins->size(); ++bin)
                chart.bars.push_back(barOf(shareLabel(bin), (*bins)[bin], audit.looks));
            add(std::move(chart));
        }
        add({"Channels before normalising, from 0 to 1",
             {{"mean", 0, numbersText(audit.mean())}, {"std", 0, numbersText(audit.deviation())}},
             true});
    }

    void galleries() {
        constexpr std::array titles{"Darkest", "Most clipped", "Most padding", "Most objects lost"};
        for (std::size_t index = 0; index < titles.size(); ++index) {
            Gallery gallery{titles[index]};
            for (const auto& [example, score] : audit.worst[index])
                gallery.tiles.emplace_back(example, std::array{percentText(1 - score) + " bright",
                                                               percentText(score) + " clipped",
                                                               percentText(score) + " padding",
                                                               fmt("{} lost", score)}[index]);
            if (!gallery.tiles.empty())
                summary.galleries.push_back(std::move(gallery));
        }
    }
};

} // namespace

Summary summarise(const Audit& audit, const Planner& planner, const Dataset& dataset) {
    Summariser writer{audit, planner, dataset};
    for (const auto part :
         {&Summariser::figures, &Summariser::caveats, &Summariser::failures, &Summariser::losses,
          &Summariser::outputs, &Summariser::survival, &Summariser::boxSizes, &Summariser::firing,
          &Summariser::pixels, &Summariser::galleries})
        (writer.*part)();
    return std::move(writer.summary);
}

} // namespace auglens
