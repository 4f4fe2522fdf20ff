#include "core/ops/op.h"

#include "core/ops/measure.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>

namespace auglens {
namespace op {

Linear Linear::adjust(DType dtype, double gain, double offset) {
    return {.multiply = everyChannel(gain),
            .add = everyChannel(offset),
            .low = 0,
            .high = fullScale(dtype),
            .dtype = dtype,
            .effect = Effect::Appearance};
}

Linear Linear::convert(DType from, DType to) {
    Linear linear{.multiply = everyChannel(fullScale(to)),
                  .divide = everyChannel(fullScale(from)),
                  .dtype = to,
                  .rounding = Rounding::NearestEven};
    if (!isFloat(to)) {
        linear.low = 0;
        linear.high = fullScale(to);
    }
    return linear;
}

bool Overlay::operator==(const Overlay& that) const {
    // A layer keeps its input alive, so an equal address means the same pixels.
    return x == that.x && y == that.y && own == that.own && other == that.other &&
           layer->input.data() == that.layer->input.data() && layer->info == that.layer->info &&
           layer->ops == that.layer->ops;
}

void Layer::append(const Op& op) {
    info = infoAfter(op, info);
    ops.emplace_back() = op;
}

Table identityTable() {
    Table table{};
    std::iota(table.begin(), table.end(), std::uint8_t{0});
    return table;
}

} // namespace op

namespace {

void require(bool condition, const char* message) {
    if (!condition)
        throw std::invalid_argument(message);
}

/// One overload per op; each changes `info` from the op's input into its output.
struct Describe {
    ImageInfo& info;

    void operator()(const op::Linear& linear) const {
        info.dtype = linear.dtype;
        if (linear.effect == op::Effect::Content)
            return;
        if (linear.effect == op::Effect::Appearance || !isFloat(linear.dtype)) {
            info.black = everyChannel(0);
            info.white = everyChannel(fullScale(linear.dtype));
            return;
        }
        for (int channel = 0; channel < maxChannels; ++channel) {
            info.black[channel] = linear.map(info.black[channel], channel);
            info.white[channel] = linear.map(info.white[channel], channel);
        }
    }
    void operator()(const op::Measured& measured) const {
        requireInterleaved();
        if (const Measurement wanted = measurementFor(measured);
            isOfGrey(wanted) && info.channels != 1)
            (*this)(op::GreyBlend{.truncates = wanted == Measurement::TruncatedGreyMean});
        (*this)(resolve(measured, typicalStatistics(info), info));
    }
    void operator()(const op::HsvTables&) const {
        require(info.channels == 3 && info.dtype == DType::UInt8,
                "8-bit HSV needs three channels of uint8");
    }
    void operator()(const op::HueTurn&) const {
        requireInterleaved();
        require(info.channels == 3 && info.dtype == DType::Float32,
                "OpenCV converts only three channels of uint8 or float32 to HSV");
    }
    void operator()(const op::GreyBlend& blend) const {
        requireInterleaved();
        require(info.channels == 3 && (blend.truncates || info.dtype != DType::Float64),
                "OpenCV converts only three channels of uint8, uint16 or float32 to grey");
    }
    void operator()(const op::Grey& grey) const {
        requireInterleaved();
        require(grey.method != op::Grey::Method::Lightness ||
                    (info.channels == 3 && info.dtype == DType::UInt8),
                "Lab needs 8-bit RGB");
        info.channels = 1;
        info.layout = Layout::HW;
        if (grey.method == op::Grey::Method::Principal)
            info.dtype = DType::Float32;
    }
    void operator()(const op::Equalise& equalise) const {
        requireInterleaved();
        require(info.dtype == DType::UInt8, "a histogram needs uint8");
        require(!equalise.onLuma || info.channels == 3, "luma needs three channels");
        require(equalise.ignored < 256, "no such level");
    }
    void operator()(const op::Channels& channels) const {
        const ImageInfo input = info;
        info.channels = static_cast<int>(channels.source.size());
        require(info.channels >= 1 && info.channels <= maxChannels, "an image has 1 to 4 channels");
        for (int channel = 0; channel < info.channels; ++channel) {
            const int source = channels.source[channel];
            require(source >= 0 && source < input.channels, "no such channel");
            info.black[channel] = input.black[source];
            info.white[channel] = input.white[source];
        }
        if (channels.changesOrder)
            info.order = info.order == ColorOrder::Bgr ? ColorOrder::Rgb : ColorOrder::Bgr;
        if (info.layout == Layout::HW && info.channels > 1)
            info.layout = Layout::HWC;
    }
    void operator()(const op::Relayout& relayout) const {
        require(relayout.layout != Layout::HW || info.channels == 1, "HW holds one channel");
        info.layout = relayout.layout;
        info.storage = relayout.storage;
    }
    void operator()(const op::Crop& crop) const {
        require(crop.x >= 0 && crop.y >= 0 && crop.width <= info.width - crop.x &&
                    crop.height <= info.height - crop.y,
                "the crop reaches outside the image");
        resize(crop.width, crop.height);
    }
    void operator()(const op::Flip& flip) const {
        requireInterleaved();
        if (flip.transposes)
            std::swap(info.width, info.height);
    }

    void operator()(const op::Tables&) const {
        require(info.dtype == DType::UInt8, "a table needs uint8");
    }

    void operator()(const op::Curve& curve) const {
        requireInterleaved();
        require(curve.shape != op::Curve::Shape::Power || isFloat(info.dtype),
                "a power needs floats");
    }

