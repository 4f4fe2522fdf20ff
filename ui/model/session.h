#pragma once

#include "core/audit/audit.h"
#include "core/dataset/dataset.h"
#include "core/render/overlay.h"
#include "ui/model/document.h"

namespace auglens::ui {

/// The document, and all that the window shows of it which is not part of its history.
class Session : public QObject {
    Q_OBJECT

public:
    Session();

    Document& document() { return m_document; }
    const Pipeline& pipeline() const { return m_document.pipeline(); }

    /// Null until one is open.
    const std::shared_ptr<const Dataset>& dataset() const { return m_dataset; }
    void setDataset(std::shared_ptr<const Dataset> dataset, std::size_t index = 0);
    std::size_t imageIndex() const { return m_imageIndex; }
    void setImageIndex(std::size_t index);

    std::int64_t epoch() const { return m_epoch; }
    void setEpoch(std::int64_t epoch);
    /// The data set's samples as the pipeline's input has them, for any thread.
    Partners samples();
    /// Shows one sample stage by stage: at that stage, or by default the last.
    void open(Example example, const std::string& stage);

    /// The selected stage's argument that last had the focus; empty if none has.
    const std::string& argument() const { return m_argument; }
    void setArgument(const std::string& name);
    /// The only one of R, G, B and A that is shown, if any is chosen.
    std::optional<int> channel() const { return m_channel; }
    void setChannel(std::optional<int> channel);

    /// The id of the stage that is viewed and edited; empty for the input.
    const std::string& selected() const { return m_selected; }
    void select(const std::string& id);
    /// The input is 0, and the stages follow, parents first. A position past an end is that end.
    int selectedPosition() const;
    void selectPosition(int position);

    const std::optional<Hold>& hold() const { return m_hold; }
    void setHold(std::optional<Hold> hold);

    const OverlayOptions& overlay() const { return m_overlay; }
    void setOverlay(const OverlayOptions& options);

    const std::string& device() const { return m_device; }
    void setDevice(const std::string& device);

Q_SIGNALS:
    /// imageChanged() follows.
    void datasetChanged();
    /// Or the epoch.
    void imageChanged();
    void opened();
    void argumentChanged();
    void selectionChanged();
    void holdChanged();
    /// Or the channel.
    void overlayChanged();
    void deviceChanged();

private:
    void selectFirstTunable();

    Document m_document;
    std::shared_ptr<const Dataset> m_dataset;
    std::size_t m_imageIndex = 0;
    std::int64_t m_epoch = 0;
    Partners m_samples;
    InputSpec m_samplesInput;
    std::string m_selected;
    std::string m_argument;
    std::optional<int> m_channel;
    int m_lastPosition = 0;
    std::optional<Hold> m_hold;
    OverlayOptions m_overlay;
    std::string m_device = "cpu";
};

/// Whether a stage that runs has a pin.
bool hasPins(const Planner& planner);

} // namespace auglens::ui
