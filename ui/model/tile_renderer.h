#pragma once

#include "core/pipeline/trace.h"
#include "ui/model/latest_job.h"
#include "ui/model/session.h"

#include <QImage>

namespace auglens::ui {

/// One small picture to make.
struct Shot {
    std::shared_ptr<const Planner> planner;
    std::size_t entry = 0;
    PlanOptions options;
    /// The stage whose result it shows; by default the last.
    std::string stage;
    /// If empty, the values of the held draws.
    QString title;
    QString detail;
};

struct Tile {
    QImage picture;
    QString title;
    QString detail;
    /// Why the run ended early, or the image cannot be read.
    QString fault;
    /// What each stage that ran drew, by its id.
    Value draws;
    /// The sample at the end, without pixels; empty if the run did not get there.
    Sample result;
};

/// Makes small pictures on all cores, each from the true pixels at their full size.
class TileRenderer : public QObject {
    Q_OBJECT

public:
    explicit TileRenderer(Session& session) : m_session(session) {}

    /// `box` is in the screen's pixels.
    void render(std::vector<Shot> shots, QSize box, LatestJob::Earlier earlier);
    void cancel() { m_job.cancel(); }
    bool isIdle() const { return m_job.isIdle(); }

Q_SIGNALS:
    void tileReady(int index, const Tile& tile);
    /// Every tile of one request has come; that of this pipeline.
    void finished(const Planner* planner);

private:
    Session& m_session;
    // Used by the job alone. A drag then redoes only the stages from the edited one on.
    std::vector<std::optional<Trace>> m_earlier;
    std::shared_ptr<const Backend> m_backend;
    LatestJob m_job;
};

} // namespace auglens::ui
