#pragma once

#include "core/formats/python_evaluator.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/schema.h"

/// Between stages and the calls that build them in Python, for every library that has such calls.
namespace auglens::python {

/// Throws Error, starting with the line. So do the next three.
[[noreturn]] void refuse(const Value& where, const std::string& why);
void requireCall(const Value& value);
void requireNoCalls(const Value& value);
/// A call's arguments by name. With no `names`, the positional ones stay as they are.
Value argumentsOf(const Value& call, const std::vector<std::string>* names);

std::vector<std::string> namesOf(const std::vector<Param>& params);
/// In the constructor's order; a container's begin with "transforms".
std::vector<std::string> argumentNames(const Schema& schema);

/// `childCode` writes the stages inside, which come first, and `argumentCode` each named value.
std::string
stageCall(std::string_view function, const Stage& stage, std::string (*childCode)(const Stage&),
          const std::function<std::string(const std::string&, const Value&)>& argumentCode);

/// The comments that open an exported file.
std::string heading(std::string_view library, const Pipeline& pipeline,
                    const std::vector<std::string>& ownNames);

} // namespace auglens::python
