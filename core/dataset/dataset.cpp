#include "core/dataset/dataset.h"

#include "core/dataset/labels/annotations.h"
#include "core/dataset/labels/mask_file.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace {

std::shared_ptr<const ClassList> withPairs(const std::shared_ptr<const ClassList>& classes,
                                           const InputSpec& input) {
    if (!input.flipPairs)
        return classes;
    auto changed = std::make_shared<ClassList>(*classes);
    for (ObjectClass& each : *changed)
        each.flipPairs = *input.flipPairs;
    return changed;
}

std::string pathList(const std::vector<Path>& paths) {
    std::vector<std::string> names;
    names.reserve(paths.size());
    for (const Path& path : paths)
        names.push_back(path.string());
    return join(names);
}

} // namespace

AmbiguousLayout::AmbiguousLayout(const std::string& reason, Path DatasetOptions::* option,
                                 std::vector<Path> found)
    : Error(fmt("{}: {}. Choose one with --{}.", reason, pathList(found),
                option == &DatasetOptions::images   ? "images"
                : option == &DatasetOptions::labels ? "labels"
                                                    : "masks")),
      why(reason), part(option), candidates(std::move(found)) {}

void Watch::report(std::string_view task, double share) const {
    if (stop.stop_requested())
        throw Error("Opening was cancelled.");
    if (progress)
        progress(task, share);
}

ImageSource Dataset::sourceOf(std::size_t index) const {
    return {root / entries[index].file, entries[index].frame, options.channelAxis};
}

Sample Dataset::load(std::size_t index, const InputSpec& input, std::vector<std::string>* faults,
                     Wanted wanted) const {
    const Entry& entry = entries[index];
    const ImageSource source = sourceOf(index);
    const Raster picture = wanted.picture ? Raster::of(loadImage(source, input))
                                          : Raster{.info = foreseeImage(source, input)};
    Sample sample;
    sample.set(item::image, picture);
    sample.set(item::file, Value(source.file.string()));
    if (format == "classes")
        sample.set(item::label, Value((*classes)[entry.classes.front()].name));

    const auto attempt = [&](const std::string& file, const std::function<void()>& read) {
        try {
            if (!file.empty())
                read();
        } catch (const Error& error) {
            if (faults)
                faults->push_back(fmt("{}: {}", file, error.what()));
        }
    };
    attempt(entry.maskFile, [&] {
        sample.set(item::mask,
                   wanted.masks ? Raster::of(loadMask(root / entry.maskFile, picture.info),
                                             Raster::Kind::Mask)
                                : Raster{Raster::Kind::Mask, ImageInfo::of(picture.info.height,
                                                                           picture.info.width, 1)});
    });
    Annotations read;
    attempt(entry.labelFile, [&] { read = readObjects(entry, picture.info); });
    if (!wanted.masks) {
        read.masks.clear();
        for (Object& object : read.objects)
            object.polygons = {};
    }
    attempt(wanted.masks ? entry.instanceFile : "",
            [&] { takeNumberedMasks(read, loadMask(root / entry.instanceFile, picture.info)); });
    if (faults)
        for (const std::string& fault : read.faults)
            faults->push_back(fmt("{}: {}", entry.labelFile, fault));
    if (readObjects || !entry.maskFile.empty()) // a mask needs the classes' names
        addObjects(sample, std::move(read), withPairs(classes, input), picture.info);
    return sample;
}

std::size_t Dataset::indexOf(std::string_view name) const {
    for (const auto key : {&Entry::name, &Entry::file})
        if (const auto found = std::ranges::find(entries, name, key); found != entries.end())
            return found - entries.begin();
    const auto endsSo = [ending = fmt("/{}", name)](const Entry& entry) {
        return entry.name.ends_with(ending);
    };
    if (std::ranges::count_if(entries, endsSo) == 1)
        return std::ranges::find_if(entries, endsSo) - entries.begin();
    if (const auto bad = std::ranges::find(problems, name, &FileProblem::file);
        bad != problems.end())
        throw Error(fmt("{}: {}.", bad->file, bad->message));
    throw Error(fmt("{} has no image “{}”. Its first is “{}”; `auglens scan` lists them all.",
                    location.string(), name, entries.front().name));
}

} // namespace auglens
