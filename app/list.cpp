#include "app/commands.h"
#include "app/console.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

namespace auglens::app {

int runList(const Options& options) {
    Value::List described;
    for (const Transform& transform : catalogue()) {
        const Schema& schema = transform.schema;
        if (options.json) {
            described.push_back(toValue(schema));
            continue;
        }
        printLine(fmt("{}  {}", schema.type, schema.summary));
        for (const Param& param : schema.params)
            printLine(fmt("    {:<22} {}", param.name,
                          param.required ? "(required)" : toYamlLine(param.initial)));
    }
    if (options.json)
        printJson(described);
    return 0;
}

} // namespace auglens::app
