#pragma once

#include "core/pipeline/planner.h"
#include "core/support/error.h"
#include "core/support/files.h"

#include <QTest>

/// Passes if the text holds the fragment, and shows the text if not.
#define VERIFY_CONTAINS(text, fragment)                                                            \
    do {                                                                                           \
        const std::string whole = std::string() + (text);                                          \
        QVERIFY2(whole.contains(fragment), whole.c_str());                                         \
    } while (false)

namespace auglens {

/// Found by QCOMPARE.
char* toString(const Value& value);

namespace test {

/// A pipeline from the YAML of its file, or of its list of stages.
Pipeline pipelineOf(const std::string& yaml);
Value valueOf(const std::string& yaml);

/// As a loader gives it, with a noisy picture.
Sample sampleOf(int height = 48, int width = 64, int channels = 3, DType dtype = DType::UInt8);
Plan planOf(const std::string& yaml, const Sample& sample = sampleOf(),
            const PlanOptions& options = {.pins = Pins::Use});
Image resultOf(const Plan& plan);
bool haveSamePixels(const Image& a, const Image& b);

/// The message of the Error that `work` throws; "no error" if it throws none.
std::string errorOf(const std::function<void()>& work);

} // namespace test
} // namespace auglens
