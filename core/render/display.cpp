#include "core/render/display.h"

#include "core/backends/cpu/cpu_backend.h"

#include <algorithm>
#include <cmath>

namespace auglens {

Image displayPixels(const Image& image) {
    const ImageInfo& info = image.info();
    std::vector<Op> ops;
    if (info.dtype != DType::UInt8) {
        op::Linear toBytes = op::Linear::convert(DType::Float32, DType::UInt8);
        toBytes.subtract = info.black;
        for (int channel = 0; channel < info.channels; ++channel)
            toBytes.multiply[channel] /= info.white[channel] - info.black[channel];
        ops.emplace_back(toBytes);
    }
    if (info.channels == 2)
        ops.emplace_back(op::Channels{{0, 0, 0, 1}});
    if (info.channels == 3 && info.order == ColorOrder::Bgr)
        ops.emplace_back(op::Channels{{2, 1, 0}});
    ops.emplace_back(op::Relayout{Layout::HWC});
    return cpuBackend()->runOne(image, ops);
}

Image channelOf(const Image& display, int channel) {
    const Op pick = op::Channels{{channel}};
    return channel < display.info().channels ? cpuBackend()->runOne(display, {&pick, 1}) : display;
}

Image reduced(const Image& display, int width, int height) {
    // Halving is OpenCV's fastest average, and hides most of what sampling alone would alias.
    std::vector<Op> ops;
    if (display.info().width > 2 * width && display.info().height > 2 * height)
        ops.emplace_back(op::Resize{2 * width, 2 * height, op::Interpolation::Nearest});
    ops.emplace_back(op::Resize{width, height});
    return cpuBackend()->runOne(display, ops);
}

Image thumbnail(const Image& display, int boxWidth, int boxHeight) {
    const ImageInfo& info = display.info();
    const double scale = std::min({1.0, static_cast<double>(boxWidth) / info.width,
                                   static_cast<double>(boxHeight) / info.height});
    const auto scaled = [&](int side) {
        return std::max(1, static_cast<int>(std::lround(side * scale)));
    };
    return reduced(display, scaled(info.width), scaled(info.height));
}

} // namespace auglens
