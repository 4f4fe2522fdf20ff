#pragma once

#include "core/ops/geometry.h"
#include "core/ops/source_map.h"

#include <limits>
#include <variant>

/// The primitives that every transform lowers to. Spatial ops take HW or HWC.
namespace auglens::op {

enum class Rounding : std::uint8_t { Truncate, NearestEven };
/// Whether an op changes how the picture looks, or the units that it is expressed in. Appearance
/// leaves it in its type's conventional units, and Content in those that it had.
enum class Effect : std::uint8_t { Appearance, Content, Units };

/// clip((x - subtract) * multiply / divide + add, low, high) per channel, each step rounded to
/// float32 as NumPy does, then cast to `dtype`. An integer `dtype` needs bounds within its range.
struct Linear {
    PerChannel subtract = everyChannel(0);
    PerChannel multiply = everyChannel(1);
    PerChannel divide = everyChannel(1);
    PerChannel add = everyChannel(0);
    float low = -std::numeric_limits<float>::infinity();
    float high = std::numeric_limits<float>::infinity();
    DType dtype = DType::Float32;
    Rounding rounding = Rounding::Truncate;
    Effect effect = Effect::Units;

    /// x * gain + offset, clipped to the conventional range of `dtype` and truncated.
    static Linear adjust(DType dtype, double gain, double offset);
    /// Rescales between the conventional ranges of two types, rounding to nearest.
    static Linear convert(DType from, DType to);

