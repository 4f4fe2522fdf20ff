#include "core/formats/pipeline_file.h"

#include "core/pipeline/args.h"
#include "core/pipeline/input.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <set>

namespace auglens {
namespace {

[[noreturn]] void refuse(const Value& where, const std::string& message) {
    throw Error(where.line() > 0 ? fmt("line {}: {}", where.line(), message) : message);
}

// YAML and JSON have no tuples, and a stage that we do not know may need them. So the file lists
// the paths of those among its arguments, such as "scales/0".

void findTuples(const Value& value, const std::string& path, Value::List& paths) {
    if (value.isTuple())
        paths.emplace_back(path.substr(1));
    for (std::size_t i = 0; i < value.list().size(); ++i)
        findTuples(value.list()[i], fmt("{}/{}", path, i), paths);
    for (const auto& [key, item] : value.map())
        findTuples(item, fmt("{}/{}", path, key), paths);
}

Value withTuples(const Value& value, const std::string& path, const std::set<std::string>& paths) {
    if (value.isMap()) {
        Value::Map entries;
        for (const auto& [key, item] : value.map())
            entries.emplace_back(key, withTuples(item, fmt("{}/{}", path, key), paths));
        return entries;
    }
    if (!value.isList())
        return value;
    Value::List items;
    for (const Value& item : value.list())
        items.push_back(withTuples(item, fmt("{}/{}", path, items.size()), paths));
    return paths.contains(path.substr(1)) ? Value::tuple(std::move(items))
                                          : Value(std::move(items));
}

Value mapIn(const Value& value, std::string_view key) {
    if (!value.isMap() && !value.isNull())
        refuse(value, fmt("“{}” must be a map of names to values, not {}", key, brief(value)));
    return value.map();
}

std::vector<std::string> namesIn(const Value& value, std::string_view key) {
    if (value.isText())
        return {value.text()};
    if (!value.isNull() && !(value.isList() && std::ranges::all_of(value.list(), &Value::isText)))
        refuse(value, fmt("“{}” must be a list of names, not {}", key, brief(value)));
    std::vector<std::string> names;
    for (const Value& name : value.list())
        names.push_back(name.text());
    return names;
}

bool isStageList(const Value& value) {
    const auto hasType = [](const Value& item) { return item["type"].isText(); };
    return value.isList() && std::ranges::all_of(value.list(), hasType);
}

/// Reads a key that describes the stage itself; false for an argument.
bool readOwnKey(Stage& stage, const std::string& key, const Value& value) {
    if (key == "id") {
        if (!value.isText() && !value.isInteger() && !value.isNull())
            refuse(value, fmt("“id” must be a name, not {}", brief(value)));
        stage.id = value.isInteger() ? brief(value) : value.text();
    } else if (key == "enabled") {
        if (!value.isBool())
            refuse(value, fmt("“enabled” must be true or false, not {}", brief(value)));
        stage.enabled = value.boolean();
    } else if (key == "pin") {
        stage.pin = mapIn(value, key);
    } else if (key == "allow") {
        stage.allow = namesIn(value, key);
    } else if (key == "stages" || (key == "transforms" && isStageList(value))) {
        stage.stages.append_range(stagesFrom(value));
    } else {
        return key == "type" || key == "args" || key == "tuples";
    }
    return true;
}

Stage stageFrom(const Value& value) {
    if (!value.text().empty())
        return {.type = value.text(), .line = value.line()};
    if (value["type"].text().empty())
        refuse(value, fmt("a stage needs a “type”, such as albumentations.Blur, but this is {}",
                          brief(value)));
    Stage stage{.type = value["type"].text(), .line = value.line()};
    const Value nested = mapIn(value["args"], "args");
    const std::vector<std::string> nestedKeys = nested.keys();
    const std::set<std::string_view> taken(nestedKeys.begin(), nestedKeys.end());
    Value::Map args = nested.map();
    for (const auto& [key, item] : value.map()) {
        if (readOwnKey(stage, key, item))
            continue;
        if (taken.contains(key))
            refuse(item, fmt("“{}” is given both in “args” and beside it; remove one", key));
        args.emplace_back(key, item);
    }
    stage.args = std::move(args);

    std::set<std::string> tuples;
    for (const std::string& path : namesIn(value["tuples"], "tuples"))
        tuples.insert(path);
    if (!tuples.empty())
        stage.args = withTuples(stage.args, "", tuples);
    return stage;
}

Value stagesToValue(const std::vector<Stage>& stages) {
    Value::List list;
    for (const Stage& stage : stages) {
        Value entry = Value::Map{{"type", stage.type}, {"id", stage.id}};
        if (!stage.args.map().empty())
            entry.set("args", stage.args);
        Value::List tuples;
        if (!findTransform(stage.type))
            findTuples(stage.args, "", tuples);
        if (!tuples.empty())
            entry.set("tuples", std::move(tuples));
        if (!stage.pin.map().empty())
            entry.set("pin", stage.pin);
        if (!stage.enabled)
            entry.set("enabled", false);
        if (!stage.allow.empty())
            entry.set("allow", Value::listOf(stage.allow));
        if (!stage.stages.empty())
            entry.set("stages", stagesToValue(stage.stages));
        list.push_back(std::move(entry));
    }
    return list;
}

void requireKnownVersion(const Value& version) {
    if (version.isNumber() && version.number() > formatVersion)
        refuse(version, fmt("this file has format version {}, and this AugLens reads up to {}; "
                            "update AugLens",
                            brief(version), formatVersion));
    if (version != Value(formatVersion) && version != Value(std::to_string(formatVersion)))
        refuse(version, fmt("“auglens” must be the format version, {}, not {}", formatVersion,
                            brief(version)));
}

} // namespace

std::vector<Stage> stagesFrom(const Value& value) {
    if (value.isNull())
        return {};
    if (!value.isList())
        return {stageFrom(value)};
    std::vector<Stage> stages;
    for (const Value& item : value.list())
        stages.push_back(stageFrom(item));
    return stages;
}

Pipeline pipelineFrom(const Value& document) {
    if (const Value* version = document.find("auglens"))
        requireKnownVersion(*version);
    const std::vector<std::string> known{"auglens", "seed", "input", "stages"};
    for (const auto& [key, value] : document.map())
        if (!std::ranges::contains(known, key))
            refuse(value, fmt("a pipeline has no “{}”; it has {}.{}", key, join(known),
                              suggestion(key, known)));

    const Value& seed = document["seed"];
    if (!seed.isNull() && !seed.isWhole())
        refuse(seed, fmt("“seed” must be a whole number, not {}", brief(seed)));
    Pipeline pipeline{seed.isNull() ? 0 : seed.integer(), mapIn(document["input"], "input")};
    for (const char* key : {"color", "exif"}) {
        const std::string word = lowered(pipeline.input[key].text());
        if (!word.empty())
            pipeline.input.set(key, word == "grey" ? "gray" : word);
    }
    if (const auto problems = validateArgs(inputSchema().params, pipeline.input); !problems.empty())
        refuse(document["input"], "in “input”: " + problems.front().message);
    pipeline.stages = stagesFrom(document["stages"]);
    return pipeline;
}

Value toValue(const Pipeline& pipeline) {
    Value document = Value::Map{{"auglens", formatVersion}, {"seed", pipeline.seed}};
    if (!pipeline.input.map().empty())
        document.set("input", pipeline.input);
    document.set("stages", stagesToValue(pipeline.stages));
    return document;
}

} // namespace auglens
