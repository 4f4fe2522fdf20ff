#include "core/backends/cpu/opencv_kernels.h"

#include "core/backends/cpu/mat.h"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <stdexcept>

namespace auglens::cpu {
namespace {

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
    void operator()(const op::Flip&) const { cv::flip(input, output, 1); }
    void operator()(const op::Resize& resize) const {
        cv::resize(input, output, output.size(), 0, 0, static_cast<int>(resize.interpolation));
    }
    void operator()(const op::Warp& warp) const {
        const op::Affine& m = warp.matrix;
        cv::warpAffine(input, output, cv::Matx23d(m.xx, m.xy, m.x0, m.yx, m.yy, m.y0),
                       output.size(), static_cast<int>(warp.interpolation),
                       static_cast<int>(warp.border),
                       cv::Scalar(warp.fill[0], warp.fill[1], warp.fill[2], warp.fill[3]));
    }
    void operator()(const op::BoxBlur& blur) const {
        cv::blur(input, output, {blur.size, blur.size});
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
