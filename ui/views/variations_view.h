#pragma once

#include "ui/views/view.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/tile_grid.h"

class QTreeWidget;

namespace auglens::ui {

/// Many draws of one image, or one draw of many images as a batch.
class VariationsView : public View {
public:
    explicit VariationsView(Session& session);

    QImage picture() override { return m_grid->picture(); }
    bool isIdle() const override { return m_grid->renderer().isIdle(); }

private:
    void refresh(LatestJob::Earlier earlier) override;
    bool showsBatch() const { return m_kind->currentIndex() == 1; }
    void showBatch();

    ChoiceBox* m_kind = new ChoiceBox;
    ChoiceBox* m_count = new ChoiceBox;
    QLabel* m_caption = new ElidedLabel("muted");
    QLabel* m_pinned = makeLabel("pinned", "badge");
    TileGrid* m_grid;
    QTreeWidget* m_tree;
    QLabel* m_ragged = makeLabel({}, "error");
};

} // namespace auglens::ui
