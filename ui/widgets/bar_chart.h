#pragma once

#include "core/audit/charts.h"

#include <QWidget>

namespace auglens::ui {

/// A chart of an audit. A bar is chosen by a click, or with Up, Down and Enter.
class BarChart : public QWidget {
    Q_OBJECT

public:
    BarChart();

    void setChart(Chart chart);

Q_SIGNALS:
    void chosen(const Bar& bar);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRect rowRect(int row) const;
    /// -1 if there is none.
    int rowAt(QPoint point) const;
    void choose(int row);

    Chart m_chart;
    int m_current = 0;
    int m_hovered = -1;
};

} // namespace auglens::ui
