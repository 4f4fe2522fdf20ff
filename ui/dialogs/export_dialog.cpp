#include "ui/dialogs/export_dialog.h"

#include "core/pipeline/edits.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/theme.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QFontDatabase>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

namespace auglens::ui {
namespace {

struct Format {
    const char* title;
    std::string_view name;
    Syntax syntax;
    const char* suffix;
};

constexpr std::array formats{
    Format{"Albumentations, Python", "albumentations", Syntax::Python, "py"},
    Format{"Albumentations, YAML", "albumentations", Syntax::Yaml, "yaml"},
    Format{"Albumentations, JSON", "albumentations", Syntax::Json, "json"},
    Format{"torchvision v2", "torchvision", Syntax::Python, "py"},
    Format{"mmpose 0.x", "mmpose0", Syntax::Python, "py"},
    Format{"Kneron's mmpose", "kneron", Syntax::Python, "py"},
    Format{"mmpose 1.x", "mmpose", Syntax::Python, "py"},
    Format{"mmdet", "mmdet", Syntax::Python, "py"},
    Format{"mmseg", "mmseg", Syntax::Python, "py"},
    Format{"mmpretrain", "mmpretrain", Syntax::Python, "py"},
    Format{"Ultralytics settings", "ultralytics", Syntax::Yaml, "yaml"},
    Format{"AugLens pipeline", "auglens", Syntax::Yaml, "yaml"},
};

QListWidget* makeWrappingList() {
    auto* list = new QListWidget;
    list->setWordWrap(true);
    list->setTextElideMode(Qt::ElideNone);
    list->setResizeMode(QListView::Adjust);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

/// Null if nothing has changed.
QWidget* makeChanges(const Document& document) {
    const std::vector<std::string> changes = changesBetween(document.opened(), document.pipeline());
    if (changes.empty())
        return nullptr;
    QListWidget* list = makeWrappingList();
    list->setObjectName("changes");
    list->setAccessibleName("Changes");
    for (const std::string& change : changes)
        list->addItem(qt(change));
    auto* panel = new QWidget;
    panel->setFixedWidth(280);
    makeColumn(panel, makeHeader(makeLabel("Changed since it was opened", "heading")), list);
    return panel;
}

} // namespace

ExportDialog::ExportDialog(QWidget* parent, const Document& document,
                           std::vector<CheckInput> inputs, std::shared_ptr<const Dataset> dataset)
    : QDialog(parent), m_document(document), m_inputs(std::move(inputs)),
      m_dataset(std::move(dataset)), m_format(new ChoiceBox), m_inherit(new QCheckBox),
      m_text(new QPlainTextEdit), m_notes(makeWrappingList()), m_copy(new QPushButton("Copy")),
      m_write(new QPushButton("Export to File…")),
      m_python(new QLineEdit(QSettings().value("python", "python3").toString())),
      m_verify(new QPushButton) {
    setWindowTitle("Export");
    for (const Format& format : formats)
        m_format->addItem(format.title);
    m_format->setCurrentIndex(likeliestFormat());
    m_text->setReadOnly(true);
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_text->setPlaceholderText("Nothing can be exported in this format, for the reasons below.");
    m_notes->setObjectName("notes");
    m_copy->setObjectName("copy");
    m_write->setObjectName("write");
    m_write->setDefault(true);
    auto* close = new QPushButton("Close");
    m_text->setAccessibleName("Exported text");
    m_notes->setAccessibleName("Notes");
    describe(m_format, "Format", "The library that you train with");
    describe(m_copy, "Copy", "Copy the exported text");
    describe(m_write, "Export to File", "Choose a file for the exported text");
    describe(close, "Close", "Close this dialog (Esc)");

    auto* top = new QHBoxLayout;
    top->addWidget(makeLabel("Format"));
    top->addWidget(m_format);
    m_inherit->setObjectName("inherit");
    m_inherit->setText("As a child of the opened config");
    m_inherit->setToolTip(tip("A small config that inherits yours, and overrides the pipeline "
                              "where the data set reads it. Otherwise, a pipeline list to paste"));
    m_inherit->setChecked(true);
    top->addSpacing(12);
    top->addWidget(m_inherit);
    top->addStretch();
    m_python->setObjectName("python");
    describe(m_python, "Python", "The interpreter that you train with");
    m_verify->setObjectName("verify");
    m_verify->setToolTip(tip("Load this export in that interpreter's library, run it on "
                             "your images, and compare each stage with the preview"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(makeLabel("Python"));
    buttons->addWidget(m_python, 1);
    buttons->addWidget(m_verify);
    buttons->addSpacing(40);
    for (QPushButton* button : {close, m_copy, m_write})
        buttons->addWidget(button);
    auto* column = new QVBoxLayout(this);
    column->setSpacing(10);
    column->addLayout(top);
    auto* middle = new QHBoxLayout;
    middle->addWidget(m_text, 1);
    if (QWidget* changes = makeChanges(document))
        middle->addWidget(changes);
    column->addLayout(middle, 1);
    column->addWidget(m_notes);
    column->addLayout(buttons);
    resize(middle->count() > 1 ? 1040 : 820, 600);

    connect(m_format, &QComboBox::currentIndexChanged, this, &ExportDialog::showFormat);
    connect(m_inherit, &QCheckBox::toggled, this, &ExportDialog::showFormat);
    connect(m_verify, &QPushButton::clicked, this, &ExportDialog::verify);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_write, &QPushButton::clicked, this, &ExportDialog::write);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(qt(m_export.text));
        m_copy->setText("Copied");
    });
    showFormat();
}

/// The last format whose library has a stage here: each of them can hold those before it, but a
/// toolbox may borrow from another. Our own stages go into any.
int ExportDialog::likeliestFormat() const {
    std::ptrdiff_t likeliest = 0;
    for (const ResolvedStage& each : m_document.planner()->stages())
        if (const auto found =
                std::ranges::find(formats, libraryOf(each.stage->type), &Format::name);
            each.enabled && found != formats.end() && found->name != "auglens")
            likeliest = each.transform && each.transform->schema.isPreprocessor
                            ? found - formats.begin()
                            : std::max(likeliest, found - formats.begin());
    return static_cast<int>(likeliest);
}

Export ExportDialog::exportFor(const Path& out) const {
    const Format& format = formats[m_format->currentIndex()];
    const std::optional<ParentConfig>& parent = m_document.origin().parent;
    const bool inherits = parent && canInherit(format.name) && m_inherit->isChecked();
    return exportPipeline(m_document.pipeline(), format.name, format.syntax, m_inputs,
                          {inherits ? &*parent : nullptr, out});
}

void ExportDialog::showFormat() {
    const Format& format = formats[m_format->currentIndex()];
    m_inherit->setVisible(m_document.origin().parent && canInherit(format.name));
    try {
        m_export = exportFor({});
    } catch (const Error& error) {
        m_export = {.blockers = {error.what()}};
    }
    m_text->setPlainText(qt(m_export.text));
    m_verifying.cancel();
    m_verify->setText("Verify");
    m_verify->setEnabled(m_export.blockers.empty() && canBeVerified(format.name) && m_dataset);
    m_python->setEnabled(m_verify->isEnabled());
    m_copy->setText("Copy");
    m_copy->setEnabled(m_export.blockers.empty());
    m_write->setEnabled(m_export.blockers.empty());

    m_notes->clear();
    for (const std::string& blocker : m_export.blockers)
        new QListWidgetItem(iconOf(Severity::Error), qt(blocker), m_notes);
    for (const ExportedStage& stage : m_export.stages)
        if (m_export.blockers.empty() && !stage.note.empty())
            new QListWidgetItem(
                iconOf(stage.fidelity == Fidelity::Exact ? Severity::Note : Severity::Warning),
                qt(fmt("{} ({}): {}", stage.id, nameOf(stage.fidelity), stage.note)), m_notes);
    if (m_notes->count() == 0)
        m_notes->addItem(qt(fmt("{}, all exact.", counted(m_export.stages.size(), "stage"))));
    for (const std::string& note : m_export.notes)
        if (m_export.blockers.empty())
            new QListWidgetItem(iconOf(Severity::Note), qt(note), m_notes);
    fitNotes();
}

void ExportDialog::verify() {
    const bool wasRunning = !m_verifying.isIdle();
    showFormat();
    if (wasRunning)
        return;
    QSettings().setValue("python", m_python->text());
    m_verify->setText("Stop");
    m_notes->addItem("Verifying…");
    m_verifying.start(
        [this, exported = m_export, dataset = m_dataset,
         syntax = formats[m_format->currentIndex()].syntax,
         python = m_python->text().trimmed().toStdString()](const LatestJob::Context& job) {
            job.deliver([this, result = verifyExport(exported, syntax, *dataset,
                                                     {.python = python, .stop = job.stop})] {
                showVerification(result);
            });
        });
}

void ExportDialog::showVerification(const Verification& result) {
    m_verify->setText("Verify");
    m_notes->clear();
    new QListWidgetItem(
        iconOf(result.hasPassed() ? Severity::Note : Severity::Error),
        qt(!result.failure.empty()
               ? result.failure
               : (result.hasPassed() ? "Verified with " : "The preview differs from ") +
                     result.library),
        m_notes);
    for (const Verification::Stage& stage : result.stages)
        new QListWidgetItem(iconOf(stage.result == "same"        ? Severity::Note
                                   : stage.result == "different" ? Severity::Error
                                                                 : Severity::Warning),
                            qt(stage.caption()), m_notes);
    fitNotes();
}

void ExportDialog::fitNotes() {
    m_notes->setFixedHeight(std::min(2 * m_notes->count() + 1, 9) * fontMetrics().height());
}

void ExportDialog::write() {
    const Format& format = formats[m_format->currentIndex()];
    const QString name = m_document.origin().name.section('.', 0, 0) +
                         (format.name == "auglens" ? '.' : '_') + qt(format.name) + '.' +
                         format.suffix;
    const Path file = chooseFileToWrite(this, "Export", name,
                                        QString("%1 (*.%2)").arg(format.title, format.suffix));
    if (file.empty())
        return;
    try {
        writeFileAtomically(file, exportFor(file).text);
    } catch (const Error& error) {
        showError(this, "Export Failed", qt(error.what()));
        return;
    }
    Q_EMIT written(qt(file.string()));
    accept();
}

} // namespace auglens::ui
