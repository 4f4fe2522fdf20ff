#include "core/backends/cpu/value_kernels.h"

#include "core/backends/cpu/byte_kernels.h"
#include "core/backends/cpu/mat.h"
#include "core/backends/cpu/pointwise_chain.h"
#include "core/ops/histogram.h"
#include "core/ops/noise.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace auglens::cpu {
namespace {

/// Calls `work(from, to, y)` for each row, with pointers of the input's type.
template <class Work>
void forEachRow(const Image& input, const Image& output, const Work& work) {
    withTypeOf(input.info().dtype, [&]<class Type>(Type) {
        for (int y = 0; y < input.info().height; ++y)
            work(reinterpret_cast<const Type*>(input.row(y)),
                 reinterpret_cast<Type*>(output.row(y)), y);
    });
}

/// Clipped to the type's range, and cast as NumPy and PyTorch do.
template <class Type>
Type truncated(float value) {
    constexpr float white = std::is_integral_v<Type> ? std::numeric_limits<Type>::max() : 1;
    return static_cast<Type>(std::min(std::max(value, 0.0F), white));
}

cv::Mat repeatedFor(const cv::Mat& field, int channels) {
    cv::Mat repeated = field;
    if (field.channels() != channels)
        cv::merge(std::vector(channels, field), repeated);
    return repeated;
}

template <int channels>
std::array<Histogram, maxChannels> histogramsOf(const Image& image) {
    // Two sets, because neighbours are often equal, and one count would wait for the other.
    std::array<std::array<std::int32_t, 256>, 2 * channels> counts{};
    const int length = image.info().width * channels;
    for (int y = 0; y < image.info().height; ++y) {
        const auto* values = reinterpret_cast<const std::uint8_t*>(image.row(y));
        int i = 0;
        for (; i + 2 * channels <= length; i += 2 * channels)
            for (int part = 0; part < 2 * channels; ++part)
                ++counts[part][values[i + part]];
        for (; i < length; ++i)
            ++counts[i % channels][values[i]];
    }
    std::array<Histogram, maxChannels> histograms{};
    for (int part = 0; part < 2 * channels; ++part)
        for (int level = 0; level < 256; ++level)
            histograms[part % channels][level] += counts[part][level];
    return histograms;
}

/// `sharp` is faded in where the picture has edges.
void fadeInAtEdges(const op::Sharpen& sharpen, const cv::Mat& input, cv::Mat& blurred,
                   cv::Mat& sharp) {
    const int length = input.cols * input.channels();
    for (int y = 0; y < input.rows; ++y)
        std::transform(input.ptr<float>(y), input.ptr<float>(y) + length, blurred.ptr<float>(y),
                       blurred.ptr<float>(y), [threshold = sharpen.threshold](float x, float blur) {
                           return std::abs(x - blur) * 255 > threshold ? 1.0F : 0.0F;
                       });
    cv::sepFilter2D(blurred, blurred, CV_32F, sharpen.weights, sharpen.weights);
    for (int y = 0; y < input.rows; ++y) {
        const auto* from = input.ptr<float>(y);
        const auto* share = blurred.ptr<float>(y);
        auto* to = sharp.ptr<float>(y);
        for (int i = 0; i < length; ++i)
            to[i] = truncated<float>(to[i] * share[i] + from[i] * (1 - share[i]));
    }
}

} // namespace

void kernel(const op::GreyBlend& blend, const Image& input, const Image& output) {
    const auto own = static_cast<float>(blend.colour);
    const auto other = static_cast<float>(1 - blend.colour);
    const auto [red, green, blue] = op::truncatedGreyWeights;
    forEachRow(input, output, [&]<class Type>(const Type* from, Type* to, int) {
        for (const Type* end = from + 3 * input.info().width; from < end; from += 3, to += 3) {
            const auto grey = static_cast<Type>(from[0] * red + from[1] * green + from[2] * blue);
            // Plain grey is not clipped.
            for (int channel = 0; channel < 3; ++channel)
                to[channel] = own == 0 ? grey : truncated<Type>(from[channel] * own + grey * other);
        }
    });
}

