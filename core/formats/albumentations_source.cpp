#include "core/formats/albumentations_source.h"

#include "core/formats/albumentations_config.h"
#include "core/formats/python_evaluator.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens {
namespace {

using python::classKey;
using python::positionalKey;

[[noreturn]] void refuse(const Value& where, const std::string& why) {
    throw Error(fmt("line {}: {}", where.line(), why));
}

/// "albumentations.Blur", whichever of the library's modules it was imported from.
std::string typeOf(std::string_view fullName) {
    if (const std::string lookUp = fmt("albumentations.{}.", albumentationsRegistry);
        fullName.starts_with(lookUp))
        return std::string(fullName.substr(lookUp.size()));
    return fullName.starts_with("albumentations.")
               ? fmt("albumentations{}", fullName.substr(fullName.rfind('.')))
               : std::string(fullName);
}

/// A call's arguments by name. With no `names`, the positional ones stay as they are.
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

/// The call as A.save would have written it.
Value savedForm(const Value& call) {
    if (!call.find(classKey))
        refuse(call, fmt("{} is not a transform", brief(call)));
    const std::string type = isAlbumentationsCompose(call[classKey].text())
                                 ? "albumentations.Compose"
                                 : typeOf(call[classKey].text());

    const Transform* transform = findTransform(type);
    std::vector<std::string> names;
    if (transform) {
        names = namesOf(transform->schema.params);
        if (transform->schema.isContainer)
            names.insert(names.begin(), "transforms");
        if (type == "albumentations.Compose") // our schema lists p last, for the panel
            std::rotate(names.begin() + 4, names.end() - 1, names.end());
        if (type == "albumentations.OneOrOther")
            names.insert(names.begin(), {"first", "second"});
    }
    Value saved = argumentsOf(call, transform ? &names : nullptr);
    if (type == "albumentations.OneOrOther" && saved["transforms"].isNull())
        saved.set("transforms", Value::List{saved["first"], saved["second"]});
    if (type == "albumentations.OneOrOther")
        for (const char* name : {"first", "second"})
            saved.erase(name);

    Value::List children;
    const Value inner = saved["transforms"];
    for (const Value& child : inner.find(classKey) ? std::span(&inner, 1) : std::span(inner.list()))
        children.push_back(savedForm(child));
    saved.erase("transforms");
    for (const Param& param :
         transform ? std::span(transform->schema.params) : std::span<const Param>()) {
        if (const std::vector<std::string> fields = namesOf(param.fields);
            saved[param.name].find(classKey) && !fields.empty())
            saved.set(param.name, argumentsOf(saved[param.name], &fields));
    }
    requireNoCalls(saved);
    if (!inner.isNull())
        saved.set("transforms", std::move(children));
    saved.set("__class_fullname__", type.contains('.') ? type : "__main__." + type);
    saved.setLine(call.line());
    return saved;
}

} // namespace

bool isAlbumentationsCompose(std::string_view fullName) {
    return typeOf(fullName) == "albumentations.Compose" ||
           typeOf(fullName) == "albumentations.ReplayCompose";
}

Pipeline fromAlbumentationsCall(const Value& call) {
    return fromAlbumentations(Value::Map{{"transform", savedForm(call)}}, MissingP::ClassDefault);
}

} // namespace auglens
