#pragma once

#include "core/pipeline/problem.h"

#include <QColor>
#include <QIcon>

namespace auglens::ui {

struct Theme {
    QColor panel, field, canvas, line;
    QColor control, hover, border;
    QColor text, muted;
    QColor accent, link, selection;
    QColor warning, error;
};

/// For widgets that paint themselves; they are repainted when it changes.
const Theme& theme();

enum class ThemeChoice : std::uint8_t { System, Dark, Light };
ThemeChoice themeChoice();
/// Applies and remembers it.
void setThemeChoice(ThemeChoice choice);
/// Call once, before any widget is made.
void installTheme();

QIcon icon(const char* name);
QIcon iconOf(Severity severity);

} // namespace auglens::ui
