#include "ui/model/document.h"

#include "core/formats/export.h"
#include "core/support/text.h"
#include "ui/widgets/parts.h"

namespace auglens::ui {

class Document::Swap : public QUndoCommand {
public:
    Swap(Document& document, const QString& text, Pipeline after, int gesture)
        : QUndoCommand(text), m_document(document), m_before(document.m_planner),
          m_after(std::make_shared<const Planner>(std::move(after))), m_gesture(gesture) {}

    void undo() override { m_document.setPlanner(m_before); }
    void redo() override { m_document.setPlanner(m_after); }
    int id() const override { return m_gesture; }
    bool mergeWith(const QUndoCommand* later) override {
        m_after = static_cast<const Swap*>(later)->m_after;
        setObsolete(m_after->pipeline() == m_before->pipeline());
        return true;
    }

private:
    Document& m_document;
    std::shared_ptr<const Planner> m_before;
    std::shared_ptr<const Planner> m_after;
    int m_gesture;
};

Document::Document() : m_planner(std::make_shared<const Planner>(Pipeline())) {
    connect(&m_history, &QUndoStack::cleanChanged, this, &Document::stateChanged);
}

void Document::setPlanner(std::shared_ptr<const Planner> planner) {
    m_planner = std::move(planner);
    Q_EMIT changed();
}

void Document::replace(Pipeline pipeline, Origin origin) {
    m_gestureStart.reset();
    m_history.clear();
    m_origin = std::move(origin);
    m_opened = pipeline;
    m_planner = std::make_shared<const Planner>(std::move(pipeline));
    Q_EMIT replaced();
    Q_EMIT changed();
    Q_EMIT stateChanged();
}

void Document::follow(Imported imported, std::optional<Validation> validation) {
    m_origin.hasComments = imported.isNative && imported.hasComments;
    m_origin.parent = std::move(imported.parent);
    m_origin.validation = std::move(validation);
    m_opened = imported.pipeline;
    m_history.push(new Swap(*this, "Reload", std::move(imported.pipeline), -1));
    m_history.setClean();
}

void Document::saveTo(const Path& file) {
    std::error_code absent;
    if (std::filesystem::equivalent(file, m_origin.imported, absent))
        throw Error(fmt("{} is the file that this pipeline was imported from, and saving would "
                        "replace it with AugLens's format. Choose another name, or use Export.",
                        file.string()));
    writeFileAtomically(file, nativeText(pipeline(), syntaxOf(file).value_or(Syntax::Yaml)));
    m_origin = {qt(file.filename().string()), file, m_origin.imported};
    m_history.setClean();
    Q_EMIT stateChanged();
}

void Document::edit(const QString& description, const std::function<void(Pipeline&)>& change) {
    Pipeline edited = (m_gestureStart ? m_gestureStart : m_planner)->pipeline();
    try {
        change(edited);
    } catch (const Error& error) {
        Q_EMIT editRefused(QString("%1 is not possible: %2.").arg(description, error.what()));
        return;
    }
    if (edited != pipeline())
        m_history.push(
            new Swap(*this, description, std::move(edited), m_gestureStart ? m_gestures : -1));
}

void Document::beginGesture() {
    if (m_gestureStart)
        return;
    m_gestureStart = m_planner;
    ++m_gestures;
}

void Document::endGesture() {
    m_gestureStart.reset();
}

} // namespace auglens::ui