    /// The result before clipping and casting.
    float map(float x, int channel) const {
        return (x - subtract[channel]) * multiply[channel] / divide[channel] + add[channel];
    }
    bool operator==(const Linear&) const = default;
};

/// A Linear whose values come from statistics of its whole input; see measure.h.
struct Measured {
    enum class Rule : std::uint8_t {
        ContrastAboutGrey,          ///< x * gain + mean grey * (1 - gain)
        ContrastAboutTruncatedGrey, ///< the same, with torchvision's grey
        ContrastAboutRoundedGrey,   ///< the same, with the mean rounded
        OffsetByMean,               ///< x * gain + mean * share
        SafeOffsetByMean,           ///< the same, within the bounds of keepInRange()
        Standardise,                ///< (x - mean) / (deviation + epsilon)
        Stretch,                    ///< (x - minimum) / (maximum - minimum + epsilon)
        FullRange,                  ///< each channel from black to white, unless it is flat
    };
    Rule rule = Rule::Standardise;
    double gain = 1;
    double share = 0;
    double epsilon = 0;
    bool perChannel = false;
    DType dtype = DType::Float32;
    bool operator==(const Measured&) const = default;
};

using Table = std::array<std::uint8_t, 256>;
Table identityTable();

/// A table for each channel of an 8-bit image.
struct Tables {
    std::array<Table, maxChannels> each{};
    bool operator==(const Tables&) const = default;
};

/// Tables that come from the histograms of an 8-bit image; see histogram.h.
struct Equalise {
    enum class Rule : std::uint8_t {
        OpenCv,
        Pillow,
        PillowFromAbove, ///< a level counts its own values among those below it
        StretchByRank,
        StretchLinearly,
        StretchTruncating, ///< from the darkest to the brightest level, as mmcv does
    };
    Rule rule = Rule::OpenCv;
    /// Changes only the luma of OpenCV's YCrCb, and not each channel.
    bool onLuma = false;
    /// For stretching: the share that is cut off at each end, and a level that is left out.
    double cutoff = 0;
    int ignored = -1;
    bool operator==(const Equalise&) const = default;
};

/// What a table cannot do for other types.
struct Curve {
    enum class Shape : std::uint8_t {
        Power,      ///< x to the power `value`, on floats
        InvertFrom, ///< white - x where x is at least `value`
    };
    Shape shape = Shape::Power;
    float value = 1;
    bool operator==(const Curve&) const = default;
};

/// Multiplies three channels by a matrix, given row by row.
struct Mix {
    std::array<float, 9> matrix{};
    bool operator==(const Mix&) const = default;
};

/// A round trip through OpenCV's 8-bit HSV (hue 0..179) with a table on each component.
struct HsvTables {
    /// How the channels are read, which need not be what they are.
    ColorOrder order = ColorOrder::Rgb;
    Table hue = identityTable();
    Table saturation = identityTable();
    Table value = identityTable();
    bool operator==(const HsvTables&) const = default;
};

/// Turns the hue of a float32 RGB image, and multiplies its saturation.
struct HueTurn {
    float degrees = 0;
    /// If above 1, the result is clipped.
    float saturation = 1;
    bool operator==(const HueTurn&) const = default;
};

/// OpenCV's 8-bit grey is the sum of RGB with these weights, rounded half up. They are multiples
/// of 2^-15, so float32 holds that sum exactly.
inline constexpr std::array<float, 3> greyWeights{9798.0F / 32768, 19235.0F / 32768,
                                                  3735.0F / 32768};

/// torchvision's, whose sum is truncated.
inline constexpr std::array<float, 3> truncatedGreyWeights{0.2989F, 0.587F, 0.114F};

/// x * colour + grey * (1 - colour), with three channels read as RGB.
struct GreyBlend {
    double colour = 1;
    /// As torchvision does, in the grey and in the result, which it also clips. Else as OpenCV
    /// does.
    bool truncates = false;
    /// For 8 bits without `truncates`: added before rounding.
    float bias = 0;
    bool operator==(const GreyBlend&) const = default;
};

/// One channel out of all, truncated.
struct Grey {
    enum class Method : std::uint8_t {
        Lightness, ///< of OpenCV's Lab, on 8-bit RGB
        MidRange,
        Mean,
        Maximum,
        Principal, ///< along OpenCV's first principal component, as float32
    };
    Method method = Method::Mean;
    bool operator==(const Grey&) const = default;
};

/// Output channel i is input channel source[i].
struct Channels {
    std::vector<int> source;
    /// It turns BGR into RGB or back on purpose, so the picture looks the same.
    bool changesOrder = false;
    bool operator==(const Channels&) const = default;
};

struct Relayout {
    Layout layout = Layout::CHW;
    Storage storage = Storage::Array;
    bool operator==(const Relayout&) const = default;
};

struct Crop {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    bool operator==(const Crop&) const = default;
};

/// One of the eight symmetries of a square: first the transposition, then the mirrors.
struct Flip {
    bool transposes = false;
    bool columns = true;
    bool rows = false;
    bool operator==(const Flip&) const = default;
};

/// The numbers are OpenCV's, which configs use too.
enum class Interpolation : std::uint8_t {
    Nearest,
    Linear,
    Cubic,
    Area,
    Lanczos,
    LinearExact,
    NearestExact
};
enum class Border : std::uint8_t { Constant, Replicate, Reflect, Wrap, Reflect101 };

struct Pad {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    Border border = Border::Constant;
    PerChannel fill = everyChannel(0);
    bool operator==(const Pad&) const = default;
};

struct Resize {
    int width = 0;
    int height = 0;
    Interpolation interpolation = Interpolation::Linear;
    /// If above 0, the factor on both axes that positions follow, in place of the sizes' ratio.
    double scale = 0;
    bool operator==(const Resize&) const = default;
};

/// PyTorch's resize: along the rows and then the columns, with 8 bits rounded after each. It has no
/// Area and no LinearExact, and Lanczos only with antialiasing.
struct Resample {
    int width = 0;
    int height = 0;
    Interpolation interpolation = Interpolation::Linear;
    bool antialiases = true;
    bool operator==(const Resample&) const = default;
};

struct Warp {
    /// From input to output, with pixel centres at whole numbers.
    Homography matrix;
    int width = 0;
    int height = 0;
    Interpolation interpolation = Interpolation::Linear;
    Border border = Border::Constant;
    PerChannel fill = everyChannel(0);
    bool operator==(const Warp&) const = default;
};

struct Remap {
    SourceMap map;
    Interpolation interpolation = Interpolation::Linear;
    Border border = Border::Constant;
    PerChannel fill = everyChannel(0);
    /// Where linear sampling meets a constant border, torchvision blends with black and then again
    /// with the fill.
    bool fadesTwice = false;
    bool operator==(const Remap&) const = default;
};

/// Puts rectangles in new places, which together cover the image.
struct Tiles {
    struct Move {
        Crop from;
        int x = 0;
        int y = 0;
        bool operator==(const Move&) const = default;
    };
    std::vector<Move> moves;
    bool operator==(const Tiles&) const = default;
};

inline constexpr int maxKernel = 255;

/// The mean of an odd square; the border is Reflect101.
struct BoxBlur {
    int size = 3;
    bool operator==(const BoxBlur&) const = default;
};

/// An odd number of weights along each axis; the border is Reflect101.
struct Filter {
    std::vector<float> across;
    std::vector<float> down = across;
    bool operator==(const Filter&) const = default;
};

/// x + amount * (x - blurred), clipped and truncated; the blur is a Filter of these weights.
struct Sharpen {
    enum class Style : std::uint8_t {
        Inner,    ///< torchvision's: the blur counts x 4 times more, and the outer pixels stay
        Whole,    ///< the same blur, on every pixel
        Wrapping, ///< whole numbers wrap around below 0 in x - blurred
        Masked,   ///< on floats, faded in by the blur of where x - blurred is past the threshold
    };
    Style style = Style::Inner;
    std::vector<float> weights{1, 1, 1};
    float amount = 0;
    /// In 8-bit levels.
    float threshold = 0;
    bool operator==(const Sharpen&) const = default;
};

/// A square of weights with an odd side, row by row, not mirrored; the border is Reflect101.
struct Convolve {
    int size = 1;
    std::vector<float> weights;
    bool operator==(const Convolve&) const = default;
};

/// OpenCV's CLAHE on 8-bit grey, or on the lightness of RGB.
struct Clahe {
    double limit = 4;
    int across = 8;
    int down = 8;
    bool operator==(const Clahe&) const = default;
};

/// A round trip through JPEG or WebP. Three channels are read as BGR; a fourth goes by itself.
struct Codec {
    bool isWebp = false;
    int quality = 95;
    bool operator==(const Codec&) const = default;
};

/// Sets rectangles, which may be empty, to a value.
struct Fill {
    std::vector<Crop> holes;
    PerChannel fill = everyChannel(0);
    bool operator==(const Fill&) const = default;
};

/// OpenCV's inpainting of rectangles, on 8 bits.
struct Inpaint {
    std::vector<Crop> holes;
    bool isTelea = true;
    bool operator==(const Inpaint&) const = default;
};

/// Replaces values at random; see noise.h.
struct Scatter {
    enum class Kind : std::uint8_t {
        Dropout,       ///< each pixel, or each value, becomes `fill` with the chance `share`
        SaltAndPepper, ///< exactly `share` of the pixels become white or black
        UniformHoles,
        FlatHoles,          ///< one uniform colour in each
        NormalHoles,        ///< standard normal, whatever the type's range
        ClippedNormalHoles, ///< around `fill`, by `deviation`
    };
    Kind kind = Kind::Dropout;
    std::uint64_t key = 0;
    std::vector<Crop> holes;
    double share = 0;
    /// The part of that share which becomes white.
    double salt = 0;
    bool perChannel = false;
    PerChannel fill = everyChannel(0);
    PerChannel deviation = everyChannel(0);
    bool operator==(const Scatter&) const = default;
};

/// Multiplies each pixel, or each value, by a uniform factor; clipped and truncated.
struct Gain {
    std::uint64_t key = 0;
    float low = 1;
    float high = 1;
    bool perChannel = false;
    bool operator==(const Gain&) const = default;
};

/// On float32 RGB in HLS: normal noise on the hue, and Poisson noise on the lightness that grows
/// with its deviation over the image.
struct SensorNoise {
    std::uint64_t key = 0;
    float hueDeviation = 0;
    float intensity = 0;
    bool operator==(const SensorNoise&) const = default;
};

/// Adds normal noise, cut to whole levels on 8 bits, and clips to the type's range. Each value is a
/// function of the key and its place in a grid, which is stretched linearly over the image.
struct Noise {
    std::uint64_t key = 0;
    float mean = 0;
    float deviation = 0;
    int width = 0;
    int height = 0;
    /// The image's, or 1 for the same noise in all.
    int channels = 1;
    bool operator==(const Noise&) const = default;
};

/// The median of an odd square, on 8 bits; the border is Replicate.
struct Median {
    int size = 3;
    bool operator==(const Median&) const = default;
};

struct Layer;

/// Where another image lies, x * own + its value * other, truncated.
struct Overlay {
    std::shared_ptr<const Layer> layer;
    int x = 0;
    int y = 0;
    double own = 0;
    double other = 1;
    bool operator==(const Overlay& that) const;
};

} // namespace auglens::op

