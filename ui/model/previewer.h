#pragma once

#include "ui/model/frame.h"
#include "ui/model/latest_job.h"
#include "ui/model/session.h"

namespace auglens::ui {

/// Turns every change of the session into frames: first the viewed stage, then all of them.
class Previewer : public QObject {
    Q_OBJECT

public:
    explicit Previewer(Session& session);
    ~Previewer() override;

    /// Null before the first one.
    const FramePtr& frame() const { return m_frame; }
    /// `room` gives the screen pixels that the picture is fitted in, or an empty size.
    void fitIn(std::function<QSize()> room) { m_room = std::move(room); }
    bool isIdle() const { return m_job.isIdle(); }

Q_SIGNALS:
    void requested();
    void frameChanged();
    void unreadable(std::size_t imageIndex, const QString& cause);

private:
    class Renderer;
    void request(LatestJob::Earlier earlier);

    Session& m_session;
    std::function<QSize()> m_room;
    FramePtr m_frame;
    /// Used by the job's thread alone.
    std::unique_ptr<Renderer> m_renderer;
    LatestJob m_job;
};

} // namespace auglens::ui
