#pragma once

#include "core/audit/charts.h"
#include "ui/widgets/bar_chart.h"
#include "ui/widgets/tile_grid.h"

class QBoxLayout;
class QGridLayout;
class QLabel;
class QToolButton;

namespace auglens::ui {

/// The figures, charts and galleries of an audit. Its widgets are reused as results come in.
class AuditPage : public QWidget {
public:
    explicit AuditPage(Session& session);

    void showCharts(const Summary& summary, std::optional<Fix> statistics);
    void showGalleries(const Summary& summary, const std::shared_ptr<const Planner>& planner);
    bool isIdle() const;

private:
    Session& m_session;
    QGridLayout* m_figures;
    QLabel* m_caveats;
    QGridLayout* m_grid;
    QToolButton* m_use;
    QBoxLayout* m_galleries;
    std::optional<Fix> m_statistics;
    std::vector<std::array<QLabel*, 2>> m_labels;
    std::vector<BarChart*> m_charts;
    std::vector<std::pair<QLabel*, TileGrid*>> m_rows;
};

} // namespace auglens::ui
