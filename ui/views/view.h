#pragma once

#include "ui/model/latest_job.h"
#include "ui/model/session.h"

#include <QWidget>

class QHBoxLayout;

namespace auglens::ui {

/// One of the tabs beside the stage's. It follows the session only while it is shown.
class View : public QWidget {
public:
    /// What Copy and Save take; null if there is nothing yet.
    virtual QImage picture() = 0;
    virtual bool isIdle() const = 0;

protected:
    explicit View(Session& session);

    /// Only while there is a data set. Earlier results are still of use during an edit.
    virtual void refresh(LatestJob::Earlier earlier) = 0;
    void restart();
    void follow();
    void showEvent(QShowEvent* event) override;

    /// Puts a bar above `body`, and returns the row in it.
    QHBoxLayout* layOut(QWidget* body);

    Session& m_session;
};

} // namespace auglens::ui
