#include "ui/views/audit_view.h"

#include "core/formats/audit_file.h"
#include "core/support/text.h"
#include "ui/dialogs/file_dialogs.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QProgressBar>
#include <QScrollArea>
#include <QToolButton>

#include <ranges>

namespace auglens::ui {

AuditView::AuditView(Session& session, const Checker& checker)
    : View(session), m_checker(checker), m_labelsOnly(new QCheckBox("Labels only")),
      m_progress(new QProgressBar), m_suggest(new SuggestBox(session)),
      m_page(new AuditPage(session)) {
    describe(m_draws, "Draws", "How many epochs to draw for each image");
    describe(m_labelsOnly, "Labels only", "Decode no picture, which is far faster");
    m_run->setObjectName("run audit");
    m_save->setObjectName("report");
    m_status->setObjectName("audit status");
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(3);
    m_progress->setRange(0, 1000);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 8, 12, 8);
    column->addWidget(m_suggest);
    column->addWidget(m_page);
    column->addStretch();
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::ClickFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    QHBoxLayout* bar = layOut(area);
    static_cast<QBoxLayout*>(layout())->insertWidget(1, m_progress);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{makeLabel("Draws", "muted"), m_draws, m_labelsOnly})
        bar->addWidget(widget);
    bar->addWidget(m_status, 1);
    bar->addWidget(m_run);
    bar->addWidget(m_save);
    setFocusProxy(area);

    m_pause.setSingleShot(true);
    m_pause.setInterval(150);
    connect(&m_pause, &QTimer::timeout, this, &AuditView::run);
    connect(m_draws, &NumberBox::valueChanged, this, &AuditView::restart);
    connect(m_labelsOnly, &QCheckBox::toggled, this, &AuditView::restart);
    connect(m_save, &QToolButton::clicked, this, &AuditView::saveReport);
    connect(m_run, &QToolButton::clicked, this, [this] {
        if (!m_isRunning) {
            run();
            return;
        }
        m_job.cancel();
        showAudit(m_audit,
                  QString("stopped after %L1 of %L2").arg(m_audit.samples).arg(m_audit.planned),
                  false);
    });
    // Out of sight it runs on, but not for a pipeline that is gone.
    const auto outdate = [this] {
        if (std::exchange(m_isRunning, false))
            m_subject.planner.reset();
        m_job.cancel();
    };
    connect(&session.document(), &Document::changed, this, [this, outdate] {
        outdate();
        follow();
    });
    connect(&session, &Session::datasetChanged, this, [this, outdate] {
        outdate();
        m_draws->display(usualDraws(*m_session.dataset()));
        m_page->showCharts({}, {});
        m_page->showGalleries({}, {});
        restart();
    });
    connect(&session, &Session::overlayChanged, this, &AuditView::restart);
}

AuditView::Subject AuditView::subject() const {
    return {m_session.document().planner(), m_session.dataset(), static_cast<int>(m_draws->value()),
            m_labelsOnly->isChecked()};
}

void AuditView::refresh(LatestJob::Earlier earlier) {
    if (subject() == m_subject)
        showPictures();
    else if (earlier == LatestJob::Earlier::Discard)
        run();
    else if (!m_pause.isActive() || m_audit.planned > 2000) // a small audit can follow a drag
        m_pause.start();
}

void AuditView::run() {
    m_pause.stop();
    if (!m_session.dataset())
        return;
    m_subject = subject();
    m_audit = {};
    m_isRunning = true;
    m_run->setText("Cancel");
    m_save->setEnabled(false);
    m_status->setText("starting…");
    m_job.start([this, asked = m_subject](const LatestJob::Context& job) {
        const auto started = std::chrono::steady_clock::now();
        const auto taken = [&] {
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - started);
        };
        const auto publish = [&](const Audit& audit, const std::string& status, bool isRunning) {
            job.deliver([=, this] { showAudit(audit, qt(status), isRunning); });
        };
        const Audit audit =
            runAudit(*asked.planner, *asked.dataset, {asked.draws, asked.labelsOnly}, job.stop,
                     [&](const Audit& sofar) {
                         publish(sofar, progressText(sofar.samples, sofar.planned, taken()), true);
                     });
        publish(
            audit,
            fmt("{} in {:.2f} s", counted(asked.dataset->entries.size(), "image"), taken().count()),
            false);
    });
}

void AuditView::showAudit(const Audit& audit, const QString& status, bool isRunning) {
    const auto worstOf = [](const Audit& each) {
        return each.worst | std::views::join | std::views::transform(&Ranked::example) |
               std::ranges::to<std::vector>();
    };
    const bool hasNewWorst = worstOf(audit) != worstOf(m_audit);
    m_audit = audit;
    m_isRunning = isRunning;
    m_status->setText(status);
    m_run->setText(isRunning ? "Cancel" : "Run again");
    m_save->setEnabled(!isRunning && audit.samples > 0);
    m_progress->setValue(isRunning ? static_cast<int>(1000 * audit.samples / audit.planned) : 0);
    const std::vector<CheckInput> inputs = m_checker.inputs();
    m_page->showCharts(summarise(audit, *m_subject.planner, *m_subject.dataset),
                       inputs.empty()
                           ? std::nullopt
                           : usingStatistics(*m_subject.planner, audit, inputs[0].sample));
    if (hasNewWorst || !isRunning)
        showPictures();
}

void AuditView::showPictures() {
    if (isVisible())
        m_page->showGalleries(summarise(m_audit, *m_subject.planner, *m_subject.dataset),
                              m_subject.planner);
}

void AuditView::saveReport() {
    const QString name = m_session.document().origin().name;
    const Path file = chooseFileToWrite(
        this, "Save Report", name.section('.', 0, 0) + "-audit.html", "Web pages (*.html)");
    if (file.empty() || !m_subject.planner)
        return;
    m_saving.start([=, this, audit = m_audit, of = m_subject,
                    problems = m_checker.problems()](const LatestJob::Context& job) {
        try {
            writeFileAtomically(
                file, auditReport(audit, *of.planner, *of.dataset, name.toStdString(), problems));
            job.deliver(
                [this, file] { m_status->setText("saved " + qt(file.filename().string())); });
        } catch (const std::exception& error) {
            job.deliver(
                [this, cause = qt(error.what())] { showError(this, "Cannot Save", cause); });
        }
    });
}

} // namespace auglens::ui
