#pragma once

#include "ui/model/previewer.h"

#include <QListWidget>

namespace auglens::ui {

/// The input and every stage side by side, each with its size, draws and time.
class Strip : public QListWidget {
public:
    Strip(Session& session, Previewer& previewer);

protected:
    void wheelEvent(QWheelEvent* event) override;

private:
    void showFrame(const Frame& frame);
    void showSelection();

    Session& m_session;
    bool m_isUpdating = false;
};

} // namespace auglens::ui
