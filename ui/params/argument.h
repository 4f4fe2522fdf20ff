#pragma once

#include "ui/model/session.h"

namespace auglens::ui {

/// One argument of a stage, or of the input, as an editor reads and writes it.
class Argument {
public:
    /// `record` is the argument that `param` is a field of, if any.
    Argument(Session& session, std::string stage, const Param& param, const Param* record = nullptr)
        : m_session(&session), m_stage(std::move(stage)), m_param(&param), m_record(record) {}

    const Param& param() const { return *m_param; }
    Session& session() const { return *m_session; }
    const std::string& stage() const { return m_stage; }
    Argument field(const Param& inner) const { return {*m_session, m_stage, inner, m_param}; }

    /// Null if the pipeline leaves it out.
    const Value* given() const;
    const Value& value() const { return given() ? *given() : m_param->initial; }

    void set(const Value& value) const;
    void remove() const;

    /// Until release(), edits make one undo step, and the stage runs with `draws` at that end.
    void hold(const std::vector<std::string>& draws, End end) const;
    void release() const;

private:
    void edit(const char* verb, const std::function<void(Value& siblings)>& change) const;

    Session* m_session;
    std::string m_stage;
    const Param* m_param;
    const Param* m_record;
};

} // namespace auglens::ui
