#include "ui/dialogs/catalogue_popup.h"

#include "core/pipeline/pipeline.h"
#include "core/transforms/catalogue.h"
#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScreen>
#include <QTreeWidget>

namespace auglens::ui {
namespace {

constexpr int IndexRole = Qt::UserRole;

const Schema* schemaOf(const QTreeWidgetItem* item) {
    return item && item->parent() ? &catalogue()[item->data(0, IndexRole).toInt()].schema : nullptr;
}

/// 0 if a word is missing; more, the better the name itself fits.
int relevance(const Schema& schema, const QString& text) {
    const QString all = qt(schema.type + ' ' + schema.family + ' ' + schema.summary);
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts))
        if (!all.contains(word, Qt::CaseInsensitive))
            return 0;
    const QString name = qt(shortName(schema.type)).toLower();
    const QString typed = text.toLower().remove(' ');
    return name == typed ? 4 : name.startsWith(typed) ? 3 : name.contains(typed) ? 2 : 1;
}

} // namespace

CataloguePopup::CataloguePopup(QWidget* anchor)
    : QFrame(anchor, Qt::Popup), m_search(new QLineEdit), m_list(new QTreeWidget),
      m_summary(makeLabel({}, "muted")) {
    setObjectName("popup");
    setAttribute(Qt::WA_DeleteOnClose);
    m_search->setPlaceholderText("Search stages");
    m_summary->setWordWrap(true);
    m_summary->setAlignment(Qt::AlignTop);
    m_summary->setFixedHeight(2 * fontMetrics().height());
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setItemsExpandable(false);
    m_list->setIndentation(10);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setMouseTracking(true);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 4);
    column->addWidget(m_search);
    column->addWidget(m_list);
    column->addWidget(m_summary);

    connect(m_search, &QLineEdit::textChanged, this, &CataloguePopup::search);
    connect(m_search, &QLineEdit::returnPressed, this, &CataloguePopup::choose);
    connect(m_list, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
        if (schemaOf(item))
            choose();
    });
    connect(m_list, &QTreeWidget::itemEntered, this, [this](QTreeWidgetItem* item) {
        if (schemaOf(item))
            m_list->setCurrentItem(item);
    });
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        m_summary->setText(schemaOf(item) ? qt(schemaOf(item)->summary) : QString());
    });
    search({});

    const QRect room = anchor->screen()->availableGeometry();
    QRect place({}, QSize(400, 480));
    place.moveTopRight(anchor->mapToGlobal(anchor->rect().bottomRight()));
    place.moveBottom(std::min(place.bottom(), room.bottom()));
    place.moveLeft(std::max(place.left(), room.left()));
    setGeometry(place);
    m_search->setFocus();
}

void CataloguePopup::search(const QString& text) {
    m_list->clear();
    std::map<std::string, QTreeWidgetItem*> families;
    std::pair<int, QTreeWidgetItem*> best{0, nullptr};
    for (int index = 0; std::cmp_less(index, catalogue().size()); ++index) {
        const Schema& schema = catalogue()[index].schema;
        const int score = relevance(schema, text);
        if (score == 0)
            continue;
        QTreeWidgetItem*& family = families[schema.family];
        if (!family) {
            family = new QTreeWidgetItem(m_list, {qt(schema.family)});
            family->setFlags(Qt::ItemIsEnabled);
            family->setForeground(0, theme().muted);
            family->setExpanded(true);
        }
        auto* item = new QTreeWidgetItem(
            {qt(shortName(schema.type)), qt(libraryTitle(libraryOf(schema.type)))});
        family->addChild(item);
        item->setData(0, IndexRole, index);
        item->setForeground(1, theme().muted);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        if (score > best.first)
            best = {score, item};
    }
    m_list->setCurrentItem(best.second);
    if (!best.second)
        m_summary->setText("No stage matches.");
}

void CataloguePopup::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) {
        QFrame::keyPressEvent(event);
        return;
    }
    QTreeWidgetItem* item = m_list->currentItem();
    do
        item = event->key() == Qt::Key_Up ? m_list->itemAbove(item) : m_list->itemBelow(item);
    while (item && !schemaOf(item));
    if (item)
        m_list->setCurrentItem(item);
}

void CataloguePopup::choose() {
    if (const Schema* schema = schemaOf(m_list->currentItem())) {
        close();
        Q_EMIT chosen(schema->type);
    }
}

} // namespace auglens::ui
