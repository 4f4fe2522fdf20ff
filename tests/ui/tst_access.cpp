#include "core/transforms/catalogue.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QAbstractItemView>
#include <QAccessible>
#include <QDialog>

using namespace auglens;
using namespace auglens::test;

namespace {

/// The controls that Tab goes through, in its order.
QList<QWidget*> tabStops(QWidget& window) {
    QList<QWidget*> stops;
    for (QWidget* each = window.nextInFocusChain(); each != &window;
         each = each->nextInFocusChain())
        if (each->window() == &window && each->isVisible() && each->isEnabled() &&
            (each->focusPolicy() & Qt::TabFocus) != 0 && !each->focusProxy())
            stops.append(each);
    return stops;
}

/// A control without one shows its parent's.
bool hasToolTip(const QWidget* control) {
    return control && (!control->toolTip().isEmpty() || hasToolTip(control->parentWidget()));
}

/// Lists and pictures explain their parts themselves, so a name will do for them.
void collectUndescribed(QWidget& window, QStringList& found) {
    for (QWidget* control : tabStops(window)) {
        const QString name =
            QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name);
        const bool needsTip = !qobject_cast<QAbstractScrollArea*>(control) &&
                              control->height() < 40 && !qobject_cast<QTabBar*>(control);
        if (name.isEmpty() || (needsTip && !hasToolTip(control)))
            found.append(QString("%1 “%2” %3")
                             .arg(control->metaObject()->className(), name, control->objectName()));
    }
}

} // namespace

class AccessTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyControlHasANameAndATooltip() {
        WindowDriver app(preset("detect"));
        QStringList found;
        for (int position = 0; position < 5; ++position) {
            app.window->session().selectPosition(position);
            app.press(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + position));
            collectUndescribed(*app.window, found);
        }
        for (const QKeyCombination keys : {Qt::CTRL | Qt::Key_E, Qt::CTRL | Qt::SHIFT | Qt::Key_E,
                                           QKeyCombination(Qt::Key_Question)}) {
            app.settle();
            QTest::keySequence(app.window.get(), keys);
            collectUndescribed(app.find<QDialog>(), found);
            app.find<QDialog>().reject();
        }
        found.removeDuplicates();
        QVERIFY2(found.isEmpty(), qPrintable(found.join("; ")));
    }

    void tabGoesThroughTheColumnsFromTheTop() {
        const WindowDriver app(preset("detect"));
        const QList<QWidget*> stops = tabStops(*app.window);
        QList<qsizetype> places;
        for (const char* name : {"filter", "Images", "Views", "Picture", "Stages", "Problems",
                                 "Pipeline", "scale", "rotate", "Show all channels"})
            places.append(stops.indexOf(&app.find<QWidget>(name)));
        QVERIFY2(places.first() >= 0 && std::ranges::is_sorted(places),
                 qPrintable(QDebug::toString(places)));
    }
};

QTEST_MAIN(AccessTest)
#include "tst_access.moc"
