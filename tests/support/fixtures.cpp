#include "tests/support/fixtures.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/torch/self_test/cases.h"
#include "core/formats/import.h"
#include "core/formats/yaml.h"
#include "core/pipeline/execute.h"

#include <cstring>

namespace auglens {

char* toString(const Value& value) {
    return qstrdup(toYamlLine(value).c_str());
}

namespace test {

Pipeline pipelineOf(const std::string& yaml) {
    return importText(yaml, Syntax::Yaml, {"albumentations"}).pipeline;
}

Value valueOf(const std::string& yaml) {
    return parseYaml(yaml).value;
}

Sample sampleOf(int height, int width, int channels, DType dtype) {
    Sample sample;
    sample.set(item::image, Raster::of(selftest::testImage(height, width, channels, dtype)));
    sample.set(item::file, Value("a.jpg"));
    return sample;
}

Plan planOf(const std::string& yaml, const Sample& sample, const PlanOptions& options) {
    return Planner(pipelineOf(yaml)).plan(sample, "a.jpg", options);
}

Image resultOf(const Plan& plan) {
    return runOps(*cpuBackend(), plan.lanes[0].input, plan.lanes[0].ops);
}

bool haveSamePixels(const Image& a, const Image& b) {
    return a.info().shape() == b.info().shape() && a.info().dtype == b.info().dtype &&
           std::memcmp(a.contiguous().data(), b.contiguous().data(), a.info().byteCount()) == 0;
}

std::string errorOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

} // namespace test
} // namespace auglens
