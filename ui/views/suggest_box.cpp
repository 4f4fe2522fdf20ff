#include "ui/views/suggest_box.h"

#include "core/formats/yaml.h"
#include "core/pipeline/args.h"
#include "core/support/text.h"

#include <QGridLayout>
#include <QToolButton>

namespace auglens::ui {

SuggestBox::SuggestBox(Session& session) : m_session(session) {
    setObjectName("tray");
    setAttribute(Qt::WA_StyledBackground);
    describe(m_argument, "Range to suggest", "The argument to find a range for");
    describe(m_goal, "Goal", "What the range must achieve");
    describe(m_percent, "Share", "Of the objects, or of the values");
    m_argument->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_goal->addItems({"keeps at least", "clips at most"});
    m_percent->display(95);
    m_find->setObjectName("suggest");
    m_apply->setObjectName("apply suggestion");
    m_result->setObjectName("suggestion");
    m_result->setWordWrap(true);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(10, 6, 6, 6);
    for (int column = 0; QWidget* widget :
                         std::initializer_list<QWidget*>{makeLabel("Widest", "heading"), m_argument,
                                                         m_goal, m_percent, makeLabel("%"), m_find})
        grid->addWidget(widget, 0, column++);
    grid->setColumnStretch(1, 1);
    grid->addWidget(m_result, 1, 0, 1, 5);
    grid->addWidget(m_apply, 1, 5, Qt::AlignRight);

    connect(m_find, &QToolButton::clicked, this, [this] { m_job.isIdle() ? search() : forget(); });
    connect(m_apply, &QToolButton::clicked, this, [this] {
        if (const std::optional<Fix> fix = m_fix)
            m_session.document().edit(qt(fix->title), fix->apply);
    });
    connect(m_goal, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_percent->display(index == 0 ? 95 : 5); });
    connect(&session, &Session::datasetChanged, this, &SuggestBox::forget);
    connect(&session.document(), &Document::changed, this, [this] {
        forget();
        if (isVisible())
            listArguments();
    });
    connect(&session, &Session::argumentChanged, this, [this] {
        if (const int index = m_argument->findData(
                QStringList{qt(m_session.selected()), qt(m_session.argument())});
            index >= 0)
            m_argument->setCurrentIndex(index);
    });
    forget();
}

void SuggestBox::showEvent(QShowEvent*) {
    listArguments();
}

void SuggestBox::listArguments() {
    const QVariant chosen = m_argument->currentData();
    m_argument->clear();
    for (const ResolvedStage& each : m_session.document().planner()->stages())
        for (const Param& param : each.enabled&& each.transform
                                      ? std::span(each.transform->schema.params)
                                      : std::span<const Param>())
            if (isSuggestible(param) &&
                !Args(each.transform->schema.params, each.stage->args)[param.name].isNull())
                m_argument->addItem(qt(each.stage->id + ": " + param.name),
                                    QStringList{qt(each.stage->id), qt(param.name)});
    m_argument->setCurrentIndex(std::max(0, m_argument->findData(chosen)));
    m_find->setEnabled(m_argument->count() > 0);
}

void SuggestBox::forget() {
    m_job.cancel();
    m_fix.reset();
    m_find->setText("Suggest");
    m_result->hide();
    m_apply->hide();
}

void SuggestBox::search() {
    if (!m_session.dataset())
        return;
    forget();
    m_percent->interpretText();
    m_find->setText("Cancel");
    const QStringList chosen = m_argument->currentData().toStringList();
    const Goal goal{static_cast<Goal::Kind>(m_goal->currentIndex()), m_percent->value() / 100};
    m_job.start([=, this, planner = m_session.document().planner(),
                 dataset = m_session.dataset()](const LatestJob::Context& job) {
        std::optional<Fix> fix;
        std::string text;
        try {
            const Suggestion found =
                suggestRange(planner->pipeline(), *dataset, chosen[0].toStdString(),
                             chosen[1].toStdString(), goal, job.stop);
            fix = found.fix;
            text = fmt("{} {} {} {} over {}.", chosen[1].toStdString(), toYamlLine(found.value),
                       goal.kind == Goal::Kind::KeepObjects ? "keeps" : "clips",
                       percentText(found.share), counted(found.samples, "sample"));
        } catch (const std::exception& error) {
            text = error.what();
        }
        job.deliver([this, fix, text] {
            m_fix = fix;
            m_find->setText("Suggest");
            m_result->setText(qt(text));
            m_result->show();
            m_apply->setVisible(fix.has_value());
        });
    });
}

} // namespace auglens::ui
