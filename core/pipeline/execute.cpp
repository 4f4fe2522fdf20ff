#include "core/pipeline/execute.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {

bool hasKernels(const Backend& backend, std::span<const Op> ops) {
    return std::ranges::all_of(ops, [&](const Op& op) { return backend.hasKernel(op); });
}

Image runOps(const Backend& backend, Image image, std::span<const Op> ops) {
    while (!ops.empty()) {
        const bool here = backend.hasKernel(ops.front());
        const auto differs = [&](const Op& op) { return backend.hasKernel(op) != here; };
        const std::size_t count = std::ranges::find_if(ops, differs) - ops.begin();
        image = (here ? backend : *cpuBackend()).runOne(image, ops.first(count));
        ops = ops.subspan(count);
    }
    return image;
}

Sample withPixels(const Sample& sample, const std::function<Image(int)>& pixelsOf) {
    return sample.mapped([&](const std::string&, Sample::Content content) {
        if (auto* raster = std::get_if<Raster>(&content)) {
            raster->pixels = pixelsOf(raster->lane);
            if (!raster->pixels.isNull())
                raster->info = raster->pixels.info();
        }
        return content;
    });
}

std::vector<Sample> runPlans(const Backend& backend, std::span<const Plan> plans) {
    std::vector<Job> jobs;
    for (const Plan& plan : plans) {
        for (const Lane& lane : plan.lanes) {
            if (hasKernels(backend, lane.ops))
                jobs.push_back({lane.input, lane.ops});
            else
                jobs.push_back({runOps(backend, lane.input, lane.ops), {}});
        }
    }
    const std::vector<Image> images = backend.run(jobs);

    std::vector<Sample> samples;
    std::size_t firstLane = 0;
    for (const Plan& plan : plans) {
        samples.push_back(
            withPixels(plan.end->sample, [&](int lane) { return images[firstLane + lane]; }));
        firstLane += plan.lanes.size();
    }
    return samples;
}

BatchTensor runStacked(const Backend& backend, std::span<const Plan> plans, int lane) {
    std::vector<Job> jobs;
    std::vector<std::string> names;
    std::vector<Sample> forms;
    ImageInfo each;
    for (const Plan& plan : plans) {
        const Lane& own = plan.lanes[lane];
        each = std::ranges::fold_left(
            own.ops, own.input.info(),
            [](const ImageInfo& info, const Op& op) { return infoAfter(op, info); });
        names.push_back(plan.sampleName);
        forms.emplace_back().set(lane == 0 ? "image" : "mask", Raster{.info = each});
        jobs.push_back({own.input, own.ops});
    }
    auto stacked =
        std::get<BatchTensor>(Batch::collate(names, forms)[lane == 0 ? "image" : "mask"]);
    for (Job& job : jobs)
        if (!hasKernels(backend, job.ops))
            job = {runOps(backend, job.input, job.ops), {}};
    stacked.device = backend.name();
    stacked.array = backend.runStacked(jobs, each);
    return stacked;
}

std::future<Batch> runBatchAsync(std::shared_ptr<const Backend> backend, std::vector<Plan> plans) {
    auto work = [backend = std::move(backend), plans = std::move(plans)]() mutable {
        std::vector<std::string> names;
        for (const Plan& plan : plans) {
            const Step* stop = plan.stop();
            if (stop && stop->outcome == Outcome::Failed)
                throw Error(fmt("{}: {}: {}", plan.sampleName, stop->id, stop->reason));
            if (!stop)
                names.push_back(plan.sampleName);
        }
        std::erase_if(plans, [](const Plan& plan) { return plan.stop() != nullptr; });
        return Batch::collate(names, runPlans(*backend, plans));
    };
    return std::async(std::launch::async, std::move(work));
}

} // namespace auglens
