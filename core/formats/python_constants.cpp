#include "core/formats/python_constants.h"

#include <algorithm>

namespace auglens::python {
namespace {

/// By the last two parts of their names. Of several with one value, the first is written.
const Value& constants() {
    static const Value all = [] {
        Value known = Value::Map{{"cv2.INTER_NEAREST", 0},
                                 {"cv2.INTER_LINEAR", 1},
                                 {"cv2.INTER_CUBIC", 2},
                                 {"cv2.INTER_AREA", 3},
                                 {"cv2.INTER_LANCZOS4", 4},
                                 {"cv2.INTER_LINEAR_EXACT", 5},
                                 {"cv2.INTER_NEAREST_EXACT", 6},
                                 {"cv2.BORDER_CONSTANT", 0},
                                 {"cv2.BORDER_REPLICATE", 1},
                                 {"cv2.BORDER_REFLECT", 2},
                                 {"cv2.BORDER_WRAP", 3},
                                 {"cv2.BORDER_REFLECT_101", 4},
                                 {"cv2.BORDER_REFLECT101", 4},
                                 {"cv2.BORDER_DEFAULT", 4},
                                 {"InterpolationMode.NEAREST_EXACT", "nearest-exact"},
                                 {"AutoAugmentPolicy.IMAGENET", "imagenet"},
                                 {"AutoAugmentPolicy.CIFAR10", "cifar10"},
                                 {"AutoAugmentPolicy.SVHN", "svhn"},
                                 {"ImageCompressionType.JPEG", "jpeg"},
                                 {"ImageCompressionType.WEBP", "webp"}};
        // In the order of Pillow's numbers.
        const Value::Map modes{{"NEAREST", "nearest"},
                               {"LANCZOS", "lanczos"},
                               {"BILINEAR", "bilinear"},
                               {"BICUBIC", "bicubic"}};
        for (int number = 0; const auto& [name, value] : modes) {
            known.set("InterpolationMode." + name, value);
            known.set("Image." + name, number);
            known.set("Resampling." + name, number++);
        }
        for (const std::string kind : {"Image", "Mask", "BoundingBoxes", "KeyPoints"})
            known.set("tv_tensors." + kind, kind);
        for (const std::string type : {"uint8", "uint16", "int16", "int32", "int64", "float16",
                                       "bfloat16", "float32", "float64"})
            known.set("torch." + type, type);
        for (const auto& [alias, type] : Value::Map{{"float", "float32"},
                                                    {"double", "float64"},
                                                    {"half", "float16"},
                                                    {"long", "int64"}})
            known.set("torch." + alias, type);
        return known;
    }();
    return all;
}

} // namespace

const Value* constantNamed(std::string_view fullName) {
    const std::size_t last = fullName.rfind('.');
    return last == std::string_view::npos
               ? nullptr
               : constants().find(fullName.substr(fullName.rfind('.', last - 1) + 1));
}

std::string nameOfConstant(std::string_view prefix, const Value& value) {
    const auto found = std::ranges::find_if(constants().map(), [&](const auto& entry) {
        return entry.first.starts_with(prefix) &&
               (entry.second == value || entry.first == value.text());
    });
    if (found == constants().map().end())
        return {};
    // torchvision's enums are classes in its v2.
    return prefix[0] >= 'A' && prefix[0] <= 'Z' ? "v2." + found->first : found->first;
}

} // namespace auglens::python
