#pragma once

#include "core/ops/image.h"
#include "core/sample/objects.h"
#include "core/support/value.h"

#include <functional>

namespace auglens {

/// An image or a class mask. Planning reads `info` alone, so `pixels` may be null.
struct Raster {
    enum class Kind : std::uint8_t { Picture, Mask };
    Kind kind = Kind::Picture;
    ImageInfo info;
    Image pixels;
    /// Set by the planner: which of the plan's op lists is this raster's, whatever it is renamed
    /// to.
    int lane = -1;
    /// The type of the last stage that changed the units; empty if none has.
    std::string rescaledBy;

    static Raster of(const Image& pixels, Kind kind = Kind::Picture) {
        return {.kind = kind, .info = pixels.info(), .pixels = pixels};
    }
};

struct Item;

/// A tree of named, typed items, in the order in which they were added.
class Sample {
public:
    using Content = std::variant<Value, Raster, ObjectsPtr, Sample>;

    const std::vector<Item>& items() const { return m_items; }
    std::vector<std::string> names() const;

    /// Null if the item is absent or holds null, which counts as absent.
    const Content* find(std::string_view name) const;
    /// Null if the item is absent or of another type.
    template <class Type>
    const Type* get(std::string_view name) const {
        return std::get_if<Type>(find(name));
    }
    template <class Type>
    Type* get(std::string_view name) {
        return const_cast<Type*>(std::as_const(*this).get<Type>(name));
    }
    void set(std::string_view name, Content content);

    // Leaves are the items that hold no further items. Their paths look like "img_metas.flip".

    /// The same tree with each leaf replaced.
    Sample mapped(const std::function<Content(const std::string& path, const Content&)>& map) const;
    /// The leaves that pass, without the branches left empty.
    Sample filtered(const std::function<bool(const std::string& path, const Content&)>& keep) const;
    /// The leaves on one level, named by their paths.
    Sample flattened() const;

private:
    std::vector<Item> m_items;
};

struct Item {
    std::string name;
    Sample::Content content;
};

/// The names under which a data set's loader supplies its items.
namespace item {
inline constexpr std::string_view image = "img";
inline constexpr std::string_view mask = "mask";
inline constexpr std::string_view objects = "objects";
/// The objects' masks; see Objects::covering.
inline constexpr std::string_view instances = "instances";
/// Further masks, which move like the class mask, begin with this.
inline constexpr std::string_view furtherMask = "masks/";
/// The class of the whole image, by name.
inline constexpr std::string_view label = "label";
inline constexpr std::string_view file = "image_file";
} // namespace item

/// The tree as data: for each item its name, type, and shape, dtype and size or value.
Value outline(const Sample& sample);
/// "3×224×224".
std::string shapeText(const std::vector<std::int64_t>& shape);

} // namespace auglens
