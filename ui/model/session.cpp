#include "ui/model/session.h"

#include "core/dataset/partners.h"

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
    m_samples = {};
    Q_EMIT datasetChanged();
    Q_EMIT imageChanged();
}

void Session::setImageIndex(std::size_t index) {
    if (std::exchange(m_imageIndex, index) != index)
        Q_EMIT imageChanged();
}

void Session::setEpoch(std::int64_t epoch) {
    if (std::exchange(m_epoch, epoch) != epoch)
        Q_EMIT imageChanged();
}

Partners Session::samples() {
    const InputSpec& input = m_document.planner()->input();
    if (m_dataset && (m_samples.count == 0 || input != m_samplesInput)) {
        m_samplesInput = input;
        // A job may outlast the data set's time in the window.
        m_samples = {m_dataset->entries.size(),
                     [dataset = m_dataset, load = partnersIn(*m_dataset, input).load](
                         std::size_t index) { return load(index); }};
    }
    return m_samples;
}

void Session::open(Example example, const std::string& stage) {
    Q_EMIT opened();
    setImageIndex(example.entry);
    setEpoch(example.epoch);
    findStage(pipeline(), stage) ? select(stage) : selectPosition(maxStages);
}

void Session::setArgument(const std::string& name) {
    if (std::exchange(m_argument, name) != name)
        Q_EMIT argumentChanged();
}

void Session::setChannel(std::optional<int> channel) {
    if (std::exchange(m_channel, channel) != channel)
        Q_EMIT overlayChanged();
}

void Session::select(const std::string& id) {
    if (id == m_selected)
        return;
    m_selected = id;
    m_argument.clear();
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

bool hasPins(const Planner& planner) {
    return std::ranges::any_of(planner.stages(), [](const ResolvedStage& each) {
        return each.enabled && !each.stage->pin.map().empty();
    });
}

} // namespace auglens::ui
