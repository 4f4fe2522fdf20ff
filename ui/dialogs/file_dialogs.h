#pragma once

#include "core/support/files.h"

#include <QString>

class QWidget;

/// Each returns an empty path if cancelled, and starts where the last one of its kind ended.
namespace auglens::ui {

Path chooseFolder(QWidget* parent, const QString& title);
Path chooseFile(QWidget* parent, const QString& title, const QString& filter);
/// A name without an ending gets that of `suggested`. Replacing a file has been confirmed.
Path chooseFileToWrite(QWidget* parent, const QString& title, const QString& suggested,
                       const QString& filter);

} // namespace auglens::ui
