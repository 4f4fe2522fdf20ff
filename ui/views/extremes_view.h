#pragma once

#include "ui/views/view.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/tile_grid.h"

namespace auglens::ui {

/// One argument of the selected stage from end to end, or all ranges at their ends together.
class ExtremesView : public View {
public:
    explicit ExtremesView(Session& session);

    QImage picture() override { return m_grid->picture(); }
    bool isIdle() const override { return m_grid->renderer().isIdle(); }

private:
    void refresh(LatestJob::Earlier earlier) override;
    void listArguments();
    /// Pins its draws, or sets its value, and shows it stage by stage.
    void keep(int index);

    ChoiceBox* m_subject = new ChoiceBox;
    QLabel* m_caption = new ElidedLabel("muted");
    TileGrid* m_grid;
};

} // namespace auglens::ui
