#include "ui/model/session.h"

#include <algorithm>

namespace auglens::ui {

Session::Session() {
    connect(this, &Session::imageChanged, this, [this] { m_overlay.selected.reset(); });
    connect(&m_document, &Document::replaced, this, &Session::selectFirstTunable);
    connect(&m_document, &Document::changed, this, [this] {
        // When the selected stage is gone, the one that took its place is selected.
        if (!m_selected.empty() && !findStage(pipeline(), m_selected))
            selectPosition(m_lastPosition);
        m_lastPosition = selectedPosition();
    });
}

void Session::selectFirstTunable() {
    const auto isTunable = [](const ResolvedStage& stage) {
        const auto isDragged = [](const Param& param) {
            return param.kind == Param::Kind::Range || param.kind == Param::Kind::Delta;
        };
        return stage.enabled && stage.transform &&
               std::ranges::any_of(stage.transform->schema.params, isDragged);
    };
    const std::vector<ResolvedStage>& stages = m_document.planner()->stages();
    selectPosition(static_cast<int>(std::ranges::find_if(stages, isTunable) - stages.begin()) + 1);
}

void Session::setDataset(std::shared_ptr<const Dataset> dataset, std::size_t index) {
    m_dataset = std::move(dataset);
    m_imageIndex = index;
    Q_EMIT datasetChanged();
    Q_EMIT imageChanged();
}

void Session::setImageIndex(std::size_t index) {
    if (std::exchange(m_imageIndex, index) != index)
        Q_EMIT imageChanged();
}

void Session::select(const std::string& id) {
    if (id == m_selected)
        return;
    m_selected = id;
    m_lastPosition = selectedPosition();
    Q_EMIT selectionChanged();
}

int Session::selectedPosition() const {
    const std::vector<ResolvedStage>& stages = m_document.planner()->stages();
    const auto found = std::ranges::find(stages, m_selected,
                                         [](const ResolvedStage& each) { return each.stage->id; });
    return found == stages.end() ? 0 : static_cast<int>(found - stages.begin()) + 1;
}

void Session::selectPosition(int position) {
    const std::vector<ResolvedStage>& stages = m_document.planner()->stages();
    position = std::clamp(position, 0, static_cast<int>(stages.size()));
    select(position == 0 ? std::string() : stages[position - 1].stage->id);
}

void Session::setHold(std::optional<Hold> hold) {
    if (hold == m_hold)
        return;
    m_hold = std::move(hold);
    Q_EMIT holdChanged();
}

void Session::setOverlay(const OverlayOptions& options) {
    if (std::exchange(m_overlay, options) != options)
        Q_EMIT overlayChanged();
}

void Session::setDevice(const std::string& device) {
    if (std::exchange(m_device, device) != device)
        Q_EMIT deviceChanged();
}

} // namespace auglens::ui
