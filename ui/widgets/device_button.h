#pragma once

#include "core/ops/backend.h"
#include "ui/model/latest_job.h"
#include "ui/model/session.h"

#include <QToolButton>

namespace auglens::ui {

/// Chooses the device. LibTorch is loaded, in the background, when its menu is first opened.
class DeviceButton : public QToolButton {
public:
    explicit DeviceButton(Session& session);

private:
    void probe();
    void fillMenu();
    void showDevice();

    Session& m_session;
    std::vector<Device> m_devices;
    bool m_hasProbed = false;
    LatestJob m_probe;
};

} // namespace auglens::ui
