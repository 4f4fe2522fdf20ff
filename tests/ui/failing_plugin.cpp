// A device that is out of memory whenever it is asked for anything.

#include "core/ops/backend.h"

#include <stdexcept>

using namespace auglens;

namespace {

[[noreturn]] void fail() {
    throw std::runtime_error("cuda failed: CUDA out of memory");
}

struct FullDevice : Backend {
    std::string name() const override { return "cuda"; }
    bool hasKernel(const Op&) const override { return true; }
    std::vector<Image> run(std::span<const Job>) const override { fail(); }
    std::shared_ptr<DeviceArray> runStacked(std::span<const Job>, const ImageInfo&) const override {
        fail();
    }
    std::shared_ptr<DeviceArray> upload(const HostArray&) const override { fail(); }
};

struct FailingPlugin : Plugin {
    std::vector<Device> devices() const override { return {{.name = "cuda", .available = true}}; }
    std::shared_ptr<Backend> open(const std::string&) const override {
        return std::make_shared<FullDevice>();
    }
};

} // namespace

extern "C" const Plugin* auglensPlugin(const char*) {
    static const FailingPlugin plugin;
    return &plugin;
}
