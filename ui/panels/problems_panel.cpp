#include "ui/panels/problems_panel.h"

#include "core/pipeline/edits.h"
#include "core/support/text.h"
#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QListWidget>
#include <QToolButton>

namespace auglens::ui {
namespace {

constexpr int StageRole = Qt::UserRole;

} // namespace

ProblemsPanel::ProblemsPanel(Session& session, const Checker& checker)
    : m_counts(makeLabel({}, "muted")), m_list(new QListWidget),
      m_fix(makeButton({}, "Make the change that this problem names; Undo takes it back", "link")) {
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

    QHBoxLayout* header = makeHeader(makeLabel("Problems", "heading"));
    header->addWidget(m_counts);
    m_fix->setObjectName("fix");
    header->addWidget(m_fix);
    connect(m_list, &QListWidget::currentRowChanged, this, &ProblemsPanel::offerFix);
    connect(m_fix, &QToolButton::clicked, this, [this, &session] {
        const Problem problem = *fixable();
        session.document().edit("Fix " + qt(problem.stage), [&](Pipeline& pipeline) {
            replaceStage(pipeline, problem.stage, *problem.fix);
        });
    });
    makeColumn(this, header, m_list);

    connect(&checker, &Checker::problemsChanged, this,
            [this, &checker] { showProblems(checker.problems()); });
    const auto selectStage = [&session](const QListWidgetItem* item) {
        const std::string id = item->data(StageRole).toString().toStdString();
        if (findStage(session.pipeline(), id))
            session.select(id);
    };
    connect(m_list, &QListWidget::itemClicked, this, selectStage);
    connect(m_list, &QListWidget::itemActivated, this, selectStage);
    showProblems({});
}

void ProblemsPanel::showProblems(const std::vector<Problem>& problems) {
    m_counts->setText(qt(fmt("{} · {}", counted(countOf(Severity::Error, problems), "error"),
                             counted(countOf(Severity::Warning, problems), "warning"))));
    m_list->clear();
    m_problems = problems;
    for (const Problem& problem : problems) {
        const std::string where = problem.stage.empty() ? "" : problem.stage + ": ";
        auto* item =
            new QListWidgetItem(iconOf(problem.severity), qt(where + problem.message), m_list);
        item->setData(StageRole, qt(problem.stage));
        item->setToolTip(tip("Rule: " + qt(problem.rule)));
    }
    if (problems.empty())
        (new QListWidgetItem("None found.", m_list))->setFlags(Qt::NoItemFlags);
    offerFix();
}

const Problem* ProblemsPanel::fixable() const {
    if (const int row = m_list->currentRow(); row >= 0 && row < std::ssize(m_problems))
        return m_problems[row].fix ? &m_problems[row] : nullptr;
    const auto first =
        std::ranges::find_if(m_problems, [](const Problem& each) { return each.fix.has_value(); });
    return first == m_problems.end() ? nullptr : &*first;
}

void ProblemsPanel::offerFix() {
    const Problem* problem = fixable();
    m_fix->setVisible(problem != nullptr);
    if (problem)
        m_fix->setText(
            "Fix " +
            fontMetrics().elidedText(qt(problem->stage), Qt::ElideRight, 110).replace('&', "&&"));
}

} // namespace auglens::ui
