#include "core/dataset/npy.h"

#include "core/dataset/byte_reader.h"
#include "core/formats/python_reader.h"
#include "core/sample/sample.h"
#include "core/support/text.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace auglens {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::int64_t mostFrames = 10'000'000;

template <class Stored>
double valueAt(const char* bytes) {
    Stored value;
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
}

struct ElementType {
    std::string_view code;
    std::size_t size;
    DType becomes;
    double (*read)(const char*);
};

const ElementType& elementType(const std::string& code) {
    static constexpr std::array<ElementType, 12> types{{
        {"b1", 1, DType::UInt8, valueAt<std::uint8_t>},
        {"u1", 1, DType::UInt8, valueAt<std::uint8_t>},
        {"i1", 1, DType::UInt8, valueAt<std::int8_t>},
        {"u2", 2, DType::UInt16, valueAt<std::uint16_t>},
        {"i2", 2, DType::UInt16, valueAt<std::int16_t>},
        {"u4", 4, DType::UInt16, valueAt<std::uint32_t>},
        {"i4", 4, DType::UInt16, valueAt<std::int32_t>},
        {"u8", 8, DType::UInt16, valueAt<std::uint64_t>},
        {"i8", 8, DType::UInt16, valueAt<std::int64_t>},
        {"f2", 2, DType::Float32, valueAt<_Float16>},
        {"f4", 4, DType::Float32, valueAt<float>},
        {"f8", 8, DType::Float64, valueAt<double>},
    }};
    const auto found = std::ranges::find(types, code, &ElementType::code);
    if (found == types.end())
        throw Error("the array does not hold plain numbers; save it as uint8, uint16 or float32");
    return *found;
}

bool channelsAreFirst(const NpyHeader& header, ChannelAxis axis) {
    const std::size_t rank = header.shape.size();
    const auto fits = [](std::int64_t length) { return length == 1 || length == 3; };
    const bool first = fits(header.shape[rank - 3]);
    const bool last = fits(header.shape[rank - 1]);
    if (!first && !last)
        throw Error(
            fmt("the array is {}, and neither its first nor its last image axis has the 1 or "
                "3 entries of a channel axis",
                shapeText(header.shape)));
    if (first && last && axis == ChannelAxis::Ask)
        throw AmbiguousAxis(
            fmt("the array is {}, so it is ambiguous whether its channels are first "
                "or last; choose with --channel-axis, or under File in the window",
                shapeText(header.shape)));
    return first && (!last || axis == ChannelAxis::First);
}

/// Distances between neighbours, in elements.
struct Strides {
    std::int64_t frame = 0, y = 0, x = 0, channel = 0;
};

Strides stridesOf(const NpyHeader& header, ChannelAxis axis) {
    const std::size_t rank = header.shape.size();
    std::vector<std::int64_t> steps(rank);
    std::int64_t step = 1;
    for (std::size_t i = 0; i < rank; ++i) {
        const std::size_t dimension = header.fortranOrder ? i : rank - 1 - i;
        steps[dimension] = step;
        step *= header.shape[dimension];
    }
    if (rank == 2)
        return {0, steps[0], steps[1], 0};
    const std::int64_t* own = &steps[rank - 3];
    const std::int64_t frame = header.isBatch() ? steps[0] : 0;
    return channelsAreFirst(header, axis) ? Strides{frame, own[1], own[2], own[0]}
                                          : Strides{frame, own[0], own[1], own[2]};
}

template <class Wanted>
void gather(const Image& image, const std::string& stored, const Strides& strides,
            const ElementType& type) {
    const ImageInfo& info = image.info();
    auto* out = reinterpret_cast<Wanted*>(image.data());
    for (int y = 0; y < info.height; ++y) {
        for (int x = 0; x < info.width; ++x) {
            for (int channel = 0; channel < info.channels; ++channel) {
                const std::int64_t index =
                    y * strides.y + x * strides.x + channel * strides.channel;
                const double value = type.read(&stored[index * type.size]);
                if (std::is_integral_v<Wanted> &&
                    (value < 0 || value > std::numeric_limits<Wanted>::max()))
                    throw Error(fmt("the array holds {}, which {} cannot; save it as float32",
                                    value, nameOf(info.dtype)));
                *out++ = static_cast<Wanted>(value);
            }
        }
    }
}

} // namespace

