#include "core/dataset/image_file.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/cpu/mat.h"
#include "core/dataset/image_header.h"
#include "core/support/text.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <spanstream>

namespace auglens {
namespace {

bool isNpy(const ImageSource& source) {
    return suffixOf(source.file) == ".npy";
}

cv::Mat turned(cv::Mat mat, int orientation) {
    if (orientation >= 5)
        mat = mat.t();
    // After the transposition, 5 to 8 need the same flips as 1 to 4.
    constexpr std::array flipCodes{0, 1, -1, 0};
    if (const int flip = (orientation - 1) % 4; flip != 0)
        cv::flip(mat, mat, flipCodes[flip]);
    return mat;
}

int inverseOf(int orientation) {
    return orientation == 6 ? 8 : orientation == 8 ? 6 : orientation;
}

/// From OpenCV's BGR or BGRA to RGB order, without the channels that the decoder made up.
cv::Mat withStoredChannels(const cv::Mat& decoded, int stored) {
    if (decoded.channels() < 3)
        return decoded;
    const int channels = std::min(stored, decoded.channels());
    const std::vector<int> pairs = channels <= 2 ? std::vector{0, 0, decoded.channels() - 1, 1}
                                                 : std::vector{2, 0, 1, 1, 0, 2, 3, 3};
    cv::Mat result(decoded.size(), CV_MAKETYPE(decoded.depth(), channels));
    cv::mixChannels(&decoded, 1, &result, 1, pairs.data(), channels);
    return result;
}

int reducedJpegMode(const ImageHeader& header, int leastSide) {
    const int room = std::max(header.width, header.height) / leastSide;
    return room >= 8   ? cv::IMREAD_REDUCED_COLOR_8
           : room >= 4 ? cv::IMREAD_REDUCED_COLOR_4
           : room >= 2 ? cv::IMREAD_REDUCED_COLOR_2
                       : cv::IMREAD_COLOR_BGR;
}

Image decode(std::string& bytes, const InputSpec& input, std::optional<int> leastSide) {
    std::ispanstream stream(bytes);
    const ImageHeader header = readImageHeader(stream);
    // OpenCV's own conversions are what training gets, but it has none for floats.
    const bool asStored = input.color == ColorMode::Unchanged || isFloat(header.dtype);
    constexpr std::array modes{cv::IMREAD_COLOR_RGB, cv::IMREAD_COLOR_BGR, cv::IMREAD_GRAYSCALE};
    int flags = asStored ? cv::IMREAD_UNCHANGED
                         : modes[static_cast<int>(input.color)] | cv::IMREAD_IGNORE_ORIENTATION;
    if (leastSide && header.format == "JPEG")
        flags = reducedJpegMode(header, *leastSide) | cv::IMREAD_IGNORE_ORIENTATION;

    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    cv::Mat mat;
    try {
        // Unlike imread, imdecode refuses a JPEG that is cut off.
        mat = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), flags);
    } catch (const cv::Exception& error) {
        throw Error(fmt("the {} data cannot be decoded: {}", header.format, error.err));
    }
    if (mat.empty())
        throw Error(fmt("the {} data is cut off or damaged", header.format));
    if (mat.depth() != CV_8U && mat.depth() != CV_16U && mat.depth() != CV_64F)
        mat.convertTo(mat, CV_32F);
    if (asStored)
        mat = withStoredChannels(mat, header.channels);

    const bool isUpright = header.format == "TIFF"; // that decoder always turns
    if (isUpright != input.applyExif)
        mat = turned(mat, isUpright ? inverseOf(header.orientation) : header.orientation);
    const Image image = imageOf(mat);
    ImageInfo info = image.info();
    info.order = !asStored && input.color == ColorMode::Bgr ? ColorOrder::Bgr : ColorOrder::Rgb;
    return image.relabelled(info);
}

/// Nothing in a file says what white is in floats or in an array, so it is read off the values.
Image withMeasuredWhite(const Image& image) {
    cv::Mat values = matOf(image).reshape(1);
    double low = 0;
    double high = 0;
    cv::minMaxLoc(values, &low, &high, nullptr, nullptr, cv::abs(values) < 1e30);
    ImageInfo info = image.info();
    // Resampling leaves a little overshoot in floats that are meant as 0..1 or 0..255.
    const auto fits = [&](double white) { return low >= -0.1 * white && high <= 1.25 * white; };
    if (!isFloat(info.dtype)) {
        info.white = everyChannel(high <= 255 ? 255 : 65535);
    } else if (fits(1) || (low >= -2 && high > 8 && fits(255))) {
        info.white = everyChannel(fits(1) ? 1 : 255);
    } else {
        info.black = everyChannel(std::min(low, 0.0));
        info.white = everyChannel(high);
    }
    return image.relabelled(info);
}

