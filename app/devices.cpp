#include "core/backends/devices.h"

#include "app/commands.h"
#include "app/console.h"
#include "core/support/text.h"

namespace auglens::app {

int runDevices(const Options& options) {
    Value::List described;
    for (const Device& device : listDevices()) {
        described.emplace_back(Value::Map{{"name", device.name},
                                          {"available", device.available},
                                          {"reason", device.reason},
                                          {"description", device.description}});
        if (!options.json)
            printLine(fmt("{:<10} {}", device.name,
                          device.available ? device.description : "missing: " + device.reason));
    }
    if (options.json)
        printJson(described);
    return 0;
}

} // namespace auglens::app
