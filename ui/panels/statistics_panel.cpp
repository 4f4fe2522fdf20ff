#include "ui/panels/statistics_panel.h"

#include "core/support/text.h"
#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QPainter>
#include <QPainterPath>
#include <QToolButton>

#include <cmath>

namespace auglens::ui {
namespace {

constexpr int gridSide = 128;

} // namespace

/// Before on the left and after on the right, each from black to white and on one scale.
class StatisticsPanel::Histograms : public QWidget {
public:
    Histograms() {
        setFixedHeight(46);
        describe(this, "Histograms",
                 "From black to white, before and after this stage. Heights are square roots.");
    }

    void set(const std::array<Look, 2>& looks, std::optional<int> only) {
        m_looks = looks;
        m_only = only;
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        float tallest = 1e-6F;
        for (const Look& look : m_looks) // a spike at either end may leave the frame
            for (const auto& bins : look.histograms)
                tallest = std::max(tallest, *std::max_element(bins.begin() + 1, bins.end() - 1));
        for (const int side : {0, 1}) {
            const QRectF area(side * (width() + 6) / 2.0, 0, (width() - 6) / 2.0, height());
            painter.fillRect(area, theme().field);
            const Look& look = m_looks[side];
            for (int channel = 0; channel < (look.channels < 3 ? std::min(look.channels, 1) : 3);
                 ++channel) {
                if (look.channels >= 3 && m_only && m_only != channel)
                    continue;
                QPainterPath path(area.bottomLeft());
                for (int bin = 0; bin < Look::bins; ++bin)
                    path.lineTo(
                        area.left() + area.width() * bin / (Look::bins - 1),
                        area.bottom() -
                            area.height() *
                                std::min(1.0,
                                         0.7 * std::sqrt(look.histograms[channel][bin] / tallest)));
                path.lineTo(area.bottomRight());
                QColor colour =
                    look.channels < 3
                        ? theme().muted
                        : QColor(std::array<QRgb, 3>{0xE5534B, 0x46A758, 0x3E8BFF}[channel]);
                colour.setAlpha(130);
                painter.fillPath(path, colour);
            }
            painter.setPen(theme().muted);
            QFont small = font();
            small.setPointSizeF(0.85 * small.pointSizeF());
            painter.setFont(small);
            painter.drawText(area.adjusted(4, 0, -4, 0), Qt::AlignHCenter | Qt::AlignTop,
                             side == 0 ? "before" : "after");
        }
    }

private:
    std::array<Look, 2> m_looks;
    std::optional<int> m_only;
};

StatisticsPanel::StatisticsPanel(Session& session, Previewer& previewer)
    : m_session(session), m_previewer(previewer), m_histograms(new Histograms),
      m_lines{new ElidedLabel("muted"), new ElidedLabel("muted")},
      m_channels(new QButtonGroup(this)) {
    setObjectName("statistics");
    setAttribute(Qt::WA_StyledBackground);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    QHBoxLayout* header = makeHeader(makeLabel("Values", "heading"));
    header->setContentsMargins(12, 4, 10, 2);
    header->setSpacing(2);
    for (int id = 0; const char* name : {"All", "R", "G", "B", "A"}) {
        QToolButton* button = makeButton(
            name, id == 0 ? "Show all channels" : QString("Show only channel %1").arg(name),
            "link");
        button->setCheckable(true);
        button->setChecked(id == 0);
        m_channels->addButton(button, id++);
        header->addWidget(button);
    }
    auto* body = new QWidget;
    auto* column = new QVBoxLayout(body);
    column->setContentsMargins(12, 0, 12, 5);
    column->setSpacing(1);
    column->addWidget(m_histograms);
    for (QLabel* line : m_lines) {
        line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        column->addWidget(line);
    }
    m_lines[0]->setObjectName("range");
    m_lines[1]->setObjectName("shares");
    m_lines[1]->setToolTip(tip("Clipped: the values at black or white outside the padding, before "
                               "and after. Padding: the pixels that a border made up."));
    makeColumn(this, header, body);

    connect(m_channels, &QButtonGroup::idClicked, this, [this](int id) {
        m_session.setChannel(id == 0 ? std::nullopt : std::optional(id - 1));
    });
    connect(&previewer, &Previewer::frameChanged, this, &StatisticsPanel::measure);
}

void StatisticsPanel::showEvent(QShowEvent*) {
    measure();
}

void StatisticsPanel::showChannels(const ImageInfo& info) {
    for (int id = 0; id <= maxChannels; ++id)
        m_channels->button(id)->setVisible(info.channels >= std::max(3, id));
}

/// It waits for the complete frame, so that it never delays the picture.
void StatisticsPanel::measure() {
    const FramePtr frame = m_previewer.frame();
    if (!isVisible() || !frame || !frame->isComplete)
        return;
    if (!frame->trace) {
        m_job.cancel();
        m_histograms->set({}, {});
        std::ranges::for_each(m_lines, &QLabel::clear);
        return;
    }
    showChannels(frame->viewedPoint().image);
    m_job.start(
        [this, frame](const LatestJob::Context& job) {
            const Snapshot& after = frame->viewedPoint();
            const Snapshot& before = frame->viewedStep() ? *frame->viewedStep()->before : after;
            const std::array looks{lookOf(*frame->plan(), before, frame->imageAt(before), gridSide),
                                   lookOf(*frame->plan(), after, frame->imageAt(after), gridSide)};
            job.deliver(
                [this, looks, only = frame->channel, extent = extentOf(frame->imageAt(after))] {
                    m_histograms->set(looks, only);
                    m_lines[0]->setText(qt(fmt("range {:.5g} to {:.5g} · NaN {}", extent.range.low,
                                               extent.range.high, extent.notFinite)));
                    m_lines[1]->setText(
                        qt(fmt("clipped {} → {} · padding {}", percentText(looks[0].clipped),
                               percentText(looks[1].clipped), percentText(looks[1].padding))));
                });
        },
        LatestJob::Earlier::Deliver);
}

} // namespace auglens::ui
