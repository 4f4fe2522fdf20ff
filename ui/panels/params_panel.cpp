#include "ui/panels/params_panel.h"

#include "core/transforms/catalogue.h"
#include "ui/model/sweep.h"

#include <QApplication>
#include <QBoxLayout>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace auglens::ui {

ParamsPanel::ParamsPanel(Session& session, Previewer& previewer)
    : m_session(session), m_previewer(previewer),
      m_help(makeButton("Help", "Explain each argument", "link")),
      m_reset(makeButton("Reset", "Put all arguments back to the library's defaults", "link")),
      m_area(new QScrollArea), m_ends(new TileGrid(session, "Ends of the range")) {
    m_ends->setColumns(3);
    m_ends->setFocusPolicy(Qt::NoFocus);
    m_ends->setSelectionMode(QAbstractItemView::NoSelection);
    m_help->setCheckable(true);
    m_area->setWidgetResizable(true);
    m_area->setVerticalScrollBarPolicy(
        Qt::ScrollBarAlwaysOn); // or the thumbnails would move the sliders
    m_area->setFocusPolicy(Qt::NoFocus);

    QHBoxLayout* header = makeHeader(m_title);
    header->setSpacing(4);

    header->addWidget(m_help);
    header->addWidget(m_reset);
    makeColumn(this, header, m_area);

    connect(m_help, &QToolButton::toggled, this, &ParamsPanel::showHelp);
    connect(m_reset, &QToolButton::clicked, this, &ParamsPanel::resetAll);
    connect(&session.document(), &Document::changed, this, &ParamsPanel::followDocument);
    connect(&session, &Session::selectionChanged, this, &ParamsPanel::followDocument);
    connect(&session, &Session::datasetChanged, this, [this] { rebuild(subject()); });
    connect(&previewer, &Previewer::frameChanged, this, &ParamsPanel::showFrame);
    connect(qApp, &QApplication::focusChanged, this,
            [this](QWidget*, const QWidget* now) { followFocus(now); });
    followDocument();
}

const Schema* ParamsPanel::schema() const {
    const Stage* stage = findStage(m_session.pipeline(), m_session.selected());
    if (!stage)
        return &inputSchema();
    const Transform* transform = findTransform(stage->type);
    return transform ? &transform->schema : nullptr;
}

ParamsPanel::Subject ParamsPanel::subject() const {
    const Stage* stage = findStage(m_session.pipeline(), m_session.selected());
    if (!stage)
        return {.type = "Input"};
    Subject found{stage->id, stage->type, stage->args.keys()};
    std::erase_if(found.strangers, [known = schema()](const std::string& name) {
        return known && known->param(name);
    });
    return found;
}

void ParamsPanel::followDocument() {
    if (const Subject now = subject(); now != m_subject) {
        rebuild(now);
        return;
    }
    for (ParamRow* row : m_rows)
        row->refresh();
}

void ParamsPanel::rebuild(const Subject& subject) {
    m_subject = subject;
    m_ends->setParent(this);
    m_ends->hide();
    m_rows.clear();
    m_otherDraws.clear();
    m_title->setText(qt(shortName(subject.type)));
    m_title->setToolTip(tip(qt(subject.type)));

    auto* body = new QWidget;
    auto* column = new QVBoxLayout(body);
    column->setContentsMargins(12, 0, 3, 10);
    column->setSpacing(6);
    const Schema* known = schema();
    m_summary = makeLabel(known ? qt(known->summary)
                                : "This stage is not in the catalogue. It is kept and exported as "
                                  "it is, but not previewed.",
                          "muted");
    m_summary->setWordWrap(true);
    column->addWidget(m_summary);
    m_reset->setVisible(known && !known->params.empty());

    const auto addRow = [&](const Param& param) {
        column->addWidget(m_rows.emplace_back(new ParamRow({m_session, subject.id, param})));
    };
    for (const std::string& name : subject.strangers)
        addRow(m_strangers.try_emplace(name, Param{.name = name, .kind = Param::Kind::Data})
                   .first->second);
    if (known) {
        // What is dragged comes first: ranges and sizes, then p, then the settings.
        std::vector<const Param*> order;
        order.reserve(known->params.size());
        for (const Param& param : known->params)
            order.push_back(&param);
        const bool hasP = known->param("p") && !known->isContainer;
        std::ranges::stable_partition(order, [&](const Param* param) {
            return hasP && (param->required || param->unit == "px" || !param->draws.empty());
        });
        for (const Param* param : order)
            addRow(*param);
        for (const std::string& name : known->draws) {
            auto* row = new QHBoxLayout;
            row->addWidget(makeLabel(qt(name), "muted"));
            row->addWidget(m_otherDraws.emplace_back(new DrawChip(m_session, subject.id, {name})),
                           1);
            column->addLayout(row);
        }
    }
    if (subject.id.empty())
        addDatasetPairs(*column);
    column->addStretch();

    // Hiding it ends a drag and commits a box that is being typed in.
    if (QWidget* old = m_area->widget()) {
        old->hide();
        m_area->takeWidget()->deleteLater();
    }
    m_area->setWidget(body);
    orderTabsByLayout(this);
    showHelp();
    showFrame();
}

