#include "ui/pipeline_files.h"

#include "core/formats/pipeline_file.h"
#include "core/formats/python_reader.h"
#include "core/formats/yaml.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/recent.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QClipboard>
#include <QCryptographicHash>
#include <QFile>
#include <QInputDialog>

namespace auglens::ui {

namespace {

/// Returns false if the user gives up.
bool askForValue(QWidget* window, const python::Unknown& unknown, Value& values) {
    for (QString text;;) {
        bool isGiven = false;
        text = QInputDialog::getText(window, "A Value Is Needed",
                                     tip(qt(unknown.what()) + "\n\nThe value of " +
                                         qt(unknown.name) + ", written as in Python:"),
                                     QLineEdit::Normal, text, &isGiven);
        if (!isGiven)
            return false;
        try {
            values.set(unknown.name, python::evaluateText(text.toStdString()));
            return true;
        } catch (const Error& error) {
            showError(window, "Not a Value", qt(error.what()) + ". Text needs quotes.");
        }
    }
}

/// The same. A source that cannot be read has nothing to choose from; importing it says why.
bool askWhichPipeline(QWidget* window, const std::function<std::string()>& source, const Path& file,
                      std::string& select) {
    QStringList names;
    try {
        for (const std::string& name : pipelinesIn(source(), file))
            names.append(qt(name));
    } catch (const Error&) {
        return true;
    }
    bool isChosen = true;
    if (names.size() > 1)
        select = QInputDialog::getItem(window, "Which Pipeline?",
                                       "It has several pipelines:", names, 0, false, &isChosen)
                     .toStdString();
    return isChosen;
}

/// Empty if the user gives up.
std::string askWhichLibrary(QWidget* window, const std::vector<std::string>& formats) {
    QStringList titles;
    for (const std::string& format : formats)
        titles.append(qt(libraryTitle(format)));
    const int answer =
        ask(window, "Which Library?",
            formats.size() == 2
                ? "This pipeline reads the same for mmpose 0.x and for Kneron's variant, but their "
                  "ToTensor and NormalizeTensor give different values. Which one do you train with?"
                : "This pipeline does not say which library it is for, and stages of one name "
                  "differ between them. Which one do you train with?",
            titles);
    return answer < 0 ? "" : formats[answer];
}

/// Empty if it cannot be read.
QByteArray digestOf(const Path& file) {
    QFile opened(file);
    return !file.empty() && opened.open(QIODevice::ReadOnly)
               ? QCryptographicHash::hash(opened.read(largestConfig), QCryptographicHash::Sha256)
                     .toHex()
               : QByteArray();
}

} // namespace

PipelineFiles::PipelineFiles(QWidget* window, Document& document)
    : m_window(window), m_document(document) {
    m_settling.setSingleShot(true);
    m_settling.setInterval(150);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settling, qOverload<>(&QTimer::start));
    connect(&m_settling, &QTimer::timeout, this, &PipelineFiles::reload);
    m_keeping.setSingleShot(true);
    m_keeping.setInterval(200);
    connect(&m_keeping, &QTimer::timeout, this, &PipelineFiles::keepUnsaved);
    for (const auto signal : {&Document::changed, &Document::stateChanged}) {
        connect(&document, signal, this, [this] {
            if (!m_document.isModified())
                m_recovery.clear();
            else if (!m_keeping.isActive())
                m_keeping.start();
        });
    }
}

