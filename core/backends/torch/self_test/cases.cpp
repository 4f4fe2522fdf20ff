#include "core/backends/torch/self_test/cases.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace auglens::selftest {
namespace {

using namespace op;

HsvTables hsvTables(ColorOrder order) {
    HsvTables tables{.order = order};
    for (int level = 0; level < 256; ++level) {
        tables.hue[level] = static_cast<std::uint8_t>((level + 23) % 180);
        tables.saturation[level] = static_cast<std::uint8_t>(std::min(255, level * 5 / 4));
        tables.value[level] = static_cast<std::uint8_t>(std::max(0, level - 9));
    }
    return tables;
}

} // namespace

Image testImage(int height, int width, int channels, DType dtype) {
    Image image(ImageInfo::of(height, width, channels, dtype));
    std::minstd_rand noise(1); // NOLINT(bugprone-random-generator-seed): must repeat
    for (int i = 0; i < height * width * channels; ++i) {
        const int x = i / channels % width;
        const int y = i / channels / width;
        const auto ramp = static_cast<unsigned>(x * 5 * (i % channels + 1) + y * 7);
        const unsigned level = x < 3 ? y * 15U % 256 : (ramp + noise() % 64) % 256;
        if (dtype == DType::UInt8)
            reinterpret_cast<std::uint8_t*>(image.data())[i] = static_cast<std::uint8_t>(level);
        else if (dtype == DType::UInt16)
            reinterpret_cast<std::uint16_t*>(image.data())[i] =
                static_cast<std::uint16_t>(level * 257);
        else
            reinterpret_cast<float*>(image.data())[i] = static_cast<float>(level) / 255;
    }
    return image;
}

