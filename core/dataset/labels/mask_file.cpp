#include "core/dataset/labels/mask_file.h"

#include "core/backends/cpu/mat.h"
#include "core/dataset/byte_reader.h"
#include "core/support/text.h"

#include <zlib.h>

#include <spanstream>

namespace auglens {
namespace {

/// OpenCV has no way to return a PNG's indices, so each is given itself as its colour.
void makePaletteGrey(std::string& png) {
    std::ispanstream stream(png);
    ByteReader reader(stream);
    for (std::uint64_t chunk = 8; reader.bytes(chunk + 4, 4) != "IDAT";
         chunk += 12 + reader.big(chunk, 4)) {
        if (reader.bytes(chunk + 4, 4) != "PLTE")
            continue;
        const std::size_t length = reader.big(chunk, 4);
        reader.big(chunk + 8 + length, 4); // throws if the file ends before the chunk does
        for (std::size_t i = 0; i < length; ++i)
            png[chunk + 8 + i] = static_cast<char>(i / 3);
        const uLong checksum =
            crc32_z(0, reinterpret_cast<const Bytef*>(&png[chunk + 4]), 4 + length);
        for (int i = 0; i < 4; ++i)
            png[chunk + 8 + length + i] = static_cast<char>(checksum >> (24 - 8 * i));
        return;
    }
}

Image storedPixels(const Path& file) {
    if (suffixOf(file) == ".npy")
        return loadImage({file}, {.color = ColorMode::Unchanged});
    std::string bytes = readFile(file, largestImageFile);
    if (bytes.starts_with("\x89PNG"))
        makePaletteGrey(bytes);
    return decodeImage(bytes, {.color = ColorMode::Unchanged});
}

} // namespace

void requireSameSize(const ImageInfo& mask, const ImageInfo& picture) {
    if (mask.width != picture.width || mask.height != picture.height)
        throw Error(fmt("the mask is {}×{}, but its picture {}×{}", mask.width, mask.height,
                        picture.width, picture.height));
}

Image loadMask(const Path& file, const ImageInfo& picture) {
    const Image stored = storedPixels(file);
    const ImageInfo& info = stored.info();
    requireSameSize(info, picture);
    std::vector<cv::Mat> planes;
    cv::split(matOf(stored), planes);
    if (planes.size() >= 3 &&
        (cv::hasNonZero(planes[0] != planes[1]) || cv::hasNonZero(planes[0] != planes[2])))
        throw Error("the mask holds colours, and does not say which class each is; save it as a "
                    "grey or palette PNG");
    if (isFloat(info.dtype))
        planes[0].convertTo(planes[0], CV_16U);
    return imageOf(planes[0]);
}

std::vector<int> idsIn(const Image& mask) {
    std::vector<std::uint8_t> isPresent(static_cast<std::size_t>(fullScale(mask.info().dtype)) + 1);
    const auto mark = [&]<class Id>() {
        for (int y = 0; y < mask.info().height; ++y)
            for (const Id id :
                 std::span(reinterpret_cast<const Id*>(mask.row(y)), mask.info().width))
                isPresent[id] = 1;
    };
    mask.info().dtype == DType::UInt8 ? mark.operator()<std::uint8_t>()
                                      : mark.operator()<std::uint16_t>();
    std::vector<int> ids;
    for (int id = 0; std::cmp_less(id, isPresent.size()); ++id)
        if (isPresent[id] != 0)
            ids.push_back(id);
    return ids;
}

} // namespace auglens
