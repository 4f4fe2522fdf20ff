#include "core/backends/torch/color_kernels.h"
#include "core/backends/torch/histogram_kernels.h"
#include "core/backends/torch/sampling_kernels.h"
#include "core/backends/torch/spatial_kernels.h"
#include "core/ops/backend.h"

#include <ATen/Context.h>
#include <c10/core/InferenceMode.h>

#include <cstring>

namespace auglens::libtorch {
namespace {

at::ScalarType scalarTypeOf(DType dtype) {
    return std::array{at::kByte, at::kUInt16, at::kFloat, at::kDouble}[static_cast<int>(dtype)];
}

/// A view of the image's own memory, in HWC order whatever its layout.
Tensor hostView(const Image& image) {
    const ImageInfo& info = image.info();
    const auto row = static_cast<std::int64_t>(image.rowBytes() / bytesOf(info.dtype));
    using Strides = std::array<std::int64_t, 3>;
    return at::from_blob(image.data(), {info.height, info.width, info.channels},
                         info.layout == Layout::CHW ? Strides{row, 1, row * info.height}
                                                    : Strides{row, info.channels, 1},
                         at::TensorOptions(scalarTypeOf(info.dtype)));
}

/// Bytes cross the bus as bytes. Devices may lack uint16 and float64, so the host converts those.
at::ScalarType travelsAs(DType dtype) {
    return dtype == DType::UInt8 ? at::kByte : at::kFloat;
}

Image download(const Tensor& tensor, const ImageInfo& info) {
    Image image(info);
    Tensor target = hostView(image);
    const Tensor source = tensor.to(travelsAs(info.dtype));
    target.copy_(source.scalar_type() == target.scalar_type() ? source : source.cpu());
    return image;
}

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

class Resident final : public DeviceArray {
public:
    Resident(Tensor tensor, DType dtype) : m_tensor(std::move(tensor)), m_dtype(dtype) {}

    HostArray download() const override {
        const auto host = std::make_shared<Tensor>(m_tensor.cpu().contiguous());
        return {host->sizes().vec(), m_dtype, {host, static_cast<std::byte*>(host->data_ptr())}};
    }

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
        for (const Job& job : jobs)
            results.push_back(withPlainErrors(m_name, [&] { return runJob(job); }));
        return results;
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
    Image runJob(const Job& job) const {
        if (job.ops.empty())
            return job.input;
        ImageInfo info = job.input.info();
        Tensor image = hostView(job.input).to(travelsAs(info.dtype)).to(m_device).to(at::kFloat);
        for (Op op : job.ops) {
            if (const auto* measured = std::get_if<op::Measured>(&op))
                op = measureAndResolve(*measured, image, info);
            image = std::visit(
                Overloaded{[&](const op::Measured&) { return image; },
                           [&](const op::Inpaint&) -> Tensor {
                               throw std::logic_error("inpainting has no kernel here");
                           },
                           [&](const op::Codec&) -> Tensor {
                               throw std::logic_error("a codec has no kernel here");
                           },
                           [&](const op::Relayout&) { return image; }, // download() lays it out
                           [&](const auto& other) { return kernel(other, image, info); }},
                op);
            info = infoAfter(op, info);
        }
        return download(image, info);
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
                                         : "this LibTorch has no CUDA; docs/devices.md says how to "
                                           "use your own PyTorch"});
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
