#include "ui/dialogs/apply_dialog.h"

#include "core/support/text.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"

#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

namespace auglens::ui {

ApplyDialog::ApplyDialog(QWidget* parent, Pipeline pipeline, std::shared_ptr<const Dataset> dataset)
    : QDialog(parent), m_pipeline(std::move(pipeline)), m_dataset(std::move(dataset)),
      m_form(new QWidget), m_folder(new QLineEdit(QDir::home().filePath("augmented"))),
      m_copies(new NumberBox({1, maxCopies}, 1)), m_format(new ChoiceBox),
      m_progress(new QProgressBar), m_status(makeLabel()), m_write(new QPushButton) {
    setWindowTitle("Write Augmented Set");
    setAttribute(Qt::WA_DeleteOnClose);
    describe(m_folder, "Folder",
             "An earlier result there is renamed, and an unfinished one of this job resumed");
    describe(m_copies, "Copies", "Of each image; copy k is epoch k");
    describe(m_format, "Pictures", "PNG holds the previewed pixels exactly");
    describe(m_write, "Write", "Start or stop writing");
    m_format->addItems({"PNG, exact", "JPEG, quality 95"});
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(6);
    m_progress->setRange(0, 1000);
    m_status->setObjectName("apply status");
    m_status->setWordWrap(true);
    m_status->setAlignment(Qt::AlignTop);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_status->setText(qt(fmt("{}, with labels as they came ({}). Pins are ignored.",
                             counted(m_dataset->entries.size(), "image"), m_dataset->format)));
    QToolButton* browse = makeButton("Choose…", "Choose the folder");
    auto* place = new QHBoxLayout;
    place->addWidget(m_folder);
    place->addWidget(browse);
    auto* form = new QFormLayout(m_form);
    form->setContentsMargins({});
    form->addRow("Folder", place);
    form->addRow("Copies", m_copies);
    form->addRow("Pictures", m_format);
    auto* close = new QPushButton("Close");
    describe(close, "Close", "Stop, and keep what is written");
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(close);
    buttons->addWidget(m_write);
    auto* column = new QVBoxLayout(this);
    column->addWidget(m_form);
    column->addWidget(m_progress);
    column->addWidget(m_status, 1);
    column->addLayout(buttons);
    m_write->setDefault(true);
    setRunning(false);
    resize(560, 290);

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(browse, &QToolButton::clicked, this, [this] {
        if (const Path folder = chooseFolder(this, "Folder for the Augmented Set"); !folder.empty())
            m_folder->setText(qt(folder.string()));
    });
    connect(m_write, &QPushButton::clicked, this, [this] {
        if (m_form->isEnabled()) {
            write();
            return;
        }
        m_job.cancel();
        setRunning(false);
        m_status->setText("Stopped. Write goes on from here.");
    });
}

void ApplyDialog::setRunning(bool isRunning) {
    m_form->setEnabled(!isRunning);
    m_write->setText(isRunning ? "Stop" : "Write");
}

void ApplyDialog::write() {
    QString folder = m_folder->text().trimmed();
    if (folder.startsWith("~/"))
        folder.replace(0, 1, QDir::homePath());
    if (folder.isEmpty()) {
        m_status->setText("Choose a folder first.");
        return;
    }
    m_copies->interpretText();
    setRunning(true);
    m_status->setText("Checking…");
    const ApplyOptions asked{.out = folder.toStdString(),
                             .copies = static_cast<int>(m_copies->value()),
                             .jpegQuality =
                                 m_format->currentIndex() == 1 ? std::optional(95) : std::nullopt};
    m_job.start([this, asked](const LatestJob::Context& job) {
        const auto started = std::chrono::steady_clock::now();
        auto shown = started;
        std::vector<std::string> lines;
        try {
            ApplyOptions options = asked;
            options.resume = canResume(m_pipeline, *m_dataset, options);
            const Applied result = applyPipeline(
                m_pipeline, *m_dataset, options, job.stop,
                [&](std::int64_t done, std::int64_t all) {
                    if (const auto now = std::chrono::steady_clock::now();
                        done == all || now - shown > std::chrono::milliseconds(100)) {
                        shown = now;
                        job.deliver([=, this] {
                            m_progress->setValue(static_cast<int>(1000 * done / all));
                            m_status->setText(qt(progressText(done, all, now - started)));
                        });
                    }
                });
            lines = {result.summary() + '.'};
            lines.append_range(result.notices);
            if (!result.failures.empty())
                lines.push_back(fmt("{}: {} The files in “draws” list every failure.",
                                    result.failures[0].file, result.failures[0].message));
        } catch (const std::exception& error) {
            lines = {error.what()};
        }
        job.deliver([this, lines] {
            setRunning(false);
            m_status->setText(qt(join(lines, "\n")));
        });
    });
}

} // namespace auglens::ui
