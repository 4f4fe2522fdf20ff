#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/torch/self_test/cases.h"
#include "core/render/display.h"
#include "tests/support/fixtures.h"

#include <hwy/targets.h>

using namespace auglens;
using namespace auglens::test;

namespace {

/// Every kind of step that has vector code of ours.
std::vector<Op> chain() {
    op::HsvTables tables;
    std::ranges::rotate(tables.hue.begin(), tables.hue.begin() + 30, tables.hue.begin() + 180);
    return {op::Linear::adjust(DType::UInt8, 1.3, -20),
            op::Linear::adjust(DType::UInt8, 0.7, 9.5),
            tables,
            op::Channels{{2, 0, 1}},
            op::GreyBlend{1.4},
            op::GreyBlend{0.7, true},
            op::Resample{37, 201, op::Interpolation::Cubic},
            op::Linear{.subtract = {1, 2, 3}, .divide = {58, 57, 56, 1}},
            op::Relayout{Layout::CHW}};
}

/// An odd width, and rows that do not adjoin.
Image awkwardImage(int width, int height) {
    return selftest::testImage(height + 1, width + 5, 3, DType::UInt8).region(3, 1, width, height);
}

} // namespace

class KernelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void everyInstructionSetGivesTheSameBytesFusedOrNot() {
        for (const int width : {1, 63, 1031}) {
            const Image input = awkwardImage(width, 600);
            hwy::SetSupportedTargetsForTest(0);
            Image staged = input.contiguous();
            for (const Op& op : chain())
                staged = cpuBackend()->runOne(staged, {&op, 1});
            for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
                hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
                QVERIFY2(haveSamePixels(cpuBackend()->runOne(input, chain()), staged),
                         hwy::TargetName(target));
            }
        }
    }

    void linearIsPlainFloatArithmetic() {
        const Image input = awkwardImage(67, 5);
        const Op op = op::Linear{.subtract = {1.5, 2, 3},
                                 .multiply = everyChannel(0.3),
                                 .divide = {58, 57, 56, 1},
                                 .add = everyChannel(-0.5)};
        const Image result = cpuBackend()->runOne(input, {&op, 1});
        for (int x = 0; x < 67; ++x)
            QVERIFY(result.at(4, x, 0) ==
                    (static_cast<float>(input.at(4, x, 0)) - 1.5F) * 0.3F / 58.0F + -0.5F);
    }

    void aNormalisedTensorIsShownAsThePictureItWas() {
        const Plan plan = planOf("[Normalize, ToTensorV2]");
        QVERIFY(haveSamePixels(displayPixels(resultOf(plan)), plan.lanes[0].input));
    }
};

QTEST_GUILESS_MAIN(KernelsTest)
#include "tst_kernels.moc"
