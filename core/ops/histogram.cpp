#include "core/ops/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace auglens {
namespace {

using Rule = op::Equalise::Rule;

template <class Map>
op::Table tableOf(const Map& map) {
    op::Table table;
    for (int level = 0; level < 256; ++level)
        table[level] =
            static_cast<std::uint8_t>(std::clamp<double>(std::nearbyint(map(level)), 0, 255));
    return table;
}

/// For each level, how many values are at or below it.
Histogram accumulated(Histogram counts) {
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return counts;
}

/// The first level at which `upTo` reaches `count`.
int levelReaching(const Histogram& upTo, double count) {
    return static_cast<int>(std::ranges::lower_bound(upTo, count) - upTo.begin());
}

op::Table equalised(Rule rule, const Histogram& counts) {
    const Histogram upTo = accumulated(counts);
    if (rule == Rule::OpenCv) {
        const std::int64_t darkest = counts[levelReaching(upTo, 1)];
        if (darkest == upTo.back())
            return op::identityTable();
        const float scale = 255.0F / static_cast<float>(upTo.back() - darkest);
        return tableOf(
            [&](int level) { return static_cast<float>(upTo[level] - darkest) * scale; });
    }
    const std::int64_t step = (upTo.back() - counts[levelReaching(upTo, upTo.back())]) / 255;
    if (step == 0)
        return op::identityTable();
    return tableOf([&](int level) {
        return (upTo[level] - (rule == Rule::Pillow ? counts[level] : 0) + step / 2) / step;
    });
}

/// Albumentations' AutoContrast.
op::Table stretched(const op::Equalise& equalise, Histogram counts) {
    counts.back() = 0; // its histogram ends below white
    if (equalise.ignored >= 0)
        counts[equalise.ignored] = 0;
    const Histogram upTo = accumulated(counts);
    const auto total = static_cast<double>(upTo.back());
    const double cut = total * equalise.cutoff;
    const int low = cut > 0 ? levelReaching(upTo, cut) + 1 : levelReaching(upTo, 1);
    const int high = levelReaching(upTo, cut > 0 ? std::floor(total - cut) + 1 : total);
    if (high <= low)
        return op::identityTable();
    op::Table table = tableOf([&](int level) {
        if (equalise.rule == Rule::StretchLinearly)
            return (level - low) * (255.0 / (high - low));
        return static_cast<double>(upTo[std::max(level, low)] - upTo[low]) * 255 /
               static_cast<double>(upTo[high] - upTo[low]);
    });
    if (equalise.ignored >= 0)
        table[equalise.ignored] = static_cast<std::uint8_t>(equalise.ignored);
    return table;
}

op::Table stretchedTruncating(const Histogram& counts) {
    const Histogram upTo = accumulated(counts);
    const int low = levelReaching(upTo, 1);
    const int high = levelReaching(upTo, static_cast<double>(upTo.back()));
    const double scale = 255.0 / std::max(1, high - low);
    return high <= low
               ? op::identityTable()
               : tableOf([&](int level) { return std::trunc(level * scale - low * scale); });
}

} // namespace

op::Table tableFor(const op::Equalise& equalise, const Histogram& counts, int channel) {
    if (equalise.rule == Rule::StretchTruncating)
        return stretchedTruncating(counts);
    if (equalise.rule != Rule::StretchByRank && equalise.rule != Rule::StretchLinearly)
        return equalised(equalise.rule, counts);
    // The library takes the ignored level for a channel's number too.
    return channel == equalise.ignored ? op::identityTable() : stretched(equalise, counts);
}

} // namespace auglens
