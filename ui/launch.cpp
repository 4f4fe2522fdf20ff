#include "ui/launch.h"

#include "ui/main_window.h"
#include "ui/theme.h"

#include <QApplication>
#include <QScreen>
#include <QStandardPaths>

namespace auglens::ui {

bool hasDisplay() {
#ifdef Q_OS_LINUX
    return !qEnvironmentVariableIsEmpty("DISPLAY") ||
           !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

Path cacheFolder() {
    return Path(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)
                    .toStdString()) /
           "auglens";
}

int launch(const Launch& request) {
    // Qt gets no arguments: they are ours, and it would act on some. It loads plug-ins from beside
    // the first, which for a bare name would be the current folder.
    int count = 1;
    std::string name = (installationRoot() / "bin" / "auglens").string();
    std::array<char*, 2> arguments{name.data(), nullptr};
    if (const Path fonts = installationRoot() / "share" / "auglens" / "fonts.conf";
        std::filesystem::exists(fonts) && !qEnvironmentVariableIsSet("FONTCONFIG_FILE"))
        qputenv("FONTCONFIG_FILE", fonts.string());
    QApplication::setDesktopFileName("auglens");
    const QApplication application(count, arguments.data());
    QApplication::setOrganizationName("auglens");
    QApplication::setApplicationName("auglens");
    QApplication::setApplicationDisplayName("AugLens");
    installTheme();

    MainWindow window;
    // On a small screen, its frame would push the status bar off.
    if (window.height() >= window.screen()->availableSize().height())
        window.setWindowState(Qt::WindowMaximized);
    window.show();
    window.open(request);
    return QApplication::exec();
}

} // namespace auglens::ui
