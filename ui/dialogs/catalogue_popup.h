#pragma once

#include <QFrame>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace auglens::ui {

/// The catalogue with a search box, opened under a widget. It deletes itself when closed.
class CataloguePopup : public QFrame {
    Q_OBJECT

public:
    explicit CataloguePopup(QWidget* anchor);

Q_SIGNALS:
    void chosen(const std::string& type);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search(const QString& text);
    void choose();

    QLineEdit* m_search;
    QTreeWidget* m_list;
    QLabel* m_summary;
};

} // namespace auglens::ui
