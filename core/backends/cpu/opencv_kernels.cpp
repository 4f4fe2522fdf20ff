#include "core/backends/cpu/opencv_kernels.h"

#include "core/backends/cpu/mat.h"
#include "core/ops/noise.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace auglens::cpu {
namespace {

cv::Scalar scalarOf(const PerChannel& values) {
    return {values[0], values[1], values[2], values[3]};
}

/// `output` has its final size and type, so OpenCV writes into our buffer.
struct Kernels {
    const cv::Mat& input;
    cv::Mat& output;

    void operator()(const op::HueTurn& turn) const {
        cv::cvtColor(input, output, cv::COLOR_RGB2HSV);
        for (cv::Vec3f& pixel : cv::Mat_<cv::Vec3f>(output)) {
            const float hue = pixel[0] + turn.degrees;
            pixel[0] = hue - 360 * std::floor(hue / 360);
        }
        cv::cvtColor(output, output, cv::COLOR_HSV2RGB);
    }
    void operator()(const op::GreyBlend& blend) const {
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
            output({hole.x, hole.y, hole.width, hole.height}).setTo(scalarOf(fill.fill));
    }
    void operator()(const op::Pad& pad) const {
        // Isolated, or the border of a cropped image would be the pixels around the crop.
        cv::copyMakeBorder(input, output, pad.top, pad.bottom, pad.left, pad.right,
                           static_cast<int>(pad.border) | cv::BORDER_ISOLATED, scalarOf(pad.fill));
    }

    void operator()(const op::Resize& resize) const {
        cv::resize(input, output, output.size(), 0, 0, static_cast<int>(resize.interpolation));
    }
    void operator()(const op::Warp& warp) const {
        const op::Affine& m = warp.matrix;
        cv::warpAffine(input, output, cv::Matx23d(m.xx, m.xy, m.x0, m.yx, m.yy, m.y0),
                       output.size(), static_cast<int>(warp.interpolation),
                       static_cast<int>(warp.border), scalarOf(warp.fill));
    }
    void operator()(const op::BoxBlur& blur) const {
        cv::blur(input, output, {blur.size, blur.size});
    }
    void operator()(const op::Filter& filter) const {
        cv::sepFilter2D(input, output, -1, filter.weights, filter.weights);
    }

    void operator()(const op::Noise& noise) const {
        const Image field = noiseField(noise);
        cv::Mat added = matOf(field);
        if (added.size() != input.size())
            cv::resize(added, added, input.size());
        if (added.channels() != input.channels())
            cv::merge(std::vector(input.channels(), added), added);
        if (input.depth() == CV_32F) {
            cv::Mat flat = output.reshape(1);
            cv::add(input, added, output);
            cv::min(cv::max(flat, 0), 1, flat);
            return;
        }
        const int count = input.cols * input.channels();
        for (int y = 0; y < input.rows; ++y) {
            const std::uint8_t* from = input.ptr(y);
            const float* offsets = added.ptr<float>(y);
            std::uint8_t* to = output.ptr(y);
            for (int i = 0; i < count; ++i)
                to[i] = static_cast<std::uint8_t>(
                    std::clamp(from[i] + static_cast<int>(offsets[i]), 0, 255));
        }
    }

    void operator()(const op::Median& median) const { cv::medianBlur(input, output, median.size); }

    template <class Pointwise>
    void operator()(const Pointwise&) const {
        throw std::logic_error("a pointwise op was not given to the pointwise pass");
    }
};

} // namespace

Image runWithOpenCv(const Op& op, const Image& input) {
    if (const auto* crop = std::get_if<op::Crop>(&op))
        return input.region(crop->x, crop->y, crop->width, crop->height);
    Image result(infoAfter(op, input.info()));
    cv::Mat output = matOf(result);
    std::visit(Kernels{matOf(input), output}, op);
    return result;
}

Statistics measure(const Image& image, Measurement wanted) {
    const cv::Mat mat = matOf(image);
    if (wanted == Measurement::GreyMean) {
        cv::Mat grey = mat;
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
