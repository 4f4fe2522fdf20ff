#include "ui/views/view.h"

#include "ui/widgets/parts.h"

#include <QBoxLayout>

namespace auglens::ui {

View::View(Session& session) : m_session(session) {}

void View::restart() {
    if (isVisible() && m_session.dataset())
        refresh(LatestJob::Earlier::Discard);
}

void View::follow() {
    if (isVisible() && m_session.dataset())
        refresh(LatestJob::Earlier::Deliver);
}

void View::showEvent(QShowEvent*) {
    restart();
}

QHBoxLayout* View::layOut(QWidget* body) {
    auto* bar = new QWidget;
    bar->setObjectName("canvasBar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 4, 8, 4);
    row->setSpacing(6);
    auto* top = new QHBoxLayout;
    top->addWidget(bar);
    makeColumn(this, top, body);
    return row;
}

} // namespace auglens::ui
