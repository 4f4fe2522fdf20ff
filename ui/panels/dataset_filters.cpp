#include "ui/panels/dataset_filters.h"

#include "core/render/overlay.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"

#include <QBoxLayout>

#include <set>

namespace auglens::ui {

DatasetFilters::DatasetFilters(Session& session, Checker& checker, ImageListModel& model)
    : m_session(session), m_checker(checker), m_split(new ChoiceBox), m_class(new ChoiceBox) {
    describe(m_split, "Split", "Show only one split");
    describe(m_class, "Class", "Show only images with this class");
    m_class->setMaxVisibleItems(24);
    m_class->setIconSize({10, 10});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    for (QComboBox* box : {m_split, m_class}) {
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        column->addWidget(box);
        box->hide();
    }

    connect(&session, &Session::datasetChanged, this, [this] {
        m_class->setCurrentIndex(0);
        showSplits();
        showClasses();
    });
    connect(&checker, &Checker::scanChanged, this, &DatasetFilters::showClasses);
    connect(m_split, &QComboBox::activated, this, [this](int row) {
        Q_EMIT splitChosen(row == 0 ? std::string() : m_session.dataset()->splits[row - 1]);
    });
    connect(m_class, &QComboBox::activated, this, [this, &model](int row) {
        model.setClassFilter(row == 0 ? std::nullopt : std::optional(m_filters[row - 1]));
        if (model.rowCount() > 0 && !model.indexOfEntry(m_session.imageIndex()).isValid())
            m_session.setImageIndex(model.entryAt(0));
    });
}

void DatasetFilters::showSplits() {
    const Dataset& dataset = *m_session.dataset();
    m_split->clear();
    m_split->addItem("All splits");
    for (const std::string& split : dataset.splits) {
        m_split->addItem(qt(split));
        if (split == dataset.options.split)
            m_split->setCurrentIndex(m_split->count() - 1);
    }
    m_split->setVisible(dataset.splits.size() > 1);
}

void DatasetFilters::showClasses() {
    const Dataset& dataset = *m_session.dataset();
    const ClassList& classes = *dataset.classes;
    std::vector<bool> isUsed(classes.size());
    for (const Entry& entry : dataset.entries)
        for (const int index : entry.classes)
            isUsed[index] = true;
    std::set<int> maskIds;
    for (const Scanned& each : m_checker.scanned())
        maskIds.insert_range(each.maskIds);

    const QString chosen = m_class->currentText();
    m_class->clear();
    m_filters.clear();
    m_class->addItem("All classes");
    const auto add = [&](const std::string& name, std::size_t colour,
                         ImageListModel::ClassFilter filter) {
        QPixmap swatch(10, 10);
        swatch.fill(colourOfClass(colour));
        m_class->addItem(swatch, qt(name));
        m_filters.push_back(filter);
    };
    for (int index = 0; std::cmp_less(index, classes.size()); ++index)
        if (const auto id = static_cast<int>(classes[index].id);
            maskIds.erase(id) > 0 || isUsed[index])
            add(classes[index].name, index, {index, id});
    for (const int id : maskIds)
        add("mask value " + std::to_string(id), id, {-1, id});
    m_class->setCurrentIndex(std::max(0, m_class->findText(chosen)));
    m_class->setVisible(!m_filters.empty());
}

} // namespace auglens::ui
