#include "ui/views/variations_view.h"

#include "core/sample/batch.h"
#include "core/support/text.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTreeWidget>

#include <ranges>

namespace auglens::ui {
namespace {

/// The sample as training sees it: its labels by kind, and only those that it passes.
Sample asTrained(const Sample& result, const InputSpec& input) {
    Sample sample = result.filtered([&](const std::string& path, const Sample::Content&) {
        return path != item::instances && path != item::objects &&
               (path != item::mask || input.mayPass(Target::Mask));
    });
    const auto* objects = result.get<ObjectsPtr>(item::objects);
    if (objects && input.mayPass(Target::Boxes) &&
        (!(*objects)->list.empty() || !result.find(item::mask)))
        sample.set("boxes", Value(std::ranges::count(listIn(*objects), false, &Object::isBoxLost)));
    return sample;
}

} // namespace

VariationsView::VariationsView(Session& session)
    : View(session), m_grid(new TileGrid(session, "Variations")), m_tree(new QTreeWidget) {
    m_kind->addItems({"Draws of this image", "A batch of images"});
    m_count->addItems({"4", "9", "16", "25", "36"});
    m_count->setCurrentText("16");
    describe(m_kind, "What varies",
             "This image in several epochs, or several images in this epoch");
    describe(m_count, "Tiles", "How many tiles");
    m_grid->setAccessibleDescription("Click to open it stage by stage.");
    m_tree->setAccessibleName("Batch");
    m_tree->setHeaderLabels({"Key", "Shape", "Type", "Size"});
    m_tree->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_ragged->setObjectName("ragged");
    m_ragged->setWordWrap(true);
    m_ragged->setMargin(6);

    auto* body = new QWidget;
    auto* column = new QVBoxLayout(body);
    column->setContentsMargins(8, 6, 8, 0);
    column->setSpacing(2);
    column->addWidget(m_grid, 1);
    column->addWidget(m_tree);
    column->addWidget(m_ragged);
    QHBoxLayout* bar = layOut(body);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_kind, m_count, m_pinned})
        bar->addWidget(widget, 0, Qt::AlignVCenter);
    bar->addWidget(m_caption, 1);
    setFocusProxy(m_grid);

    for (const ChoiceBox* box : {m_kind, m_count})
        connect(box, &QComboBox::currentIndexChanged, this, &VariationsView::restart);
    connect(&session.document(), &Document::changed, this, &VariationsView::follow);
    for (const auto signal :
         {&Session::imageChanged, &Session::overlayChanged, &Session::deviceChanged})
        connect(&session, signal, this, &VariationsView::restart);
    connect(&m_grid->renderer(), &TileRenderer::finished, this, &VariationsView::showBatch);
    connect(m_grid, &TileGrid::chosen, this, [this](int index) {
        const Shot shot = m_grid->shots()[index];
        m_session.open({shot.entry, shot.options.epoch}, {});
    });
}

void VariationsView::refresh(LatestJob::Earlier earlier) {
    const std::vector<Entry>& entries = m_session.dataset()->entries;
    const int count = m_count->currentText().toInt();
    // Whole pages, so that the grid stays as it is when one of its tiles is opened.
    const std::int64_t first =
        (showsBatch() ? static_cast<std::int64_t>(m_session.imageIndex()) : m_session.epoch()) /
        count * count;
    std::vector<Shot> shots;
    for (std::int64_t number = first; number < first + count; ++number) {
        // A set that is smaller than a batch goes on into the next epoch.
        const std::size_t entry = showsBatch() ? number % entries.size() : m_session.imageIndex();
        const std::int64_t epoch =
            showsBatch() ? m_session.epoch() + number / std::ssize(entries) : number;
        shots.push_back({m_session.document().planner(),
                         entry,
                         {.epoch = epoch, .pins = Pins::Use},
                         {},
                         showsBatch() ? qt(entries[entry].name) : QString("epoch %1").arg(epoch)});
    }
    m_caption->setText(showsBatch()
                           ? "as the model gets it"
                           : qt(entries[m_session.imageIndex()].name) + ", after the last stage");
    m_pinned->setVisible(hasPins(*m_session.document().planner()));
    if (!showsBatch()) {
        m_tree->hide();
        m_ragged->hide();
    }
    m_grid->setShots(std::move(shots), earlier);
}

void VariationsView::showBatch() {
    if (!showsBatch())
        return;
    std::vector<std::string> names;
    std::vector<Sample> samples;
    for (std::size_t index = 0; index < m_grid->tiles().size(); ++index) {
        if (const Tile& tile = m_grid->tiles()[index]; tile.fault.isEmpty()) {
            names.push_back(m_session.dataset()->entries[m_grid->shots()[index].entry].name);
            samples.push_back(asTrained(tile.result, m_session.document().planner()->input()));
        }
    }
    m_tree->clear();
    m_ragged->clear();
    try {
        const Batch batch = Batch::collate(names, samples);
        const Value outline = batch.outline();
        QTreeWidgetItem* branch = nullptr;
        for (const Value& entry : outline.list()) {
            const QString key = qt(entry["name"].text());
            std::vector<std::int64_t> shape;
            for (const Value& length : entry["shape"].list())
                shape.push_back(length.integer());
            QStringList row{key.section('.', key.contains('.') ? 1 : 0), qt(shapeText(shape)),
                            qt(entry.find("dtype") ? entry["dtype"].text() : "list"),
                            qt(entry["size"].text())};
            if (key == "boxes") {
                const auto [least, most] =
                    std::ranges::minmax(samples | std::views::transform([](const Sample& sample) {
                                            return sample.get<Value>("boxes")->integer();
                                        }));
                row[1] += QString(" of N×4, N %1 to %2").arg(least).arg(most);
            }
            if (key.contains('.') && (!branch || branch->text(0) != key.section('.', 0, 0)))
                branch = new QTreeWidgetItem(m_tree, {key.section('.', 0, 0)});
            (key.contains('.') ? branch : m_tree->invisibleRootItem())
                ->addChild(new QTreeWidgetItem(row));
        }
    } catch (const Error& error) {
        m_ragged->setText(qt(error.what()));
    }
    m_tree->setFixedHeight(m_tree->header()->sizeHint().height() +
                           std::min(m_tree->topLevelItemCount(), 4) * m_tree->sizeHintForRow(0) +
                           2);
    m_tree->setVisible(m_tree->topLevelItemCount() > 0);
    m_ragged->setVisible(!m_ragged->text().isEmpty());
}

} // namespace auglens::ui
