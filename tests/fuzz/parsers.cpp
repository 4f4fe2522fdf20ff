// The parsers that we wrote, for libFuzzer. AUGLENS_FUZZ names one. An Error is a right answer.

#include "core/dataset/dataset.h"
#include "core/dataset/image_file.h"
#include "core/dataset/labels/coco_shapes.h"
#include "core/formats/export.h"
#include "core/formats/json.h"
#include "core/pipeline/planner.h"
#include "core/support/process.h"

#include <cstdlib>
#include <map>
#include <sstream>

using namespace auglens;

namespace {

/// What was read must survive being saved.
void readPipeline(const std::string& text, Syntax syntax) {
    const Planner planner(importText(text, syntax).pipeline);
    const std::string saved = nativeText(planner.pipeline(), Syntax::Yaml);
    try {
        importText(saved, Syntax::Yaml);
    } catch (const Error& error) {
        if (!std::string_view(error.what()).contains("limit"))
            throw std::logic_error(error.what() + ('\n' + saved));
    }
}

void readArray(const std::string& bytes) {
    std::istringstream stream(bytes);
    readNpyFrame(stream, 0, bytes.size() % 2 == 0 ? ChannelAxis::First : ChannelAxis::Last);
}

void readRows(const std::string& text) {
    static const TemporaryFolder folder;
    const Image picture(ImageInfo::of(9, 13, 1));
    std::fill_n(picture.data(), picture.info().byteCount(), std::byte{});
    writeOwnFile(folder.path() / "images" / "a.png", encodePng(picture));
    writeOwnFile(folder.path() / "labels" / "a.txt", text);
    writeOwnFile(folder.path() / "data.yaml",
                 text.size() % 4 == 0 ? "names: [a]\nkpt_shape: [2, 3]" : "names: [a]");
    openDataset(folder.path()).load(0, {});
}

void readRuns(const std::string& text) {
    const ImageInfo picture = ImageInfo::of(9, 13, 1);
    const Value segmentation = text.starts_with('{')
                                   ? parseJson(text)
                                   : Value::Map{{"size", Value::List{9, 13}}, {"counts", text}};
    coco::extentOf(segmentation, {});
    Sample sample;
    addObjects(sample, {{Object()}, {coco::runsIn(segmentation, &picture)}}, {}, picture);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto parse = std::map<std::string, void (*)(const std::string&)>{
        {"python", [](const std::string& text) { readPipeline(text, Syntax::Python); }},
        {"pipeline",
         [](const std::string& text) {
             readPipeline(text, text.starts_with("{\"") ? Syntax::Json : Syntax::Yaml);
         }},
        {"npy", readArray},
        {"yolo", readRows},
        {"rle", readRuns}}.at(std::getenv("AUGLENS_FUZZ"));
    try {
        parse(std::string(data, data + size));
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
