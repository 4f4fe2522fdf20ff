#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QSettings>
#include <QStyleHints>

namespace auglens::ui {
namespace {

const Theme dark{0x26292E, 0x1E2024, 0x151618, 0x141518, 0x373B42, 0x454A53, 0x41464E,
                 0xDFE1E5, 0x989EA8, 0x3574F0, 0x6EA3FF, 0x2E436E, 0xE8B23E, 0xF47067};
const Theme light{0xF4F5F7, 0xFFFFFF, 0xD9DBDF, 0xD0D3D9, 0xE2E5EA, 0xD0D4DB, 0xC2C7CF,
                  0x1F2328, 0x616872, 0x2F6BE4, 0x1F5BD0, 0xCFDFFF, 0x9A6700, 0xCF222E};
const Theme* current = &dark;

QString styleSheetFor(const Theme& t) {
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    for (const auto& [name, color] :
         std::initializer_list<std::pair<const char*, QColor>>{{"@panel", t.panel},
                                                               {"@field", t.field},
                                                               {"@line", t.line},
                                                               {"@control", t.control},
                                                               {"@hover", t.hover},
                                                               {"@border", t.border},
                                                               {"@text", t.text},
                                                               {"@muted", t.muted},
                                                               {"@accent", t.accent},
                                                               {"@link", t.link},
                                                               {"@selection", t.selection},
                                                               {"@warning", t.warning},
                                                               {"@error", t.error}})
        sheet.replace(QLatin1StringView(name), color.name());
    return sheet;
}

QPalette paletteFor(const Theme& t) {
    QPalette palette(t.control, t.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, t.text);
        palette.setColor(QPalette::Disabled, role, t.muted);
    }
    palette.setColor(QPalette::Base, t.field);
    palette.setColor(QPalette::AlternateBase, t.panel);
    palette.setColor(QPalette::Highlight, t.selection);
    palette.setColor(QPalette::Accent, t.accent);
    palette.setColor(QPalette::Link, t.link);
    palette.setColor(QPalette::PlaceholderText, t.muted);
    return palette;
}

void applyTheme() {
    // Pictures are judged best against dark, so that is the choice where the system makes none.
    const bool systemIsLight = QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Light;
    const ThemeChoice choice = themeChoice();
    current = choice == ThemeChoice::Light || (choice == ThemeChoice::System && systemIsLight)
                  ? &light
                  : &dark;
    QApplication::setPalette(paletteFor(*current));
    qApp->setStyleSheet(styleSheetFor(*current));
}

} // namespace

const Theme& theme() {
    return *current;
}

ThemeChoice themeChoice() {
    return static_cast<ThemeChoice>(std::clamp(QSettings().value("theme").toInt(), 0, 2));
}

void setThemeChoice(ThemeChoice choice) {
    QSettings().setValue("theme", static_cast<int>(choice));
    applyTheme();
}

void installTheme() {
    QApplication::setStyle("Fusion");
    QApplication::setWindowIcon(icon("auglens"));
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, qApp,
                     applyTheme);
    applyTheme();
}

QIcon icon(const char* name) {
    return QIcon(QString(":/icons/%1.svg").arg(name));
}

QIcon iconOf(Severity severity) {
    return icon(std::string(nameOf(severity)).c_str());
}

} // namespace auglens::ui
