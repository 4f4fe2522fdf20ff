#pragma once

#include "core/pipeline/plan.h"
#include "core/sample/batch.h"

#include <future>

/// Runs plans for their results alone, which lets a backend fuse across stages.
namespace auglens {

bool hasKernels(const Backend& backend, std::span<const Op> ops);
/// Runs on the CPU whichever of `ops` have no kernel on `backend`.
Image runOps(const Backend& backend, Image image, std::span<const Op> ops);

/// A plan's sample with the pixels of each lane put in.
Sample withPixels(const Sample& sample, const std::function<Image(int lane)>& pixelsOf);

/// The sample at the end of each plan.
std::vector<Sample> runPlans(const Backend& backend, std::span<const Plan> plans);

/// One lane of every plan, on all cores, stacked on the device. Throws Error, naming two samples,
/// if the results differ in shape or type.
BatchTensor runStacked(const Backend& backend, std::span<const Plan> plans, int lane);

/// Runs and collates on another thread, without the samples that were dropped. The future throws
/// Error if a plan failed or the results cannot be stacked.
std::future<Batch> runBatchAsync(std::shared_ptr<const Backend> backend, std::vector<Plan> plans);

} // namespace auglens
