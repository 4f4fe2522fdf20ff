#pragma once

#include "core/ops/image.h"

#include <QImage>
#include <QLabel>

class QHBoxLayout;
class QToolButton;
class QVBoxLayout;

/// Small things that many widgets are built from. Roles are those of resources/style.qss.
namespace auglens::ui {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text);
}

/// Text for a tooltip, which would otherwise read a user's "<b>" as markup. It wraps.
QString tip(const QString& text);
/// Text for a menu, which would otherwise read a user's "&" as a mnemonic.
inline QString menuText(QString text) {
    return text.replace('&', "&&");
}

/// One channel of one pixel, as the image holds it.
QString valueText(const Image& image, QPoint pixel, int channel);

/// Shares the pixels of a displayable image, and keeps them alive.
QImage toQImage(const Image& display);

/// A label that never reads its text as markup.
QLabel* makeLabel(const QString& text = {}, const char* role = "");
/// `help` is its tooltip and its accessible name.
QToolButton* makeButton(const QString& text, const QString& help, const char* role = "");
/// Gives a control its accessible name and its tooltip.
void describe(QWidget* control, const QString& name, const QString& help);
/// Makes Tab go through a panel as it is laid out, whatever the order in which its parts were made.
void orderTabsByLayout(QWidget* panel);
/// The top row of a panel: its title, then a stretch.
QHBoxLayout* makeHeader(QWidget* title);

/// Lays a panel out: its header above its body, without margins.
QVBoxLayout* makeColumn(QWidget* panel, QLayout* header, QWidget* body);

/// One line that gives way with "…" when room is short.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* role = "");
    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
};

void showError(QWidget* parent, const QString& title, const QString& message);
/// Returns the index of the button that was pressed, or -1 for Cancel. The first is the default.
int ask(QWidget* parent, const QString& title, const QString& message, const QStringList& buttons);

} // namespace auglens::ui
