#pragma once

#include "core/formats/python_evaluator.h"

#include <map>

namespace auglens::python {

/// What a Python file says, as far as that can be told without running it.
struct Module {
    /// Those at the top level, as they are at the end.
    std::map<std::string, Known> variables;

    struct Call {
        /// After what holds it, such as "get_transforms.train"; unique in the module.
        std::string name;
        Known value;
    };
    /// The outermost calls of the wanted classes, in the order of their lines.
    std::vector<Call> calls;
};

/// Statements that it does not understand are passed over, and a variable that one of them may
/// change becomes unknown. `given` takes the place of variables. Throws Error only if the text is
/// not Python.
Module readModule(std::string_view source, const Value& given = {},
                  bool (*isWanted)(std::string_view fullName) = nullptr);

/// The variables of an mmengine config, by name, after what its statements do to them in place.
/// `base` is what `_base_` holds, which they may change too. What is unknown has a stand-in.
Value readConfig(std::string_view source, const Value& given, Value& base);

/// The value of one expression, which may name the libraries' constants. Throws Error if it is not
/// known.
Value evaluateText(std::string_view expression);

} // namespace auglens::python
