#include "core/pipeline/edits.h"
#include "core/transforms/catalogue.h"
#include "tests/support/fixtures.h"

using namespace auglens;
using namespace auglens::test;

namespace {

constexpr auto threeStages =
    "[{type: Blur, p: 1}, {type: ColorJitter, p: 1}, {type: Affine, rotate: [-30, 30], p: 1}]";

Value drawsOf(const Pipeline& pipeline, const char* id, const char* name = "a.jpg",
              const PlanOptions& options = {}) {
    return Planner(pipeline).plan(sampleOf(), name, options).step(id)->draws;
}

} // namespace

class DrawsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // Saved seeds depend on these two, so they are held to the algorithms' published values.
    void keysAreSplitMix64OfFnv1a() {
        QCOMPARE(keyWith(0, std::uint64_t{0}), 0xE220A8397B1DCDAFULL);
        QCOMPARE(keyWith(1234567, std::uint64_t{0}), 6457827717110365317ULL);
        QCOMPARE(keyWith(5, "foobar"), keyWith(5, std::uint64_t{0x85944171F73967E8}));
    }

    void aDrawIsKeyedBySeedSampleEpochStageAndName() {
        std::uint64_t key =
            keyWith(keyWith(keyWith(0, std::uint64_t{42}), "a.jpg"), std::uint64_t{3});
        key = keyWith(keyWith(keyWith(key, "Affine"), "rotate"), std::uint64_t{0});
        const double quantile = static_cast<double>(key >> 11) / 0x1p53;
        const Value draws =
            drawsOf(pipelineOf(threeStages), "Affine", "a.jpg", {.seed = 42, .epoch = 3});
        QCOMPARE(draws["rotate"].number(), -30 + 60 * quantile);
    }

    void editingOneStageRerollsNoOther() {
        Pipeline pipeline = pipelineOf(threeStages);
        const Value before = drawsOf(pipeline, "ColorJitter");
        findStage(pipeline, "Blur")->enabled = false;
        moveStage(pipeline, "Affine", {"", 0});
        insertStage(pipeline, {"", 0}, newStage("albumentations.ColorJitter"));
        QCOMPARE(drawsOf(pipeline, "ColorJitter"), before);
        QVERIFY(drawsOf(pipeline, "ColorJitter", "b.jpg") != before);
    }

    void aDrawKeepsItsPlaceInAChangedRange() {
        Pipeline pipeline = pipelineOf(threeStages);
        const double before = drawsOf(pipeline, "Affine")["rotate"].number();
        findStage(pipeline, "Affine")->args.set("rotate", pairOf(-60, 60));
        QCOMPARE(drawsOf(pipeline, "Affine")["rotate"].number(), 2 * before);
    }

    void pinsHoldOnlyWhereAskedFor() {
        const Pipeline pipeline = pipelineOf("{type: Affine, p: 1, pin: {rotate: 12}}");
        QCOMPARE(drawsOf(pipeline, "Affine", "a", {.pins = Pins::Use})["rotate"], Value(12));
        QCOMPARE(drawsOf(pipeline, "Affine")["rotate"], Value(0));
    }

    void aHeldHandleRunsItsStageAtThatEnd() {
        const char* yaml = "{type: OneOf, p: 0, stages: [{type: Blur, p: 1}, {type: Affine, p: 0, "
                           "rotate: [-5, 20], pin: {rotate: 1}}]}";
        QCOMPARE(planOf(yaml).step("Affine")->outcome, Outcome::Skipped);
        const Plan held =
            planOf(yaml, sampleOf(), {.pins = Pins::Use, .hold = Hold{"Affine", {"rotate"}, 1}});
        QCOMPARE(held.step("Affine")->draws["rotate"].number(), 20.0);
        QCOMPARE(held.step("Blur")->outcome, Outcome::Skipped);
    }

    void chancesAreWhatThePlansDo() {
        const Planner planner(
            pipelineOf("{type: OneOf, p: 0.8, stages: [{type: Blur, p: 0.1}, {type: "
                       "HorizontalFlip, p: 0.3}, {type: Affine, enabled: false}]}"));
        const std::array expected{0.8, 0.2, 0.6, 0.0};
        const Sample sample = sampleOf();
        constexpr int runs = 4000;
        std::array<double, 4> counted{};
        for (int seed = 0; seed < runs; ++seed) {
            const Plan plan = planner.plan(sample, "a", {.seed = seed});
            for (std::size_t i = 0; i < counted.size(); ++i)
                counted[i] += plan.steps[i].outcome == Outcome::Applied ? 1.0 / runs : 0;
        }
        for (std::size_t i = 0; i < counted.size(); ++i) {
            QCOMPARE(planner.stages()[i].chance, expected[i]);
            QCOMPARE_LE(std::abs(counted[i] - expected[i]),
                        4 * std::sqrt(expected[i] * (1 - expected[i]) / runs));
        }
    }

    void everyDrawIsDeclaredAndEveryStageRepeats() {
        for (const Transform& transform : catalogue()) {
            Pipeline pipeline;
            const std::string id = insertStage(pipeline, {}, newStage(transform.schema.type));
            const Planner planner(pipeline);
            const Sample sample = sampleOf(300, 320);
            const Plan plan = planner.plan(sample, "a", {.hold = Hold{id}});
            QVERIFY2(planner.stages()[0].refusal.empty(), transform.schema.type.c_str());
            QVERIFY(plan.lanes[0].ops ==
                    planner.plan(sample, "a", {.hold = Hold{id}}).lanes[0].ops);
            for (const std::string& name : plan.steps[0].draws.keys())
                QVERIFY2(std::ranges::contains(transform.schema.pinnable(), name), name.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(DrawsTest)
#include "tst_draws.moc"
