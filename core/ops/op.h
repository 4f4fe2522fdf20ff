#pragma once

#include "core/ops/image.h"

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
        ContrastAboutGrey, ///< x * gain + mean grey * (1 - gain)
        OffsetByMean,      ///< x * gain + mean * share
        SafeOffsetByMean,  ///< the same, within the bounds of keepInRange()
        Standardise,       ///< (x - mean) / (deviation + epsilon)
        Stretch,           ///< (x - minimum) / (maximum - minimum + epsilon)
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

/// Turns the hue of a float32 RGB image.
struct HueTurn {
    float degrees = 0;
    bool operator==(const HueTurn&) const = default;
};

/// OpenCV's 8-bit grey is the sum of RGB with these weights, rounded half up. They are multiples
/// of 2^-15, so float32 holds that sum exactly.
inline constexpr std::array<float, 3> greyWeights{9798.0F / 32768, 19235.0F / 32768,
                                                  3735.0F / 32768};

/// x * colour + grey * (1 - colour), with OpenCV's grey of three channels read as RGB.
struct GreyBlend {
    double colour = 1;
    bool operator==(const GreyBlend&) const = default;
};

/// Output channel i is input channel source[i].
struct Channels {
    std::vector<int> source;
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
    bool operator==(const Resize&) const = default;
};

/// x' = xx * x + xy * y + x0, and likewise for y.
struct Affine {
    double xx = 1, xy = 0, x0 = 0;
    double yx = 0, yy = 1, y0 = 0;

    static Affine shift(double x, double y) { return {.x0 = x, .y0 = y}; }
    static Affine scale(double x, double y) { return {.xx = x, .yy = y}; }
    /// `first`, then this.
    Affine operator*(const Affine& first) const;
    std::array<double, 2> operator()(double x, double y) const {
        return {xx * x + xy * y + x0, yx * x + yy * y + y0};
    }
    /// All zeros if there is none, as in OpenCV.
    Affine inverse() const;
    bool operator==(const Affine&) const = default;
};

struct Warp {
    /// From input to output, with pixel centres at whole numbers.
    Affine matrix;
    int width = 0;
    int height = 0;
    Interpolation interpolation = Interpolation::Linear;
    Border border = Border::Constant;
    PerChannel fill = everyChannel(0);
    bool operator==(const Warp&) const = default;
};

inline constexpr int maxKernel = 255;

/// The mean of an odd square; the border is Reflect101.
struct BoxBlur {
    int size = 3;
    bool operator==(const BoxBlur&) const = default;
};

/// The same odd number of weights along both axes; the border is Reflect101.
struct Filter {
    std::vector<float> weights;
    bool operator==(const Filter&) const = default;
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

} // namespace auglens::op

namespace auglens {

using Op = std::variant<op::Linear, op::Measured, op::HsvTables, op::HueTurn, op::GreyBlend,
                        op::Channels, op::Relayout, op::Crop, op::Flip, op::Pad, op::Resize,
                        op::Warp, op::BoxBlur, op::Filter, op::Noise, op::Median, op::Tables,
                        op::Curve, op::Mix, op::Convolve, op::Clahe, op::Codec, op::Fill>;

/// What `op` makes of `input`. Throws std::logic_error if the op does not fit the input or the
/// result is past the limits, so kernels need no checks of their own.
ImageInfo infoAfter(const Op& op, const ImageInfo& input);

/// Builds a visitor from lambdas.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace auglens