NpyHeader NpyHeader::read(std::istream& stream) {
    if (stream.peek() == std::istream::traits_type::eof())
        throw Error("the file is empty");
    ByteReader file(stream);
    if (file.bytes(0, magic.size()) != magic)
        throw Error("this is not a NumPy array file");
    const std::size_t lengthSize = file.little(6, 1) == 1 ? 2 : 4;
    const std::uint64_t length = file.little(8, lengthSize);
    if (length > UINT16_MAX)
        throw Error("the array's header is damaged");
    const Value fields = python::evaluateText(file.bytes(8 + lengthSize, length));

    NpyHeader header{.bigEndian = fields["descr"].text().starts_with('>'),
                     .fortranOrder = fields["fortran_order"] == Value(true),
                     .dataOffset = 8 + lengthSize + length};
    if (!fields["descr"].text().empty())
        header.type = fields["descr"].text().substr(1);
    for (const Value& size : fields["shape"].list())
        header.shape.push_back(size.isInteger() ? size.integer() : 0);
    if (header.shape.size() < 2 || header.shape.size() > 4)
        throw Error(fmt("the array has {}; an image has 2 or 3, and a batch 4",
                        counted(header.shape.size(), "dimension")));
    if (header.frames() < 1 || header.frames() > mostFrames)
        throw Error(fmt("a batch holds 1 to {} images, not {}", mostFrames, header.frames()));

    auto promised = static_cast<double>(elementType(header.type).size);
    for (const std::int64_t size : header.shape)
        promised *= static_cast<double>(size);
    const auto present = static_cast<double>(stream.seekg(0, std::ios::end).tellg());
    if (present < static_cast<double>(header.dataOffset) + promised)
        throw Error("the file ends too early; it is cut off or damaged");
    stream.seekg(0);
    return header;
}

ImageInfo NpyHeader::frameInfo(ChannelAxis axis) const {
    const std::size_t rank = shape.size();
    const bool first = rank == 2 || channelsAreFirst(*this, axis);
    const std::int64_t height = shape[first ? rank - 2 : rank - 3];
    const std::int64_t width = shape[first ? rank - 1 : rank - 2];
    try {
        requireSupportedSize(height, width);
    } catch (const std::length_error& error) {
        throw Error(error.what());
    }
    const std::int64_t channels = rank == 2 ? 1 : shape[first ? rank - 3 : rank - 1];
    ImageInfo info = ImageInfo::of(static_cast<int>(height), static_cast<int>(width),
                                   static_cast<int>(channels), elementType(type).becomes);
    info.layout = rank == 2 ? Layout::HW : Layout::HWC;
    return info;
}

Image readNpyFrame(std::istream& stream, std::int64_t frame, ChannelAxis axis) {
    const NpyHeader header = NpyHeader::read(stream);
    if (frame >= header.frames())
        throw Error("the array no longer has that many images");
    const Image image(header.frameInfo(axis));
    const ImageInfo& info = image.info();
    const ElementType& type = elementType(header.type);
    Strides strides = stridesOf(header, axis);

    // In Fortran order the frames of a batch are interleaved, element by element.
    const std::int64_t spacing = header.fortranOrder ? header.frames() : 1;
    const std::size_t run =
        spacing > 1 ? type.size : info.byteCount() / bytesOf(info.dtype) * type.size;
    std::string stored(info.byteCount() / bytesOf(info.dtype) * type.size, '\0');
    ByteReader file(stream);
    for (std::size_t done = 0; done < stored.size(); done += run)
        file.read(header.dataOffset + frame * strides.frame * type.size + done * spacing,
                  &stored[done], run);
    strides = {0, strides.y / spacing, strides.x / spacing, strides.channel / spacing};
    for (std::size_t at = 0; header.bigEndian && at < stored.size(); at += type.size)
        std::reverse(&stored[at], &stored[at] + type.size);

    constexpr std::array gatherers{gather<std::uint8_t>, gather<std::uint16_t>, gather<float>,
                                   gather<double>};
    gatherers[static_cast<int>(info.dtype)](image, stored, strides, type);
    return image;
}

std::string encodeNpy(const Image& image) {
    const ImageInfo& info = image.info();
    std::string header = fmt("{{'descr': '<{}{}', 'fortran_order': False, 'shape': (",
                             isFloat(info.dtype) ? 'f' : 'u', bytesOf(info.dtype));
    for (const std::int64_t size : info.shape())
        header += fmt("{}, ", size);
    header += ")}";
    constexpr std::size_t headerLength = 118; // the values start at byte 128
    header.resize(headerLength - 1, ' ');

    std::string bytes(magic);
    bytes += {1, 0, headerLength, 0};
    bytes += header + '\n';
    bytes.append(reinterpret_cast<const char*>(image.contiguous().data()), info.byteCount());
    return bytes;
}

} // namespace auglens
