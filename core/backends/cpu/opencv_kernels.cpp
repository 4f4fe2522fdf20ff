#include "core/backends/cpu/opencv_kernels.h"

#include "core/backends/cpu/byte_kernels.h"
#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/cpu/mat.h"
#include "core/backends/cpu/resample.h"
#include "core/backends/cpu/value_kernels.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace auglens::cpu {
namespace {

cv::Scalar scalarOf(const PerChannel& values) {
    return {values[0], values[1], values[2], values[3]};
}

cv::Rect rectOf(const op::Crop& crop) {
    return {crop.x, crop.y, crop.width, crop.height};
}

/// See Remap::fadesTwice; `output` has faded into the fill once.
template <class Type>
void fadeAgain(const op::Remap& remap, cv::Size from, cv::Mat& output) {
    const auto* source = reinterpret_cast<const float*>(remap.map.positions().data());
    const int channels = output.channels();
    for (int y = 0; y < output.rows; ++y) {
        for (int x = 0; x < output.cols; ++x, source += 2) {
            const float across = std::min(source[0] + 1, from.width - source[0]);
            const float down = std::min(source[1] + 1, from.height - source[1]);
            if (const float least = std::min(across, down); !(least > 0 && least < 1))
                continue;
            const float inside = std::min(across, 1.0F) * std::min(down, 1.0F);
            Type* pixel = output.ptr<Type>(y) + x * channels;
            for (int c = 0; c < channels; ++c)
                pixel[c] = cv::saturate_cast<Type>(
                    inside * (pixel[c] - (2 - inside) * remap.fill[c]) + remap.fill[c]);
        }
    }
}

/// `output` has its final size and type, so OpenCV writes into our buffer.
struct Kernels {
    const Image& source;
    const Image& result;
    const cv::Mat input = matOf(source);
    mutable cv::Mat output = matOf(result);

    void operator()(const op::HueTurn& turn) const {
        cv::cvtColor(input, output, cv::COLOR_RGB2HSV);
        for (cv::Vec3f& pixel : cv::Mat_<cv::Vec3f>(output)) {
            const float hue = pixel[0] + turn.degrees;
            pixel[0] = hue - 360 * std::floor(hue / 360);
            pixel[1] *= turn.saturation;
            if (turn.saturation > 1)
                pixel[1] = std::clamp(pixel[1], 0.0F, 1.0F);
        }
        cv::cvtColor(output, output, cv::COLOR_HSV2RGB);
    }
    void operator()(const op::GreyBlend& blend) const {
        if (blend.truncates) {
            kernel(blend, source, result);
            return;
        }
        cv::Mat grey;
        cv::cvtColor(input, grey, cv::COLOR_RGB2GRAY);
        cv::cvtColor(grey, output, cv::COLOR_GRAY2RGB);
        cv::addWeighted(input, blend.colour, output, 1 - blend.colour, 0, output);
    }
    void operator()(const op::Flip& flip) const {
        if (flip.transposes)
            cv::transpose(input, output);
        if (flip.columns || flip.rows)
            cv::flip(flip.transposes ? output : input, output,
                     !flip.rows     ? 1
                     : flip.columns ? -1
                                    : 0);
        else if (!flip.transposes)
            input.copyTo(output);
    }

    void operator()(const op::Curve& curve) const {
        if (curve.shape == op::Curve::Shape::Power) {
            cv::pow(input, curve.value, output);
            return;
        }
        const cv::Mat values = input.reshape(1);
        input.copyTo(output);
        cv::subtract(input.depth() == CV_16U ? UINT16_MAX : 1, values, output.reshape(1),
                     values >= curve.value);
    }

    void operator()(const op::Mix& mix) const {
        cv::transform(input, output, cv::Matx33f(mix.matrix.data()));
    }

    void operator()(const op::Convolve& kernel) const {
        cv::filter2D(input, output, -1, cv::Mat(kernel.weights).reshape(1, kernel.size));
    }

