#pragma once

#include "core/formats/python_evaluator.h"

#include <map>
#include <optional>
#include <set>

namespace auglens::python {

/// What the variables that stand for `_base_`'s entries begin with.
inline constexpr std::string_view basePrefix = "_base_.";

/// Follows what a config does to its lists and dicts in place. Python shares them between
/// variables, so each has an identity, and a change reaches every variable that holds it.
class ConfigObjects {
public:
    ConfigObjects(std::map<std::string, Known>& variables, const Names& names, std::int64_t& copied)
        : m_variables(variables), m_names(names), m_copied(copied) {}

    void inherit(const Value& base);
    /// With an identity for each of its new lists and dicts.
    Value identified(const Value& value, bool isInherited = false);
    /// `a.b[0] = c`, `a[0] *= 2`, `del a[0]` or `a.b.update(c)`; false for any other statement.
    /// One that is not sure to run makes what it changes unknown.
    bool follow(Tokens tokens, bool isSure);
    void spoil(const Value& object, const Unknown& why) {
        replace(object.identity(), standInFor(why));
    }

private:
    std::optional<Value> takeKey(Tokens& tokens);
    Value newValue(Tokens target, Tokens rest, bool isInherited);
    void replace(int identity, const Value& with);

    std::map<std::string, Known>& m_variables;
    const Names& m_names;
    std::int64_t& m_copied;
    int m_lastIdentity = 0;
    /// Those of mmengine's own kind, which copy what they are given and merge in update().
    std::set<int> m_inherited;
};

} // namespace auglens::python
