#include "core/formats/audit_file.h"

#include <cmath>

namespace auglens {
namespace {

/// The order of a sum changes its last digits, and threads change the order.
Value steady(double number) {
    return std::round(number * 1e6) / 1e6;
}

Value steady(const std::vector<double>& numbers) {
    Value::List items;
    for (const double number : numbers)
        items.push_back(steady(number));
    return items;
}

Value counts(Value::Map entry, const Survival& survival) {
    entry.emplace_back("in", survival.seen.count);
    entry.emplace_back("kept", survival.seen.count - survival.lost.count);
    return entry;
}

Value stagesOf(const Audit& audit, const Planner& planner) {
    Value::List stages;
    for (std::size_t place = 0; place < planner.stages().size(); ++place) {
        const auto countIn = [&](const std::map<std::size_t, Tally>& tallies) {
            return tallies.contains(place) ? tallies.at(place).count : 0;
        };
        Value lost = Value::Map();
        for (const auto& [key, tally] : audit.losses)
            if (key.first == place)
                lost.set(key.second.empty() ? "sample dropped" : key.second, tally.count);
        stages.emplace_back(Value::Map{{"id", planner.stages()[place].stage->id},
                                       {"fired", countIn(audit.fired)},
                                       {"fell_back", countIn(audit.fallbacks)},
                                       {"lost", lost}});
    }
    return stages;
}

} // namespace

Value toValue(const Audit& audit, const Planner& planner, const Dataset& dataset) {
    Value::List classes;
    for (const auto& [category, survival] : audit.byClass)
        classes.push_back(counts({{"name", (*dataset.classes)[category].name}}, survival));
    Value::List sizes;
    for (std::size_t bin = 0; bin < audit.bySize.size(); ++bin)
        sizes
            .emplace_back(
                counts({{"from", bin == 0 ? 0 : Audit::boxSides[bin - 1]}}, audit.bySize[bin]))
            .set("after", audit.sizesAfter[bin].count);
    Value::List shapes;
    for (const auto& [form, tally] : audit.shapes)
        shapes.emplace_back(Value::Map{{"shape", Value::listOf(form.first)},
                                       {"dtype", nameOf(form.second)},
                                       {"count", tally.count}});
    Value::List failures;
    for (const auto& [entry, failure] : audit.failures)
        failures.emplace_back(
            Value::Map{{"file", dataset.entries[entry].name},
                       {"epoch", failure.epoch},
                       {"stage", failure.stage.empty() ? Value() : Value(failure.stage)},
                       {"message", failure.reason}});
    Value worst;
    for (std::size_t index = 0;
         const char* name : {"darkest", "most_clipped", "most_padding", "most_lost"}) {
        Value::List examples;
        for (const Ranked& each : audit.worst[index++])
            examples.emplace_back(Value::Map{{"file", dataset.entries[each.example.entry].name},
                                             {"epoch", each.example.epoch},
                                             {"score", steady(each.score)}});
        worst.set(name, examples);
    }
    const auto measured = [&](const Value& value) { return audit.looks > 0 ? value : Value(); };
    return Value::Map{{"samples", audit.samples},
                      {"failed", audit.failed},
                      {"objects_in", audit.objects.seen.count},
                      {"objects_out", audit.objectsOut},
                      {"survival", steady(audit.objects.kept())},
                      {"keypoints", counts({}, audit.keypoints)},
                      {"empty", audit.emptied.count},
                      {"dropped", audit.dropped.count},
                      {"clipping", measured(steady(audit.meanClipping()))},
                      {"padding", measured(steady(audit.meanPadding()))},
                      {"mean", measured(steady(audit.mean()))},
                      {"std", measured(steady(audit.deviation()))},
                      {"classes", classes},
                      {"sizes", sizes},
                      {"stages", stagesOf(audit, planner)},
                      {"shapes", shapes},
                      {"failures", failures},
                      {"worst", worst}};
}

} // namespace auglens
