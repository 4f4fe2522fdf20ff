#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace auglens {

/// Calls `work` with 0 to count - 1 on all cores. The first exception ends the calls that have not
/// begun, and is thrown again. OpenCV's pool is not used, because while it is busy every kernel of
/// the preview would run on one thread.
template <class Work>
void forEachInParallel(std::size_t count, const Work& work) {
    std::atomic<std::size_t> next = 0;
    std::atomic_flag hasFailed;
    std::exception_ptr failure;
    const auto drain = [&] {
        try {
            for (std::size_t index = next++; index < count && !hasFailed.test(); index = next++)
                work(index);
        } catch (...) {
            if (!hasFailed.test_and_set())
                failure = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 <
               std::min<std::size_t>(std::thread::hardware_concurrency(), count))
            helpers.emplace_back(drain);
        drain();
    }
    if (failure)
        std::rethrow_exception(failure);
}

/// Up to `most` of the numbers 0 to count - 1, evenly spaced.
inline std::vector<std::size_t> spreadOver(std::size_t count, std::size_t most) {
    std::vector<std::size_t> chosen(std::min(count, most));
    for (std::size_t pick = 0; pick < chosen.size(); ++pick)
        chosen[pick] = pick * count / chosen.size();
    return chosen;
}

} // namespace auglens
