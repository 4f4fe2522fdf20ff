#pragma once

#include "core/ops/image.h"

#include <opencv2/core.hpp>

namespace auglens::cpu {

/// Shares the rows of `output` out among threads, if the images are large enough to be worth it.
template <class Work>
void inBands(const Image& input, const Image& output, const Work& work) {
    const double tasks = (input.info().byteCount() + output.info().byteCount()) / 1e6;
    const auto band = [&](const cv::Range& rows) { work(rows.start, rows.end); };
    if (tasks >= 2 && cv::getNumThreads() > 1)
        cv::parallel_for_({0, output.info().height}, band,
                          std::min(tasks, 4.0 * cv::getNumThreads()));
    else
        band({0, output.info().height});
}

} // namespace auglens::cpu
