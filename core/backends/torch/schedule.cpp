#include "core/backends/torch/schedule.h"

#include "core/backends/torch/color_kernels.h"
#include "core/backends/torch/histogram_kernels.h"
#include "core/backends/torch/sampling_kernels.h"
#include "core/backends/torch/spatial_kernels.h"
#include "core/ops/measure.h"

#include <ATen/ops/stack.h>

#include <algorithm>

namespace auglens::libtorch {
namespace {

bool isBatched(const Op& op) {
    return isAnyOf<op::Linear, op::Tables, op::HsvTables, op::GreyBlend, op::Measured>(op);
}

/// Whether two ops of one kind differ only in what their kernel takes for each image.
bool areAlike(const Op& one, const Op& other) {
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
            else
                return true;
        },
        one);
}

bool goTogether(const Run& a, const Run& b) {
    return !b.ops.empty() && a.info == b.info && a.ops[0].index() == b.ops[0].index() &&
           areAlike(a.ops[0], b.ops[0]);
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
    for (std::int64_t row = 0; Run* run : group) {
        run->image =
            group.size() > 1 ? image[row++].view({run->info.height, run->info.width, -1}) : image;
        run->info = infoAfter(run->ops[0], run->info);
        run->ops = run->ops.subspan(1);
    }
}

} // namespace

void finish(std::span<Run> runs) {
    while (true) {
        for (Run& run : runs)
            while (!run.ops.empty() && !isBatched(run.ops[0]))
                step({&run});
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
