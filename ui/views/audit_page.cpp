#include "ui/views/audit_page.h"

#include "core/support/text.h"
#include "ui/widgets/parts.h"

#include <QGridLayout>
#include <QToolButton>

namespace auglens::ui {

AuditPage::AuditPage(Session& session)
    : m_session(session), m_figures(new QGridLayout), m_caveats(makeLabel({}, "muted")),
      m_grid(new QGridLayout),
      m_use(makeButton(
          {}, "Put this mean and deviation into the stage that normalises, in its units", "link")),
      m_galleries(new QVBoxLayout) {
    m_caveats->setWordWrap(true);
    m_use->setObjectName("use statistics");
    m_figures->setVerticalSpacing(0);
    m_figures->setHorizontalSpacing(18);
    m_grid->setSpacing(8);
    m_grid->setColumnStretch(0, 1);
    m_grid->setColumnStretch(1, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(m_figures);
    column->addWidget(m_caveats);
    column->addLayout(m_grid);
    column->addWidget(m_use, 0, Qt::AlignRight);
    column->addLayout(m_galleries);
    showCharts({}, {});
    connect(m_use, &QToolButton::clicked, this, [this] {
        if (const std::optional<Fix> fix = m_statistics)
            m_session.document().edit("Use Statistics", fix->apply);
    });
}

bool AuditPage::isIdle() const {
    return std::ranges::all_of(m_rows,
                               [](const auto& row) { return row.second->renderer().isIdle(); });
}

void AuditPage::showCharts(const Summary& summary, std::optional<Fix> statistics) {
    while (m_labels.size() < summary.figures.size()) {
        const int column = static_cast<int>(m_labels.size());
        for (int row = 0; QLabel* label : m_labels.emplace_back(std::array<QLabel*, 2>{
                              makeLabel({}, "figure"), new ElidedLabel("muted")}))
            m_figures->addWidget(label, row++, column);
    }
    for (std::size_t index = 0; index < m_labels.size(); ++index) {
        for (const int part : {0, 1}) {
            m_labels[index][part]->setVisible(index < summary.figures.size());
            m_labels[index][part]->setText(
                index < summary.figures.size() ? qt(summary.figures[index][part]) : QString());
        }
        m_labels[index][1]->setToolTip(tip(m_labels[index][1]->text()));
    }
    m_caveats->setText(qt(join(summary.caveats, " ")));
    m_caveats->setVisible(!summary.caveats.empty());

    while (m_charts.size() < summary.charts.size()) {
        QWidget* previous = m_charts.empty() ? nullptr : m_charts.back();
        BarChart* chart = m_charts.emplace_back(new BarChart);
        chart->setParent(this);
        connect(chart, &BarChart::chosen, this, [this](const Bar& bar) {
            m_session.open(bar.example.value_or(Example()), bar.stage);
        });
        setTabOrder(previous ? previous : m_use->previousInFocusChain(), chart);
    }
    int cell = 0;
    for (std::size_t index = 0; index < m_charts.size(); ++index) {
        m_charts[index]->setVisible(index < summary.charts.size());
        if (index >= summary.charts.size())
            continue;
        const bool isWide = summary.charts[index].isList;
        cell += isWide ? cell % 2 : 0;
        m_charts[index]->setChart(summary.charts[index]);
        m_grid->removeWidget(m_charts[index]);
        m_grid->addWidget(m_charts[index], cell / 2, cell % 2, 1, isWide ? 2 : 1);
        cell += isWide ? 2 : 1;
    }
    m_statistics = std::move(statistics);
    m_use->setVisible(m_statistics.has_value());
    if (m_statistics)
        m_use->setText(menuText(qt(m_statistics->title)));
}

void AuditPage::showGalleries(const Summary& summary,
                              const std::shared_ptr<const Planner>& planner) {
    while (m_rows.size() < summary.galleries.size()) {
        auto* grid = new TileGrid(m_session, {}, 2);
        grid->setColumns(Audit::galleryLength);
        grid->setAccessibleDescription("Click to open it stage by stage.");
        connect(grid, &TileGrid::chosen, this, [this, grid](int index) {
            m_session.open({grid->shots()[index].entry, grid->shots()[index].options.epoch}, {});
        });
        m_galleries->addWidget(m_rows.emplace_back(makeLabel({}, "heading"), grid).first);
        m_galleries->addWidget(grid);
    }
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        const auto [title, grid] = m_rows[index];
        const bool isUsed = index < summary.galleries.size();
        std::vector<Shot> shots;
        if (isUsed) {
            title->setText(qt(summary.galleries[index].title));
            grid->setAccessibleName(title->text());
            for (const auto& [example, caption] : summary.galleries[index].tiles)
                shots.push_back({planner,
                                 example.entry,
                                 {.epoch = example.epoch},
                                 {},
                                 qt(caption),
                                 qt(m_session.dataset()->entries[example.entry].name)});
        }
        title->setVisible(isUsed);
        grid->setVisible(isUsed);
        grid->setShots(std::move(shots), LatestJob::Earlier::Discard);
    }
}

} // namespace auglens::ui
