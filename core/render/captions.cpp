#include "core/render/captions.h"

#include "core/pipeline/pipeline.h"
#include "core/support/text.h"

namespace auglens {

std::string imageCaption(const ImageInfo& info) {
    constexpr std::array kinds{"grey", "grey+alpha", "RGB", "RGBA"};
    return fmt("{}×{} {} {}{}", info.width, info.height, nameOf(info.dtype),
               info.channels == 3 && info.order == ColorOrder::Bgr ? "BGR"
                                                                   : kinds[info.channels - 1],
               info.layout == Layout::CHW ? " CHW" : "");
}

std::string stepTitle(const Plan& plan, std::size_t index) {
    const Step& step = plan.steps[index];
    while (step.depth > 0 && plan.steps[index].depth >= step.depth)
        --index;
    const std::string_view parent = shortName(plan.steps[index].type);
    return step.depth > 0 && parent == "OneOf" ? fmt("{} › {}", parent, shortName(step.type))
                                               : std::string(shortName(step.type));
}

std::string drawCaption(const Value& value) {
    if (value.isNumber() && !value.isInteger())
        return fmt("{:.3g}", value.number());
    return value.isText() ? value.text() : brief(value);
}

std::string drawsCaption(const Step& step) {
    if (step.outcome != Outcome::Applied)
        return std::string(nameOf(step.outcome));
    std::vector<std::string> parts;
    for (const auto& [name, value] : step.draws.map()) {
        if (value == Value(true))
            parts.push_back(name);
        else if (value.isText())
            parts.push_back(value.text());
        else if (!value.isNull() && !value.isBool())
            parts.push_back(fmt("{} {}", name, drawCaption(value)));
    }
    return parts.empty() ? "applied" : join(parts);
}

std::string timeCaption(double milliseconds) {
    return milliseconds < 1 ? fmt("{:.2f} ms", milliseconds) : fmt("{:.1f} ms", milliseconds);
}

} // namespace auglens
