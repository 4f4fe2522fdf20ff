#include "ui/model/latest_job.h"

namespace auglens::ui {

LatestJob::LatestJob(QThread::Priority priority) {
    m_pool.setMaxThreadCount(1);
    m_pool.setExpiryTimeout(-1);
    m_pool.setThreadPriority(priority);
}

LatestJob::~LatestJob() {
    cancel();
    m_pool.waitForDone();
}

void LatestJob::cancel() {
    m_pool.clear();
    m_stop.request_stop();
    m_oldestWanted = m_finished = ++m_newest;
}

void LatestJob::start(std::function<void(const Context&)> work, Earlier earlier) {
    m_pool.clear();
    std::exchange(m_stop, {}).request_stop();
    const std::uint64_t generation = ++m_newest;
    if (earlier == Earlier::Discard)
        m_oldestWanted = generation;

    // Generations are compared on arrival, because a result can go stale while it is queued.
    const auto deliver = [this, generation](std::function<void()> result) {
        QMetaObject::invokeMethod(
            this,
            [this, generation, result = std::move(result)] {
                if (generation >= m_oldestWanted)
                    result();
            },
            Qt::QueuedConnection);
    };
    m_pool.start(
        [this, generation, work = std::move(work), context = Context{m_stop.get_token(), deliver}] {
            work(context);
            context.deliver([this, generation] { m_finished = generation; });
        });
}

} // namespace auglens::ui