void kernel(const op::Grey& grey, const Image& input, const Image& output) {
    using Method = op::Grey::Method;
    const int channels = input.info().channels;
    cv::Mat result = matOf(output);
    cv::Mat values;
    if (grey.method == Method::Lightness) {
        cv::cvtColor(matOf(input), values, cv::COLOR_RGB2Lab);
        cv::extractChannel(values, result, 0);
    } else if (grey.method == Method::Principal) {
        matOf(input).convertTo(values, CV_64F);
        values = values.reshape(1, static_cast<int>(values.total()));
        // As cv::PCA does, but without its BLAS, which packages would have to bring.
        cv::Mat pixels = values.reshape(channels, result.rows);
        pixels -= cv::mean(pixels);
        cv::Mat_<double> covariance(channels, channels, 0.0);
        for (int row = 0; row < values.rows; ++row)
            for (int a = 0; a < channels; ++a)
                for (int b = 0; b < channels; ++b)
                    covariance(a, b) +=
                        values.at<double>(row, a) * values.at<double>(row, b) / values.rows;
        cv::Mat lengths;
        cv::Mat axes;
        cv::eigen(covariance, lengths, axes);
        cv::transform(pixels, values, axes.row(0));
        values.convertTo(result, CV_32F);
    } else {
        forEachRow(input, output, [&]<class Type>(const Type* from, Type* to, int) {
            for (int x = 0; x < result.cols; ++x, from += channels) {
                const auto [least, most] = std::ranges::minmax(std::span(from, channels));
                to[x] = static_cast<Type>(grey.method == Method::Maximum ? most
                                          : grey.method == Method::MidRange
                                              ? (least + most) / 2.0
                                              : std::reduce(from, from + channels, 0.0) / channels);
            }
        });
    }
}

void kernel(const op::Equalise& equalise, const Image& input, const Image& output) {
    const ImageInfo& info = input.info();
    cv::Mat result = matOf(output);
    if (equalise.onLuma)
        cv::cvtColor(matOf(input), result, cv::COLOR_RGB2YCrCb);
    const Image& values = equalise.onLuma ? output : input;
    const std::array counts = std::array{histogramsOf<1>, histogramsOf<2>, histogramsOf<3>,
                                         histogramsOf<4>}[info.channels - 1](values);
    ByteTables tables;
    tables.fill(op::identityTable());
    for (int channel = 0; channel < (equalise.onLuma ? 1 : info.channels); ++channel)
        tables[channel] = tableFor(equalise, counts[channel], channel);
    const PointwiseStep step = tables;
    runPointwise(values, output, {&step, 1}, 0, info.width * info.height);
    if (equalise.onLuma)
        cv::cvtColor(result, result, cv::COLOR_YCrCb2RGB);
}

void kernel(const op::Sharpen& sharpen, const Image& input, const Image& output) {
    using Style = op::Sharpen::Style;
    const ImageInfo& info = input.info();
    const Image blur(ImageInfo::of(info.height, info.width, info.channels, DType::Float32));
    cv::Mat blurred = matOf(blur);
    cv::Mat source = matOf(input);
    if (info.dtype == DType::Float64)
        source.convertTo(source, CV_32F);
    cv::sepFilter2D(source, blurred, CV_32F, sharpen.weights, sharpen.weights);

    const bool isInner = sharpen.style == Style::Inner;
    const bool isSmooth = isInner || sharpen.style == Style::Whole;
    const float own = isSmooth ? 4 : 0;
    const float scale = isSmooth ? 1.0F / 13 : 1;
    const double amount = sharpen.amount;
    const int length = info.width * info.channels;
    forEachRow(
        input, output, [&]<class Type>(const Type* __restrict from, Type* __restrict to, int y) {
            const auto* sums = blurred.ptr<float>(y);
            const float wrap = isSmooth || isFloat(info.dtype) ? 0 : fullScale(info.dtype) + 1;
            for (int i = 0; i < length; ++i) {
                const auto x = static_cast<float>(from[i]);
                float smooth = (sums[i] + own * x) * scale;
                if constexpr (std::is_integral_v<Type>)
                    smooth = static_cast<float>(static_cast<int>(
                        smooth + 0.5F)); // NOLINT(bugprone-incorrect-roundings): never negative
                const float residual = x - smooth + (x < smooth ? wrap : 0);
                to[i] = truncated<Type>(static_cast<float>(x + amount * residual));
            }
            const int kept = !isInner ? 0 : y == 0 || y == info.height - 1 ? length : info.channels;
            for (int i = 0; i < kept; ++i)
                for (const int at : {i, length - 1 - i})
                    to[at] = truncated<Type>(from[at]);
        });
    if (cv::Mat sharp = matOf(output); sharpen.style == Style::Masked)
        fadeInAtEdges(sharpen, source, blurred, sharp);
}

