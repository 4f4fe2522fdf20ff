#include "ui/views/views.h"

#include "ui/panels/strip.h"
#include "ui/views/audit_view.h"
#include "ui/views/compare_view.h"
#include "ui/views/extremes_view.h"
#include "ui/views/variations_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace auglens::ui {

Views::Views(Session& session, Previewer& previewer, const Checker& checker)
    : m_tabs(new QTabBar), m_stack(new QStackedWidget), m_viewer(new Viewer(session, previewer)),
      m_compare(new CompareView(session, previewer)), m_strip(new Strip(session, previewer)),
      m_others{m_compare, new VariationsView(session), new ExtremesView(session),
               new AuditView(session, checker)} {
    m_viewer->setFocusProxy(&m_viewer->canvas());
    m_stack->addWidget(m_viewer);
    setFocusProxy(m_viewer);
    for (View* view : m_others)
        m_stack->addWidget(view);
    for (const auto& [name, help] :
         {std::pair("Stage", "The selected stage's result"),
          {"Compare", "It against another stage, an earlier pipeline or another device"},
          {"Variations", "Many draws, or a batch"},
          {"Extremes", "The ends of the ranges"},
          {"Audit", "The whole data set"}}) {
        const int index = m_tabs->addTab(name);
        auto* action = new QAction(QString("Show ") + name, this);
        action->setShortcut(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index));
        m_tabs->setTabToolTip(index, QString("%1 (%2)").arg(help, action->shortcut().toString(
                                                                      QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, [this, index] { showTab(index); });
        m_commands.append(action);
    }
    m_commands.append(new QAction("Take Snapshot to Compare With", this));
    m_commands.last()->setShortcut(Qt::CTRL | Qt::Key_T);
    connect(m_commands.last(), &QAction::triggered, m_compare, &CompareView::takeSnapshot);
    m_tabs->setAccessibleName("Views");
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(8, 3, 8, 3);
    top->addWidget(m_tabs);
    makeColumn(this, top, m_stack)->addWidget(m_strip);

    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        m_strip->setVisible(index < 2);
        m_stack->setCurrentIndex(index);
        setFocusProxy(m_stack->currentWidget());
    });
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this](int index) {
        if (index >= 0)
            showTab(index);
    });
    connect(&session, &Session::opened, this, [this] { showTab(0); });
}

void Views::showTab(int index) {
    m_tabs->setCurrentIndex(index);
    setFocus();
}

Canvas& Views::canvas() {
    return m_stack->currentWidget() == m_compare ? m_compare->canvas() : m_viewer->canvas();
}

QImage Views::picture() {
    if (m_stack->currentIndex() > 0)
        return m_others[m_stack->currentIndex() - 1]->picture();
    const Image& display = m_viewer->canvas().display();
    return display.isNull() ? QImage() : toQImage(display).copy();
}

void Views::addStageKey(QAction* action) {
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    for (QWidget* widget :
         {static_cast<QWidget*>(m_viewer), m_strip, m_compare->canvas().parentWidget()})
        widget->addAction(action);
}

bool Views::isIdle() const {
    return std::ranges::all_of(m_others, &View::isIdle);
}

} // namespace auglens::ui
