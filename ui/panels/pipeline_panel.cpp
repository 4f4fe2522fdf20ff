#include "ui/panels/pipeline_panel.h"

#include "core/pipeline/edits.h"
#include "ui/dialogs/catalogue_popup.h"
#include "ui/widgets/parts.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QToolButton>
#include <QTreeView>

namespace auglens::ui {

PipelinePanel::PipelinePanel(Session& session, const Checker& checker)
    : m_session(session), m_model(session.document(), checker),
      m_add(makeButton("+ Add stage", "Add a stage after the selected one, or inside it (A)",
                       "link")),
      m_tree(new QTreeView) {
    m_add->setObjectName("addStage");
    m_tree->setObjectName("pipeline");
    m_tree->setAccessibleName("Pipeline");
    m_tree->setModel(&m_model);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(14);
    m_tree->setUniformRowHeights(true);
    m_tree->setDragDropMode(QAbstractItemView::InternalMove);
    m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_tree->header()->resizeSection(1, fontMetrics().horizontalAdvance("0.062%") + 34);

    QHBoxLayout* header = makeHeader(makeLabel("Pipeline", "heading"));
    header->addWidget(m_add);
    makeColumn(this, header, m_tree);
    defineActions();

    connect(m_add, &QToolButton::clicked, this, &PipelinePanel::openCatalogue);
    connect(&session, &Session::selectionChanged, this, &PipelinePanel::showSelection);
    connect(&m_model, &QAbstractItemModel::modelReset, this, [this] {
        m_tree->expandAll();
        showSelection();
    });
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!chosen.isEmpty())
                    m_session.select(m_model.idAt(chosen.first().topLeft()));
            });
    showSelection();
}

void PipelinePanel::defineActions() {
    addAction("&Add Stage…", Qt::Key_A, this, &PipelinePanel::openCatalogue);
    using Change = std::function<std::string(Pipeline&, const std::string&)>;
    const auto add = [&](const QString& text, const QKeySequence& keys, const Change& change) {
        const QString description = QString(text).remove('&');
        m_needSelection.append(addAction(text, keys, this, [=, this] {
            editAndSelect(description, [&, id = m_session.selected()](Pipeline& pipeline) {
                return change(pipeline, id);
            });
        }));
    };
    const auto moving =
        [](const std::function<Place(const Pipeline&, const Place&)>& destination) -> Change {
        return [destination](Pipeline& pipeline, const std::string& id) {
            moveStage(pipeline, id, destination(pipeline, placeOf(pipeline, id)));
            return id;
        };
    };
    add("D&uplicate Stage", Qt::CTRL | Qt::Key_D, duplicateStage);
    add("&Enable or Disable Stage", Qt::CTRL | Qt::Key_H,
        [](Pipeline& pipeline, const std::string& id) {
            Stage* stage = findStage(pipeline, id);
            stage->enabled = !stage->enabled;
            return id;
        });
    add("Move Stage U&p", Qt::CTRL | Qt::SHIFT | Qt::Key_Up, moving(placeAbove));
    add("Move Stage Do&wn", Qt::CTRL | Qt::SHIFT | Qt::Key_Down, moving(placeBelow));
    add("&Delete Stage", QKeySequence::Delete, [](Pipeline& pipeline, const std::string& id) {
        removeStage(pipeline, id);
        return std::string();
    });
    m_tree->addActions(actions());
}

void PipelinePanel::editAndSelect(const QString& description,
                                  const std::function<std::string(Pipeline&)>& change) {
    std::string id;
    m_session.document().edit(description, [&](Pipeline& pipeline) { id = change(pipeline); });
    if (!id.empty())
        m_session.select(id);
}

void PipelinePanel::openCatalogue() {
    auto* popup = new CataloguePopup(m_add);
    connect(popup, &CataloguePopup::chosen, this, [this](const std::string& type) {
        editAndSelect("Add " + qt(shortName(type)), [&](Pipeline& pipeline) {
            const std::string& selected = m_session.selected();
            return insertStage(pipeline,
                               selected.empty() ? Place{} : placeAfter(pipeline, selected),
                               newStage(type));
        });
    });
    popup->show();
}

void PipelinePanel::showSelection() {
    // While the document announces a change, the model may not have followed yet.
    if (const QModelIndex index = m_model.indexOf(m_session.selected()); index.isValid())
        m_tree->setCurrentIndex(index);
    for (QAction* action : std::as_const(m_needSelection))
        action->setEnabled(!m_session.selected().empty());
}

} // namespace auglens::ui