std::vector<Case> cases(int height, int width) {
    const Image bytes = testImage(height, width, 3, DType::UInt8);
    const Image floats = testImage(height, width, 3, DType::Float32);
    const Image grey16 = testImage(height, width, 1, DType::UInt16);
    const Linear normalise{.subtract = {123.7F, 116.3F, 103.5F},
                           .divide = {58.4F, 57.1F, 57.4F, 1}};
    using Rule = Measured::Rule;
    const Image small = testImage(height / 2, width / 2, 3, DType::UInt8);
    const Layer patch{small, {}, small.info(), [](const Layer& layer) { return layer.input; }};

    std::vector<Case> all{
        {"gain and offset", bytes, {Linear::adjust(DType::UInt8, 1.23, -17.5)}},
        {"gain on 16 bits", grey16, {Linear::adjust(DType::UInt16, 0.8, 900)}},
        {"floats to bytes", floats, {Linear::convert(DType::Float32, DType::UInt8)}},
        {"normalise to CHW", bytes, {normalise, Relayout{Layout::CHW, Storage::Tensor}}},
        {"contrast", bytes, {Measured{.rule = Rule::ContrastAboutGrey, .gain = 1.4}}},
        {"offset by mean", bytes, {Measured{.rule = Rule::OffsetByMean, .share = 0.2}}},
        {"standardise", grey16, {Measured{.rule = Rule::Standardise, .dtype = DType::Float64}}},
        {"stretch", bytes, {Measured{.rule = Rule::Stretch, .perChannel = true}}},
        {"HSV tables, RGB", bytes, {hsvTables(ColorOrder::Rgb)}},
        {"HSV tables, BGR", bytes, {hsvTables(ColorOrder::Bgr)}},
        {"hue turn", floats, {HueTurn{-70}}},
        {"grey blend", bytes, {GreyBlend{1.35}}},
        {"channels", bytes, {Channels{{2, 0, 1}}}},
        {"crop and flip", bytes, {Crop{3, 2, width - 7, height - 3}, Flip{}}},
        {"box blur", bytes, {BoxBlur{5}}},
        {"crop and blur", bytes, {Crop{3, 2, width - 7, height - 3}, BoxBlur{3}}},
        {"filter", bytes, {Filter{{0.1F, 0.2F, 0.4F, 0.2F, 0.1F}}}},
        {"pad", bytes, {Pad{1, 2, 3, 4, Border::Constant, {114, 20, 200}}}},
        {"crop and reflect", grey16, {Crop{3, 2, 9, 8}, Pad{20, 2, 3, 4, Border::Reflect101}}},
        {"resize, pad, crop, flip",
         bytes,
         {Resize{width * 3 / 4, height + 5}, Pad{9, 0, 4, 2, Border::Constant, {114, 20, 200}},
          Crop{3, 2, width * 3 / 4 + 1, height - 3}, Flip{false, true, true}}},
        {"two pads of a column",
         bytes,
         {Crop{4, 1, 1, 9}, Resize{3, 4}, Pad{2, 1, 0, 3, Border::Wrap},
          Pad{1, 0, 0, 1, Border::Constant, {1, 2, 3}},
          Pad{0, 2, 2, 0, Border::Constant, {90, 80, 70}}}},
        {"noise", bytes, {Noise{7, 3, 30, width, height, 3}}},
        {"coarse noise", floats, {Noise{7, 0, 0.2F, width / 3, height / 2, 1}}},
        {"tables",
         bytes,
         {Tables{{hsvTables({}).hue, hsvTables({}).saturation, hsvTables({}).value}}}},
        {"power", floats, {Curve{Curve::Shape::Power, 1.7F}}},
        {"solarise", floats, {Curve{Curve::Shape::InvertFrom, 0.45F}}},
        {"mix", bytes, {Mix{{0.4F, 0.8F, 0.2F, 0.3F, 0.7F, 0.1F, -0.2F, 0.5F, 0.1F}}}},
        {"quarter turn", bytes, {Flip{true, false, true}, BoxBlur{3}}},
        {"convolve", bytes, {Convolve{3, {-1, 0, 0.3F, 0, 1, 0.2F, 0, 0.1F, 0.5F}}}},
        {"fill", bytes, {Fill{{{2, 3, 9, 5}, {4, 4, 0, 2}}, {114, 20, 200}}}},
        {"median", bytes, {Median{5}}},
        {"truncated contrast",
         bytes,
         {Measured{.rule = Rule::ContrastAboutTruncatedGrey, .gain = 0.6}}},
        {"truncated grey blend", bytes, {GreyBlend{1.35, true}}},
        {"full range", floats, {Crop{3, 2, 9, 8}, Measured{.rule = Rule::FullRange}}},
        {"lightness", bytes, {Grey{Grey::Method::Lightness}}},
        {"mean of channels", bytes, {Grey{Grey::Method::Mean}}},
        {"equalise", bytes, {Equalise{Equalise::Rule::Pillow}}},
        {"equalise luma", bytes, {Equalise{.onLuma = true}}},
        {"CLAHE", bytes, {Clahe{3, 3, 2}}},
        {"sharpen", bytes, {Sharpen{.amount = 0.7F}}},
        {"unsharp mask",
         floats,
         {Sharpen{Sharpen::Style::Masked, {0.3F, 0.4F, 0.3F}, 0.4F, 10.03F}}},
        {"dropout", bytes, {Scatter{.key = 7, .share = 0.2, .fill = {114, 20, 200}}}},
        {"random holes", grey16, {Scatter{Scatter::Kind::UniformHoles, 7, {{2, 3, 9, 5}}}}},
        {"blend", bytes, {Overlay{std::make_shared<const Layer>(patch), 3, 2, 0.25, 0.75}}},
        {"saturation", floats, {HueTurn{20, 1.4F}}},
        {"gain", bytes, {Gain{7, 0.7F, 1.4F}}},
        {"sensor noise", floats, {SensorNoise{7, 2, 0.5F}}},
        {"tiles",
         bytes,
         {Tiles{{{{0, 0, 5, height}, width - 5, 0}, {{5, 0, width - 5, height}, 0, 0}}}}},
        {"antialiased shrink", bytes, {Resample{width * 2 / 5, height / 2, Interpolation::Cubic}}},
        {"antialiased floats", floats, {Resample{width / 3, height + 3}}},
        {"perspective", bytes, {Warp{{{0.9, 0.2, 1}, 0.1 / width, -0.2 / height}, width, height}}},
        {"lens",
         bytes,
         {Remap{{LensMap{0.4}, width, height},
                Interpolation::Linear,
                Border::Constant,
                {114, 20, 200},
                true}}},
        {"Lanczos warp",
         bytes,
         {Warp{{{0.83, 0.21, 2.3, -0.17, 0.91, 4.1}}, width, height, Interpolation::Lanczos}}},
    };
    const std::array modes{"nearest", "linear",       "cubic",        "area",
                           "Lanczos", "linear exact", "nearest exact"};
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
        const auto interpolation = static_cast<Interpolation>(mode);
        const std::string name = modes[mode];
        all.push_back(
            {"shrink, " + name, bytes, {Resize{width * 2 / 5, height * 3 / 4, interpolation}}});
        all.push_back({"grow, " + name, bytes, {Resize{width * 7 / 5, height + 3, interpolation}}});
    }
    const Affine matrix{0.83, 0.21, 2.3, -0.17, 0.91, 4.1};
    const std::array borders{"constant", "replicate", "reflect", "wrap", "reflect 101"};
    for (std::size_t border = 0; border < borders.size(); ++border)
        for (std::size_t mode = 0; mode < 3; ++mode)
            all.push_back({std::string("warp, ") + modes[mode] + ", " + borders[border],
                           bytes,
                           {Warp{{matrix},
                                 width,
                                 height,
                                 static_cast<Interpolation>(mode),
                                 static_cast<Border>(border),
                                 {114, 20, 200}}}});
    return all;
}

Agreement compare(const Image& actual, const Image& expected) {
    const ImageInfo& info = expected.info();
    Agreement agreement;
    double outside = 0;
    for (int channel = 0; channel < info.channels; ++channel) {
        const double level = std::abs(double{info.white[channel]} - info.black[channel]) / 255;
        for (int y = 0; y < info.height; ++y) {
            for (int x = 0; x < info.width; ++x) {
                const double difference =
                    std::abs(actual.at(y, x, channel) - expected.at(y, x, channel)) / level;
                agreement.largestDifference = std::max(agreement.largestDifference, difference);
                outside += difference <= 1 ? 0 : 1;
            }
        }
    }
    agreement.shareWithinOneLevel = 1 - outside / info.height / info.width / info.channels;
    return agreement;
}

} // namespace auglens::selftest