    void operator()(const op::Mix&) const {
        requireInterleaved();
        require(info.channels == 3, "mixing needs three channels");
    }

    void operator()(const op::Convolve& kernel) const {
        requireKernel(kernel.size);
        require(std::ssize(kernel.weights) == kernel.size * kernel.size,
                "the kernel is not square");
    }

    void operator()(const op::Clahe& clahe) const {
        requireInterleaved();
        require(info.dtype == DType::UInt8 && info.channels % 2 == 1,
                "CLAHE needs 8-bit grey or RGB");
        require(std::min(clahe.across, clahe.down) >= 1 &&
                    std::max(clahe.across, clahe.down) <= 256,
                "CLAHE's tiles are past the limit of 256 on a side");
    }

    void operator()(const op::Codec& codec) const {
        requireInterleaved();
        require(info.dtype == DType::UInt8 && info.channels != 2,
                "compression needs 8 bits in 1, 3 or 4 channels");
        require(!codec.isWebp || std::max(info.width, info.height) < 16384,
                "WebP holds at most 16383 pixels on a side");
    }

    void operator()(const op::Fill& fill) const { requireInside(fill.holes); }
    void operator()(const op::Inpaint& inpaint) const {
        requireInside(inpaint.holes);
        require(info.dtype == DType::UInt8 && info.channels % 2 == 1,
                "inpainting needs 8-bit grey or RGB");
    }
    void operator()(const op::Scatter& scatter) const {
        requireInside(scatter.holes);
        require(scatter.share >= 0 && scatter.share <= 1 && scatter.salt >= 0,
                "a share runs from 0 to 1");
    }
    void operator()(const op::Tiles& tiles) const {
        for (const auto& [from, x, y] : tiles.moves)
            requireInside(std::array{from, op::Crop{x, y, from.width, from.height}});
    }
    void operator()(const op::Overlay& overlay) const {
        const ImageInfo& other = overlay.layer->info;
        require(other.channels == info.channels && other.dtype == info.dtype &&
                    other.layout != Layout::CHW,
                "the images to mix differ in their channels or their type");
        requireInside(std::array{op::Crop{overlay.x, overlay.y, other.width, other.height}});
    }
    void operator()(const op::Gain&) const { requireInterleaved(); }
    void operator()(const op::SensorNoise&) const { (*this)(op::HueTurn{}); }
    void operator()(const op::Sharpen& sharpen) const {
        requireKernel(static_cast<int>(sharpen.weights.size()));
        require(sharpen.style != op::Sharpen::Style::Masked || info.dtype == DType::Float32,
                "an unsharp mask needs float32");
    }
    void operator()(const op::Resample& target) const { resize(target.width, target.height); }
    void operator()(const op::Remap& remap) const { resize(remap.map.width(), remap.map.height()); }
    void operator()(const op::Pad& pad) const {
        require(std::min({pad.left, pad.top, pad.right, pad.bottom}) >= 0,
                "padding cannot be negative");
        resize(info.width + pad.left + pad.right, info.height + pad.top + pad.bottom);
    }

    void operator()(const op::Resize& target) const { resize(target.width, target.height); }
    void operator()(const op::Warp& warp) const {
        const op::Homography& m = warp.matrix;
        require(std::isfinite(m.xx + m.xy + m.x0 + m.yx + m.yy + m.y0 + m.wx + m.wy),
                "the warp is not finite");
        resize(warp.width, warp.height);
    }
    void operator()(const op::BoxBlur& blur) const { requireKernel(blur.size); }
    void operator()(const op::Filter& filter) const {
        requireKernel(static_cast<int>(filter.across.size()));
        requireKernel(static_cast<int>(filter.down.size()));
    }

    void operator()(const op::Noise& noise) const {
        requireInterleaved();
        requireSupportedSize(noise.height, noise.width);
        require(noise.channels == 1 || noise.channels == info.channels,
                "the noise has other channels");
        require(info.dtype == DType::UInt8 || info.dtype == DType::Float32,
                "OpenCV adds noise only to uint8 or float32");
    }

    void operator()(const op::Median& median) const {
        requireKernel(median.size);
        require(info.dtype == DType::UInt8, "the median needs uint8");
        require(info.channels != 2 || median.size <= 5,
                "OpenCV has no median above size 5 for two channels");
    }

    void requireInterleaved() const {
        require(info.layout != Layout::CHW, "this step needs the channels last");
    }
    void requireInside(std::span<const op::Crop> holes) const {
        requireInterleaved();
        for (const op::Crop& hole : holes)
            require(std::min({hole.x, hole.y, hole.width, hole.height}) >= 0 &&
                        hole.width <= info.width - hole.x && hole.height <= info.height - hole.y,
                    "a hole reaches outside the image");
    }
    void requireKernel(int size) const {
        requireInterleaved();
        if (size < 1 || size > op::maxKernel || size % 2 == 0)
            throw std::invalid_argument("a kernel of " + std::to_string(size) +
                                        " is not an odd size within the limit of " +
                                        std::to_string(op::maxKernel));
    }
    void resize(int width, int height) const {
        requireInterleaved();
        requireSupportedSize(height, width);
        info.width = width;
        info.height = height;
    }
};

} // namespace

ImageInfo infoAfter(const Op& op, const ImageInfo& input) {
    ImageInfo output = input;
    std::visit(Describe{output}, op);
    return output;
}

} // namespace auglens
