#include "ui/params/argument.h"

#include "ui/widgets/parts.h"

namespace auglens::ui {
namespace {

/// Null if the stage has just been removed.
template <class Tree>
auto* argsIn(Tree& pipeline, const std::string& id) {
    auto* stage = findStage(pipeline, id);
    return id.empty() ? &pipeline.input : stage ? &stage->args : nullptr;
}

} // namespace

const Value* Argument::given() const {
    const Value* args = argsIn(m_session->pipeline(), m_stage);
    return args ? (m_record ? (*args)[m_record->name] : *args).find(m_param->name) : nullptr;
}

void Argument::edit(const char* verb, const std::function<void(Value&)>& change) const {
    m_session->document().edit(verb + qt(m_param->name), [&](Pipeline& pipeline) {
        Value* args = argsIn(pipeline, m_stage);
        if (args && m_record) {
            Value fields = args->find(m_record->name) ? (*args)[m_record->name] : m_record->initial;
            change(fields);
            args->set(m_record->name, std::move(fields));
        } else if (args) {
            change(*args);
        }
    });
}

void Argument::set(const Value& value) const {
    edit("Change ", [&](Value& siblings) {
        // A drag that ends on the default where it began must leave no trace.
        if (!siblings.find(m_param->name) && !m_param->required && value == m_param->initial)
            return;
        siblings.set(m_param->name, value);
        if (!value.isNull() && !m_param->excludes.empty())
            siblings.set(m_param->excludes, Value()); // its default need not be null
    });
}

void Argument::remove() const {
    edit("Reset ", [&](Value& siblings) { siblings.erase(m_param->name); });
}

void Argument::hold(const std::vector<std::string>& draws, End end) const {
    m_session->document().beginGesture();
    if (!m_stage.empty())
        m_session->setHold(Hold{m_stage, draws, end == End::Low ? 0.0 : 1.0});
}

void Argument::release() const {
    m_session->document().endGesture();
    m_session->setHold(std::nullopt);
}

} // namespace auglens::ui
