#include "ui/params/param_row.h"

#include "core/pipeline/args.h"
#include "ui/theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QToolButton>

namespace auglens::ui {
namespace {

void discard(QWidget* widget) {
    // It may be the one whose signal is being handled.
    widget->hide();
    widget->deleteLater();
}

} // namespace

ParamRow::ParamRow(Argument argument)
    : m_argument(std::move(argument)), m_column(new QVBoxLayout(this)), m_top(new QHBoxLayout),
      m_help(makeLabel(qt(m_argument.param().help), "muted")),
      m_reset(makeButton({}, "Go back to the library's default", "icon")) {
    const Param& param = m_argument.param();
    m_column->setContentsMargins({});
    m_column->setSpacing(1);
    m_column->addLayout(m_top);
    m_column->addWidget(m_help);
    m_help->setWordWrap(true);
    m_help->hide();
    m_top->setSpacing(4);

    const bool hasUnit =
        !param.unit.empty() && param.unit != "×" && !param.name.ends_with(param.unit);
    const QString title = qt(param.name) + (hasUnit ? " (" + qt(param.unit) + ')' : QString());
    QWidget* name = nullptr;
    if (param.whenSet.isNull()) {
        name = makeLabel(title);
    } else {
        name = m_isSet = new QCheckBox(title);
        connect(m_isSet, &QCheckBox::clicked, this,
                [this](bool isOn) { m_argument.set(isOn ? m_argument.param().whenSet : Value()); });
    }
    setToolTip(tip(qt(param.help))); // its controls show it too
    m_top->addWidget(name);

    m_reset->setObjectName("reset " + qt(param.name));
    m_reset->setIcon(icon("reset"));
    m_top->addWidget(m_reset);
    m_top->addStrut(20);
    connect(m_reset, &QToolButton::clicked, this, [this] { m_argument.remove(); });

    if (param.hasAxes() || (param.kind == Param::Kind::Numbers && !param.whole)) {
        m_split = param.hasAxes() ? makeButton("x/y", "A range for each axis", "link")
                                  : makeButton("channels", "A number for each channel", "link");
        m_split->setCheckable(true);
        m_top->addWidget(m_split);
        connect(m_split, &QToolButton::clicked, this, &ParamRow::toggleSplit);
    }
    if (param.draws.empty()) {
        m_top->addStretch();
    } else {
        m_draws = new DrawChip(m_argument.session(), m_argument.stage(), param.draws);
        m_top->addWidget(m_draws, 1);
    }
    refresh();
}

ParamRow::Form ParamRow::formOfValue() const {
    const Param& param = m_argument.param();
    const Value& value = m_argument.value();
    if (!faultIn(param, value).empty() || (param.isOtherForm && param.isOtherForm(value)) ||
        (param.required && !m_argument.given()))
        return {Form::Kind::Text};
    if (value.isNull() && m_isSet)
        return {Form::Kind::None};
    switch (param.kind) {
    case Param::Kind::Flag:
        return {value.isNull() ? Form::Kind::Text : Form::Kind::Flag};
    case Param::Kind::Choice:
        return {Form::Kind::Choice};
    case Param::Kind::Record:
        return {Form::Kind::Fields};
    case Param::Kind::Text:
    case Param::Kind::Data:
        return {Form::Kind::Text};
    case Param::Kind::Numbers:
        return {value.list().size() > maxChannels ? Form::Kind::Text : Form::Kind::Sliders,
                value.list().size()};
    default:
        return {value.isNull() ? Form::Kind::Text : Form::Kind::Sliders, value.isMap() ? 2U : 0U};
    }
}

void ParamRow::rebuild() {
    if (m_editor)
        discard(std::exchange(m_editor, nullptr));
    std::ranges::for_each(std::exchange(m_fields, {}), discard);

    const Form form = formOfValue();
    m_form = form;
    switch (form.kind) {
    case Form::Kind::None:
        break;
    case Form::Kind::Text:
        m_column->addWidget(m_editor = makeTextBox(m_argument));
        break;
    case Form::Kind::Flag:
        m_top->addWidget(m_editor = makeCheckBox(m_argument));
        break;
    case Form::Kind::Choice:
        m_top->addWidget(m_editor = makeChoiceBox(m_argument));
        break;
    case Form::Kind::Sliders:
        m_column->addWidget(m_editor = makeSliders(m_argument));
        break;
    case Form::Kind::Fields:
        for (const Param& field : m_argument.param().fields) {
            m_fields.push_back(new ParamRow(m_argument.field(field)));
            m_fields.back()->setContentsMargins(19, 3, 0, 0);
            m_fields.back()->setHelpVisible(m_help->isVisibleTo(this));
            m_column->addWidget(m_fields.back());
        }
    }
    if (m_split) {
        m_split->setVisible(form.kind == Form::Kind::Sliders);
        m_split->setChecked(form.parts > 0);
    }
    if (m_draws)
        m_draws->setHidden(form.kind == Form::Kind::None);
}

void ParamRow::refresh() {
    if (m_form != formOfValue())
        rebuild();
    if (m_editor)
        m_editor->refresh();
    for (ParamRow* field : m_fields)
        field->refresh();
    if (m_isSet)
        m_isSet->setChecked(!m_argument.value().isNull());
    const Param& param = m_argument.param();
    m_reset->setVisible(!param.required && !param.startsSet && m_argument.value() != param.initial);
}

void ParamRow::toggleSplit() {
    const Param& param = m_argument.param();
    const Value& value = m_argument.value();
    if (param.hasAxes()) {
        const Range range = rangeOf(param, value);
        const Value pair = pairOf(range.low, range.high);
        m_argument.set(value.isMap() ? pair : Value(Value::Map{{"x", pair}, {"y", pair}}));
    } else {
        m_argument.set(value.isList() ? value.list().front() : Value::tuple({value, value, value}));
    }
}

void ParamRow::showStep(const Step* step) {
    if (m_draws)
        m_draws->follow(step);
    if (m_editor)
        m_editor->showDraws(step ? step->draws : Value());
}

void ParamRow::setHelpVisible(bool visible) {
    m_help->setVisible(visible && !m_help->text().isEmpty());
    for (ParamRow* field : m_fields)
        field->setHelpVisible(visible);
}

} // namespace auglens::ui
