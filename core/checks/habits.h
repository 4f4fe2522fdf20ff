#pragma once

#include "core/checks/check.h"

#include <map>
#include <set>

namespace auglens {

/// Finds what goes wrong for one input not in some draw, but in all or most of them.
class Habits {
public:
    Habits(const Planner& planner, const CheckInput& input) : m_planner(planner), m_input(input) {}

    void watch(const Plan& plan);
    std::vector<Problem> problems() const;

private:
    std::optional<Problem> filteredBox() const;
    std::optional<Problem> fallingBack(const std::string& stage) const;

    const Planner& m_planner;
    const CheckInput& m_input;
    std::set<int> m_survivors;
    /// By source: the stage at which it first missed a threshold on its size, and how.
    std::map<int, std::pair<std::string, ObjectEvent>> m_filtered;
    std::set<std::string> m_fallbacks;
};

} // namespace auglens
