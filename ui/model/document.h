#pragma once

#include "core/formats/import.h"
#include "core/pipeline/planner.h"

#include <QObject>
#include <QUndoStack>

namespace auglens::ui {

/// The pipeline that is being edited, its history, and where it came from.
class Document : public QObject {
    Q_OBJECT

public:
    struct Origin {
        /// What to call it until it has a file of its own.
        QString name = "Untitled";
        /// The file in our format that Save replaces; empty if there is none yet.
        Path file;
        /// The file in another format that it was read from, which Save must never replace.
        Path imported;
        bool hasComments = false;
        /// The OpenMMLab config that an export can inherit from.
        std::optional<ParentConfig> parent;
        std::optional<Validation> validation;
    };

    Document();

    const Pipeline& pipeline() const { return m_planner->pipeline(); }
    /// Immutable, so a worker may keep it.
    const std::shared_ptr<const Planner>& planner() const { return m_planner; }
    const Origin& origin() const { return m_origin; }
    /// As it was opened, or last read from its file.
    const Pipeline& opened() const { return m_opened; }
    bool isModified() const { return !m_history.isClean(); }
    QUndoStack& history() { return m_history; }

    void replace(Pipeline pipeline, Origin origin);
    /// Takes over what its file now says, as a step that can be undone.
    void follow(Imported imported, std::optional<Validation> validation);
    void setHasComments(bool hasComments) { m_origin.hasComments = hasComments; }
    /// Throws Error, leaving file and document as they were.
    void saveTo(const Path& file);

    /// Applies `change` to a copy, as one undo step. If it throws Error, that is announced and
    /// nothing changes. Within a gesture each change starts from the pipeline as it was when the
    /// gesture began, and they all make one step.
    void edit(const QString& description, const std::function<void(Pipeline&)>& change);
    void beginGesture();
    void endGesture();

Q_SIGNALS:
    void changed();
    /// Another pipeline has been opened; changed() follows.
    void replaced();
    /// The name, or whether it is modified.
    void stateChanged();
    void editRefused(const QString& reason);

private:
    class Swap;
    void setPlanner(std::shared_ptr<const Planner> planner);

    std::shared_ptr<const Planner> m_planner;
    Pipeline m_opened;
    Origin m_origin;
    QUndoStack m_history;
    std::shared_ptr<const Planner> m_gestureStart;
    int m_gestures = 0;
};

} // namespace auglens::ui
