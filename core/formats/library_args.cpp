#include "core/formats/library_args.h"

#include "core/formats/python_writer.h"
#include "core/transforms/catalogue.h"

namespace auglens {
namespace {

using Kind = Param::Kind;

Value asTuple(const Param& param, const Value& value) {
    if (param.whole && value.isWhole())
        return value.integer();
    Value::List items;
    for (const Value& item : value.list())
        items.push_back(asTuple(param, item));
    Value::Map axes;
    for (const auto& [axis, range] : value.map())
        axes.emplace_back(axis, asTuple(param, range));
    return value.isList() ? Value::tuple(items) : value.isMap() ? Value(axes) : value;
}

Value asFloats(const Value& value) {
    Value::List items;
    for (const Value& item : value.list())
        items.push_back(asFloats(item));
    return value.isNumber()  ? Value(value.number())
           : value.isTuple() ? Value::tuple(items)
                             : Value(items);
}

Value forLibrary(const Param& param, const Value& value) {
    if (value.isNull() || !faultIn(param, value).empty())
        return value;
    if (param.adjust && rangeOf(param, value) != rangeAsGiven(param, value))
        return asTuple(param, pairOf(rangeOf(param, value).low, rangeOf(param, value).high));
    if (param.kind == Kind::Choice && value.isWhole())
        return value.integer();
    if (param.kind == Kind::Range &&
        value.list().size() > 2) { // a list in it may differ from a tuple
        Value::List items;
        for (const Value& item : value.list())
            items.push_back(item.list().size() == 2 || !item.isList() ? asTuple(param, item)
                                                                      : item.list());
        return Value::tuple(items);
    }
    if (param.needsFloats)
        return asFloats(param.kind == Kind::Numbers ? asTuple(param, value)
                        : value.isList()            ? value.list()
                                                    : value);
    if (param.isList || (param.kind == Kind::Choice && value.isList()))
        return value.list();
    if (param.innerTuples && value.isMap())
        return asTuple(param, value);
    if (param.innerTuples && value.isList()) {
        Value::List items;
        for (const Value& item : value.list())
            items.push_back(asTuple(param, item));
        return items;
    }
    return param.kind == Kind::Data || param.kind == Kind::Record ? value : asTuple(param, value);
}

} // namespace

Value libraryArgs(const Stage& stage) {
    const Transform* transform = findTransform(stage.type);
    if (!transform)
        return stage.args;
    Value::Map args;
    for (const Param& param : transform->schema.params) {
        if (const Value* given = stage.args.find(param.name))
            args.emplace_back(param.name, forLibrary(param, *given));
        else if (param.name == "p" &&
                 param.initial.isNumber()) // the library's loader takes a missing p as 0.5
            args.emplace_back(param.name, param.initial);
    }
    for (const auto& entry : stage.args.map())
        if (!transform->schema.param(entry.first))
            args.push_back(entry);
    return args;
}

std::string libraryCode(const Param* param, const Value& value) {
    return param && !param->constants.empty() ? python::constantOr(param->constants, value)
                                              : python::literal(value);
}

} // namespace auglens
