#include "core/backends/devices.h"
#include "core/pipeline/execute.h"
#include "core/support/text.h"
#include "tests/support/fixtures.h"

#include <cstring>

using namespace auglens;
using namespace auglens::test;

namespace {

Sample nested() {
    Sample meta;
    meta.set("flip", Value(true));
    Sample sample = sampleOf(32, 32);
    sample.set("meta", meta);
    return sample;
}

} // namespace

class BatchesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nestedDataIsMappedFilteredAndShown() {
        const Sample sample = nested();
        QCOMPARE(join(sample.flattened().names()), "img, image_file, meta.flip");
        const Sample paths =
            sample.mapped([](const std::string& path, const auto&) { return Value(path); });
        QCOMPARE(*paths.get<Sample>("meta")->get<Value>("flip"), Value("meta.flip"));
        const auto isRaster = [](const auto&, const Sample::Content& leaf) {
            return std::holds_alternative<Raster>(leaf);
        };
        QCOMPARE(outline(sample.filtered(isRaster)),
                 valueOf("[{name: img, type: image, storage: array, shape: [32, 32, 3], dtype: "
                         "uint8, size: 3.0 KiB}]"));
    }

    void batchesAreReadByKeyAndKeepTheirLength() {
        Batch batch = Batch::collate({"a", "b"}, {nested(), nested()});
        QCOMPARE(shapeText(std::get<BatchTensor>(batch["img"]).shape), "2×32×32×3");
        QCOMPARE(std::get<1>(batch["meta.flip"]).size(), 2);
        VERIFY_CONTAINS(errorOf([&] { batch["image"]; }), "img, image_file");
        VERIFY_CONTAINS(errorOf([&] { batch.set("label", std::vector<Sample::Content>(3)); }), "3");
        const Batch images =
            batch.filtered([](const std::string& key, const auto&) { return key == "img"; });
        QCOMPARE(images.outline().list().at(0)["size"], Value("6.0 KiB"));
        const Batch listed =
            images.mapped([&](const auto&, const auto&) { return batch["meta.flip"]; });
        QCOMPARE(listed["img"].index(), 1);
    }

    void raggedShapesNameTheSamples() {
        const std::string message =
            errorOf([] { Batch::collate({"a.jpg", "b.jpg"}, {sampleOf(8, 8), sampleOf(8, 9)}); });
        for (const char* fragment : {"a.jpg", "b.jpg", "8×9×3", "pad", "resize"})
            VERIFY_CONTAINS(lowered(message), fragment);
    }

    void aBatchArrivesLaterAndItsSliceMovesToADevice() {
        const Planner planner(pipelineOf("[auglens.DropIfSmaller, {type: RandomResizedCrop, size: "
                                         "[8, 8]}, Normalize, ToTensorV2]"));
        const std::vector plans{planner.plan(sampleOf(), "a"),
                                planner.plan(sampleOf(8, 8), "small"),
                                planner.plan(sampleOf(), "c")};
        const Batch batch = runBatchAsync(openDevice("cpu"), plans).get();
        QCOMPARE(join(batch.names()), "a, c");

        const Batch slice = batch.slice(1, 2, *openDevice("torch:cpu"));
        const auto& tensor = std::get<BatchTensor>(slice["img"]);
        QCOMPARE(tensor.device, "torch:cpu");
        const HostArray array = tensor.array->download();
        QCOMPARE(shapeText(array.shape), "1×3×8×8");
        QCOMPARE(std::memcmp(array.data.get(), resultOf(plans[2]).data(), array.byteCount()), 0);
    }
};

QTEST_GUILESS_MAIN(BatchesTest)
#include "tst_batches.moc"
