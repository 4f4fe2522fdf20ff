#include "core/backends/devices.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <algorithm>
#include <cstdlib>
#include <expected>

#include <dlfcn.h>

namespace auglens {
namespace {

using LoadedPlugin = std::expected<const Plugin*, std::string>;

Path& pluginFolder() {
    static Path folder = installationRoot() / "lib";
    return folder;
}

/// The one that the environment names, or else the user's own build, or else ours.
Path pluginFile() {
    if (const char* chosen = std::getenv("AUGLENS_TORCH_PLUGIN"))
        return std::filesystem::absolute(chosen);
    const char* data = std::getenv("XDG_DATA_HOME");
    const char* home = std::getenv("HOME");
    const Path own =
        (data && *data != '\0' ? Path(data) : Path(home ? home : "/") / ".local" / "share") /
        "auglens" / "plugins" / AUGLENS_OPS_DIGEST / AUGLENS_PLUGIN_FILE;
    std::error_code absent;
    return std::filesystem::exists(own, absent) ? own : pluginFolder() / AUGLENS_PLUGIN_FILE;
}

LoadedPlugin loadPlugin() {
    const Path file = pluginFile();
    if (std::error_code absent;
        !std::filesystem::exists(file, absent) && !std::getenv("AUGLENS_TORCH_PLUGIN"))
        return std::unexpected("it needs the plug-in: run auglens-build-plugin with your PyTorch, "
                               "or unpack the auglens-torch archive over this one");
    // Never closed: images that it made may outlive any owner that we could give it.
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = library ? dlsym(library, "auglensPlugin") : nullptr;
    if (!entry)
        return std::unexpected(fmt("the LibTorch plug-in did not load ({}); docs/devices.md says "
                                   "how to build it",
                                   std::string(dlerror())));
    const Plugin* plugin =
        reinterpret_cast<const Plugin* (*)(const char*)>(entry)(AUGLENS_OPS_DIGEST);
    if (!plugin)
        return std::unexpected(
            fmt("{} was built for another version of AugLens; build it again", file.string()));
    return plugin;
}

const LoadedPlugin& plugin() {
    static const LoadedPlugin loaded = loadPlugin();
    return loaded;
}

} // namespace

void setPluginFolder(const Path& folder) {
    pluginFolder() = folder;
}

Device cpuDevice() {
    return {.name = "cpu", .available = true, .description = fmt("CPU ({})", simdTarget())};
}

std::vector<Device> listDevices() {
    std::vector<Device> devices{cpuDevice()};
    if (plugin())
        devices.append_range((*plugin())->devices());
    else
        for (const char* name : {"torch:cpu", "cuda", "mps"})
            devices.push_back({.name = name, .reason = plugin().error()});
    devices.push_back(
        {.name = "auto", .available = true, .description = "picks " + automaticDevice(devices)});
    return devices;
}

std::string automaticDevice(const std::vector<Device>& devices) {
    for (const char* preferred : {"mps", "cuda"}) {
        const auto found = std::ranges::find(devices, preferred, &Device::name);
        if (found != devices.end() && found->available && found->automatic)
            return preferred;
    }
    return "cpu";
}

std::shared_ptr<const Backend> openDevice(const std::string& name) {
    if (name == "cpu")
        return cpuBackend();
    const std::vector<Device> devices = listDevices();
    if (name == "auto")
        return openDevice(automaticDevice(devices));

    std::vector<std::string> names;
    std::vector<std::string> available;
    std::string reason;
    for (const Device& device : devices) {
        if (device.name == name && device.available)
            return (*plugin())->open(name);
        if (device.name == name || name.starts_with(device.name + ":"))
            reason = device.available ? "there is no GPU of that index" : device.reason;
        names.push_back(device.name);
        if (device.available)
            available.push_back(device.name);
    }
    if (reason.empty())
        throw Error(fmt("There is no device “{}”.{} Available: {}.", name, suggestion(name, names),
                        join(available)));
    throw Error(
        fmt("The device “{}” is missing: {}. Available: {}.", name, reason, join(available)));
}

} // namespace auglens