void kernel(const op::Noise& noise, const Image& input, const Image& output) {
    const ImageInfo& info = input.info();
    if (runOnBytes(noise, input, output))
        return;
    const Image field = noiseField(noise);
    cv::Mat added = matOf(field);
    if (noise.width != info.width || noise.height != info.height)
        cv::resize(added, added, {info.width, info.height});
    added = repeatedFor(added, info.channels);
    const int length = info.width * info.channels;
    forEachRow(input, output,
               [&]<class Type>(const Type* __restrict from, Type* __restrict to, int y) {
                   const auto* offsets = added.ptr<float>(y);
                   for (int i = 0; i < length; ++i) {
                       if constexpr (std::is_integral_v<Type>)
                           to[i] = static_cast<Type>(
                               std::clamp(from[i] + static_cast<int>(offsets[i]), 0, 255));
                       else
                           to[i] = truncated<Type>(from[i] + offsets[i]);
                   }
               });
}

void kernel(const op::Gain& gain, const Image& input, const Image& output) {
    const Image field = gainField(gain, input.info());
    const cv::Mat factors = repeatedFor(matOf(field), input.info().channels);
    const int length = factors.cols * factors.channels();
    forEachRow(input, output, [&]<class Type>(const Type* from, Type* to, int y) {
        std::transform(from, from + length, factors.ptr<float>(y), to,
                       [](Type value, float factor) { return truncated<Type>(value * factor); });
    });
}

void kernel(const op::SensorNoise& noise, const Image& input, const Image& output) {
    cv::Mat hls = matOf(output);
    cv::cvtColor(matOf(input), hls, cv::COLOR_RGB2HLS);
    cv::Scalar means;
    cv::Scalar deviations;
    cv::meanStdDev(hls, means, deviations);
    const Image field = sensorField(noise, input.info(), deviations[1]);
    const auto* change = reinterpret_cast<const float*>(field.data());
    const std::span values(hls.ptr<float>(), hls.total() * 3);
    for (std::size_t i = 0; i < values.size(); i += 3, change += 2) {
        values[i] += change[0];
        values[i + 1] = std::min(values[i + 1] + change[1] * (1 - values[i + 1]), 1.0F);
    }
    cv::cvtColor(hls, hls, cv::COLOR_HLS2RGB);
    std::ranges::transform(values, values.begin(), truncated<float>);
}

void kernel(const op::Scatter& scatter, const Image& input, const Image& output) {
    matOf(input).copyTo(matOf(output));
    scatterInto(output, scatter, input.info().dtype);
}

void kernel(const op::Overlay& overlay, const Image& input, const Image& output) {
    const Image layer = overlay.layer->run(*overlay.layer);
    const ImageInfo& info = layer.info();
    matOf(input).copyTo(matOf(output));
    if (overlay.own == 0) {
        matOf(layer).copyTo(matOf(output)({overlay.x, overlay.y, info.width, info.height}));
        return;
    }
    withTypeOf(info.dtype, [&]<class Type>(Type) {
        for (int y = 0; y < info.height; ++y) {
            Type* row =
                reinterpret_cast<Type*>(output.row(overlay.y + y)) + overlay.x * info.channels;
            std::transform(row, row + info.width * info.channels,
                           reinterpret_cast<const Type*>(layer.row(y)), row,
                           [own = overlay.own, other = overlay.other](Type mine, Type theirs) {
                               return static_cast<Type>(mine * own + theirs * other);
                           });
        }
    });
}

} // namespace auglens::cpu
