#include "core/backends/torch/schedule.h"
#include "core/backends/torch/transfer.h"
#include "core/ops/backend.h"

#include <ATen/Context.h>
#include <ATen/ops/stack.h>
#include <c10/core/InferenceMode.h>

#include <cstring>

namespace auglens::libtorch {
namespace {

/// LibTorch appends a C++ stack to its messages.
template <class Work>
auto withPlainErrors(const std::string& device, Work work) {
    try {
        const c10::InferenceMode noGradients;
        return work();
    } catch (const c10::Error& error) {
        throw std::runtime_error(device + " failed: " + error.what_without_backtrace());
    }
}

/// With a leading crop done on the host, so that there is less to send.
Job cropped(const Job& job) {
    const auto* crop = job.ops.empty() ? nullptr : std::get_if<op::Crop>(job.ops.data());
    return crop ? Job{job.input.region(crop->x, crop->y, crop->width, crop->height),
                      job.ops.subspan(1)}
                : job;
}

/// Of its input, and of its result.
std::int64_t largestArea(const Job& job) {
    const ImageInfo& start = job.input.info();
    ImageInfo end = start;
    for (const Op& op : job.ops)
        end = infoAfter(op, end);
    return std::max(std::int64_t{start.width} * start.height, std::int64_t{end.width} * end.height);
}

class Resident final : public DeviceArray {
public:
    Resident(Tensor tensor, DType dtype) : m_tensor(std::move(tensor)), m_dtype(dtype) {}

    HostArray download() const override {
        const auto host = std::make_shared<Tensor>(m_tensor.cpu().contiguous());
        return {host->sizes().vec(), m_dtype, {host, static_cast<std::byte*>(host->data_ptr())}};
    }

    void* address() const override { return m_tensor.data_ptr(); }

private:
    Tensor m_tensor;
    DType m_dtype;
};

class TorchBackend final : public Backend {
public:
    explicit TorchBackend(const std::string& name)
        : m_name(name), m_device(name == "torch:cpu" ? "cpu" : name) {}

    std::string name() const override { return m_name; }

    bool hasKernel(const Op& op) const override {
        const auto* grey = std::get_if<op::Grey>(&op);
        return !(grey && grey->method == op::Grey::Method::Principal) &&
               !std::holds_alternative<op::Inpaint>(op) && !std::holds_alternative<op::Codec>(op);
    }

    std::vector<Image> run(std::span<const Job> jobs) const override {
        std::vector<Image> results;
        runAll(jobs, [&](std::size_t index, const std::vector<Run>& runs) {
            for (const Run& run : runs) {
                const Job& job = jobs[index++];
                results.push_back(job.ops.empty() ? job.input : download(run.image, run.info));
            }
        });
        return results;
    }

    std::shared_ptr<DeviceArray> runStacked(std::span<const Job> jobs,
                                            const ImageInfo& each) const override {
        Tensor stacked;
        runAll(jobs, [&](std::size_t first, const std::vector<Run>& runs) {
            std::vector<std::int64_t> shape = each.shape();
            shape.insert(shape.begin(), std::ssize(jobs));
            if (first == 0)
                stacked = runs[0].image.new_empty(shape, scalarTypeOf(each.dtype));
            std::vector<Tensor> images;
            images.reserve(runs.size());
            for (const Run& run : runs)
                images.push_back(each.layout == Layout::CHW  ? run.image.permute({2, 0, 1})
                                 : each.layout == Layout::HW ? run.image.squeeze(2)
                                                             : run.image);
            Tensor part = stacked.narrow(0, static_cast<std::int64_t>(first), std::ssize(runs));
            if (each.dtype == DType::Float32)
                at::stack_out(part, images);
            else
                part.copy_(at::stack(images));
        });
        return std::make_shared<Resident>(stacked, each.dtype);
    }

    std::shared_ptr<DeviceArray> upload(const HostArray& array) const override {
        return withPlainErrors(m_name, [&] {
            const at::ScalarType type = scalarTypeOf(array.dtype);
            const Tensor view =
                at::from_blob(array.data.get(), array.shape, at::TensorOptions(type));
            return std::make_shared<Resident>(
                view.to(m_device, type, /*non_blocking=*/false, /*copy=*/true), array.dtype);
        });
    }

private:
    /// In groups that fit a processor's cache, or fill a GPU. `take` gets each with its first
    /// index.
    template <class Take>
    void runAll(std::span<const Job> jobs, const Take& take) const {
        const std::int64_t mostPixels = std::int64_t{1} << (m_device.is_cpu() ? 20 : 25);
        withPlainErrors(m_name, [&] {
            for (std::size_t next = 0; next < jobs.size();) {
                const std::size_t first = next;
                std::vector<Image> inputs;
                std::vector<Run> runs;
                for (std::int64_t pixels = 0; next < jobs.size() && pixels < mostPixels; ++next) {
                    const Job job = cropped(jobs[next]);
                    inputs.push_back(job.input);
                    runs.push_back({{}, job.input.info(), job.ops});
                    pixels += largestArea(job);
                }
                for (std::size_t index = 0; Tensor& image : onDevice(inputs, m_device))
                    runs[index++].image = std::move(image);
                finish(runs);
                take(first, runs);
            }
        });
    }

    std::string m_name;
    at::Device m_device;
};

class TorchPlugin final : public Plugin {
public:
    std::vector<Device> devices() const override {
        std::vector<Device> all{
            {.name = "torch:cpu", .available = true, .description = "LibTorch on the CPU"}};
        const auto& cuda = at::detail::getCUDAHooks();
        if (at::hasCUDA()) {
            all.push_back({.name = "cuda",
                           .available = true,
                           .description = cuda.hasCuDNN() ? "NVIDIA GPU" : "NVIDIA GPU, no cuDNN",
                           .automatic = cuda.hasCuDNN()});
            for (int index = 0; index < cuda.deviceCount(); ++index)
                all.push_back({.name = "cuda:" + std::to_string(index),
                               .available = true,
                               .description = "NVIDIA GPU " + std::to_string(index)});
        } else {
            all.push_back({.name = "cuda",
                           .reason = cuda.hasCUDART()
                                         ? "no NVIDIA GPU with a working driver was found"
                                         : "this LibTorch has no CUDA; to use your own PyTorch, "
                                           "run auglens-build-plugin or ./run plugin"});
        }
        if (at::hasMPS())
            all.push_back(
                {.name = "mps", .available = true, .description = "Apple GPU", .automatic = true});
        else
            all.push_back(
                {.name = "mps", .reason = "it needs a Mac, and a LibTorch built with MPS"});
        return all;
    }

    std::shared_ptr<Backend> open(const std::string& name) const override {
        return std::make_shared<TorchBackend>(name);
    }
};

} // namespace
} // namespace auglens::libtorch

/// Null if the caller was built from other op headers.
extern "C" C10_EXPORT const auglens::Plugin* auglensPlugin(const char* digest) {
    static const auglens::libtorch::TorchPlugin plugin;
    return std::strcmp(digest, AUGLENS_OPS_DIGEST) == 0 ? &plugin : nullptr;
}
