#include "core/pipeline/args.h"
#include "ui/params/editors.h"
#include "ui/widgets/boxes.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/range_slider.h"

#include <QGridLayout>

#include <cmath>

namespace auglens::ui {
namespace {

using Kind = Param::Kind;
using Mode = RangeSlider::Mode;

/// A line with a slider and its number boxes for each part of a value: the whole, an axis of a
/// range, or an item of a list.
class SliderEditor : public Editor {
public:
    explicit SliderEditor(Argument argument) : m_argument(std::move(argument)) {
        m_grid->setContentsMargins({});
        m_grid->setSpacing(3);
        const Value& value = m_argument.value();
        if (value.isMap()) {
            addLine("x", {param().draws[0]});
            addLine("y", {param().draws[1]});
        } else if (param().kind == Kind::Size) {
            addLine("h", {});
            addLine("w", {});
        } else if (param().kind == Kind::Numbers && value.isList()) {
            for (std::size_t channel = 0; channel < value.list().size(); ++channel)
                addLine(std::cmp_less(channel, param().parts.size()) ? qt(param().parts[channel])
                                                                     : QString::number(channel),
                        {});
        } else {
            addLine({}, param().draws);
        }
    }

    void refresh() override {
        for (std::size_t part = 0; part < m_lines.size(); ++part) {
            const Range range = rangeIn(m_argument.value(), part);
            m_lines[part].slider->setRange(range);
            m_lines[part].high->display(range.high);
            if (m_lines[part].low)
                m_lines[part].low->display(range.low);
        }
    }

    void showDraws(const Value& draws) override {
        for (const Line& line : m_lines) {
            std::vector<double> ticks;
            for (const std::string& name : line.draws)
                if (draws[name].isNumber())
                    ticks.push_back(draws[name].number());
            line.slider->setTicks(std::move(ticks));
        }
    }

private:
    struct Line {
        RangeSlider* slider;
        NumberBox* low; ///< null unless the handles are a pair
        NumberBox* high;
        std::vector<std::string> draws;
    };

    const Param& param() const { return m_argument.param(); }

    Mode mode() const {
        return param().kind == Kind::Range   ? Mode::Pair
               : param().kind == Kind::Delta ? Mode::Mirrored
                                             : Mode::Single;
    }

    Range rangeIn(const Value& value, std::size_t part) const {
        if (mode() == Mode::Pair)
            return rangeOf(param(), value, part == 0 ? Axis::X : Axis::Y);
        const double number = (value.isList() ? value.list()[part] : value).number();
        return {mode() == Mode::Mirrored ? -number : number, number};
    }

    /// `value` with one part changed; unchanged in spelling too if that part is as it was.
    Value withPart(Value value, std::size_t part, Range range) const {
        if (range == rangeIn(value, part))
            return value;
        const auto number = [&](double x) {
            return param().whole ? Value(std::llround(x)) : Value(x);
        };
        if (mode() == Mode::Pair) {
            Value pair = pairOf(number(range.low), number(range.high));
            if (!value.isMap())
                return pair;
            value.set(part == 0 ? "x" : "y", pair);
            return value;
        }
        if (!value.isList())
            return number(range.high);
        Value::List items = value.list();
        items[part] = number(range.high);
        return value.isTuple() ? Value::tuple(items) : Value(items);
    }

    NumberBox* addBox(std::size_t part, End end, int column) {
        const double reach = param().slider.high - param().slider.low;
        auto* box = new NumberBox(param().limits, param().whole ? param().step
                                                  : reach > 20  ? 0.5
                                                                : 0.01);
        box->setAccessibleName(qt(param().name) + (mode() != Mode::Pair ? ""
                                                   : end == End::Low    ? " low"
                                                                        : " high"));
        m_grid->addWidget(box, static_cast<int>(part), column);
        connect(box, &NumberBox::valueChanged, this, [this, part, end](double typed) {
            // An end that is typed past the other takes that one along.
            Range range = rangeIn(m_argument.value(), part);
            range = end == End::Low ? Range{typed, std::max(typed, range.high)}
                                    : Range{std::min(typed, range.low), typed};
            m_argument.set(withPart(m_argument.value(), part, range));
        });
        return box;
    }

    void addLine(const QString& label, std::vector<std::string> draws) {
        const std::size_t part = m_lines.size();
        const int row = static_cast<int>(part);
        if (!label.isEmpty())
            m_grid->addWidget(makeLabel(label, "muted"), row, 0);
        NumberBox* low = mode() == Mode::Pair ? addBox(part, End::Low, 1) : nullptr;
        auto* slider = new RangeSlider(mode(), param().slider, param().whole ? param().step : 0);
        slider->setObjectName(qt(param().name) + label);
        slider->setAccessibleName(slider->objectName());
        m_grid->addWidget(slider, row, 2);
        m_lines.push_back({slider, low, addBox(part, End::High, 3), std::move(draws)});

        connect(slider, &RangeSlider::held, this, [this, part](End end) {
            if (!m_beforeDrag)
                m_beforeDrag = m_argument.value();
            m_argument.hold(m_lines[part].draws, end);
        });
        connect(slider, &RangeSlider::moved, this, [this, part](Range range) {
            m_argument.set(withPart(m_beforeDrag.value_or(m_argument.value()), part, range));
        });
        connect(slider, &RangeSlider::released, this, [this] {
            m_beforeDrag.reset();
            m_argument.release();
        });
    }

    Argument m_argument;
    QGridLayout* m_grid = new QGridLayout(this);
    std::vector<Line> m_lines;
    std::optional<Value> m_beforeDrag;
};

} // namespace

Editor* makeSliders(const Argument& argument) {
    return new SliderEditor(argument);
}

} // namespace auglens::ui