namespace auglens {

using Op = std::variant<op::Linear, op::Measured, op::HsvTables, op::HueTurn, op::GreyBlend,
                        op::Channels, op::Relayout, op::Crop, op::Flip, op::Pad, op::Resize,
                        op::Warp, op::BoxBlur, op::Filter, op::Noise, op::Median, op::Tables,
                        op::Curve, op::Mix, op::Convolve, op::Clahe, op::Codec, op::Fill,
                        op::Equalise, op::Grey, op::Resample, op::Remap, op::Tiles, op::Sharpen,
                        op::Inpaint, op::Scatter, op::Gain, op::SensorNoise, op::Overlay>;

/// An image that is made only when an Overlay runs.
struct op::Layer {
    Image input;
    std::vector<Op> ops;
    /// After the ops.
    ImageInfo info;
    /// Runs them on the host, whichever device asks.
    Image (*run)(const Layer&) = nullptr;

    void append(const Op& op);
};

/// What `op` makes of `input`. Throws std::logic_error if the op does not fit the input or the
/// result is past the limits, so kernels need no checks of their own.
ImageInfo infoAfter(const Op& op, const ImageInfo& input);

template <class... Kinds>
bool isAnyOf(const Op& op) {
    return (std::holds_alternative<Kinds>(op) || ...);
}

/// Builds a visitor from lambdas.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace auglens
