#include "core/pipeline/stage_context.h"
#include "core/support/text.h"
#include "core/transforms/mmpose0/families.h"
#include "core/transforms/parts.h"

#include <algorithm>

namespace auglens::mmpose0 {
namespace {

std::string keymapFault(const Value& value) {
    const auto isText = [](const auto& entry) { return entry.second.isText(); };
    if (value.isMap() && std::ranges::all_of(value.map(), isText))
        return {};
    return fmt("must map names to names, such as {{img: image}}, not {}", brief(value));
}

/// The item that Albumentations sees under `name`; empty if there is none.
std::string itemSeenAs(const Value& keymap, const std::string& name) {
    for (const auto& [own, renamed] : keymap.map())
        if (renamed.text() == name)
            return own;
    return keymap.find(name) ? std::string() : name;
}

void planAlbumentation(StageContext& stage) {
    static const Value standard = Value::Map{{"img", "image"}};
    const Value& keymap = stage.args["keymap"].map().empty() ? standard : stage.args["keymap"];
    const Scope inner{.image = itemSeenAs(keymap, "image"),
                      .masks = {itemSeenAs(keymap, "mask")},
                      .wrapper = "mmpose's Albumentation",
                      .labelsFollow = false};
    if (!stage.sample().get<Raster>(inner.image))
        stage.fail("missing-item",
                   fmt("Albumentation needs an item that “keymap” renames to “image”, such as "
                       "{{img: image}}. The sample has: {}.",
                       join(stage.sample().names())));
    stage.runChildren(inner);
}

Transform albumentation() {
    return {{.type = "mmpose0.Albumentation",
             .family = "Containers",
             .summary = "Runs Albumentations stages on the items that it knows by name.",
             .params = {{.name = "keymap",
                         .kind = Param::Kind::Data,
                         .nullable = true,
                         .fault = keymapFault,
                         .help = "The names that Albumentations sees; by default {img: image}."}},
             .needs = {},
             .touches = {Target::Image, Target::Mask},
             .isContainer = true,
             .holds = "albumentations"},
            planAlbumentation,
            [](const Args&) -> std::vector<Problem> {
                return {missingAlbumentationsModule("mmpose 0.29")};
            }};
}

Transform compose() {
    return {{.type = "mmpose0.Compose",
             .family = "Containers",
             .summary = "Runs its stages in order, until one drops the sample.",
             .needs = {},
             .touches = {Target::Image, Target::Mask, Target::Boxes, Target::Keypoints},
             .isContainer = true},
            [](StageContext& stage) { stage.runChildren(stage.scope); }};
}

} // namespace

std::vector<Transform> containers() {
    return {compose(), albumentation()};
}

} // namespace auglens::mmpose0
