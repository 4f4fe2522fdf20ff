#include "ui/panels/problems_panel.h"

#include "core/pipeline/edits.h"
#include "core/support/text.h"
#include "ui/dialogs/table_dialog.h"
#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QListWidget>
#include <QToolButton>

namespace auglens::ui {

ProblemsPanel::ProblemsPanel(Session& session, const Checker& checker)
    : m_counts(makeLabel({}, "muted")), m_list(new QListWidget),
      m_fix(makeButton({}, "Make the change that this problem names; Undo takes it back", "link")),
      m_files(makeButton({}, "List the files that meet this problem", "link")) {
    m_list->setObjectName("problems");
    m_list->setAccessibleName("Problems");
    m_list->setWordWrap(true);
    m_list->setTextElideMode(Qt::ElideNone);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setMinimumHeight(30);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_list->addAction("Copy Message", this, [this] {
        if (const QListWidgetItem* item = m_list->currentItem())
            QApplication::clipboard()->setText(item->text());
    });

    connect(m_files, &QToolButton::clicked, this, [this] {
        QList<QStringList> rows;
        for (const std::string& file : offered()->files)
            rows.append({qt(file)});
        showTable(this, "Files That Meet This Problem", {"File"}, rows);
    });
    QHBoxLayout* header = makeHeader(makeLabel("Problems", "heading"));
    m_fix->setObjectName("fix");
    header->addWidget(m_files);
    header->addWidget(m_fix);
    header->addWidget(m_counts);
    connect(m_list, &QListWidget::currentRowChanged, this, &ProblemsPanel::offerFix);
    connect(m_fix, &QToolButton::clicked, this, [this, &session] {
        const Fix fix = offered()->fix.value_or(Fix());
        session.document().edit(qt(fix.title), fix.apply);
    });
    makeColumn(this, header, m_list);

    connect(&checker, &Checker::problemsChanged, this,
            [this, &checker] { showProblems(checker.problems()); });
    const auto selectStage = [this, &session](const QListWidgetItem* item) {
        if (m_list->row(item) >= std::ssize(m_problems))
            return;
        const Problem problem = m_problems[m_list->row(item)];
        const std::shared_ptr<const Dataset>& dataset = session.dataset();
        if (dataset && std::ranges::contains(dataset->entries, problem.item, &Entry::name))
            session.open({dataset->indexOf(problem.item), problem.epoch.value_or(session.epoch())},
                         problem.stage);
        else if (findStage(session.pipeline(), problem.stage))
            session.select(problem.stage);
    };
    connect(m_list, &QListWidget::itemClicked, this, selectStage);
    connect(m_list, &QListWidget::itemActivated, this, selectStage);
    showProblems({});
}

void ProblemsPanel::showProblems(const std::vector<Problem>& problems) {
    m_counts->setText(qt(fmt("{} · {}", counted(countOf(Severity::Error, problems), "error"),
                             counted(countOf(Severity::Warning, problems), "warning"))));
    const int row = m_list->currentRow();
    const Problem current = row >= 0 && row < std::ssize(m_problems) ? m_problems[row] : Problem();
    m_list->clear();
    m_problems = problems;
    for (const Problem& problem : problems) {
        const std::string where = problem.stage.empty() ? "" : problem.stage + ": ";
        auto* item =
            new QListWidgetItem(iconOf(problem.severity), qt(where + problem.message), m_list);
        item->setToolTip(tip("Rule: " + qt(problem.rule) +
                             (problem.fix ? "\nFix: " + qt(problem.fix->title) : "")));
        if (problem.rule == current.rule && problem.stage == current.stage)
            m_list->setCurrentItem(item);
    }
    if (problems.empty())
        (new QListWidgetItem("None found.", m_list))->setFlags(Qt::NoItemFlags);
    offerFix();
}

const Problem* ProblemsPanel::offered() const {
    if (const int row = m_list->currentRow(); row >= 0 && row < std::ssize(m_problems))
        return &m_problems[row];
    const auto first = std::ranges::find_if(
        m_problems, [](const Problem& each) { return each.fix || !each.files.empty(); });
    return first == m_problems.end() ? nullptr : &*first;
}

void ProblemsPanel::offerFix() {
    const Problem* problem = offered();
    m_files->setVisible(problem && !problem->files.empty());
    m_fix->setVisible(problem && problem->fix);
    if (problem)
        m_files->setText(qt(counted(problem->files.size(), "file")));
    if (problem && problem->fix)
        m_fix->setText(menuText(
            fontMetrics().elidedText(qt(fmt("Fix{}{}: {}", problem->stage.empty() ? "" : " ",
                                            problem->stage, problem->fix->title)),
                                     Qt::ElideRight, 340)));
}

} // namespace auglens::ui
