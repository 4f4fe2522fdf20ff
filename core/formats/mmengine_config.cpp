#include "core/formats/mmengine_config.h"

#include "core/formats/json.h"
#include "core/formats/python_reader.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <algorithm>
#include <cstdlib>

namespace auglens {
namespace {

namespace fs = std::filesystem;

constexpr int mostFiles = 100;
constexpr std::string_view deleteKey = "_delete_";

/// Dicts merge key by key, unless `_delete_` says otherwise; all else replaces.
Value merged(Value base, const Value& own) {
    for (auto [key, value] : own.map()) {
        const bool replaces =
            !base[key].isMap() || value[deleteKey] == Value(true) || value.find(python::unknownKey);
        if (value.isMap())
            value.erase(deleteKey);
        base.set(key, value.isMap() && !replaces ? merged(base[key], value) : value);
    }
    return base;
}

/// "mmdet::x.py" is in that package, which is looked for beside the config and in the active
/// environment.
Path packagedFile(const std::string& name, const Path& folder) {
    const std::string package = name.substr(0, name.find("::"));
    std::vector<Path> places;
    for (Path place = folder; place.has_relative_path(); place = place.parent_path())
        places.push_back(place);
    for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        const char* prefix =
            std::getenv(variable); // NOLINT(concurrency-mt-unsafe): nothing sets any
        std::error_code absent;
        for (const auto& entry :
             fs::directory_iterator(prefix ? Path(prefix) / "lib" : Path(), absent))
            if (entry.path().filename().string().starts_with("python"))
                places.push_back(entry.path() / "site-packages");
    }
    for (const Path& place : places)
        if (const Path configs = place / package / ".mim" / "configs"; fs::is_directory(configs))
            return configs / name.substr(package.size() + 2);
    throw Error(
        fmt("the base “{}” is in the package {}. Start AugLens in the environment that has it",
            name, package));
}

/// Stand-ins hold only a line, which is of no use without its file.
Value withFileNamed(const Value& value, const Path& file) {
    if (const std::string& reason = value[python::unknownKey].text(); reason.starts_with("line "))
        return python::standInFor(python::Unknown(fmt("{}, {}", file.filename().string(), reason),
                                                  value[python::unknownNameKey].text()));
    return withEach(value, [&](const Value& inner) { return withFileNamed(inner, file); });
}

class Resolver {
public:
    explicit Resolver(const Value& given) : m_given(given) {}

    Value resolve(const std::string& source, const Path& file) {
        const bool isPython = file.empty() || suffixOf(file) == ".py";
        if (isPython && source.contains("with read_base():"))
            throw Error("this config imports its bases with read_base(), which AugLens cannot "
                        "follow. Open the config that "
                        "training has dumped into its work_dir");
        Value base = Value::Map();
        Value own = isPython                    ? python::readConfig(source, m_given, base)
                    : suffixOf(file) == ".json" ? parseJson(source)
                                                : parseYaml(source).value;
        const Value names = own["_base_"];
        python::requireKnown(names);
        base = Value::Map();
        m_chain.push_back(file.empty() ? file : fs::weakly_canonical(file));
        for (const Value& name : itemsOf(names)) {
            const Value inherited = resolveBase(name.text(), file);
            for (const auto& [key, value] : inherited.map()) {
                if (base.find(key) && !key.starts_with('_'))
                    throw Error(fmt("two of its bases set “{}”, which mmengine refuses", key));
                base.set(key, value);
            }
        }
        m_chain.pop_back();
        if (isPython && !names.isNull())
            own = python::readConfig(source, m_given, base);
        if (own.isMap())
            own.erase("_base_");
        return merged(std::move(base), own);
    }

private:
    Value resolveBase(const std::string& name, const Path& child) {
        if (child.empty())
            throw Error(
                "pasted text has no folder in which to find its “_base_”. Open the file instead");
        const Path folder = fs::absolute(child).parent_path();
        const Path file = name.contains("::") ? packagedFile(name, folder) : folder / name;
        if (std::ranges::contains(m_chain, fs::weakly_canonical(file)))
            throw Error(fmt("the base “{}” inherits from itself", name));
        if (++m_files > mostFiles)
            throw Error(fmt("the config has more bases than the limit of {}", mostFiles));
        try {
            return withFileNamed(resolve(readText(file, largestConfig), file), file);
        } catch (const Error& error) {
            const std::string_view cause = error.what();
            throw Error(cause.starts_with("in the base")
                            ? error.what()
                            : fmt("in the base {}: {}", file.lexically_normal().string(), cause));
        }
    }

    const Value& m_given;
    std::vector<Path> m_chain;
    int m_files = 0;
};

} // namespace

Value resolveConfig(const std::string& source, const Path& file, const Value& given) {
    return Resolver(given).resolve(source, file);
}

} // namespace auglens