/// Says what an unset flip_pairs means, and offers it as a start for editing.
void ParamsPanel::addDatasetPairs(QBoxLayout& column) {
    const ClassList none;
    const ClassList& classes = m_session.dataset() ? *m_session.dataset()->classes : none;
    const auto paired = std::ranges::find_if(
        classes, [](const ObjectClass& each) { return !each.flipPairs.empty(); });
    if (paired == classes.end())
        return;
    Value::List pairs;
    QStringList lines{"The data set's pairs, left and right:"};
    for (const IndexPair& pair : paired->flipPairs) {
        const auto name = [&](int index) {
            return QString::number(index) + (std::cmp_less(index, paired->keypointNames.size())
                                                 ? ' ' + qt(paired->keypointNames[index])
                                                 : "");
        };
        pairs.push_back(Value::listOf(pair));
        lines.append(name(pair[0]) + ", " + name(pair[1]));
    }
    QLabel* label = makeLabel(lines.join('\n'), "muted");
    label->setWordWrap(true);
    QToolButton* edit = makeButton("Edit these pairs", "Copy them into flip_pairs", "link");
    connect(edit, &QToolButton::clicked, this, [this, pairs] {
        Argument(m_session, {}, *inputSchema().param("flip_pairs")).set(pairs);
    });
    column.addWidget(label);
    column.addWidget(edit);
}

void ParamsPanel::showFrame() {
    const FramePtr& frame = m_previewer.frame();
    const Step* step = frame && frame->plan() ? frame->plan()->step(m_session.selected()) : nullptr;
    for (ParamRow* row : m_rows)
        row->showStep(step);
    for (DrawChip* chip : m_otherDraws)
        chip->follow(step);
    if (frame && frame->isComplete) // they must not delay the picture
        showEnds();
}

void ParamsPanel::followFocus(const QWidget* focused) {
    const auto row = std::ranges::find_if(
        m_rows, [&](const ParamRow* each) { return each->isAncestorOf(focused); });
    if (row == m_rows.end() ||
        !std::ranges::contains(sweepable(m_session), (*row)->name(), &Param::name) ||
        (m_ends->isVisible() && m_session.argument() == (*row)->name()))
        return;
    // What is under the pointer stays there, although the thumbnails leave a place above it.
    const int top = (*row)->y();
    auto* column = static_cast<QBoxLayout*>(m_area->widget()->layout());
    column->removeWidget(m_ends);
    column->insertWidget(column->indexOf(*row) + 1, m_ends);
    m_ends->show();
    column->activate();
    m_area->verticalScrollBar()->setValue(m_area->verticalScrollBar()->value() + (*row)->y() - top);
    m_session.setArgument((*row)->name());
    showEnds();
}

void ParamsPanel::showEnds() {
    if (!m_ends->isVisible())
        return;
    std::vector<Shot> shots =
        m_session.dataset() ? sweepOf(m_session, m_session.argument(), 3) : std::vector<Shot>();
    m_ends->setVisible(!shots.empty());
    m_ends->setShots(std::move(shots), LatestJob::Earlier::Deliver);
}

void ParamsPanel::showHelp() {
    m_summary->setVisible(m_help->isChecked() || !schema() || m_rows.empty());
    for (ParamRow* row : m_rows)
        row->setHelpVisible(m_help->isChecked());
}

void ParamsPanel::resetAll() {
    const Schema* known = schema();
    m_session.document().edit("Reset Arguments", [&](Pipeline& pipeline) {
        Stage* stage = findStage(pipeline, m_session.selected());
        for (const Param& param : known->params)
            if (!param.required && !param.startsSet)
                (stage ? stage->args : pipeline.input).erase(param.name);
    });
}

} // namespace auglens::ui
