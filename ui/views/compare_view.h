#pragma once

#include "ui/model/previewer.h"
#include "ui/views/view.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/canvas_pair.h"
#include "ui/widgets/parts.h"

namespace auglens::ui {

/// The selected stage against another stage, an earlier pipeline or another device.
class CompareView : public View {
public:
    CompareView(Session& session, Previewer& previewer);

    Canvas& canvas() { return m_pair->second(); }
    QImage picture() override { return m_pair->grab().toImage(); }
    bool isIdle() const override { return m_job.isIdle(); }
    void takeSnapshot();

private:
    void refresh(LatestJob::Earlier earlier) override;
    void listReferences();

    Previewer& m_previewer;
    ChoiceBox* m_reference = new ChoiceBox;
    ChoiceBox* m_mode = new ChoiceBox;
    QLabel* m_result = new ElidedLabel("muted");
    CanvasPair* m_pair = new CanvasPair;
    /// Null until it is taken; the pipeline as it was opened stands in.
    std::shared_ptr<const Planner> m_snapshot;
    QStringList m_devices{"cpu", "torch:cpu"};
    bool m_hasProbed = false;
    /// Used by the job alone.
    std::optional<Trace> m_earlier;
    LatestJob m_probe;
    LatestJob m_job;
};

} // namespace auglens::ui
