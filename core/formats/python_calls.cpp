#include "core/formats/python_calls.h"

#include "core/formats/library_args.h"
#include "core/formats/python_writer.h"
#include "core/pipeline/edits.h"
#include "core/pipeline/input.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens::python {

void refuse(const Value& where, const std::string& why) {
    throw Error(fmt("line {}: {}", where.line(), why));
}

Value argumentsOf(const Value& call, const std::vector<std::string>* names) {
    Value arguments = Value::Map();
    const Value::List& positional = call[positionalKey].list();
    if (names && positional.size() > names->size())
        refuse(call, fmt("{} takes at most {}", call[classKey].text(),
                         counted(names->size(), "argument")));
    for (std::size_t index = 0; names && index < positional.size(); ++index)
        arguments.set((*names)[index], positional[index]);
    for (const auto& [name, value] : call.map()) {
        if (arguments.find(name))
            refuse(call, fmt("“{}” is given both by its place and by its name", name));
        if (name != classKey && !(names && name == positionalKey))
            arguments.set(name, value);
    }
    return arguments;
}

std::vector<std::string> namesOf(const std::vector<Param>& params) {
    std::vector<std::string> names(params.size());
    std::ranges::transform(params, names.begin(), &Param::name);
    return names;
}

void requireNoCalls(const Value& value) {
    if (value.find(classKey))
        refuse(value,
               fmt("{}(…) cannot be worked out without running the file; write the value itself",
                   value[classKey].text()));
    std::ranges::for_each(value.list(), requireNoCalls);
    std::ranges::for_each(value.map(), requireNoCalls, &Value::Map::value_type::second);
}

void requireCall(const Value& value) {
    if (!value.find(classKey))
        refuse(value, fmt("{} is not a transform", brief(value)));
}

std::vector<std::string> argumentNames(const Schema& schema) {
    std::vector<std::string> names = namesOf(schema.params);
    if (schema.isContainer)
        names.insert(names.begin(), "transforms");
    return names;
}

std::string
stageCall(std::string_view function, const Stage& stage, std::string (*childCode)(const Stage&),
          const std::function<std::string(const std::string&, const Value&)>& argumentCode) {
    std::vector<std::string> arguments;
    Value args = libraryArgs(stage);
    for (const Value& positional : args[positionalKey].list())
        arguments.push_back(literal(positional));
    args.erase(positionalKey);
    if (holdsStages(stage)) {
        std::vector<std::string> children(stage.stages.size());
        std::ranges::transform(stage.stages, children.begin(), childCode);
        const bool isFirst = findTransform(stage.type) && stage.type != "albumentations.OneOrOther";
        arguments.push_back((isFirst ? "" : "transforms=") + listLines(children));
    }
    for (const auto& [key, value] : args.map())
        arguments.push_back(keyword(key, argumentCode(key, value)));
    return call(function, arguments);
}

std::string heading(std::string_view library, const Pipeline& pipeline,
                    const std::vector<std::string>& ownNames) {
    constexpr std::array expected{"8-bit RGB", "8-bit BGR", "8-bit grey", "unconverted"};
    return fmt("# For {}, on {} images.\n{}", library,
               expected[static_cast<int>(InputSpec::from(pipeline.input).color)],
               ownNames.empty() ? ""
                                : fmt("# Import or define your own {} first.\n", join(ownNames)));
}

} // namespace auglens::python
