#include "core/render/difference.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/render/display.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

constexpr float negligible = 1e-3F;

Image inLevels(const Image& image, int channels) {
    const ImageInfo& info = image.info();
    op::Linear scale{.subtract = info.black};
    op::Channels order;
    for (int channel = 0; channel < info.channels; ++channel)
        scale.multiply[channel] = 255 / (info.white[channel] - info.black[channel]);
    for (int channel = 0; channel < channels; ++channel)
        order.source.push_back(info.channels < 3                              ? 0
                               : info.order == ColorOrder::Bgr && channel < 3 ? 2 - channel
                                                                              : channel);
    return cpuBackend()->runOne(image, std::array<Op, 3>{scale, order, op::Relayout{Layout::HWC}});
}

} // namespace

Difference differenceOf(const Image& first, const Image& second) {
    const ImageInfo& a = first.info();
    const ImageInfo& b = second.info();
    if (a.width != b.width || a.height != b.height)
        throw Error(fmt("One is {}×{} and the other {}×{}, so they have no difference.", a.width,
                        a.height, b.width, b.height));
    const int channels = a.channels == 4 && b.channels == 4     ? 4
                         : std::max(a.channels, b.channels) < 3 ? 1
                                                                : 3;
    const Image left = inLevels(first, channels);
    const Image right = inLevels(second, channels);
    ImageInfo info = ImageInfo::of(a.height, a.width, 1, DType::Float32);
    Difference result{Image(info)};
    for (int y = 0; y < a.height; ++y) {
        const auto* one = reinterpret_cast<const float*>(left.row(y));
        const auto* other = reinterpret_cast<const float*>(right.row(y));
        auto* levels = reinterpret_cast<float*>(result.levels.row(y));
        for (int x = 0; x < a.width; ++x) {
            float most = 0;
            for (int channel = 0; channel < channels; ++channel, ++one, ++other)
                most = std::max(
                    most, std::isnan(*one) != std::isnan(*other) ? 255 : std::abs(*one - *other));
            levels[x] = most > negligible ? most : 0;
            result.share += levels[x] > 0 ? 1 : 0;
            if (levels[x] > result.largest)
                std::tie(result.largest, result.x, result.y) = std::tuple(most, x, y);
        }
    }
    result.share /= 1.0 * a.width * a.height;
    info.white = everyChannel(std::max(result.largest, 1.0));
    result.display = displayPixels(result.levels.relabelled(info));
    return result;
}

} // namespace auglens
