#pragma once

#include "core/checks/check.h"
#include "core/dataset/scan.h"
#include "ui/model/latest_job.h"
#include "ui/model/previewer.h"

#include <map>

namespace auglens::ui {

/// Finds, in the background, the pipeline's problems and the data set's unreadable files.
class Checker : public QObject {
    Q_OBJECT

public:
    Checker(Session& session, Previewer& previewer);

    const std::vector<Problem>& problems() const { return m_problems; }
    /// The data set's representatives, and the image on screen.
    std::vector<CheckInput> inputs() const;
    /// Causes by entry. Headers are scanned at once; damage further in shows when it is decoded.
    const std::map<std::size_t, QString>& unreadable() const { return m_unreadable; }
    void noteUnreadable(std::size_t index, const QString& cause);

    /// One for each entry; empty until the scan has ended.
    std::span<const Scanned> scanned() const {
        return m_scanned ? *m_scanned : std::span<const Scanned>();
    }

    bool isIdle() const { return m_scanJob.isIdle() && m_maskJob.isIdle() && m_checkJob.isIdle(); }

Q_SIGNALS:
    void problemsChanged();
    void unreadableChanged();
    void scanChanged();

private:
    void followFrame(const Frame& frame);
    void scan();
    void scanMasks();
    void check();

    Session& m_session;
    std::vector<Problem> m_problems;
    std::map<std::size_t, QString> m_unreadable;

    std::shared_ptr<const std::vector<Scanned>> m_scanned;
    /// What the representatives were, or are being, loaded with; unset for a new data set.
    std::optional<InputSpec> m_scannedWith;
    std::vector<CheckInput> m_representatives;
    std::optional<CheckInput> m_shown;

    // Only the masks wait for an idle core: beside a training run, there may never be one.
    LatestJob m_scanJob;
    LatestJob m_maskJob{QThread::IdlePriority};
    LatestJob m_checkJob;
};

} // namespace auglens::ui
