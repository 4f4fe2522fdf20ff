#pragma once

#include "core/ops/op.h"

#include <span>
#include <string>

namespace auglens {

struct Job {
    Image input;
    std::span<const Op> ops;
};

/// A dense array of any rank in host memory.
struct HostArray {
    std::vector<std::int64_t> shape;
    DType dtype = DType::UInt8;
    std::shared_ptr<std::byte> data;

    std::size_t byteCount() const {
        std::size_t bytes = bytesOf(dtype);
        for (const std::int64_t length : shape)
            bytes *= length;
        return bytes;
    }
};

/// An array that lives on some device.
class DeviceArray {
public:
    virtual ~DeviceArray() = default;
    virtual HostArray download() const = 0;
    /// Of its dense values, in the device's own memory.
    virtual void* address() const = 0;
};

/// Runs ops on one device. Every method may be called from any thread.
class Backend {
public:
    virtual ~Backend() = default;

    /// As `--device` spells it.
    virtual std::string name() const = 0;
    virtual bool hasKernel(const Op& op) const = 0;
    /// One result per job. Every op must have a kernel here.
    virtual std::vector<Image> run(std::span<const Job> jobs) const = 0;
    /// The same for results that are all like `each`, which stay on the device, stacked along a
    /// new first axis.
    virtual std::shared_ptr<DeviceArray> runStacked(std::span<const Job> jobs,
                                                    const ImageInfo& each) const = 0;
    virtual std::shared_ptr<DeviceArray> upload(const HostArray& array) const = 0;

    Image runOne(const Image& input, std::span<const Op> ops) const {
        const Job job{input, ops};
        return run({&job, 1}).front();
    }
};

struct Device {
    std::string name;
    bool available = false;
    /// Why it is missing, and what to do about that.
    std::string reason;
    /// What it is, if available.
    std::string description;
    /// Whether `auto` may pick it.
    bool automatic = false;
};

/// What a plug-in's `auglensPlugin` function returns. It lives as long as the process.
class Plugin {
public:
    virtual ~Plugin() = default;
    virtual std::vector<Device> devices() const = 0;
    /// `name` must be among the available devices.
    virtual std::shared_ptr<Backend> open(const std::string& name) const = 0;
};

} // namespace auglens
