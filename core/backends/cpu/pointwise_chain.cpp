#include "core/backends/cpu/pointwise_chain.h"

#include "core/backends/cpu/mat.h"
#include "core/backends/cpu/opencv_kernels.h"

#include <opencv2/core/utility.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace auglens::cpu {
namespace {

/// Below about this many pixels, waking another thread costs more than it saves.
constexpr int pixelsPerTask = 1 << 18;

std::uint8_t mappedByte(const op::Linear& linear, std::uint8_t value, int channel) {
    const float mapped = linear.map(value, channel);
    const float clipped = mapped > linear.low ? std::min(mapped, linear.high) : linear.low;
    return static_cast<std::uint8_t>(
        linear.rounding == op::Rounding::Truncate ? clipped : std::nearbyint(clipped));
}

/// OpenCV repeats a grey faster than the pass, where that is all there is to do.
bool runAsGrey(const PointwiseStep& step, const Image& input, const Image& output) {
    const auto* blend = std::get_if<op::GreyBlend>(&step);
    Image grey = input;
    if (blend && *blend == op::GreyBlend{0}) {
        grey = Image(ImageInfo::of(input.info().height, input.info().width, 1));
        cv::cvtColor(matOf(input), matOf(grey), cv::COLOR_RGB2GRAY);
    } else if (matOf(input).type() != CV_8UC1 || output.info().channels != 3) {
        return false;
    }
    cv::cvtColor(matOf(grey), matOf(output), cv::COLOR_GRAY2RGB);
    return true;
}

} // namespace

bool PointwiseChain::append(const Op& op) {
    if (const auto* linear = std::get_if<op::Linear>(&op))
        appendLinear(*linear);
    else if (const auto* tables = std::get_if<op::HsvTables>(&op))
        m_steps.emplace_back(*tables);
    else if (const auto* lookUp = std::get_if<op::Tables>(&op))
        appendTables([&](std::uint8_t entry, int channel) { return lookUp->each[channel][entry]; });
    else if (const auto* channels = std::get_if<op::Channels>(&op))
        m_steps.emplace_back(*channels);
    else if (std::holds_alternative<op::GreyBlend>(op) && m_output.dtype == DType::UInt8)
        m_steps.emplace_back(std::get<op::GreyBlend>(op));
    else if (const auto* flip = std::get_if<op::Flip>(&op);
             flip && !flip->transposes && m_output.dtype != DType::Float64)
        m_mirrors = {false, m_mirrors.columns != flip->columns, m_mirrors.rows != flip->rows};
    else if (!std::holds_alternative<op::Relayout>(op))
        return false;
    m_output = infoAfter(op, m_output);
    return true;
}

void PointwiseChain::appendLinear(const op::Linear& linear) {
    if (m_output.dtype != DType::UInt8 || linear.dtype != DType::UInt8) {
        // A Linear casts its input to float32 anyway.
        const auto* last = m_steps.empty() ? nullptr : std::get_if<op::Linear>(&m_steps.back());
        if (last && *last == op::Linear{})
            m_steps.pop_back();
        m_steps.emplace_back(linear);
        return;
    }
    appendTables(
        [&](std::uint8_t entry, int channel) { return mappedByte(linear, entry, channel); });
}

template <class Map>
void PointwiseChain::appendTables(const Map& map) {
    if (m_steps.empty() || !std::holds_alternative<ByteTables>(m_steps.back())) {
        ByteTables identity;
        identity.fill(op::identityTable());
        m_steps.emplace_back(identity);
    }
    auto& tables = std::get<ByteTables>(m_steps.back());
    for (int channel = 0; channel < m_output.channels; ++channel)
        for (std::uint8_t& entry : tables[channel])
            entry = map(entry, channel);
}

Image PointwiseChain::run() const {
    const bool isPlanar = m_output.layout == Layout::CHW;
    const bool wasPlanar = m_input.info().layout == Layout::CHW;
    const bool mirrors = m_mirrors.columns || m_mirrors.rows;
    if (m_steps.empty() && !mirrors && (isPlanar == wasPlanar || m_output.channels == 1))
        return m_input.relabelled(m_output);
    if (m_steps.empty() && !isPlanar && !wasPlanar)
        return runWithOpenCv(m_mirrors, m_input).relabelled(m_output);

    Image output(m_output);
    if (m_steps.size() == 1 && !mirrors && !isPlanar && !wasPlanar &&
        runAsGrey(m_steps[0], m_input, output))
        return output;
    const int pixels = m_output.height * m_output.width;
    const auto task = [&](const cv::Range& part) {
        runPointwise(m_input, output, m_steps, part.start, part.end, m_mirrors);
    };
    if (const int tasks = pixels / pixelsPerTask; tasks > 1)
        cv::parallel_for_({0, pixels}, task, tasks);
    else
        task({0, pixels});
    return output;
}

} // namespace auglens::cpu
