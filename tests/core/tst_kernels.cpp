#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/cpu/mat.h"
#include "core/backends/cpu/opencv_kernels.h"
#include "core/backends/torch/self_test/cases.h"
#include "core/ops/noise.h"
#include "core/render/display.h"
#include "core/support/text.h"
#include "tests/support/fixtures.h"

#include <hwy/targets.h>
#include <opencv2/imgproc.hpp>

#include <random>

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

/// The ops that have vector code, or that a crop or a flip is folded through.
class RandomOps {
public:
    explicit RandomOps(int seed) : m_random(seed) {}

    int upTo(int most) { return static_cast<int>(m_random() % most) + 1; }

    op::Warp warp() {
        return op::Warp{.matrix = {{upTo(200) / 100.0, upTo(50) / 100.0, upTo(60) - 30.3,
                                    -upTo(50) / 100.0, upTo(200) / 100.0, upTo(30) - 9.1}},
                        .width = upTo(330),
                        .height = upTo(90),
                        .fill = {114, 3, 250}};
    }

    Op opFor(const ImageInfo& info) {
        const bool isBytes = info.dtype == DType::UInt8;
        const op::Crop window{0, 0, upTo(info.width), upTo(info.height)};
        switch (info.layout == Layout::CHW ? 0 : upTo(14)) {
        case 1:
        case 2:
        case 3:
            return op::Crop{upTo(info.width - window.width + 1) - 1,
                            upTo(info.height - window.height + 1) - 1, window.width, window.height};
        case 4:
            return op::Flip{upTo(4) == 1, upTo(2) == 1, upTo(2) == 1};
        case 5:
            return op::Pad{upTo(40) - 1,
                           upTo(9) - 1,
                           upTo(3) - 1,
                           upTo(30) - 1,
                           upTo(3) == 1 ? op::Border::Reflect101 : op::Border::Constant,
                           {9, 99, 199}};
        case 6:
            return op::Resize{upTo(400), upTo(150),
                              upTo(3) == 1 ? op::Interpolation::Nearest
                                           : op::Interpolation::Linear};
        case 7:
            return warp();
        case 8:
            return op::Filter{gaussianWeights(upTo(9), 2.3), gaussianWeights(upTo(9), 1.1)};
        case 9:
            return op::Noise{m_random(), 0, isBytes ? 20 : 0.1F, info.width, info.height, 3};
        case 10:
            return isBytes ? chain()[2] : chain()[3];
        case 11:
            return op::GreyBlend{upTo(20) / 10.0};
        case 12:
            return isBytes && upTo(3) > 1 ? chain()[upTo(2) - 1] : chain()[7];
        case 13:
            return op::Measured{.rule = op::Measured::Rule::ContrastAboutGrey, .gain = 0.7};
        default:
            return op::Relayout{info.layout == Layout::CHW ? Layout::HWC : Layout::CHW};
        }
    }

private:
    std::mt19937_64 m_random;
};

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

    void randomChainsGiveTheSameBytesFusedOrNot() {
        for (int seed = 0; seed < 400; ++seed) {
            RandomOps random(seed);
            const Image input = awkwardImage(random.upTo(300), random.upTo(120));
            std::vector<Op> ops;
            hwy::SetSupportedTargetsForTest(0);
            Image staged = input.contiguous();
            for (int count = random.upTo(7); count > 0; --count)
                staged = cpuBackend()
                             ->runOne(staged, {&ops.emplace_back(random.opFor(staged.info())), 1})
                             .contiguous();
            for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
                hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
                QVERIFY2(haveSamePixels(cpuBackend()->runOne(input, ops), staged),
                         fmt("seed {} on {}", seed, hwy::TargetName(target)).c_str());
            }
        }
    }

    // A window may be ours where the whole is OpenCV's, so the two must not differ at all.
    void resizesAreOpenCvsByteForByte() {
        for (int seed = 0; seed < 600; ++seed) {
            RandomOps random(seed);
            const op::Resize resize{random.upTo(700), random.upTo(60),
                                    seed % 3 == 0 ? op::Interpolation::Nearest
                                                  : op::Interpolation::Linear};
            const Image input =
                selftest::testImage(random.upTo(60), random.upTo(900), random.upTo(4),
                                    seed % 6 == 0 ? DType::UInt16 : DType::UInt8);
            const Op op = resize;
            QVERIFY2(haveSamePixels(cpuBackend()->runOne(input, {&op, 1}),
                                    cpu::runWithOpenCv(op, input)),
                     qPrintable(QString::number(seed)));
        }
    }

    void aLetterboxFoldsIntoTheWarpAfterIt() {
        for (int seed = 0; seed < 200; ++seed) {
            RandomOps random(seed);
            const op::Warp warp = random.warp();
            const std::array<Op, 2> ops{op::Pad{random.upTo(40) - 1, random.upTo(20) - 1,
                                                random.upTo(3) - 1, random.upTo(30) - 1,
                                                op::Border::Constant, warp.fill},
                                        warp};
            const Image input = awkwardImage(random.upTo(300), random.upTo(90));
            const Image padded = cpu::runWithOpenCv(ops[0], input);
            const Image fused = cpuBackend()->runOne(input, ops);
            QVERIFY2(haveSamePixels(fused, cpuBackend()->runOne(padded, {&ops[1], 1})),
                     qPrintable(QString::number(seed)));
            QVERIFY(cv::norm(matOf(fused), matOf(cpu::runWithOpenCv(ops[1], padded)),
                             cv::NORM_INF) <= 1);
        }
    }

    void aThinnedResizeHasTheWholeOnesPixels() {
        for (int seed = 0; seed < 300; ++seed) {
            RandomOps random(seed);
            const std::array<Op, 2> ops{
                op::Resize{random.upTo(2000), random.upTo(90),
                           seed % 3 == 0 ? op::Interpolation::Nearest : op::Interpolation::Linear},
                op::Resize{random.upTo(700), random.upTo(60), op::Interpolation::Nearest}};
            const Image input = selftest::testImage(random.upTo(60), random.upTo(900),
                                                    random.upTo(4), DType::UInt8);
            QVERIFY2(haveSamePixels(cpuBackend()->runOne(input, ops),
                                    cpu::runWithOpenCv(ops[1], cpu::runWithOpenCv(ops[0], input))),
                     qPrintable(QString::number(seed)));
        }
    }

    void everyColourGoesThroughHsvAsInOpenCv() {
        cv::Mat_<cv::Vec3b> colours(4096, 4096);
        for (int colour = 0; cv::Vec3b& pixel : colours)
            std::tie(pixel[0], pixel[1], pixel[2]) = std::tuple(colour >> 16, colour >> 8, colour),
                                         ++colour;
        op::HsvTables tables;
        std::ranges::rotate(tables.hue.begin(), tables.hue.begin() + 1, tables.hue.begin() + 181);
        cv::Mat expected;
        cv::cvtColor(colours, expected, cv::COLOR_RGB2HSV);
        cv::cvtColor(expected + cv::Scalar(1, 0, 0), expected, cv::COLOR_HSV2RGB);
        const Image result = cpuBackend()->runOne(imageOf(colours), std::array<Op, 1>{tables});
        QCOMPARE(cv::norm(matOf(result), expected, cv::NORM_INF), 0);
    }

    // Shifts and masks are computed; with one entry off, they must be looked up.
    void tablesAreOpenCvsOnEveryInstructionSet() {
        cv::Mat_<std::uint8_t> levels(1, 256);
        std::iota(levels.begin(), levels.end(), 0);
        const Image input = selftest::testImage(31, 203, 1, DType::UInt8);
        levels.reshape(1, 2).copyTo(matOf(input)({0, 0, 128, 2}));
        for (const cv::Mat table :
             {levels + 9, levels - 200, ~levels, levels & 0xE0, levels * 0, levels * 0.7})
            for (const int off : {-1, 0, 77, 128, 255}) {
                op::Tables tables;
                std::copy_n(table.data, 256, tables.each[0].begin());
                if (off >= 0)
                    tables.each[0][off] ^= 5;
                cv::Mat expected;
                cv::LUT(matOf(input), tables.each[0], expected);
                for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
                    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
                    QVERIFY(haveSamePixels(cpuBackend()->runOne(input, std::array<Op, 1>{tables}),
                                           imageOf(expected)));
                }
                hwy::SetSupportedTargetsForTest(0);
            }
    }

    void noiseIsTheStreamsOwn() {
        const Image input = awkwardImage(203, 101);
        const op::Noise noise{7, 2, 40, 203, 101, 3};
        const Image result = cpuBackend()->runOne(input, std::array<Op, 1>{noise});
        NoiseStream stream(noise.key);
        for (int place = 0; place < 203 * 101 * 3; ++place) {
            const auto at = [&](const Image& image) {
                return image.at(place / 609, place / 3 % 203, place % 3);
            };
            QCOMPARE(at(result),
                     std::clamp(at(input) + std::trunc(2 + 40 * stream.normal()), 0.0, 255.0));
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
