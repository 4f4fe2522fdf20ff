#pragma once

#include "ui/model/checker.h"

#include <QAbstractItemModel>

namespace auglens::ui {

/// The input, then the pipeline's stages: a name with a check box, and the chance that it runs.
/// Checking and dropping edit the document.
class StageTreeModel : public QAbstractItemModel {
public:
    StageTreeModel(Document& document, const Checker& checker);

    /// The input has the empty id.
    std::string idAt(const QModelIndex& index) const;
    QModelIndex indexOf(const std::string& id) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return 2; }
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

    Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    QStringList mimeTypes() const override;
    QMimeData* mimeData(const QModelIndexList& indexes) const override;
    bool dropMimeData(const QMimeData* data, Qt::DropAction action, int row, int column,
                      const QModelIndex& parent) override;

private:
    /// Node 0 is the root, node 1 the input, and the planner's stages follow.
    struct Node {
        std::string id;
        std::size_t parent = 0;
        int row = 0;
        std::vector<std::size_t> children;
        bool operator==(const Node&) const = default;
    };

    void follow();
    void announceAllChanged();
    const ResolvedStage* stageAt(const QModelIndex& index) const;
    QVariant nameData(const ResolvedStage& stage, int role) const;

    Document& m_document;
    const Checker& m_checker;
    std::shared_ptr<const Planner> m_planner;
    std::vector<Node> m_nodes;
};

} // namespace auglens::ui
