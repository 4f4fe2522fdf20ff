#include "core/backends/cpu/cpu_backend.h"

#include "core/backends/cpu/opencv_kernels.h"
#include "core/backends/cpu/pointwise_chain.h"
#include "core/backends/cpu/value_kernels.h"

#include <opencv2/core/utility.hpp>

#include <dlfcn.h>

namespace auglens {
namespace {

/// Whether all that follows `op` is to put the channels first.
bool isLaidOutNext(const Op& op, const Job& job) {
    const auto* last = std::get_if<op::Relayout>(&job.ops.back());
    return last && last->layout == Layout::CHW && &op + 1 == &job.ops.back();
}

/// Whether the op before `op` made an image that nothing else holds, so it may be painted on.
bool followsOwnCanvas(const Op& op, const Job& job) {
    return &op != job.ops.data() && (std::holds_alternative<op::Pad>((&op)[-1]) ||
                                     std::holds_alternative<op::Overlay>((&op)[-1]));
}

Image runJob(const Job& job) {
    cpu::PointwiseChain chain(job.input);
    for (const Op& op : job.ops) {
        if (const auto* measured = std::get_if<op::Measured>(&op)) {
            const Image input = chain.run();
            chain = cpu::PointwiseChain(input);
            chain.append(
                resolve(*measured, cpu::measure(input, measurementFor(*measured)), input.info()));
        } else if (const auto* pad = std::get_if<op::Pad>(&op); pad && isLaidOutNext(op, job)) {
            // Planes are made of the smaller image, and then need no second pass.
            chain.append(job.ops.back());
            chain = cpu::PointwiseChain(cpu::padPlanes(*pad, chain.run()));
        } else if (const auto* overlay = std::get_if<op::Overlay>(&op);
                   overlay && followsOwnCanvas(op, job)) {
            const Image canvas = chain.run();
            cpu::kernel(*overlay, canvas, canvas);
        } else if (!chain.append(op)) {
            chain = cpu::PointwiseChain(cpu::runWithOpenCv(op, chain.run()));
        }
    }
    return chain.run();
}

class HostResident final : public DeviceArray {
public:
    explicit HostResident(HostArray array) : m_array(std::move(array)) {}
    HostArray download() const override { return m_array; }

private:
    HostArray m_array;
};

class CpuBackend final : public Backend {
public:
    std::string name() const override { return "cpu"; }
    bool hasKernel(const Op&) const override { return true; }

    std::vector<Image> run(std::span<const Job> jobs) const override {
        std::vector<Image> results;
        results.reserve(jobs.size());
        for (const Job& job : jobs)
            results.push_back(runJob(job));
        return results;
    }

    std::shared_ptr<DeviceArray> upload(const HostArray& array) const override {
        return std::make_shared<HostResident>(array);
    }
};

} // namespace

std::shared_ptr<const Backend> cpuBackend() {
    static const auto backend = [] {
        // LLVM's OpenMP, under OpenCV, gives each calling thread helpers that spin for 200 ms after
        // a kernel, on the cores that the other callers need.
        if (void* configure = dlsym(RTLD_DEFAULT, "kmp_set_defaults"))
            reinterpret_cast<void (*)(const char*)>(configure)("KMP_BLOCKTIME=0");
        // Starting the threads takes a while, which would count as the first stage's time.
        cv::parallel_for_({0, 2}, [](const cv::Range&) {});
        return std::make_shared<const CpuBackend>();
    }();
    return backend;
}

void setCpuThreads(int count) {
    cv::setNumThreads(count);
}

} // namespace auglens