/// What a loader would make of an image that OpenCV has not converted for us.
Image asEightBits(const Image& image, ColorMode color) {
    const ImageInfo& info = image.info();
    const float white = info.white[0];
    if (info.black[0] != 0 || (white != 1 && white != 255 && white != 65535))
        throw Error(fmt("its values run from {:.4g} to {:.4g}, which has no 8-bit reading; set the "
                        "input's colour to “unchanged”",
                        info.black[0], white));
    std::vector<Op> ops;
    if (info.dtype != DType::UInt8) {
        op::Linear toBytes = op::Linear::convert(info.dtype, DType::UInt8);
        toBytes.divide = info.white;
        ops.emplace_back(toBytes);
    }
    const bool isBgr = color == ColorMode::Bgr;
    if (info.channels < 3)
        ops.emplace_back(op::Channels{{0, 0, 0}});
    else if (isBgr || info.channels > 3)
        ops.emplace_back(op::Channels{{isBgr ? 2 : 0, 1, isBgr ? 0 : 2}});
    if (color == ColorMode::Gray)
        ops.append_range(
            std::array<Op, 3>{op::GreyBlend{0}, op::Channels{{0}}, op::Relayout{Layout::HW}});
    const Image converted = cpuBackend()->runOne(image, ops);
    ImageInfo result = converted.info();
    result.order = isBgr ? ColorOrder::Bgr : ColorOrder::Rgb;
    return converted.relabelled(result);
}

Image load(const ImageSource& source, const InputSpec& input, std::optional<int> leastSide) {
    Image image;
    if (isNpy(source)) {
        std::ifstream stream = openFile(source.file);
        image = readNpyFrame(stream, source.frame, source.channelAxis);
    } else {
        std::string bytes = readFile(source.file, largestImageFile);
        image = decode(bytes, input, leastSide);
        if (!isFloat(image.info().dtype))
            return image;
    }
    if (image.info().dtype != DType::UInt8)
        image = withMeasuredWhite(image);
    return input.color == ColorMode::Unchanged ? image : asEightBits(image, input.color);
}

std::string encode(const char* suffix, const Image& image, const std::vector<int>& settings = {}) {
    std::vector<std::uint8_t> bytes;
    cv::imencode(suffix, withStoredChannels(matOf(image), image.info().channels), bytes, settings);
    return {bytes.begin(), bytes.end()};
}

} // namespace

Image decodeImage(std::string& bytes, const InputSpec& input) {
    return decode(bytes, input, std::nullopt);
}

Peeked peekImage(const ImageSource& source) {
    std::ifstream stream = openFile(source.file);
    if (isNpy(source))
        return {NpyHeader::read(stream).frameInfo(source.channelAxis)};
    ImageHeader header = readImageHeader(stream);
    if (header.isSideways())
        std::swap(header.width, header.height);
    return {ImageInfo::of(header.height, header.width, header.channels, header.dtype),
            header.orientation};
}

Image loadImage(const ImageSource& source, const InputSpec& input) {
    return load(source, input, std::nullopt);
}

ImageInfo foreseeImage(const ImageSource& source, const InputSpec& input) {
    auto [info, orientation] = peekImage(source);
    if (input.color == ColorMode::Unchanged && info.dtype != DType::UInt8)
        return loadImage(source, input).info(); // only the values say what white is
    if (orientation >= 5 && !input.applyExif)
        std::swap(info.width, info.height);
    if (input.color != ColorMode::Unchanged)
        info = ImageInfo::of(info.height, info.width, input.color == ColorMode::Gray ? 1 : 3);
    info.order = input.color == ColorMode::Bgr ? ColorOrder::Bgr : ColorOrder::Rgb;
    return info;
}

Image loadImageQuickly(const ImageSource& source, int leastSide) {
    return load(source, {.color = ColorMode::Unchanged}, leastSide);
}

std::string encodePng(const Image& image) {
    return encode(".png", image);
}

std::string encodeJpeg(const Image& image, int quality) {
    return encode(".jpg", image, {cv::IMWRITE_JPEG_QUALITY, quality});
}

} // namespace auglens
