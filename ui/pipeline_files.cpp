#include "ui/pipeline_files.h"

#include "core/formats/import.h"
#include "core/support/resources.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/recent.h"
#include "ui/widgets/parts.h"

namespace auglens::ui {

bool PipelineFiles::open(const Path& file, std::string from, std::optional<std::int64_t> seed) {
    Imported imported;
    try {
        imported = importPipeline(file, from);
    } catch (const AmbiguousFormat&) {
        const int answer = ask(m_window, "Which Library?",
                               qt(file.filename().string()) +
                                   " reads the same for mmpose 0.x and for Kneron's variant, but "
                                   "their ToTensor and NormalizeTensor give different values. "
                                   "Which one do you train with?",
                               {"mmpose 0.x", "Kneron"});
        return answer >= 0 && open(file, answer == 0 ? "mmpose0" : "kneron", seed);
    } catch (const std::exception& error) {
        showError(m_window, "Cannot Open the Pipeline", qt(error.what()));
        return false;
    }
    const bool wasModified = m_document.isModified();
    if (!mayDiscard())
        return false;
    if (wasModified && !m_document.isModified()) // saving may have changed this very file
        return open(file, std::move(from), seed);

    const Path whole = std::filesystem::absolute(file);
    Document::Origin origin{.name = qt(file.filename().string())};
    if (!isInside(file, presetsFolder())) {
        (imported.isNative ? origin.file : origin.imported) = whole;
        origin.hasComments = imported.isNative && imported.hasComments;
        remember(Recent::Pipelines, whole);
    }
    imported.pipeline.seed = seed.value_or(imported.pipeline.seed);
    m_document.replace(std::move(imported.pipeline), std::move(origin));
    return true;
}

void PipelineFiles::chooseAndOpen() {
    const Path file = chooseFile(m_window, "Open Pipeline", "Pipelines (*.yaml *.yml *.json *.py)");
    if (!file.empty())
        open(file);
}

void PipelineFiles::startEmpty() {
    if (mayDiscard())
        m_document.replace({}, {});
}

bool PipelineFiles::save() {
    const Document::Origin& origin = m_document.origin();
    if (origin.file.empty())
        return saveAs();
    if (origin.hasComments) {
        const int answer = ask(m_window, "Comments Will Be Lost",
                               origin.name + " has comments, and saving over it drops them.",
                               {"Save as Another File…", "Save and Drop Comments"});
        if (answer != 1)
            return answer == 0 && saveAs();
    }
    return saveTo(origin.file);
}

bool PipelineFiles::saveAs() {
    const Path file = chooseFileToWrite(
        m_window, "Save Pipeline", m_document.origin().name.section('.', 0, 0) + ".auglens.yaml",
        "AugLens pipelines (*.yaml *.yml *.json)");
    if (file.empty())
        return false;
    if (syntaxOf(file) == Syntax::Python) {
        showError(m_window, "Cannot Save",
                  "Save writes AugLens's own format, as YAML or JSON. For Python, use Export.");
        return false;
    }
    return saveTo(file);
}

bool PipelineFiles::saveTo(const Path& file) {
    try {
        m_document.saveTo(Path(file)); // a copy, as `file` may be the origin's own
    } catch (const Error& error) {
        showError(m_window, "Cannot Save", qt(error.what()));
        return false;
    }
    remember(Recent::Pipelines, m_document.origin().file);
    return true;
}

bool PipelineFiles::mayDiscard() {
    if (!m_document.isModified())
        return true;
    const int answer =
        ask(m_window, "Unsaved Changes", "Save the changes to " + m_document.origin().name + '?',
            {"Save", "Discard"});
    return answer == 1 || (answer == 0 && save());
}

} // namespace auglens::ui
