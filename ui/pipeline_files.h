#pragma once

#include "ui/model/document.h"

class QWidget;

namespace auglens::ui {

/// Opens and saves the document, asking whatever must be asked so that no work is lost.
class PipelineFiles {
public:
    PipelineFiles(QWidget* window, Document& document) : m_window(window), m_document(document) {}

    // These return false if the user cancelled or was shown an error.
    /// A preset opens as an untitled copy.
    bool open(const Path& file, std::string from = {}, std::optional<std::int64_t> seed = {});
    bool save();
    bool saveAs();
    /// Offers to save unsaved work.
    bool mayDiscard();

    void chooseAndOpen();
    void startEmpty();

private:
    bool saveTo(const Path& file);

    QWidget* m_window;
    Document& m_document;
};

} // namespace auglens::ui
