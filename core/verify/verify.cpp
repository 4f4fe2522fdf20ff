#include "core/verify/verify.h"

#include "core/formats/json.h"
#include "core/formats/yaml.h"
#include "core/render/captions.h"
#include "core/support/process.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens {
namespace {

constexpr std::size_t pictureCount = 4;

Value writePictures(const Path& folder, const Dataset& dataset, const InputSpec& input) {
    Value::List names;
    std::string cause;
    const std::size_t count = std::min(pictureCount, dataset.entries.size());
    for (std::size_t pick = 0; pick < count; ++pick) {
        try {
            const Image picture =
                loadImage(dataset.sourceOf(pick * dataset.entries.size() / count), input);
            writeFileAtomically(folder / fmt("{}.npy", pick), encodeNpy(picture));
            names.emplace_back(fmt("{}.npy", pick));
        } catch (const Error& error) {
            cause = error.what();
        }
    }
    if (names.empty())
        throw Error("has no picture to run on: " + cause);
    return names;
}

Value describeStages(const Pipeline& pipeline) {
    Value::List stages;
    forEachStage(pipeline.stages, [&](const Stage& stage) {
        const bool isKnown = findTransform(stage.type) != nullptr;
        stages.emplace_back(
            Value::Map{{"id", stage.id},
                       {"type", stage.type},
                       {"known", isKnown},
                       {"family", isKnown ? findTransform(stage.type)->schema.family : ""},
                       {"children", stage.stages.size()},
                       {"args", isKnown ? stage.args : Value::Map()}});
    });
    return stages;
}

/// Of a traceback, that is the exception.
std::string lastLineOf(const Path& log) {
    const std::string text = readText(log, std::uint64_t{64} << 20);
    const std::vector<std::string_view> lines = linesOf(trimmed(text));
    return lines.empty() ? "it printed nothing" : std::string(lines.back().substr(0, 600));
}

} // namespace

std::string Verification::Stage::caption() const {
    return fmt("{}: {}{}{}", id, result, note.empty() ? "" : ": " + note,
               milliseconds > 0 ? fmt(" ({} in the library)", timeCaption(milliseconds)) : "");
}

bool canBeVerified(std::string_view format) {
    return format == "albumentations" || format == "torchvision" || format == "ultralytics" ||
           canInherit(format);
}

bool Verification::hasPassed() const {
    return failure.empty() && !std::ranges::contains(stages, "different", &Stage::result);
}

Verification verifyExport(const Export& exported, Syntax syntax, const Dataset& dataset,
                          const VerifyOptions& options) try {
    const TemporaryFolder temporary;
    const Path& folder = temporary.path();
    const std::string file =
        std::array{"export.yaml", "export.json", "export.py"}[static_cast<int>(syntax)];
    writeFileAtomically(folder / file,
                        exported.standalone.empty() ? exported.text : exported.standalone);
    writeFileAtomically(
        folder / "request.json",
        toJson(Value::Map{
            {"program", (installationRoot() / "bin" / "auglens").string()},
            {"export", file},
            {"input", exported.written.input},
            {"library", exported.format},
            {"own", Value::listOf(exported.ownNames)},
            {"images", writePictures(folder, dataset, InputSpec::from(exported.written.input))},
            {"stages", describeStages(exported.written)}}));
    const int status = runProgram({options.python, "-B", verifyScript().string(), folder.string()},
                                  folder / "log", options.patience, options.stop);
    if (status != 0 || !std::filesystem::exists(folder / "report.json"))
        throw Error("failed: " + lastLineOf(folder / "log"));

    const Value report = parseJson(readText(folder / "report.json", largestConfig));
    Verification result{.library = report["library"].text()};
    for (const Value& stage : report["stages"].list())
        result.stages.push_back(
            {stage["id"].text(), stage["result"].text(), stage["note"].text(),
             stage["milliseconds"].isNumber() ? stage["milliseconds"].number() : 0});
    return result;
} catch (const std::exception& error) {
    return {fmt("{} {}", options.python, error.what())};
}

} // namespace auglens
