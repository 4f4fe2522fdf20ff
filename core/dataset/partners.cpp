#include "core/dataset/partners.h"

#include <algorithm>
#include <list>

namespace auglens {

Partners partnersIn(const Dataset& dataset, const InputSpec& input) {
    // Two mosaics and their mix-up need seven.
    constexpr std::size_t kept = 12;
    using Recent = std::list<std::pair<std::string, Sample>>;
    return {dataset.entries.size(),
            [&dataset, input, recent = std::make_shared<Recent>()](std::size_t index) {
                const std::string& name = dataset.entries[index].name;
                if (const auto found = std::ranges::find(*recent, name, &Recent::value_type::first);
                    found != recent->end())
                    recent->splice(recent->begin(), *recent, found);
                else
                    recent->emplace_front(name, dataset.load(index, input));
                if (recent->size() > kept)
                    recent->pop_back();
                return recent->front();
            }};
}

} // namespace auglens
