#include "core/backends/devices.h"
#include "core/backends/torch/self_test/cases.h"
#include "tests/support/fixtures.h"

#include <set>

using namespace auglens;
using namespace auglens::test;

class DevicesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void autoPrefersMpsThenCudaWithCudnn() {
        const Device cuda{.name = "cuda", .available = true, .automatic = true};
        const Device mps{.name = "mps", .available = true, .automatic = true};
        QCOMPARE(automaticDevice({cpuDevice(), cuda, mps}), "mps");
        QCOMPARE(automaticDevice({cpuDevice(), cuda, {.name = "mps"}}), "cuda");
        QCOMPARE(automaticDevice({cpuDevice(), {.name = "cuda", .available = true}}), "cpu");
    }

    void aMissingDeviceIsRefused() {
        VERIFY_CONTAINS(errorOf([] { openDevice("cuda:99"); }), "is missing");
        VERIFY_CONTAINS(errorOf([] { openDevice("cdua"); }), "Available: cpu, torch:cpu");
    }

    void theSelfTestCoversEveryOpWithAKernel() {
        std::set<std::size_t> kinds;
        for (const selftest::Case& each : selftest::cases())
            for (const Op& op : each.ops)
                kinds.insert(op.index());
        for (const Op& op : {Op(op::Inpaint()), Op(op::Codec())}) {
            QVERIFY(!openDevice("torch:cpu")->hasKernel(op));
            kinds.insert(op.index());
        }
        QCOMPARE(kinds.size(), std::variant_size_v<Op>);
    }

    void theSelfTestsCasesAlsoRunAtTheBenchmarksSize() {
        for (const selftest::Case& each : selftest::cases(1080, 1920))
            QVERIFY2(!openDevice("cpu")->runOne(each.input, each.ops).isNull(), each.name.c_str());
    }

    /// With AUGLENS_RECORD set, this writes the recording anew.
    void theSelfTestsRecordingIsTheCpusResult() {
        const Path file = AUGLENS_SOURCE "/core/backends/torch/self_test/recorded.bin";
        std::vector<Image> results;
        std::string bytes;
        for (const selftest::Case& each : selftest::cases()) {
            const Image& result =
                results.emplace_back(openDevice("cpu")->runOne(each.input, each.ops).contiguous());
            bytes.append(reinterpret_cast<const char*>(result.data()), result.info().byteCount());
        }
        if (qEnvironmentVariableIsSet("AUGLENS_RECORD"))
            writeFileAtomically(file, bytes);

        // OpenCV's last bit differs between processors, so the design's tolerance applies.
        QCOMPARE(std::filesystem::file_size(file), bytes.size());
        std::ifstream recorded = openFile(file);
        for (const Image& result : results) {
            const Image expected(result.info());
            recorded.read(reinterpret_cast<char*>(expected.data()),
                          static_cast<std::streamsize>(expected.info().byteCount()));
            QVERIFY(selftest::compare(result, expected).isGood());
        }
    }
};

QTEST_GUILESS_MAIN(DevicesTest)
#include "tst_devices.moc"
