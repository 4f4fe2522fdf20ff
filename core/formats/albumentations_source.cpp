#include "core/formats/albumentations_source.h"

#include "core/formats/albumentations_config.h"
#include "core/formats/python_calls.h"
#include "core/formats/python_support.h"
#include "core/support/text.h"
#include "core/transforms/albumentations/migration.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens {
namespace {

using namespace python;

/// "albumentations.Blur", whichever of the library's modules it was imported from.
std::string typeOf(std::string_view fullName) {
    if (const std::string lookUp = fmt("albumentations.{}.", albumentationsRegistry);
        fullName.starts_with(lookUp))
        return std::string(fullName.substr(lookUp.size()));
    return fullName.starts_with("albumentations.")
               ? fmt("albumentations{}", fullName.substr(fullName.rfind('.')))
               : std::string(fullName);
}

/// The call as A.save would have written it.
Value savedForm(const Value& call, bool isVersion1) {
    requireCall(call);
    const std::string type = isAlbumentationsCompose(call[classKey].text())
                                 ? "albumentations.Compose"
                             : isFlipCall(call) ? std::string(flipType)
                                                : typeOf(call[classKey].text());

    const Transform* transform = findTransform(type);
    // A class that is gone can only be meant as version 1 had it.
    std::vector<std::string> names;
    if ((isVersion1 || !transform) && libraryOf(type) == "albumentations")
        names = albumentations::argumentsInVersion1(shortName(type));
    if (transform && names.empty()) {
        names = argumentNames(transform->schema);
        if (type == "albumentations.Compose") // our schema lists p last, for the panel
            std::rotate(names.begin() + 4, names.end() - 1, names.end());
        if (type == "albumentations.OneOrOther")
            names.insert(names.begin(), {"first", "second"});
    }
    Value saved = argumentsOf(call, names.empty() ? nullptr : &names);
    if (type == "albumentations.OneOrOther" && saved["transforms"].isNull())
        saved.set("transforms", Value::List{saved["first"], saved["second"]});
    if (type == "albumentations.OneOrOther")
        for (const char* name : {"first", "second"})
            saved.erase(name);

    Value::List children;
    const Value inner = saved["transforms"];
    for (const Value& child : inner.find(classKey) ? std::span(&inner, 1) : std::span(inner.list()))
        children.push_back(savedForm(child, isVersion1));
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

Pipeline fromAlbumentationsCall(const Value& call, bool isVersion1) {
    return fromAlbumentations(Value::Map{{"transform", savedForm(call, isVersion1)}},
                              MissingP::ClassDefault);
}

} // namespace auglens
