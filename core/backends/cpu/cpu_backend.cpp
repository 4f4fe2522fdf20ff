#include "core/backends/cpu/cpu_backend.h"

#include "core/backends/cpu/early_crops.h"
#include "core/backends/cpu/opencv_kernels.h"
#include "core/backends/cpu/pointwise_chain.h"
#include "core/backends/cpu/value_kernels.h"
#include "core/backends/cpu/windowed.h"
#include "core/ops/buffer_pool.h"
#include "core/support/parallel.h"

#include <opencv2/core/utility.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <cstring>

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

/// Runs a resize or a warp, for no more than a crop after it keeps; null for any other op.
Image runWindowed(const Op& op, const op::Crop* crop, const cpu::PointwiseChain& before) {
    return std::visit(
        [&]<class Kind>(const Kind& each) {
            if constexpr (std::is_same_v<Kind, op::Resize> || std::is_same_v<Kind, op::Warp>) {
                const Image input = before.run();
                const op::Crop window = crop ? *crop : op::Crop{0, 0, each.width, each.height};
                const Image result = cpu::runInWindow(each, input, window);
                return result.isNull() ? cpu::runWithOpenCv(window, cpu::runWithOpenCv(op, input))
                                       : result;
            } else {
                return Image();
            }
        },
        op);
}

/// Runs the first two ops as one, where a kernel can; else null. What `before` has to do is done
/// only once either way.
Image runPair(std::span<const Op> ops, cpu::PointwiseChain& before) {
    if (ops.size() < 2)
        return {};
    const auto input = [&] {
        before = cpu::PointwiseChain(before.run());
        return before.run();
    };
    const auto* resize = std::get_if<op::Resize>(ops.data());
    const auto* thinning = std::get_if<op::Resize>(&ops[1]);
    if (resize && thinning && thinning->interpolation == op::Interpolation::Nearest &&
        thinning->scale == 0)
        return cpu::runThinned(*resize, input(), thinning->width, thinning->height);
    // A letterbox is the same as the warp's own border, which costs nothing.
    const auto* pad = std::get_if<op::Pad>(ops.data());
    const auto* warp = std::get_if<op::Warp>(&ops[1]);
    if (pad && warp && pad->border == op::Border::Constant && pad->fill == warp->fill &&
        !(ops.size() > 2 && isAnyOf<op::Crop>(ops[2])))
        return cpu::runInWindow(*warp, input(), {0, 0, warp->width, warp->height}, *pad);
    return {};
}

Image runInOrder(const Job& job) {
    cpu::PointwiseChain chain(job.input);
    for (std::size_t index = 0; index < job.ops.size(); ++index) {
        const Op& op = job.ops[index];
        const auto* crop =
            index + 1 < job.ops.size() ? std::get_if<op::Crop>(&job.ops[index + 1]) : nullptr;
        if (const auto* measured = std::get_if<op::Measured>(&op)) {
            const Image input = chain.run();
            chain = cpu::PointwiseChain(input);
            chain.append(
                resolve(*measured, cpu::measure(input, measurementFor(*measured)), input.info()));
        } else if (const auto* pad = std::get_if<op::Pad>(&op); pad && isLaidOutNext(op, job)) {
            // Planes are made of the smaller image, and then need no second pass.
            chain.append(job.ops.back());
            chain = cpu::PointwiseChain(cpu::padPlanes(*pad, chain.run()));
        } else if (pad && std::max({pad->left, pad->top, pad->right, pad->bottom}) == 0 &&
                   !(index + 1 < job.ops.size() && isAnyOf<op::Overlay>(job.ops[index + 1]))) {
            continue; // an early crop has left nothing of it
        } else if (const auto* overlay = std::get_if<op::Overlay>(&op);
                   overlay && followsOwnCanvas(op, job)) {
            const Image canvas = chain.run();
            cpu::kernel(*overlay, canvas, canvas);
        } else if (const Image both = runPair(job.ops.subspan(index), chain); !both.isNull()) {
            chain = cpu::PointwiseChain(both);
            ++index;
        } else if (const Image moved = runWindowed(op, crop, chain); !moved.isNull()) {
            chain = cpu::PointwiseChain(moved);
            index += crop ? 1 : 0;
        } else if (!chain.append(op)) {
            chain = cpu::PointwiseChain(cpu::runWithOpenCv(op, chain.run()));
        }
    }
    return chain.run();
}

Image runJob(const Job& job) {
    if (job.ops.size() < 2 || std::ranges::none_of(job.ops.subspan(1), isAnyOf<op::Crop>))
        return runInOrder(job);
    return runInOrder({job.input, cpu::withEarlyCrops(job.input.info(), job.ops)});
}

class HostResident final : public DeviceArray {
public:
    explicit HostResident(HostArray array) : m_array(std::move(array)) {}
    HostArray download() const override { return m_array; }
    void* address() const override { return m_array.data.get(); }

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

    std::shared_ptr<DeviceArray> runStacked(std::span<const Job> jobs,
                                            const ImageInfo& each) const override {
        HostArray array{each.shape(), each.dtype, allocateBuffer(each.byteCount() * jobs.size())};
        array.shape.insert(array.shape.begin(), std::ssize(jobs));
        forEachInParallel(jobs.size(), [&](std::size_t index) {
            std::memcpy(array.data.get() + index * each.byteCount(),
                        runJob(jobs[index]).contiguous().data(), each.byteCount());
        });
        return upload(array);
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
        if (void* configure = dlsym(RTLD_DEFAULT, "kmp_set_defaults");
            configure && cv::getNumThreads() > 1)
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
