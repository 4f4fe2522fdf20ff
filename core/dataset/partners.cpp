#include "core/dataset/partners.h"

#include <list>
#include <mutex>

namespace auglens {
namespace {

// Two mosaics and their mix-up need seven samples, and the largest grid of them 36.
constexpr std::size_t leastKept = 8;
constexpr std::size_t mostKept = 40;
constexpr std::size_t mostBytes = std::size_t{256} << 20;

class RecentSamples {
public:
    std::optional<Sample> find(std::size_t index) {
        const std::scoped_lock lock(m_mutex);
        const auto found = std::ranges::find(m_kept, index, &Kept::first);
        if (found == m_kept.end())
            return std::nullopt;
        m_kept.splice(m_kept.begin(), m_kept, found);
        return found->second;
    }

    void add(std::size_t index, const Sample& sample) {
        const std::scoped_lock lock(m_mutex);
        m_kept.emplace_front(index, sample);
        m_bytes += bytesOf(sample);
        while (m_kept.size() > (m_bytes > mostBytes ? leastKept : mostKept)) {
            m_bytes -= bytesOf(m_kept.back().second);
            m_kept.pop_back();
        }
    }

private:
    using Kept = std::pair<std::size_t, Sample>;

    static std::size_t bytesOf(const Sample& sample) {
        return sample.get<Raster>(item::image)->info.byteCount();
    }

    std::mutex m_mutex;
    std::list<Kept> m_kept;
    std::size_t m_bytes = 0;
};

} // namespace

Partners partnersIn(const Dataset& dataset, const InputSpec& input, Wanted wanted) {
    return {
        dataset.entries.size(),
        [&dataset, input, wanted, recent = std::make_shared<RecentSamples>()](std::size_t index) {
            std::optional<Sample> sample = recent->find(index);
            if (!sample)
                recent->add(index, sample.emplace(dataset.load(index, input, nullptr, wanted)));
            return std::pair(dataset.entries[index].name, *std::move(sample));
        }};
}

} // namespace auglens
