#include "core/backends/torch/schedule.h"

#include "core/backends/torch/color_kernels.h"
#include "core/backends/torch/histogram_kernels.h"
#include "core/backends/torch/sampling_kernels.h"
#include "core/backends/torch/selection.h"
#include "core/backends/torch/spatial_kernels.h"
#include "core/ops/measure.h"
#include "core/support/parallel.h"

#include <ATen/ops/stack.h>

#include <algorithm>
#include <list>
#include <numeric>

namespace auglens::libtorch {
namespace {

bool isBatched(const Op& op) {
    return isAnyOf<op::Linear, op::Tables, op::HsvTables, op::GreyBlend, op::Measured, op::Warp,
                   op::Filter, op::Noise>(op);
}

/// Whether two ops of one kind differ only in what their kernel takes for each image.
bool areAlike(const Op& one, const Op& other, const ImageInfo& info) {
    return std::visit(
        [&]<class Kind>(const Kind& a) {
            [[maybe_unused]] const Kind& b = std::get<Kind>(other);
            if constexpr (std::is_same_v<Kind, op::Linear>)
                return std::tie(a.low, a.high, a.dtype, a.rounding) ==
                       std::tie(b.low, b.high, b.dtype, b.rounding);
            else if constexpr (std::is_same_v<Kind, op::Measured>)
                return std::tie(a.rule, a.dtype) == std::tie(b.rule, b.dtype);
            else if constexpr (std::is_same_v<Kind, op::HsvTables>)
                return a.order == b.order;
            else if constexpr (std::is_same_v<Kind, op::GreyBlend>)
                return a.truncates == b.truncates && a.bias == b.bias &&
                       (a.colour == 0) == (b.colour == 0);
            else if constexpr (std::is_same_v<Kind, op::Warp>)
                return std::tie(a.width, a.height, a.interpolation, a.border, a.fill) ==
                           std::tie(b.width, b.height, b.interpolation, b.border, b.fill) &&
                       a.interpolation != op::Interpolation::Lanczos;
            else if constexpr (std::is_same_v<Kind, op::Filter>)
                return a.across.size() == b.across.size() && a.down.size() == b.down.size();
            else if constexpr (std::is_same_v<Kind, op::Noise>)
                return std::tie(a.width, a.height, b.width, b.height, a.channels) ==
                       std::tie(info.width, info.height, info.width, info.height, b.channels);
            else
                return true;
        },
        one);
}

bool goTogether(const Run& a, const Run& b) {
    return !b.ops.empty() && a.info == b.info && a.ops[0].index() == b.ops[0].index() &&
           areAlike(a.ops[0], b.ops[0], a.info);
}

/// `image` is what `count` more of its ops have made.
void advance(Run& run, const Tensor& image, std::size_t count) {
    for (const Op& op : run.ops.first(count))
        run.info = infoAfter(op, run.info);
    run.image = image;
    run.ops = run.ops.subspan(count);
}

/// The next op of one run or, if it is batched, of several.
void step(const std::vector<Run*>& group) {
    const Run& first = *group.front();
    Tensor image = first.image;
    if (group.size() > 1) {
        std::vector<Tensor> planes;
        planes.reserve(group.size());
        for (const Run* run : group)
            planes.push_back(run->image.permute({2, 0, 1}));
        image = at::stack(planes, 1).flatten(2).permute({1, 2, 0});
    }
    image = std::visit(
        [&]<class Kind>(const Kind& own) -> Tensor {
            std::vector<Kind> each;
            if (isBatched(own))
                for (const Run* run : group)
                    each.push_back(std::get<Kind>(run->ops[0]));
            if constexpr (std::is_same_v<Kind, op::Measured>)
                return kernel(measureAndResolve(each, image, first.info), image, first.info);
            else if constexpr (std::is_same_v<Kind, op::Relayout>)
                return image; // it is laid out when it leaves
            else if constexpr (requires { kernel(own, image, first.info); })
                return kernel(own, image, first.info);
            else if constexpr (requires { kernel(std::span<const Kind>(each), image, first.info); })
                return kernel(std::span<const Kind>(each), image, first.info);
            else
                throw std::logic_error("this op has no kernel here");
        },
        first.ops[0]);
    const std::vector<Tensor> images =
        asImages(image, infoAfter(first.ops[0], first.info)).unbind(0);
    for (std::size_t row = 0; row < group.size(); ++row)
        advance(*group[row], images[row], 1);
}

bool isAtSelection(const Run& run) {
    return !run.ops.empty() && Selection::beginsWith(run.ops[0], run.info);
}

void select(const std::vector<Run*>& runs) {
    std::vector<Selection> all(runs.size());
    forEachInParallel(runs.size(), [&](std::size_t index) {
        all[index] = Selection::of(runs[index]->ops, runs[index]->info);
    });
    std::list<std::size_t> left(runs.size());
    std::iota(left.begin(), left.end(), 0);
    while (!left.empty()) {
        std::vector<Run*> group;
        std::vector<Selection> each;
        std::vector<Tensor> images;
        left.remove_if([&](std::size_t index) {
            if (!std::ranges::all_of(
                    each, [&](const Selection& one) { return one.goesWith(all[index]); }))
                return false;
            group.push_back(runs[index]);
            each.push_back(std::move(all[index]));
            images.push_back(runs[index]->image);
            return true;
        });
        images = selected(each, images).unbind(0);
        for (std::size_t row = 0; row < group.size(); ++row)
            advance(*group[row], images[row], each[row].opCount);
    }
}

} // namespace

void finish(std::span<Run> runs) {
    while (true) {
        std::vector<Run*> selecting;
        for (Run& run : runs) {
            while (!run.ops.empty() && !isBatched(run.ops[0]) && !isAtSelection(run))
                step({&run});
            if (isAtSelection(run))
                selecting.push_back(&run);
        }
        if (!selecting.empty()) {
            select(selecting);
            continue;
        }
        // The one that is furthest behind goes first, so that the others wait for it.
        const auto behind =
            std::ranges::max_element(runs, {}, [](const Run& run) { return run.ops.size(); });
        if (behind == runs.end() || behind->ops.empty())
            return;
        std::vector<Run*> group{&*behind};
        for (Run& run : runs)
            if (&run != group.front() && goTogether(*behind, run))
                group.push_back(&run);
        step(group);
    }
}

} // namespace auglens::libtorch
