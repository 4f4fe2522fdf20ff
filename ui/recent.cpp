#include "ui/recent.h"

#include <QFileInfo>
#include <QSettings>

namespace auglens::ui {
namespace {

const char* keyOf(Recent list) {
    return list == Recent::Datasets ? "recent/datasets" : "recent/pipelines";
}

} // namespace

QStringList recent(Recent list) {
    return QSettings().value(keyOf(list)).toStringList();
}

void remember(Recent list, const Path& path) {
    const QString whole = QFileInfo(path).absoluteFilePath();
    QStringList paths = recent(list);
    paths.removeAll(whole);
    paths.prepend(whole);
    QSettings().setValue(keyOf(list), paths.mid(0, 8));
}

} // namespace auglens::ui
