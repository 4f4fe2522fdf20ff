#pragma once

#include "core/ops/backend.h"

#include <filesystem>

namespace auglens {

Device cpuDevice();
/// Every device that can be named, the missing ones with the reason. The first call loads the
/// LibTorch plug-in, which takes a moment.
std::vector<Device> listDevices();

/// What "auto" means among these: MPS, then CUDA with cuDNN, then the CPU.
std::string automaticDevice(const std::vector<Device>& devices);

/// Throws Error with the reason if the device is missing; it never picks another one instead.
std::shared_ptr<const Backend> openDevice(const std::string& name);

/// Where the plug-in is, unless the environment says, for a host program that is not ours. Call it
/// before any device is asked for.
void setPluginFolder(const std::filesystem::path& folder);

} // namespace auglens
