// The private half of the Python module; auglens/ has the public one.

#include "app/python/runner.h"
#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/devices.h"
#include "core/formats/export.h"
#include "core/formats/json.h"
#include "core/support/text.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>

using namespace auglens;
using namespace auglens::python_module;

NB_MODULE(_engine, module) {
    // A loader has a process for each core, and a batch spreads its samples itself.
    setCpuThreads(1);
    module.attr("version") = AUGLENS_VERSION;
    const nb::exception<Error> error(module, "Error", PyExc_ValueError);
    module.def("set_plugin_folder", setPluginFolder);
    module.def("read", [](const Path& file, const std::string& library, const std::string& select,
                          int libraryVersion, const std::string& values) {
        if (!library.empty() && !std::ranges::contains(formatNames(), library))
            throw Error("“library” must be one of " + join(formatNames()) + '.');
        const Imported imported =
            importPipeline(file, {library, select, parseJson(values), libraryVersion});
        return std::pair(nativeText(imported.pipeline, Syntax::Json), imported.notes);
    });
    nb::class_<Runner>(module, "Runner")
        .def(nb::init<const std::string&>())
        .def("describe", &Runner::describe)
        .def("run", &Runner::run)
        .def("run_batch", &Runner::runBatch);
}
