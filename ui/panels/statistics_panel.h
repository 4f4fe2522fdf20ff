#pragma once

#include "core/audit/pixel_statistics.h"
#include "ui/model/previewer.h"

#include <QWidget>

class QButtonGroup;
class QLabel;

namespace auglens::ui {

/// The values before and after the selected stage, and the choice of a single channel.
class StatisticsPanel : public QWidget {
public:
    StatisticsPanel(Session& session, Previewer& previewer);

    bool isIdle() const { return m_job.isIdle(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Histograms;

    void measure();
    void showChannels(const ImageInfo& info);

    Session& m_session;
    Previewer& m_previewer;
    Histograms* m_histograms;
    std::array<QLabel*, 2> m_lines;
    QButtonGroup* m_channels;
    LatestJob m_job;
};

} // namespace auglens::ui
