#include "core/dataset/image_header.h"

#include "core/dataset/byte_reader.h"

#include <algorithm>
#include <cstdlib>
#include <map>

namespace auglens {
namespace {

using namespace std::string_view_literals;

void setSize(ImageHeader& header, std::uint64_t width, std::uint64_t height) {
    constexpr std::uint64_t absurd = UINT32_MAX;
    try {
        requireSupportedSize(static_cast<std::int64_t>(std::min(height, absurd)),
                             static_cast<std::int64_t>(std::min(width, absurd)));
    } catch (const std::length_error& error) {
        throw Error(error.what());
    }
    header.width = static_cast<int>(width);
    header.height = static_cast<int>(height);
}

enum Tag : std::uint16_t {
    Width = 256,
    Height = 257,
    Bits = 258,
    Photometric = 262,
    Orientation = 274,
    Samples = 277,
};

/// The first number of each tag that we use, from a TIFF structure at `base`. EXIF is one too.
std::map<std::uint64_t, std::uint64_t> readTags(ByteReader& file, std::uint64_t base) {
    const bool bigEndian = file.bytes(base, 2) == "MM";
    const auto number = [&](std::uint64_t offset, std::size_t size) {
        return file.number(base + offset, size, bigEndian);
    };
    const bool isBigTiff = number(2, 2) == 43;
    const std::size_t word = isBigTiff ? 8 : 4;
    const std::size_t countSize = isBigTiff ? 8 : 2;
    const std::uint64_t directory = number(word, word);
    const std::uint64_t count = number(directory, countSize);

    std::map<std::uint64_t, std::uint64_t> tags;
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(count, 4096); ++i) {
        const std::uint64_t entry = directory + countSize + i * (4 + 2 * word);
        const std::uint64_t tag = number(entry, 2);
        if (!std::ranges::contains(
                std::array{Width, Height, Bits, Photometric, Orientation, Samples}, tag))
            continue;
        const std::uint64_t type = number(entry + 2, 2);
        const std::size_t size = type == 3 ? 2 : type == 16 ? 8 : 4;
        const bool inPlace = number(entry + 4, word) * size <= word;
        tags[tag] = number(inPlace ? entry + 4 + word : number(entry + 4 + word, word), size);
    }
    return tags;
}

int validOrientation(std::uint64_t value) {
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

/// A damaged EXIF block does not spoil the picture, so it counts as none.
int exifOrientation(ByteReader& file, std::uint64_t offset) {
    try {
        if (file.bytes(offset, 6) == "Exif\0\0"sv)
            offset += 6;
        return validOrientation(readTags(file, offset)[Orientation]);
    } catch (const Error&) {
        return 1;
    }
}

ImageHeader readJpeg(ByteReader& file) {
    ImageHeader header{"JPEG"};
    for (std::uint64_t offset = 2;;) {
        const std::uint64_t marker = file.big(offset, 2);
        if (marker >> 8 != 0xFF || marker == 0xFFFF || marker == 0xFF00) {
            ++offset; // padding between segments, which decoders pass over
            continue;
        }
        const std::uint64_t length = file.big(offset + 2, 2);
        if (marker == 0xFFE1 && header.orientation == 1 && file.bytes(offset + 4, 4) == "Exif")
            header.orientation = exifOrientation(file, offset + 4);
        const bool isFrame =
            marker >> 4 == 0xFFC && marker != 0xFFC4 && marker != 0xFFC8 && marker != 0xFFCC;
        if (isFrame) {
            const std::uint64_t height = file.big(offset + 5, 2);
            setSize(header, file.big(offset + 7, 2), height);
            header.channels = file.big(offset + 9, 1) == 1 ? 1 : 3;
            return header;
        }
        offset += 2 + length;
    }
}

ImageHeader readPng(ByteReader& file) {
    ImageHeader header{"PNG"};
    const std::uint64_t width = file.big(16, 4);
    setSize(header, width, file.big(20, 4));
    header.dtype = file.big(24, 1) == 16 ? DType::UInt16 : DType::UInt8;
    const std::uint64_t colorType = file.big(25, 1);
    header.channels = ((colorType & 2) != 0 ? 3 : 1) + ((colorType & 4) != 0 ? 1 : 0);
    for (std::uint64_t offset = 33;;) {
        const std::uint64_t length = file.big(offset, 4);
        const std::string type = file.bytes(offset + 4, 4);
        if (type == "eXIf")
            header.orientation = exifOrientation(file, offset + 8);
        if (type == "IDAT" || type == "eXIf")
            return header;
        offset += 12 + length;
    }
}

ImageHeader readWebp(ByteReader& file) {
    ImageHeader header{"WebP"};
    const std::string kind = file.bytes(12, 4);
    if (kind == "VP8 ") {
        setSize(header, file.little(26, 2) & 0x3FFF, file.little(28, 2) & 0x3FFF);
    } else if (kind == "VP8L") {
        const std::uint64_t bits = file.little(21, 4);
        setSize(header, (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1);
        header.channels = (bits >> 28 & 1) != 0 ? 4 : 3;
    } else {
        const std::uint64_t flags = file.little(20, 1);
        setSize(header, file.little(24, 3) + 1, file.little(27, 3) + 1);
        header.channels = (flags & 0x10) != 0 ? 4 : 3;
        const std::uint64_t end = (flags & 0x08) != 0 ? file.little(4, 4) : 0;
        for (std::uint64_t offset = 12; offset < end;
             offset += 8 + (file.little(offset + 4, 4) + 1) / 2 * 2)
            if (file.bytes(offset, 4) == "EXIF")
                header.orientation = exifOrientation(file, offset + 8);
    }
    return header;
}

ImageHeader readTiff(ByteReader& file) {
    ImageHeader header{"TIFF"};
    std::map<std::uint64_t, std::uint64_t> tags = readTags(file, 0);
    setSize(header, tags[Width], tags[Height]);
    const bool isPaletteOrCmyk = tags[Photometric] == 3 || tags[Photometric] == 5;
    if (tags[Samples] > maxChannels && !isPaletteOrCmyk)
        throw Error("it has " + std::to_string(tags[Samples]) + " channels, past the limit of 4");
    header.channels = isPaletteOrCmyk ? 3 : std::max(1, static_cast<int>(tags[Samples]));
    const std::uint64_t bits = tags[Bits];
    header.dtype = bits <= 8    ? DType::UInt8
                   : bits <= 16 ? DType::UInt16
                   : bits <= 32 ? DType::Float32
                                : DType::Float64;
    header.orientation = validOrientation(tags[Orientation]);
    return header;
}

ImageHeader readBmp(ByteReader& file) {
    ImageHeader header{"BMP"};
    if (file.little(14, 4) == 12) {
        setSize(header, file.little(18, 2), file.little(20, 2));
    } else {
        // A negative height means that the rows run from the top.
        const std::int64_t height = static_cast<std::int32_t>(file.little(22, 4));
        setSize(header, file.little(18, 4), std::abs(height));
        header.channels = file.little(28, 2) == 32 ? 4 : 3;
    }
    return header;
}

ImageHeader readGif(ByteReader& file) {
    ImageHeader header{"GIF"};
    setSize(header, file.little(6, 2), file.little(8, 2));
    return header;
}

} // namespace

ImageHeader readImageHeader(std::istream& stream) {
    if (stream.peek() == std::istream::traits_type::eof())
        throw Error("the file is empty");
    ByteReader file(stream);
    const std::string start = file.bytes(0, 4);
    if (start.starts_with("\xFF\xD8"))
        return readJpeg(file);
    if (start == "\x89PNG")
        return readPng(file);
    if (start == "RIFF" && file.bytes(8, 4) == "WEBP")
        return readWebp(file);
    if (start.starts_with("II") || start.starts_with("MM"))
        return readTiff(file);
    if (start.starts_with("BM"))
        return readBmp(file);
    if (start == "GIF8")
        return readGif(file);
    throw Error("this is not a JPEG, PNG, WebP, TIFF, BMP or GIF picture");
}

} // namespace auglens
