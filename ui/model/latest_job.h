#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace auglens::ui {

/// Runs jobs one at a time off the GUI thread, keeping only the newest of those that wait.
/// Declare it after the members that its jobs use: its destructor waits for them.
class LatestJob : public QObject {
public:
    struct Context {
        /// Requested as soon as a newer job is started.
        std::stop_token stop;
        /// Runs a function on the GUI thread, unless the job's results are no longer wanted.
        std::function<void(std::function<void()>)> deliver;
    };
    /// What becomes of the results of earlier jobs. During a drag they are still shown, or a
    /// picture that takes longer than a mouse move would never appear.
    enum class Earlier : std::uint8_t { Discard, Deliver };

    explicit LatestJob(QThread::Priority priority = QThread::InheritPriority);
    ~LatestJob() override;

    /// `work` must not throw.
    void start(std::function<void(const Context&)> work, Earlier earlier = Earlier::Discard);
    void cancel();
    /// Whether the newest job has ended and delivered.
    bool isIdle() const { return m_finished == m_newest; }

private:
    QThreadPool m_pool;
    std::stop_source m_stop;
    std::uint64_t m_newest = 0;
    std::uint64_t m_oldestWanted = 0;
    std::uint64_t m_finished = 0;
};

} // namespace auglens::ui
