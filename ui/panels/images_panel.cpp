#include "ui/panels/images_panel.h"

#include "core/support/text.h"
#include "ui/dialogs/table_dialog.h"
#include "ui/model/frame.h"
#include "ui/panels/dataset_filters.h"
#include "ui/theme.h"
#include "ui/widgets/tile_delegate.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QListView>
#include <QScrollBar>
#include <QToolButton>

namespace auglens::ui {
namespace {

/// Sizes its tiles so that whole columns fill it.
class Grid : public QListView {
public:
    Grid() {
        setAccessibleName("Images");
        setFlow(LeftToRight);
        setWrapping(true);
        setResizeMode(Adjust);
        setUniformItemSizes(true);
        setVerticalScrollMode(ScrollPerPixel);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setViewportMargins(8, 2, 0, 0);
        setItemDelegate(m_tiles);
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        constexpr int gap = 2 * TileDelegate::padding;
        const int room = viewport()->width() - 1;
        const int columns = 1 + room / (thumbnailSize.width() + gap);
        const int side = room / columns - gap;
        m_tiles->setPictureSize({side, side * 2 / 3});
        setGridSize(m_tiles->tileSize());
        QListView::resizeEvent(event);
    }

    void updateGeometries() override {
        QListView::updateGeometries();
        verticalScrollBar()->setSingleStep(gridSize().height() / 3);
        verticalScrollBar()->setEnabled(verticalScrollBar()->maximum() > 0);
    }

private:
    TileDelegate* m_tiles = new TileDelegate(this, thumbnailSize, 1);
};

} // namespace

ImagesPanel::ImagesPanel(Session& session, Checker& checker, DatasetOpener& opener)
    : m_session(session), m_checker(checker), m_model(session, checker), m_filter(new QLineEdit),
      m_problems(makeButton({}, "List what is wrong with the data set's files", "link")),
      m_grid(new Grid) {
    m_grid->setModel(&m_model);
    m_filter->setObjectName("filter");
    describe(m_filter, "Filter", "Show only images with this in their name");
    m_filter->setPlaceholderText("Filter by name");
    m_filter->setClearButtonEnabled(true);
    m_problems->setObjectName("unreadable");
    m_problems->setIcon(iconOf(Severity::Warning));
    m_problems->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    QHBoxLayout* header = makeHeader(makeLabel("Images", "heading"));
    header->addWidget(m_count);
    auto* controls = new QVBoxLayout(new QWidget(this)); // before the grid, for Tab
    controls->setContentsMargins(12, 0, 12, 4);
    controls->setSpacing(4);
    controls->addWidget(m_filter);
    auto* filters = new DatasetFilters(session, checker, m_model);
    controls->addWidget(filters);
    controls->addWidget(m_problems);
    makeColumn(this, header, m_grid)->insertWidget(1, controls->parentWidget());

    connect(m_filter, &QLineEdit::textChanged, &m_model, &ImageListModel::setFilter);
    connect(m_filter, &QLineEdit::returnPressed, this, [this] {
        if (m_model.rowCount() > 0)
            m_session.setImageIndex(m_model.entryAt(0));
        m_grid->setFocus();
    });
    connect(&m_model, &QAbstractItemModel::modelReset, this, &ImagesPanel::showCounts);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &ImagesPanel::showCurrent);
    connect(&checker, &Checker::unreadableChanged, this, &ImagesPanel::showCounts);
    connect(&checker, &Checker::scanChanged, this, &ImagesPanel::showCounts);
    connect(filters, &DatasetFilters::splitChosen, &opener, [&opener](const std::string& split) {
        opener.reopen([&](DatasetOptions& options) { options.split = split; });
    });
    connect(&session, &Session::datasetChanged, m_filter, &QLineEdit::clear);
    connect(&session, &Session::imageChanged, this, &ImagesPanel::showCurrent);
    connect(m_grid->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!chosen.isEmpty())
                    m_session.setImageIndex(m_model.entryAt(chosen.first().top()));
            });
    connect(m_problems, &QToolButton::clicked, this, [this] {
        QList<QStringList> rows;
        for (const FileProblem& problem : problems())
            rows.append({qt(nameOf(problem.severity)), qt(problem.file), qt(problem.message)});
        showTable(this, "Problems in the Data Set", {"Severity", "File", "Cause"}, rows);
    });
    showCounts();
}

std::vector<FileProblem> ImagesPanel::problems() const {
    if (!m_session.dataset())
        return {};
    std::vector<FileProblem> all = m_session.dataset()->problems;
    for (const auto& [entry, cause] : m_checker.unreadable())
        all.push_back({m_session.dataset()->entries[entry].name, cause.toStdString()});
    for (const Scanned& each : m_checker.scanned())
        all.append_range(each.remarks);
    std::ranges::stable_sort(all, {}, &FileProblem::severity);
    return all;
}

void ImagesPanel::showCounts() {
    const Dataset* dataset = m_session.dataset().get();
    std::size_t bad = dataset ? dataset->problems.size() + m_checker.unreadable().size() : 0;
    for (const Scanned& each : m_checker.scanned())
        bad += each.remarks.size();
    m_problems->setText(qt(counted(bad, "problem")));
    m_problems->setVisible(bad > 0);
    if (!dataset)
        return;
    const QString format =
        dataset->format == "unlabelled"
            ? ""
            : " · " + (dataset->readObjects ? qt(dataset->format).toUpper() : qt(dataset->format));
    const QString all = QString("%L1").arg(dataset->entries.size());
    m_count->setText(std::cmp_equal(m_model.rowCount(), dataset->entries.size())
                         ? all + format
                         : QString("%L1 of %2").arg(m_model.rowCount()).arg(all));
    m_count->setToolTip(tip(qt(dataset->location.string())));
}

void ImagesPanel::showCurrent() {
    m_grid->setCurrentIndex(m_model.indexOfEntry(m_session.imageIndex()));
}

void ImagesPanel::step(int distance) {
    const std::size_t current = m_session.imageIndex();
    const int row = distance > 0 ? m_model.rowAtOrAfter(current + 1) + distance - 1
                                 : m_model.rowAtOrAfter(current) + distance;
    if (row >= 0 && row < m_model.rowCount())
        m_session.setImageIndex(m_model.entryAt(row));
}

void ImagesPanel::focusFilter() {
    m_filter->setFocus();
    m_filter->selectAll();
}

} // namespace auglens::ui