std::optional<Imported> PipelineFiles::import(const Path& file, const std::string& pasted,
                                              ImportOptions& options) {
    const Syntax syntax =
        file.empty() ? (pasted.contains("Compose(") || pasted.contains("dict(") ? Syntax::Python
                                                                                : Syntax::Yaml)
                     : syntaxOf(file).value_or(Syntax::Yaml);
    const auto source = [&] { return file.empty() ? pasted : readText(file, largestConfig); };
    if (syntax == Syntax::Python && options.select.empty() &&
        !askWhichPipeline(m_window, source, file, options.select))
        return std::nullopt;
    while (true) {
        try {
            Imported imported =
                file.empty() ? importText(pasted, syntax, options) : importPipeline(file, options);
            if (!imported.mayBeVersion1) {
                const bool goesOn =
                    imported.notes.empty() || ask(m_window, "Migrated to Albumentations 2",
                                                  qt(join(imported.notes, "\n\n")), {"Open"}) == 0;
                return goesOn ? std::optional(std::move(imported)) : std::nullopt;
            }
            const int answer =
                ask(m_window, "Which Albumentations?",
                    "This pipeline has arguments or classes of Albumentations 1.x, which version 2 "
                    "ignores or refuses. Which one do you train with?",
                    {"Version 2", "Version 1.x"});
            if (answer < 0)
                return std::nullopt;
            options.libraryVersion = 2 - answer;
        } catch (const AmbiguousFormat& error) {
            options.from = askWhichLibrary(m_window, error.formats);
            if (options.from.empty())
                return std::nullopt;
        } catch (const std::exception& error) {
            const auto* unknown = dynamic_cast<const python::Unknown*>(&error);
            const bool canBeAsked =
                unknown && !unknown->name.empty() && !options.values.find(unknown->name);
            if (!canBeAsked)
                showError(m_window, "Cannot Open the Pipeline", qt(error.what()));
            if (!canBeAsked || !askForValue(m_window, *unknown, options.values))
                return std::nullopt;
        }
    }
}

bool PipelineFiles::open(const Path& file, ImportOptions options,
                         std::optional<std::int64_t> seed) {
    std::optional<Imported> found = import(file, {}, options);
    if (!found)
        return false;
    Imported& imported = *found;
    const bool wasModified = m_document.isModified();
    if (!mayDiscard())
        return false;
    if (wasModified && !m_document.isModified()) // saving may have changed this very file
        return open(file, std::move(options), seed);

    const Path whole = std::filesystem::absolute(file);
    Document::Origin origin{.name = qt(file.filename().string())};
    if (!isInside(file, presetsFolder())) {
        (imported.isNative ? origin.file : origin.imported) = whole;
        origin.hasComments = imported.isNative && imported.hasComments;
        remember(Recent::Pipelines, whole);
    }
    imported.pipeline.seed = seed.value_or(imported.pipeline.seed);
    origin.validation = validationIn(file, options);
    watch(isInside(file, presetsFolder()) ? Path() : whole, std::move(options));
    m_digest = digestOf(whole);
    origin.parent = std::move(imported.parent);
    m_document.replace(std::move(imported.pipeline), std::move(origin));
    if (const auto& [images, labels, masks] = imported.dataset; !images.empty())
        Q_EMIT namesDataset(
            images, std::filesystem::is_directory(images) && !(labels.empty() && masks.empty())
                        ? DatasetOptions{.images = images, .labels = labels, .masks = masks}
                        : DatasetOptions());
    return true;
}

void PipelineFiles::paste() {
    ImportOptions options;
    std::optional<Imported> imported =
        import({}, QApplication::clipboard()->text().toStdString(), options);
    if (imported && mayDiscard()) {
        watch({}, {});
        m_document.replace(std::move(imported->pipeline), {.name = "Pasted"});
    }
}

void PipelineFiles::watch(const Path& file, ImportOptions options) {
    if (!m_watcher.files().isEmpty())
        m_watcher.removePaths(m_watcher.files());
    m_watched = file;
    m_options = std::move(options);
    if (!file.empty())
        m_watcher.addPath(qt(file.string()));
}

