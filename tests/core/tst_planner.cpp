#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/torch/self_test/cases.h"
#include "core/pipeline/edits.h"
#include "core/pipeline/trace.h"
#include "core/support/text.h"
#include "tests/support/fixtures.h"

using namespace auglens;
using namespace auglens::test;

namespace {

std::string idsOf(const std::vector<Stage>& stages) {
    std::vector<std::string> parts;
    parts.reserve(stages.size());
    for (const Stage& stage : stages)
        parts.push_back(stage.id + (stage.stages.empty() ? "" : '(' + idsOf(stage.stages) + ')'));
    return join(parts, " ");
}

} // namespace

class PlannerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sizesAreRecordedBeforeEveryStage() {
        const Plan plan =
            planOf("[{type: Resize, height: 10, width: 20}, {type: Resize, height: 5, width: 6}]");
        QCOMPARE(shapeText(plan.steps[0].before->image.shape()), "48×64×3");
        QCOMPARE(shapeText(plan.steps[1].before->image.shape()), "10×20×3");
    }

    void aDroppedSampleEndsTheRun() {
        const Plan plan = planOf("{type: mmpose0.Compose, stages: [{type: auglens.DropIfSmaller, "
                                 "min_side: 50}, Normalize]}");
        QCOMPARE(plan.stop()->id, "DropIfSmaller");
        VERIFY_CONTAINS(plan.stop()->reason, "64×48");
        QCOMPARE(plan.step("Normalize")->outcome, Outcome::NotReached);
    }

    void anUnknownStageCastsDoubtOnWhatFollows() {
        const Plan plan = planOf("[Normalize, mine.Fog, ToTensorV2]");
        QCOMPARE(plan.steps[1].outcome, Outcome::NotPreviewed);
        QVERIFY(!plan.steps[0].inDoubt && plan.steps[2].inDoubt);
        QCOMPARE(plan.steps[2].outcome, Outcome::Applied);
    }

    void aMissingOrNullImageNamesStageAndItem() {
        Sample sample = sampleOf();
        sample.set(item::image, Value());
        VERIFY_CONTAINS(planOf("[{type: Blur, p: 1}]", sample).stop()->reason,
                        "Blur needs the image “img”");
    }

    void oneDrawServesEveryItemByItsKind() {
        Sample sample = sampleOf();
        const Image picture = sample.get<Raster>(item::image)->pixels;
        sample.set("right", Raster::of(picture));
        sample.set(item::mask,
                   Raster::of(selftest::testImage(48, 64, 1, DType::UInt8), Raster::Kind::Mask));
        const Plan plan = planOf(
            "{type: Compose, additional_targets: {right: image, absent: mask}, stages: [{type: "
            "RandomResizedCrop, size: [9, 9]}, {type: ColorJitter, p: 1}, ToTensorV2]}",
            sample);
        QVERIFY(plan.lanes[1].ops == plan.lanes[0].ops);
        const std::vector<Op> forMask{plan.lanes[0].ops[0],
                                      op::Resize{9, 9, op::Interpolation::Nearest},
                                      op::Relayout{Layout::HW, Storage::Tensor}};
        QVERIFY(plan.lanes[2].ops == forMask);
    }

    void theWrapperRenamesItems() {
        Sample sample = sampleOf();
        sample.set("depth", Raster::of(selftest::testImage(48, 64, 1, DType::UInt8)));
        const Plan plan = planOf("{type: mmpose0.Albumentation, keymap: {depth: image}, stages: "
                                 "[{type: OneOf, p: 1, stages: [Blur]}]}",
                                 sample);
        QCOMPARE(plan.lanes[0].ops.size(), 0);
        QCOMPARE(plan.lanes[1].ops.size(), 1);
    }

    void collectKeepsRenamesAndGathers() {
        Sample info;
        info.set("size", Value("inner"));
        Sample sample = sampleOf();
        sample.set("size", Value("outer"));
        sample.set("bbox_id", Value(7));
        sample.set("ann_info", info);
        const Plan plan =
            planOf("{type: mmpose0.Collect, keys: [[img, x]], meta_keys: [size], meta_name: meta}",
                   sample);
        const Sample flat = plan.end->sample.flattened();
        QCOMPARE(join(flat.names()), "x, meta.size, meta.bbox_id");
        QCOMPARE(*flat.get<Value>("meta.size"), Value("inner"));
    }

    void conversions_data() {
        QTest::addColumn<QString>("yaml");
        QTest::addColumn<int>("channels");
        QTest::addColumn<QString>("shape");
        QTest::addColumn<int>("lastFrom");
        QTest::newRow("grey to RGB") << "[auglens.ToRGB]" << 1 << "48×64×3" << 0;
        QTest::newRow("grey and alpha to RGB") << "[auglens.ToRGB]" << 2 << "48×64×3" << 0;
        QTest::newRow("alpha is dropped") << "[auglens.ToRGB]" << 4 << "48×64×3" << 2;
        QTest::newRow("first, twice")
            << "[auglens.ToChannelsFirst, auglens.ToChannelsFirst]" << 3 << "3×48×64" << 2;
        QTest::newRow("first and back")
            << "[auglens.ToChannelsFirst, auglens.ToChannelsLast]" << 4 << "48×64×4" << 3;
        QTest::newRow("Kneron keeps 0..255") << "[kneron.ToTensor]" << 1 << "1×48×64" << 0;
    }

    void conversions() {
        QFETCH(const QString, yaml);
        QFETCH(const int, channels);
        QFETCH(const int, lastFrom);
        const Plan plan = planOf(yaml.toStdString(), sampleOf(48, 64, channels));
        const Image result = resultOf(plan);
        QTEST(QString::fromStdString(shapeText(result.info().shape())), "shape");
        QCOMPARE(result.at(20, 30, result.info().channels - 1),
                 plan.lanes[0].input.at(20, 30, lastFrom));
    }

    void anEditRecomputesFromTheEditedStageOn() {
        const Sample sample = sampleOf();
        const auto planWith = [&](int side) {
            return planOf(
                fmt("[{{type: Blur, p: 1}}, {{type: Resize, height: {0}, width: {0}}}]", side),
                sample);
        };
        Trace first(planWith(10), cpuBackend());
        first.runAll();
        const Trace second(planWith(11), cpuBackend(), &first);
        QCOMPARE(second.imageAt(*second.plan().steps[0].after).data(),
                 first.imageAt(*first.plan().steps[0].after).data());
        QVERIFY(second.imageAt(*second.plan().end).isNull());
    }

    void keypointsArePairedByName() {
        const std::vector<IndexPair> expected{{2, 1}, {3, 4}, {5, 6}};
        QVERIFY(flipPairsByName({"tail", "Right eye", "Left eye", "l_ear", "r_ear", "WristL",
                                 "WristR", "lip"}) == expected);
    }

    void editsKeepIdsAndRefuseLoops() {
        Pipeline pipeline = pipelineOf("[Blur, {type: OneOf, stages: [Affine]}]");
        QCOMPARE(duplicateStage(pipeline, "OneOf"), "OneOf_2");
        removeStage(pipeline, "OneOf");
        QCOMPARE(idsOf(pipeline.stages), "Blur OneOf_2(Affine_2)");
        VERIFY_CONTAINS(errorOf([&] { moveStage(pipeline, "OneOf_2", {"OneOf_2", 0}); }), "itself");

        const std::array rows{"Blur OneOf_2(Affine_2)", "OneOf_2(Blur Affine_2)",
                              "OneOf_2(Affine_2 Blur)", "OneOf_2(Affine_2) Blur"};
        for (int row = 1; row < 4; ++row) {
            moveStage(pipeline, "Blur", placeBelow(pipeline, placeOf(pipeline, "Blur")));
            QCOMPARE(idsOf(pipeline.stages), rows[row]);
        }
        for (int row = 2; row >= 0; --row) {
            moveStage(pipeline, "Blur", placeAbove(pipeline, placeOf(pipeline, "Blur")));
            QCOMPARE(idsOf(pipeline.stages), rows[row]);
        }
    }
};

QTEST_GUILESS_MAIN(PlannerTest)
#include "tst_planner.moc"
