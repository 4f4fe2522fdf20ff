#include "ui/params/draw_chip.h"

#include "core/render/captions.h"
#include "ui/theme.h"

#include <QBoxLayout>
#include <QToolButton>

namespace auglens::ui {

DrawChip::DrawChip(Session& session, std::string stage, std::vector<std::string> names)
    : m_session(session), m_stage(std::move(stage)), m_names(std::move(names)),
      m_label(new ElidedLabel("muted")),
      m_pin(makeButton({},
                       m_names.front() == appliedDraw
                           ? "Pin: always run this stage in the preview. Training ignores pins."
                           : "Pin: keep this draw in the preview. Training ignores pins.",
                       "icon")) {
    m_pin->setObjectName("pin " + qt(m_names.front()));
    m_label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    // Its text changes with every frame, which must not lay the panel out again.
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(3);
    row->addWidget(m_label, 1);
    row->addWidget(m_pin);
    connect(m_pin, &QToolButton::clicked, this, &DrawChip::togglePin);
}

bool DrawChip::isPinned() const {
    const Stage* stage = findStage(m_session.pipeline(), m_stage);
    return stage && std::ranges::any_of(m_names, [&](const std::string& name) {
               return stage->pin.find(name) != nullptr;
           });
}

void DrawChip::follow(const Step* step) {
    m_drawn = Value::Map();
    QStringList parts;
    for (const std::string& name : m_names) {
        if (name == appliedDraw) {
            m_drawn.set(name, true);
            parts.append(step ? qt(nameOf(step->outcome)) : QString());
        } else if (const Value* drawn = step ? step->draws.find(name) : nullptr) {
            m_drawn.set(name, *drawn);
            parts.append(drawn->isNull() ? "skipped" : qt(drawCaption(*drawn)));
        }
    }
    const bool pinned = isPinned();
    const bool isValue =
        m_names.front() != appliedDraw && !parts.isEmpty() && parts[0] != "skipped";
    m_label->setText((pinned                         ? "pinned: "
                      : isValue && parts.size() == 1 ? "drew "
                                                     : "") +
                     parts.join(", "));
    m_label->setToolTip(tip(m_label->text()));
    m_pin->setEnabled(pinned || !m_drawn.map().empty());
    if (m_pin->icon().isNull() || m_pin->property("pinned") != pinned) {
        m_pin->setProperty("pinned", pinned);
        m_pin->setIcon(icon(pinned ? "pinned" : "pin"));
    }
}

void DrawChip::togglePin() {
    const bool pinned = isPinned();
    m_session.document().edit(pinned ? "Unpin" : "Pin", [&](Pipeline& pipeline) {
        Value& pins = findStage(pipeline, m_stage)->pin;
        for (const std::string& name : m_names) {
            if (pinned)
                pins.erase(name);
            else if (const Value* drawn = m_drawn.find(name))
                pins.set(name, *drawn);
        }
    });
}

} // namespace auglens::ui
