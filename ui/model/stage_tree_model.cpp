#include "ui/model/stage_tree_model.h"

#include "core/pipeline/edits.h"
#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QMimeData>

#include <algorithm>

namespace auglens::ui {
namespace {

constexpr auto mimeType = "application/x-auglens-stage";
constexpr std::size_t firstStageNode = 2;

QString percent(double chance) {
    return QString::number(100 * chance, 'g', chance >= 0.1 ? 3 : 2) + '%';
}

} // namespace

StageTreeModel::StageTreeModel(Document& document, const Checker& checker)
    : m_document(document), m_checker(checker) {
    connect(&document, &Document::changed, this, &StageTreeModel::follow);
    connect(&checker, &Checker::problemsChanged, this, &StageTreeModel::announceAllChanged);
    follow();
}

void StageTreeModel::follow() {
    std::vector<Node> nodes{{.children = {1}}, {}};
    std::vector<std::size_t> ancestors{0};
    for (const ResolvedStage& stage : m_document.planner()->stages()) {
        ancestors.resize(stage.depth + 1);
        const std::size_t parent = ancestors.back();
        ancestors.push_back(nodes.size());
        nodes[parent].children.push_back(nodes.size());
        nodes.push_back(
            {stage.stage->id, parent, static_cast<int>(nodes[parent].children.size()) - 1});
    }
    if (nodes == m_nodes) {
        m_planner = m_document.planner();
        announceAllChanged();
        return;
    }
    beginResetModel();
    m_planner = m_document.planner();
    m_nodes = std::move(nodes);
    endResetModel();
}

void StageTreeModel::announceAllChanged() {
    for (const Node& node : m_nodes)
        if (!node.children.empty())
            Q_EMIT dataChanged(
                createIndex(0, 0, node.children.front()),
                createIndex(m_nodes[node.children.back()].row, 1, node.children.back()));
}

const ResolvedStage* StageTreeModel::stageAt(const QModelIndex& index) const {
    const std::size_t node = index.internalId();
    return node < firstStageNode ? nullptr : &m_planner->stages()[node - firstStageNode];
}

std::string StageTreeModel::idAt(const QModelIndex& index) const {
    return m_nodes[index.internalId()].id;
}

QModelIndex StageTreeModel::indexOf(const std::string& id) const {
    const auto found = std::ranges::find(m_nodes.begin() + 1, m_nodes.end(), id, &Node::id);
    return found == m_nodes.end() ? QModelIndex()
                                  : createIndex(found->row, 0, found - m_nodes.begin());
}

QModelIndex StageTreeModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent)
               ? createIndex(row, column, m_nodes[parent.internalId()].children[row])
               : QModelIndex();
}

QModelIndex StageTreeModel::parent(const QModelIndex& child) const {
    const std::size_t node = m_nodes[child.internalId()].parent;
    return node == 0 ? QModelIndex() : createIndex(m_nodes[node].row, 0, node);
}

int StageTreeModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(m_nodes[parent.internalId()].children.size());
}

QVariant StageTreeModel::nameData(const ResolvedStage& stage, int role) const {
    switch (role) {
    case Qt::DisplayRole:
        return qt(shortName(stage.stage->type));
    case Qt::CheckStateRole:
        return stage.stage->enabled ? Qt::Checked : Qt::Unchecked;
    case Qt::ForegroundRole:
        return stage.enabled ? theme().text : theme().muted;
    case Qt::ToolTipRole:
        return tip(qt(stage.stage->type + '\n' +
                      (stage.transform ? stage.transform->schema.summary : "Not previewed.")));
    default:
        return {};
    }
}

QVariant StageTreeModel::data(const QModelIndex& index, int role) const {
    const ResolvedStage* stage = stageAt(index);
    if (!stage)
        return index.column() == 0 && role == Qt::DisplayRole ? QVariant("Input") : QVariant();
    if (index.column() == 0)
        return nameData(*stage, role);

    // Errors come first, so the first problem of a stage is its worst.
    const auto worst = std::ranges::find(m_checker.problems(), stage->stage->id, &Problem::stage);
    const bool isFlagged = worst != m_checker.problems().end() && worst->severity != Severity::Note;
    switch (role) {
    case Qt::DisplayRole:
        return stage->enabled ? percent(stage->chance) : "off";
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::ForegroundRole:
        return theme().muted;
    case Qt::DecorationRole:
        if (isFlagged)
            return iconOf(worst->severity);
        return stage->stage->pin.map().empty() ? QVariant() : icon("pinned");
    case Qt::ToolTipRole:
        return tip(isFlagged ? qt(worst->message)
                             : "The share of samples that this stage runs on.");
    default:
        return {};
    }
}

bool StageTreeModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || !stageAt(index))
        return false;
    const bool enabled = value.toInt() == Qt::Checked;
    m_document.edit(enabled ? "Enable Stage" : "Disable Stage", [&](Pipeline& pipeline) {
        findStage(pipeline, idAt(index))->enabled = enabled;
    });
    return true;
}

Qt::ItemFlags StageTreeModel::flags(const QModelIndex& index) const {
    if (!index.isValid())
        return Qt::ItemIsDropEnabled;
    Qt::ItemFlags flags = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
    if (const ResolvedStage* stage = stageAt(index)) {
        flags |= Qt::ItemIsDragEnabled;
        flags.setFlag(Qt::ItemIsUserCheckable, index.column() == 0);
        flags.setFlag(Qt::ItemIsDropEnabled, holdsStages(*stage->stage));
    }
    return flags;
}

QStringList StageTreeModel::mimeTypes() const {
    return {mimeType};
}

QMimeData* StageTreeModel::mimeData(const QModelIndexList& indexes) const {
    auto* data = new QMimeData;
    data->setData(mimeType, QByteArray::fromStdString(idAt(indexes.value(0))));
    return data;
}

bool StageTreeModel::dropMimeData(const QMimeData* data, Qt::DropAction, int row, int,
                                  const QModelIndex& parent) {
    const int inputRows = parent.isValid() ? 0 : 1;
    const int gap = row < 0 ? rowCount(parent.siblingAtColumn(0)) : row;
    const Place place{idAt(parent), static_cast<std::size_t>(std::max(0, gap - inputRows))};
    const std::string id = data->data(mimeType).toStdString();
    m_document.edit("Move Stage", [&](Pipeline& pipeline) { moveStage(pipeline, id, place); });
    return true;
}

} // namespace auglens::ui
