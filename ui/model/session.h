#pragma once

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
    void imageChanged();
    void selectionChanged();
    void holdChanged();
    void overlayChanged();
    void deviceChanged();

private:
    void selectFirstTunable();

    Document m_document;
    std::shared_ptr<const Dataset> m_dataset;
    std::size_t m_imageIndex = 0;
    std::string m_selected;
    int m_lastPosition = 0;
    std::optional<Hold> m_hold;
    OverlayOptions m_overlay;
    std::string m_device = "cpu";
};

} // namespace auglens::ui
