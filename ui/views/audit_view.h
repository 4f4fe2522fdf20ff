#pragma once

#include "core/audit/run.h"
#include "ui/model/checker.h"
#include "ui/views/audit_page.h"
#include "ui/views/suggest_box.h"
#include "ui/views/view.h"

#include <QTimer>

class QCheckBox;
class QProgressBar;

namespace auglens::ui {

/// Runs the pipeline over the whole data set, and again after each edit.
class AuditView : public View {
public:
    AuditView(Session& session, const Checker& checker);

    QImage picture() override { return m_page->grab().toImage(); }
    bool isIdle() const override {
        return !m_pause.isActive() && m_job.isIdle() && m_saving.isIdle() && m_page->isIdle() &&
               m_suggest->isIdle();
    }

private:
    /// What an audit is of.
    struct Subject {
        std::shared_ptr<const Planner> planner;
        std::shared_ptr<const Dataset> dataset;
        int draws = 0;
        bool labelsOnly = false;

        bool operator==(const Subject&) const = default;
    };

    void refresh(LatestJob::Earlier earlier) override;
    Subject subject() const;
    void run();
    void showAudit(const Audit& audit, const QString& status, bool isRunning);
    void showPictures();
    void saveReport();

    const Checker& m_checker;
    NumberBox* m_draws = new NumberBox({1, maxDraws}, 1);
    QCheckBox* m_labelsOnly;
    QToolButton* m_run = makeButton({}, "Run the audit again, or stop it", "link");
    QToolButton* m_save = makeButton("Report…", "Save the audit as one HTML file", "link");
    QLabel* m_status = new ElidedLabel("muted");
    QProgressBar* m_progress;
    SuggestBox* m_suggest;
    AuditPage* m_page;
    Subject m_subject;
    Audit m_audit;
    bool m_isRunning = false;
    /// An edit is usually followed by more.
    QTimer m_pause;
    LatestJob m_saving;
    LatestJob m_job;
};

} // namespace auglens::ui
