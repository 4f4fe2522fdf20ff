#include "ui/dialogs/table_dialog.h"

#include "ui/widgets/parts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace auglens::ui {

void showTable(QWidget* parent, const QString& title, const QStringList& headings,
               const QList<QStringList>& rows) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);

    auto* table = new QTreeWidget;
    table->setHeaderLabels(headings);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    QList<QTreeWidgetItem*> items;
    for (const QStringList& row : rows)
        items.append(new QTreeWidgetItem(row));
    table->addTopLevelItems(items);

    auto* copy = new QPushButton("Copy All");
    auto* close = new QPushButton("Close");
    table->setAccessibleName(title);
    describe(copy, "Copy All", "Copy the table as text");
    describe(close, "Close", "Close this dialog (Esc)");
    close->setDefault(true);
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(copy, &QPushButton::clicked, dialog, [rows] {
        QString text;
        for (const QStringList& row : rows)
            text += row.join('\t') + '\n';
        QApplication::clipboard()->setText(text);
    });
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(copy);
    buttons->addWidget(close);

    auto* column = new QVBoxLayout(dialog);
    column->addWidget(table);
    column->addLayout(buttons);
    table->header()->resizeSections(QHeaderView::ResizeToContents);
    dialog->resize(
        std::clamp(table->header()->length() + 60, 420, 1100),
        std::clamp(static_cast<int>(rows.size()) * table->sizeHintForRow(0) + 110, 220, 640));
    dialog->show();
}

} // namespace auglens::ui
