#include "app/python/runner.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/devices.h"
#include "core/checks/check.h"
#include "core/formats/import.h"
#include "core/formats/json.h"
#include "core/pipeline/execute.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

#include <cstring>

namespace auglens::python_module {
namespace {

/// Contiguous, and in memory that is not the caller's, who may go on to change either.
Image resultOf(const Lane& lane) {
    Image result = cpuBackend()->runOne(lane.input, lane.ops).contiguous();
    const std::byte* first = lane.input.data();
    if (result.data() < first ||
        result.data() >= first + lane.input.info().height * lane.input.rowBytes())
        return result;
    Image copy(result.info());
    std::memcpy(copy.data(), result.data(), result.info().byteCount());
    return copy;
}

/// Their lanes are in the order in which they were given.
int rasterCount(const Given& given) {
    return 1 + static_cast<int>(std::get<2>(given).size());
}

} // namespace

Runner::Runner(const std::string& text)
    : m_planner(importText(text, Syntax::Json).pipeline), m_format(m_planner),
      m_problems(checkPipeline(m_planner)) {
    requireRunnable(m_planner, m_problems);
}

std::string Runner::describe() const {
    Value::List errors;
    for (const Problem& problem : m_problems)
        if (problem.severity == Severity::Error)
            errors.emplace_back(fmt("{}: {} [{}]", problem.stage, problem.message, problem.rule));
    Value described =
        Value::Map{{"errors", errors},
                   {"bbox_params", settingsIn(m_planner, "bbox_params")},
                   {"keypoint_params", settingsIn(m_planner, "keypoint_params")},
                   {"additional_targets", settingsIn(m_planner, "additional_targets")}};
    for (const ResolvedStage& each : m_planner.stages()) {
        const Stage& stage = *each.stage;
        const std::string_view library = libraryOf(stage.type);
        if (each.chance > 0 && each.transform->schema.mixes)
            described.set("mixer", stage.id);
        if (each.chance > 0 && stage.type == "auglens.FlipWithPairs")
            described.set("keypoint_count", stage.args["keypoint_count"]);
        if (each.chance > 0 && stage.type.contains("Flip") &&
            (library.starts_with("mmpose") || library == "ultralytics") &&
            !m_planner.input().flipPairs)
            described.set("needs_pairs", stage.id);
    }
    return toJson(described);
}

Sample Runner::sampleOf(const Given& given, std::int64_t owner) const {
    const auto& [name, pixels, further, boxes, keypoints, arePaired] = given;
    const auto picture = [&](const Pixels& array, std::string_view argument) {
        const Image image = imageIn(array, argument);
        ImageInfo info = image.info();
        info.order = m_planner.input().color == ColorMode::Bgr ? ColorOrder::Bgr : ColorOrder::Rgb;
        return image.relabelled(info);
    };
    Sample sample;
    const Image image = picture(pixels, "image");
    sample.set(item::image, Raster::of(image));
    for (const auto& [key, array] : further) {
        const Image raster = picture(array, key);
        if (raster.info().width != image.info().width ||
            raster.info().height != image.info().height)
            throw Error(fmt("“{}” is {}×{}, but the image is {}×{}.", key, raster.info().width,
                            raster.info().height, image.info().width, image.info().height));
        sample.set(key, Raster::of(raster, Raster::Kind::Mask));
    }
    sample.set(item::file, Value(name));
    if (boxes || keypoints)
        sample.set(item::objects,
                   m_format.objectsIn(boxes ? &*boxes : nullptr, keypoints ? &*keypoints : nullptr,
                                      arePaired, image.info(), owner));
    return sample;
}

Partners Runner::partnersOf(std::size_t count, const nb::object& partner) const {
    return {count, [this, &partner](std::size_t index) {
                const nb::gil_scoped_acquire acquired;
                const auto given = nb::cast<Given>(partner(index));
                return std::pair(std::get<0>(given),
                                 sampleOf(given, static_cast<std::int64_t>(index)));
            }};
}

nb::object Runner::run(const Given& given, std::int64_t epoch, std::size_t partners,
                       const nb::object& partner) const {
    const Sample sample = sampleOf(given, -1);
    Plan plan;
    std::vector<Image> results;
    {
        const nb::gil_scoped_release released;
        plan = m_planner.plan(sample, std::get<0>(given),
                              {.epoch = epoch, .partners = partnersOf(partners, partner)});
        requireComplete(m_planner, plan);
        for (int lane = 0; lane < rasterCount(given) && !plan.stop(); ++lane)
            results.push_back(resultOf(plan.lanes[lane]));
    }
    if (plan.stop())
        return nb::none();
    nb::list arrays;
    for (const Image& result : results)
        arrays.append(arrayOf(result));
    const ImageInfo& end = plan.end->image;
    return nb::make_tuple(arrays, end.storage == Storage::Tensor, end.layout == Layout::CHW,
                          plan.end->objects ? nb::object(m_format.arraysOf(plan)) : nb::none());
}

nb::tuple Runner::runBatch(const std::vector<Given>& given, std::int64_t epoch,
                           std::size_t partners, const nb::object& partner,
                           const std::string& device, int currentGpu) const {
    std::vector<Sample> samples;
    samples.reserve(given.size());
    for (const Given& each : given)
        samples.push_back(sampleOf(each, -1));
    std::vector<Plan> plans(given.size());
    std::vector<std::size_t> kept;
    std::vector<BatchTensor> stacks;
    {
        const nb::gil_scoped_release released;
        const std::shared_ptr<const Backend> backend = openDevice(device);
        forEachInParallel(plans.size(), [&](std::size_t index) {
            plans[index] =
                m_planner.plan(samples[index], std::get<0>(given[index]),
                               {.epoch = epoch, .partners = partnersOf(partners, partner)});
            plans[index].sampleName = fmt("sample {}", index);
            try {
                requireComplete(m_planner, plans[index]);
            } catch (const Error& error) {
                throw Error(fmt("In sample {}, {}", index, error.what()));
            }
        });
        for (std::size_t index = 0; index < plans.size(); ++index)
            if (!plans[index].stop())
                kept.push_back(index);
        std::erase_if(plans, [](const Plan& plan) { return plan.stop() != nullptr; });
        for (int lane = 0; !plans.empty() && lane < rasterCount(given[0]); ++lane)
            stacks.push_back(runStacked(*backend, plans, lane));
    }
    nb::list arrays;
    nb::list labels;
    for (const BatchTensor& stack : stacks)
        arrays.append(arrayOf(stack, currentGpu));
    for (const Plan& plan : plans)
        labels.append(plan.end->objects ? nb::object(m_format.arraysOf(plan)) : nb::none());
    return nb::make_tuple(kept, arrays, !plans.empty() && plans[0].end->image.layout == Layout::CHW,
                          labels, stacks.empty() ? device : stacks[0].device);
}

} // namespace auglens::python_module
