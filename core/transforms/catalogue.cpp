#include "core/transforms/catalogue.h"

#include "core/transforms/albumentations/families.h"
#include "core/transforms/auglens/families.h"
#include "core/transforms/mmpose0/families.h"
#include "core/transforms/openmmlab/families.h"
#include "core/transforms/torchvision/families.h"
#include "core/transforms/ultralytics/families.h"

#include <algorithm>

namespace auglens {
namespace {

const Value& libraryTitles() {
    static const Value titles = Value::Map{{"albumentations", "Albumentations"},
                                           {"torchvision", "torchvision"},
                                           {"mmpose0", "mmpose 0.x"},
                                           {"kneron", "Kneron"},
                                           {"mmpose", "mmpose"},
                                           {"mmcv", "mmcv"},
                                           {"mmdet", "mmdet"},
                                           {"mmseg", "mmseg"},
                                           {"mmpretrain", "mmpretrain"},
                                           {"ultralytics", "Ultralytics"},
                                           {"auglens", "AugLens"}};
    return titles;
}

} // namespace

const std::vector<Transform>& catalogue() {
    // An explicit list, because a static library may lose objects that register themselves.
    static const std::vector<Transform> transforms = [] {
        std::vector<Transform> all;
        for (const auto family : {albumentations::containers,
                                  albumentations::resizes,
                                  albumentations::crops,
                                  albumentations::boxCrops,
                                  albumentations::pads,
                                  albumentations::flips,
                                  albumentations::geometry,
                                  albumentations::rotations,
                                  albumentations::distortions,
                                  albumentations::color,
                                  albumentations::histograms,
                                  albumentations::tones,
                                  albumentations::blurs,
                                  albumentations::filters,
                                  albumentations::noises,
                                  albumentations::dropout,
                                  albumentations::tensors,
                                  torchvision::containers,
                                  torchvision::sizes,
                                  torchvision::warps,
                                  torchvision::color,
                                  torchvision::policies,
                                  torchvision::tensors,
                                  mmpose0::containers,
                                  mmpose0::photometric,
                                  mmpose0::tensors,
                                  mmpose0::packing,
                                  openmmlab::containers,
                                  openmmlab::loading,
                                  openmmlab::sizes,
                                  openmmlab::crops,
                                  openmmlab::mixing,
                                  openmmlab::photometric,
                                  openmmlab::pose,
                                  openmmlab::oldPose,
                                  openmmlab::classification,
                                  openmmlab::policies,
                                  ultralytics::steps,
                                  own::conversions,
                                  own::flips})
            all.append_range(family());
        return all;
    }();
    return transforms;
}

const std::vector<std::string>& catalogueTypes() {
    static const std::vector<std::string> types = [] {
        std::vector<std::string> all;
        for (const Transform& transform : catalogue())
            all.push_back(transform.schema.type);
        return all;
    }();
    return types;
}

const Transform* findTransform(std::string_view type) {
    const auto found = std::ranges::find(catalogueTypes(), type);
    return found == catalogueTypes().end() ? nullptr
                                           : &catalogue()[found - catalogueTypes().begin()];
}

bool isLibraryPrefix(std::string_view prefix) {
    return libraryTitles().find(prefix) != nullptr;
}

std::string libraryTitle(std::string_view prefix) {
    return isLibraryPrefix(prefix) ? libraryTitles()[prefix].text() : std::string(prefix);
}

} // namespace auglens
