#include "ui/widgets/device_button.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/devices.h"
#include "ui/widgets/parts.h"

#include <QMenu>

namespace auglens::ui {

DeviceButton::DeviceButton(Session& session) : m_session(session) {
    setObjectName("device");
    describe(this, "Device", "Choose where the pixels are computed");
    setFocusPolicy(Qt::TabFocus);
    setPopupMode(InstantPopup);
    setMenu(new QMenu(this));
    menu()->setToolTipsVisible(true);
    connect(menu(), &QMenu::aboutToShow, this, [this] {
        fillMenu();
        if (!std::exchange(m_hasProbed, true))
            probe();
    });
    connect(&session, &Session::deviceChanged, this, &DeviceButton::showDevice);
    showDevice();
}

void DeviceButton::probe() {
    m_probe.start([this](const LatestJob::Context& job) {
        job.deliver([this, found = listDevices()] {
            m_devices = found;
            fillMenu();
            if (menu()->isVisible()) // it has grown, perhaps past the window's edge
                menu()->move(mapToGlobal(rect().bottomRight()).x() - menu()->sizeHint().width(),
                             menu()->y());
        });
    });
}

void DeviceButton::fillMenu() {
    menu()->clear();
    for (const Device& device : m_devices.empty() ? std::vector{cpuDevice()} : m_devices) {
        const QString detail = qt(device.available ? device.description : device.reason);
        QAction* action =
            menu()->addAction(menuText(qt(device.name) + " — " +
                                       fontMetrics().elidedText(detail, Qt::ElideRight, 820)),
                              this, [this, name = device.name] { m_session.setDevice(name); });
        action->setData(qt(device.name));
        action->setToolTip(tip(detail));
        action->setEnabled(device.available);
        action->setCheckable(true);
        action->setChecked(device.name == m_session.device());
    }
    if (m_devices.empty())
        menu()->addAction("Looking for other devices…")->setEnabled(false);
}

void DeviceButton::showDevice() {
    setText(qt(m_session.device() == "cpu" ? "CPU (" + simdTarget() + ')' : m_session.device()));
}

} // namespace auglens::ui
