#include "ui/panels/strip.h"

#include "core/render/captions.h"
#include "core/support/text.h"
#include "ui/theme.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/tile_delegate.h"

#include <QScopedValueRollback>
#include <QScrollBar>
#include <QWheelEvent>

namespace auglens::ui {
namespace {

constexpr int IdRole = Qt::UserRole;
constexpr int captionLines = 3;

void fill(QListWidgetItem& item, const Frame& frame, const Snapshot& point, const QString& title,
          const QStringList& lines) {
    item.setText(title);
    item.setData(Qt::DecorationRole, frame.thumbnails.at(&point));
    item.setData(TileDelegate::LinesRole, lines);
    item.setToolTip(
        tip(QStringList{title, qt(imageCaption(point.image)), lines.last()}.join('\n')));
}

} // namespace

Strip::Strip(Session& session, Previewer& previewer) : m_session(session) {
    setObjectName("strip");
    setAccessibleName("Stages");
    setFlow(LeftToRight);
    setUniformItemSizes(true);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportMargins(6, 4, 6, 0);
    auto* tiles = new TileDelegate(this, thumbnailSize, captionLines);
    setItemDelegate(tiles);
    setFixedHeight(tiles->tileSize().height() + 14);

    connect(&previewer, &Previewer::frameChanged, this, [this, &previewer] {
        if (previewer.frame()->isComplete)
            showFrame(*previewer.frame());
    });
    connect(&session, &Session::selectionChanged, this, &Strip::showSelection);
    connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (!item || m_isUpdating)
            return;
        const std::string id = item->data(IdRole).toString().toStdString();
        if (id.empty() || findStage(m_session.pipeline(), id))
            m_session.select(id);
    });
}

void Strip::showFrame(const Frame& frame) {
    const QScopedValueRollback updating(m_isUpdating, true);
    const int countBefore = count();
    int used = 0;
    const auto next = [&](const std::string& id) -> QListWidgetItem& {
        QListWidgetItem* tile = used < count() ? item(used) : new QListWidgetItem(this);
        ++used;
        tile->setData(IdRole, qt(id));
        return *tile;
    };
    if (const Plan* plan = frame.plan(); plan && frame.trace) {
        fill(next({}), frame, *plan->start, "Input",
             {qt(imageCaption(plan->start->image)), qt(plan->sampleName)});
        for (std::size_t index = 0; index < plan->steps.size(); ++index) {
            const Step& step = plan->steps[index];
            if (step.isContainer && step.reason.empty())
                continue; // its stages stand for it
            const bool ran = step.outcome == Outcome::Applied;
            const Trace::Cost cost = frame.trace->costOf(step);
            std::string size = fmt("{}×{}", step.after->image.width, step.after->image.height);
            if (ran)
                size += " · " + timeCaption(cost.milliseconds) + (cost.ranOnCpu ? " CPU" : "");
            const auto lost = std::ranges::count_if(plan->history, [&](const ObjectEvent& event) {
                return event.step == index && event.isDrop();
            });
            const QString notice = (lost > 0 ? QString("%1 lost · ").arg(lost) : "") +
                                   (step.inDoubt && ran ? "in doubt · " : "");
            QListWidgetItem& tile = next(step.id);
            fill(tile, frame, *step.after, qt(stepTitle(*plan, index)),
                 {qt(size), notice + qt(drawsCaption(step))});
            tile.setData(TileDelegate::DimmedRole, !ran);
            tile.setData(TileDelegate::BadgeRole,
                         step.outcome == Outcome::Failed ? iconOf(Severity::Error)
                         : step.reason.empty()           ? QVariant()
                                                         : iconOf(Severity::Warning));
        }
    }
    while (count() > used)
        delete takeItem(used);
    if (count() != countBefore || !currentItem() ||
        currentItem()->data(IdRole) != qt(m_session.selected()))
        showSelection();
}

void Strip::showSelection() {
    const QScopedValueRollback updating(m_isUpdating, true);
    const QModelIndexList found =
        model()->match(model()->index(0, 0), IdRole, qt(m_session.selected()), 1, Qt::MatchExactly);
    if (found.isEmpty())
        clearSelection();
    else
        setCurrentRow(found.first().row(), QItemSelectionModel::ClearAndSelect);
}

void Strip::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - turn.x() - turn.y());
}

} // namespace auglens::ui