    void operator()(const op::Clahe& clahe) const {
        const cv::Ptr<cv::CLAHE> equaliser =
            cv::createCLAHE(clahe.limit, {clahe.across, clahe.down});
        if (input.channels() == 1) {
            equaliser->apply(input, output);
            return;
        }
        cv::Mat lightness;
        cv::cvtColor(input, output, cv::COLOR_RGB2Lab);
        cv::extractChannel(output, lightness, 0);
        equaliser->apply(lightness, lightness);
        cv::insertChannel(lightness, output, 0);
        cv::cvtColor(output, output, cv::COLOR_Lab2RGB);
    }

    void operator()(const op::Codec& codec) const {
        const auto roundTrip = [&](const cv::Mat& part) {
            std::vector<std::uint8_t> bytes;
            cv::imencode(codec.isWebp ? ".webp" : ".jpg", part, bytes,
                         {codec.isWebp ? cv::IMWRITE_WEBP_QUALITY : cv::IMWRITE_JPEG_QUALITY,
                          codec.quality});
            return cv::imdecode(bytes,
                                part.channels() == 1 ? cv::IMREAD_GRAYSCALE : cv::IMREAD_UNCHANGED);
        };
        if (input.channels() < 4) {
            roundTrip(input).copyTo(output);
            return;
        }
        std::array<cv::Mat, 2> parts;
        cv::cvtColor(input, parts[0], cv::COLOR_BGRA2BGR);
        cv::extractChannel(input, parts[1], 3);
        cv::merge(std::vector{roundTrip(parts[0]), roundTrip(parts[1])}, output);
    }

    void operator()(const op::Fill& fill) const {
        input.copyTo(output);
        for (const op::Crop& hole : fill.holes)
            output(rectOf(hole)).setTo(scalarOf(fill.fill));
    }
    void operator()(const op::Inpaint& inpaint) const {
        cv::Mat holes = cv::Mat::zeros(input.size(), CV_8U);
        for (const op::Crop& hole : inpaint.holes)
            holes(rectOf(hole)).setTo(255);
        // OpenCV has other arithmetic for one channel, which Albumentations avoids.
        cv::Mat colour = input;
        if (input.channels() == 1)
            cv::cvtColor(input, colour, cv::COLOR_GRAY2BGR);
        cv::Mat painted = input.channels() == 1 ? cv::Mat() : output;
        cv::inpaint(colour, holes, painted, 3,
                    inpaint.isTelea ? cv::INPAINT_TELEA : cv::INPAINT_NS);
        if (input.channels() == 1)
            cv::cvtColor(painted, output, cv::COLOR_BGR2GRAY);
    }
    void operator()(const op::Tiles& tiles) const {
        for (const auto& [from, x, y] : tiles.moves)
            if (from.width > 0 && from.height > 0)
                input(rectOf(from)).copyTo(output({x, y, from.width, from.height}));
    }
    void operator()(const op::Pad& pad) const {
        // Isolated, or the border of a cropped image would be the pixels around the crop.
        cv::copyMakeBorder(input, output, pad.top, pad.bottom, pad.left, pad.right,
                           static_cast<int>(pad.border) | cv::BORDER_ISOLATED, scalarOf(pad.fill));
    }

