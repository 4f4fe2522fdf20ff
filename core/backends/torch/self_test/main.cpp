// Compares a device with recorded CPU results, and optionally times it.

#include "core/backends/torch/self_test/cases.h"
#include "core/ops/backend.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include <dlfcn.h>

namespace {

using namespace auglens;

const Plugin& loadPlugin() {
    void* library = dlopen(AUGLENS_PLUGIN, RTLD_LAZY | RTLD_LOCAL);
    void* entry = library ? dlsym(library, "auglensPlugin") : nullptr;
    if (!entry)
        throw std::runtime_error(dlerror());
    return *reinterpret_cast<const Plugin* (*)(const char*)>(entry)(AUGLENS_OPS_DIGEST);
}

std::shared_ptr<Backend> open(const std::string& name) {
    const Plugin& plugin = loadPlugin();
    for (const Device& device : plugin.devices()) {
        if (device.name == name && !device.available)
            throw std::runtime_error(name + " is missing: " + device.reason);
        if (device.name == name)
            return plugin.open(name);
    }
    throw std::runtime_error("there is no device " + name);
}

bool survivesUpload(const Backend& backend) {
    const Image image = selftest::testImage(5, 7, 3, DType::UInt16);
    const HostArray sent{
        image.info().shape(), DType::UInt16, {std::shared_ptr<void>(), image.data()}};
    const HostArray back = backend.upload(sent)->download();
    return back.shape == sent.shape && back.dtype == sent.dtype &&
           std::memcmp(back.data.get(), image.data(), sent.byteCount()) == 0;
}

int countFailures(const Backend& backend) {
    std::ifstream recorded(AUGLENS_RECORDED, std::ios::binary);
    const std::vector<selftest::Case> cases = selftest::cases();
    // Each runs alone, and then twice among all the others, where like ops run together.
    std::vector<Job> jobs;
    for (const selftest::Case& test : cases)
        jobs.insert(jobs.end(), 2, {test.input, test.ops});
    const std::vector<Image> together = backend.run(jobs);
    int failures = 0;
    for (std::size_t index = 0; const selftest::Case& test : cases) {
        const Image actual = backend.runOne(test.input, test.ops);
        const Image expected(actual.info());
        if (!recorded.read(reinterpret_cast<char*>(expected.data()),
                           static_cast<std::streamsize>(expected.info().byteCount())))
            throw std::runtime_error(AUGLENS_RECORDED " is missing or too short");
        selftest::Agreement agreement = selftest::compare(actual, expected);
        for (const std::size_t end = index + 2; index < end; ++index)
            agreement = std::ranges::min(agreement, selftest::compare(together[index], expected),
                                         {}, &selftest::Agreement::shareWithinOneLevel);
        failures += agreement.isGood() ? 0 : 1;
        std::printf("%-4s %-28s largest difference %.3g levels\n",
                    agreement.isGood() ? "ok" : "FAIL", test.name.c_str(),
                    agreement.largestDifference);
    }
    const bool survives = survivesUpload(backend);
    failures += survives ? 0 : 1;
    std::printf("%-4s upload and download\n", survives ? "ok" : "FAIL");
    std::printf("%s: %d of %zu cases differ\n", backend.name().c_str(), failures, cases.size() + 1);
    return failures;
}

double medianMilliseconds(const Backend& backend, const selftest::Case& test) {
    std::array<double, 5> times{};
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        backend.runOne(test.input, test.ops);
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                   .count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void benchmark(const Backend& backend) {
    const std::shared_ptr<Backend> baseline = open("torch:cpu");
    std::printf("\n1920x1080, transfers included, median ms: %s, torch:cpu, ratio\n",
                backend.name().c_str());
    for (const selftest::Case& test : selftest::cases(1080, 1920)) {
        const double own = medianMilliseconds(backend, test);
        const double other = medianMilliseconds(*baseline, test);
        std::printf("%-28s %8.2f %8.2f %6.1fx\n", test.name.c_str(), own, other, other / own);
    }
}

} // namespace

int main(int count, char** arguments) {
    const bool timed = count == 3 && std::strcmp(arguments[2], "--benchmark") == 0;
    if (count != 2 && !timed) {
        std::fprintf(stderr, "usage: %s torch:cpu|cuda|cuda:N|mps [--benchmark]\n", arguments[0]);
        return 2;
    }
    try {
        const std::shared_ptr<Backend> backend = open(arguments[1]);
        const int failures = countFailures(*backend);
        if (timed)
            benchmark(*backend);
        return failures == 0 ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
