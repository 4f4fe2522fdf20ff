#pragma once

#include <QStringList>

class QWidget;

namespace auglens::ui {

/// Opens a window with rows of plain text to read and copy.
void showTable(QWidget* parent, const QString& title, const QStringList& headings,
               const QList<QStringList>& rows);

} // namespace auglens::ui