    void operator()(const op::Resize& resize) const {
        cv::resize(input, output, resize.scale > 0 ? cv::Size() : output.size(), resize.scale,
                   resize.scale, static_cast<int>(resize.interpolation));
    }
    /// OpenCV's bicubic warp never returns from mirroring a side of one pixel. Two equal rows or
    /// columns mirror to the same values.
    cv::Mat inputFor(op::Border border) const {
        if (border != op::Border::Reflect101 || std::min(input.rows, input.cols) > 1)
            return input;
        return cv::repeat(input, input.rows == 1 ? 2 : 1, input.cols == 1 ? 2 : 1);
    }
    void operator()(const op::Warp& warp) const {
        const op::Homography& m = warp.matrix;
        const cv::Matx33d matrix(m.xx, m.xy, m.x0, m.yx, m.yy, m.y0, m.wx, m.wy, 1);
        const auto mode = static_cast<int>(warp.interpolation);
        const auto border = static_cast<int>(warp.border);
        if (m.isAffine())
            cv::warpAffine(inputFor(warp.border), output, cv::Matx23d(matrix.val), output.size(),
                           mode, border, scalarOf(warp.fill));
        else
            cv::warpPerspective(inputFor(warp.border), output, matrix, output.size(), mode, border,
                                scalarOf(warp.fill));
    }
    void operator()(const op::Remap& remap) const {
        cv::remap(inputFor(remap.border), output, matOf(remap.map.positions()), cv::noArray(),
                  static_cast<int>(remap.interpolation), static_cast<int>(remap.border),
                  scalarOf(remap.fill));
        if (remap.fadesTwice)
            withTypeOf(source.info().dtype,
                       [&]<class Type>(Type) { fadeAgain<Type>(remap, input.size(), output); });
    }
    void operator()(const op::BoxBlur& blur) const {
        cv::blur(input, output, {blur.size, blur.size});
    }
    void operator()(const op::Filter& filter) const {
        if (!runOnBytes(filter, source, result))
            cv::sepFilter2D(input, output, -1, filter.across, filter.down);
    }

    void operator()(const op::Median& median) const { cv::medianBlur(input, output, median.size); }

    template <class Other>
    void operator()(const Other& other) const {
        if constexpr (requires { kernel(other, source, result); })
            kernel(other, source, result);
        else
            throw std::logic_error("a pointwise op was not given to the pointwise pass");
    }
};

} // namespace

Image runWithOpenCv(const Op& op, const Image& input) {
    if (const auto* crop = std::get_if<op::Crop>(&op))
        return input.region(crop->x, crop->y, crop->width, crop->height);
    Image result(infoAfter(op, input.info()));
    std::visit(Kernels{input, result}, op);
    return result;
}

Image padPlanes(const op::Pad& pad, const Image& input) {
    ImageInfo info = input.info();
    info.width += pad.left + pad.right;
    info.height += pad.top + pad.bottom;
    Image result(info);
    for (int channel = 0; channel < info.channels; ++channel) {
        const auto planeOf = [&](const Image& image) {
            const ImageInfo& whole = image.info();
            return Image(ImageInfo::of(whole.height, whole.width, 1, whole.dtype), {},
                         image.row(channel * whole.height), image.rowBytes());
        };
        op::Pad own = pad;
        own.fill = {pad.fill[channel]};
        Kernels{planeOf(input), planeOf(result)}(own);
    }
    return result;
}

Statistics measure(const Image& image, Measurement wanted) {
    const cv::Mat mat = matOf(image);
    if (isOfGrey(wanted)) {
        cv::Mat grey = mat;
        if (mat.channels() == 3 && wanted == Measurement::TruncatedGreyMean) {
            const std::array<Op, 2> ops{op::GreyBlend{0, true}, op::Channels{{0}}};
            return measure(cpuBackend()->runOne(image, ops), wanted);
        }
        if (mat.channels() == 3)
            cv::cvtColor(mat, grey, cv::COLOR_RGB2GRAY);
        return {{.mean = cv::mean(grey)[0]}};
    }

    Statistics statistics(mat.channels());
    if (wanted == Measurement::Moments) {
        cv::Scalar means;
        cv::Scalar deviations;
        cv::meanStdDev(mat, means, deviations);
        for (int channel = 0; channel < mat.channels(); ++channel)
            statistics[channel] = {means[channel], deviations[channel]};
    } else {
        std::vector<cv::Mat> planes;
        cv::split(mat, planes);
        for (int channel = 0; channel < mat.channels(); ++channel)
            cv::minMaxLoc(planes[channel], &statistics[channel].minimum,
                          &statistics[channel].maximum);
    }
    return statistics;
}

} // namespace auglens::cpu