void PipelineFiles::reload() {
    if (m_watched.empty())
        return;
    watch(Path(m_watched), m_options); // a file that was replaced is no longer watched
    try {
        Imported imported = importPipeline(m_watched, m_options);
        if (!imported.isNative) // the file has no say in it
            imported.pipeline.seed = m_document.pipeline().seed;
        if (!m_document.isModified())
            m_digest = digestOf(m_watched);
        if (imported.pipeline == m_document.pipeline()) {
            m_document.setHasComments(imported.isNative && imported.hasComments);
            return;
        }
        if (m_document.isModified()) {
            Q_EMIT noticed(m_document.origin().name +
                           " has changed on disk. Your unsaved edits are kept.");
            return;
        }
        m_document.follow(std::move(imported), validationIn(m_watched, m_options));
        Q_EMIT noticed("Reloaded " + m_document.origin().name + '.');
    } catch (const std::exception& error) {
        Q_EMIT noticed("Not reloaded: " + qt(error.what()));
    }
}

void PipelineFiles::chooseAndOpen() {
    const Path file = chooseFile(m_window, "Open Pipeline", "Pipelines (*.yaml *.yml *.json *.py)");
    if (!file.empty())
        open(file);
}

void PipelineFiles::startEmpty() {
    if (!mayDiscard())
        return;
    watch({}, {});
    m_document.replace({}, {});
}

bool PipelineFiles::save() {
    const Path file = m_document.origin().file;
    return file.empty() ? saveAs() : saveTo(file);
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
    const Document::Origin& origin = m_document.origin();
    std::error_code absent;
    const bool isOwn = std::filesystem::equivalent(file, origin.file, absent);
    if (isOwn && digestOf(file) != m_digest) {
        const int answer = ask(
            m_window, "The File Has Changed",
            origin.name +
                " has changed on disk since it was opened, and saving over it drops those changes.",
            {"Save as Another File…", "Replace It"});
        if (answer != 1)
            return answer == 0 && saveAs();
    } else if (isOwn && origin.hasComments) {
        const int answer = ask(m_window, "Comments Will Be Lost",
                               origin.name + " has comments, and saving over it drops them.",
                               {"Save as Another File…", "Save and Drop Comments"});
        if (answer != 1)
            return answer == 0 && saveAs();
    }
    try {
        m_document.saveTo(file);
    } catch (const Error& error) {
        showError(m_window, "Cannot Save", qt(error.what()));
        return false;
    }
    m_digest = digestOf(file);
    remember(Recent::Pipelines, m_document.origin().file);
    watch(m_document.origin().file, {});
    return true;
}

void PipelineFiles::keepUnsaved() {
    if (!m_document.isModified())
        return;
    try {
        m_recovery.keep(Value::Map{{"name", m_document.origin().name.toStdString()},
                                   {"file", m_watched.string()},
                                   {"digest", m_digest.toStdString()},
                                   {"from", m_options.from},
                                   {"select", m_options.select},
                                   {"values", m_options.values},
                                   {"version", m_options.libraryVersion},
                                   {"pipeline", toValue(m_document.pipeline())}});
    } catch (const Error& error) {
        Q_EMIT noticed("Unsaved changes would not survive a crash. " + qt(error.what()));
    }
}

void PipelineFiles::recover() {
    RecoveryFile::forEachOrphan([this](const Value& work, bool& isSettled) {
        const int answer =
            ask(m_window, "Unsaved Work",
                "AugLens was closed before the changes to " + qt(work["name"].text()) +
                    " were saved. Cancel keeps them for the next start.",
                {"Restore", "Discard"});
        if (answer == 0)
            restore(work);
        isSettled = answer >= 0;
        return answer == 1;
    });
}

/// As an edit of its file, if that still opens, so that Undo shows what was saved.
void PipelineFiles::restore(const Value& work) {
    const Pipeline unsaved = pipelineFrom(work["pipeline"]);
    const Path file = work["file"].text();
    std::error_code absent;
    if (!std::filesystem::exists(file, absent) ||
        !open(file,
              {work["from"].text(), work["select"].text(), work["values"],
               work["version"].isInteger() ? static_cast<int>(work["version"].integer()) : 0})) {
        watch({}, {});
        m_document.replace({}, {.name = qt(work["name"].text())});
    }
    m_digest = QByteArray::fromStdString(work["digest"].text());
    m_document.edit("Restore Unsaved Work", [&](Pipeline& pipeline) { pipeline = unsaved; });
    keepUnsaved();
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
