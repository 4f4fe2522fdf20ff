#pragma once

#include "core/support/value.h"

/// What Python's built-in functions, subscripts and methods do to plain values. Each throws Error,
/// without a line, where Python would raise or where we do not follow it.
namespace auglens::python {

bool isBuiltin(std::string_view function);
Value builtin(const std::string& function, const Value::List& arguments);

Value element(const Value& container, const Value& key);
/// Each of the three may be null.
Value sliced(const Value& list, const Value& from, const Value& to, const Value& step);

/// A statement that changes a list or a dict in place.
struct Change {
    /// "=" and "del" act on the first argument's place; anything else is a method.
    std::string action;
    Value::List arguments;
    Value keywords;
    /// As mmengine's dicts do in update().
    bool mergesInner = false;
};
Value changed(Value value, const Change& change);

/// It shares no object with `value`.
Value deepCopy(const Value& value);

} // namespace auglens::python
