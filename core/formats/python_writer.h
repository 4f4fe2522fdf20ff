#pragma once

#include "core/support/value.h"

/// Writes Python source. Whatever a user typed comes out as a quoted string.
namespace auglens::python {

bool isIdentifier(std::string_view name);
std::string literal(const Value& value);
/// The constant that begins with `prefix` and has this value, if there is one.
std::string constantOr(std::string_view prefix, const Value& value);
/// Whether it stands for a function, which is written as its name alone.
bool isFunction(const Value& value);
/// The names of those, at any depth.
std::vector<std::string> functionsIn(const Value& value);
/// `name=code`, or the same through ** if `name` is not an identifier.
std::string keyword(const std::string& name, const std::string& code);

/// A list with an item on each line.
std::string listLines(const std::vector<std::string>& items);
/// On one line if that is short, else with an argument on each.
std::string call(std::string_view function, const std::vector<std::string>& arguments);

} // namespace auglens::python
