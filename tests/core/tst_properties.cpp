#include "core/backends/cpu/cpu_backend.h"
#include "core/checks/check.h"
#include "core/dataset/labels/annotations.h"
#include "core/formats/export.h"
#include "core/labels/masks.h"
#include "core/pipeline/args.h"
#include "core/pipeline/edits.h"
#include "core/pipeline/execute.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "tests/support/fixtures.h"

#include <random>

using namespace auglens;
using namespace auglens::test;

namespace {

class Chance {
public:
    explicit Chance(int seed) : m_random(seed) {}

    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }

    /// About half of its arguments are anywhere on their sliders.
    Stage stage(const std::string& type, int depth = 2) {
        Stage made = newStage(type);
        const Schema& schema = findTransform(type)->schema;
        for (const Param& param : schema.params)
            if (const Value value = valueFor(param);
                below(2) == 0 && !value.isNull() && faultIn(param, value).empty())
                made.args.set(param.name, value);
        for (int count = schema.isContainer && depth > 0 ? 1 + below(3) : 0; count > 0; --count)
            made.stages.push_back(stage(anyType(), depth - 1));
        return made;
    }

    Pipeline pipeline() {
        Pipeline made{.seed = static_cast<std::int64_t>(m_random())};
        for (int count = 1 + below(3); count > 0; --count)
            made.stages.push_back(stage(anyType()));
        assignMissingIds(made);
        return made;
    }

    std::string text() {
        constexpr std::array awkward{"",    "yes",   "null",       "1e3",        "0x1F",
                                     " a ", "a: b",  "#",          "é\n\t\"'\\", "~",
                                     "[",   "1_000", "2027-01-01", "None",       "\x01"};
        return awkward[below(awkward.size())];
    }

private:
    const std::string& anyType() { return catalogueTypes()[below(catalogueTypes().size())]; }

    Value valueFor(const Param& param) {
        const auto number = [&] {
            const double share = std::clamp(below(140) / 100.0 - 0.2, 0.0, 1.0);
            const double value = std::lerp(
                param.slider.low, std::min(param.slider.high, param.slider.low + 200), share);
            return param.whole ? Value(std::llround(value)) : Value(value);
        };
        Value first = number();
        const Value second = number();
        switch (param.kind) {
        case Param::Kind::Flag:
            return below(2) == 0;
        case Param::Kind::Choice:
            return param.choices[below(param.choices.size())].value;
        case Param::Kind::Range:
        case Param::Kind::Size:
            return first.number() < second.number() ? pairOf(first, second) : pairOf(second, first);
        default:
            return first;
        }
    }

    std::mt19937_64 m_random;
};

/// With one object, a rectangle that is also class 1 in the mask.
Sample labelledSample(int height, int width, int channels, DType dtype) {
    Sample sample = sampleOf(height, width, channels, dtype);
    const Box box{std::floor(width * 0.3), std::floor(height * 0.25), std::ceil(width * 0.6),
                  std::ceil(height * 0.7)};
    const Object object{
        .id = "1",
        .box = box,
        .keypoints = {{{box.x1, box.y1}, 2}},
        .polygons = {{{box.x1, box.y1}, {box.x2, box.y1}, {box.x2, box.y2}, {box.x1, box.y2}}}};
    addObjects(sample, {{object}}, std::make_shared<const ClassList>(ClassList{{"thing", 1}}),
               sample.get<Raster>(item::image)->info);
    sample.set(item::mask, Raster(*sample.get<Raster>(item::instances)));
    return sample;
}

} // namespace

class PropertiesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void savingThenLoadingChangesNothing() {
        for (int seed = 0; seed < 500; ++seed) {
            Chance chance(seed);
            Pipeline pipeline = chance.pipeline();
            pipeline.stages.push_back(
                {.type = "mine.Own",
                 .id = "own" + chance.text(),
                 .args = Value::Map{{"k" + chance.text(), Value::tuple({chance.text(), 1e-7 * seed,
                                                                        Value::List{seed}})}},
                 .pin = Value::Map{{"hue", -0.5}},
                 .enabled = seed % 2 == 0,
                 .allow = {"unknown-stage"}});
            for (const Syntax syntax : {Syntax::Yaml, Syntax::Json}) {
                const std::string text = nativeText(pipeline, syntax);
                const Pipeline loaded = importText(text, syntax).pipeline;
                QVERIFY2(loaded == pipeline, text.c_str());
                QCOMPARE(nativeText(loaded, syntax), text);
            }
        }
    }

    void anyPipelineOnAnySmallImageGivesAResultOrAReason() {
        int results = 0;
        QStringList thrown;
        for (int seed = 0; seed < 8000; ++seed) {
            Chance chance(seed);
            const Planner planner(chance.pipeline());
            fprintf(stderr, "seed %d %s\n", seed,
                    nativeText(planner.pipeline(), Syntax::Yaml).c_str());
            const auto side = [&] { return std::array{1, 1, 2, 3, 7, 33}[chance.below(6)]; };
            const int height = side();
            const int width = side();
            const int channels = std::array{1, 3, 3, 4, 2}[chance.below(5)];
            const Sample sample =
                labelledSample(height, width, channels,
                               std::array{DType::UInt8, DType::UInt8, DType::UInt16,
                                          DType::Float32}[chance.below(4)]);
            try {
                const Plan plan = planner.plan(
                    sample, "a",
                    {.sweep = seed % 2 == 0 ? std::optional(Sweep{true}) : std::nullopt});
                QVERIFY(!plan.stop() || plan.stop()->reason.size() > 10);
                if (std::ranges::any_of(plan.steps, [](const Step& step) {
                        return step.after->image.byteCount() > 1 << 20;
                    }))
                    continue;
                runPlans(*cpuBackend(), {&plan, 1});
                QCOMPARE(resultOf(plan).info().shape(), plan.end->image.shape());
                results += plan.stop() ? 0 : 1;
            } catch (const std::exception& error) {
                thrown.append(QString::fromStdString(
                                  fmt("seed {}, {}×{}×{}, {}: {}", seed, height, width, channels,
                                      planner.stages()[0].stage->type, error.what()))
                                  .simplified());
            }
        }
        for (const QString& line : thrown.first(std::min<qsizetype>(thrown.size(), 20)))
            qWarning().noquote() << line;
        QCOMPARE(thrown.size(), 0);
        QVERIFY(results > 2000);
    }

    void boxesAndMasksStayAligned() {
        const std::vector<std::string> types{"albumentations.Resize",
                                             "albumentations.RandomResizedCrop",
                                             "albumentations.CenterCrop",
                                             "albumentations.D4",
                                             "albumentations.Pad",
                                             "albumentations.Rotate",
                                             "albumentations.Affine",
                                             "albumentations.ShiftScaleRotate",
                                             "albumentations.RandomScale",
                                             "torchvision.RandomResizedCrop",
                                             "torchvision.RandomAffine",
                                             "torchvision.RandomHorizontalFlip",
                                             "torchvision.RandomZoomOut",
                                             "mmdet.RandomFlip",
                                             "mmdet.Expand",
                                             "auglens.FlipWithPairs"};
        int compared = 0;
        for (int seed = 0; seed < 1500; ++seed) {
            Chance chance(seed);
            Pipeline pipeline{.stages = {chance.stage(types[chance.below(types.size())])}};
            // These move a box on purpose, or copy the mask.
            for (const char* name :
                 {"border_mode", "rotate_method", "fit_output", "mask_interpolation",
                  "area_for_downscale", "fill", "fill_mask", "seg_ignore_label", "shear"})
                pipeline.stages[0].args.erase(name);
            assignMissingIds(pipeline);
            const Plan plan = Planner(pipeline).plan(labelledSample(90, 120, 3, DType::UInt8), "a",
                                                     {.hold = Hold{pipeline.stages[0].id}});
            if (plan.stop() || plan.end->image.byteCount() > 1 << 20)
                continue;
            const Image mask = runOps(*cpuBackend(), plan.lanes[*plan.maskLane].input,
                                      plan.lanes[*plan.maskLane].ops);
            const MaskSummary found = summariseMasks(*plan.end->objects, mask)[0];
            const Object& object = plan.end->objects->list[0];
            if (found.pixels < 30)
                continue;
            // Nearest sampling is off by up to a pixel of the input, and one of the result.
            const double slack = 1.5 +
                                 std::max(object.box.width() / 36, object.box.height() / 41) * 1.5 +
                                 (plan.history.empty() ? 0 : 8);
            QVERIFY2(!object.isBoxLost && found.extent.x1 >= object.box.x1 - slack &&
                         found.extent.y1 >= object.box.y1 - slack &&
                         found.extent.x2 <= object.box.x2 + slack &&
                         found.extent.y2 <= object.box.y2 + slack,
                     nativeText(pipeline, Syntax::Yaml).c_str());
            const bool isWhole =
                std::ranges::none_of(plan.history,
                                     [](const ObjectEvent& event) {
                                         return event.kind == ObjectEvent::Kind::Clipped;
                                     }) &&
                object.box.clippedTo(mask.info().width, mask.info().height).area() ==
                    object.box.area();
            QVERIFY2(!isWhole || (found.extent.width() >= object.box.width() - 2 * slack &&
                                  found.extent.height() >= object.box.height() - 2 * slack),
                     nativeText(pipeline, Syntax::Yaml).c_str());
            ++compared;
        }
        QVERIFY(compared > 700);
    }
};

QTEST_GUILESS_MAIN(PropertiesTest)
#include "tst_properties.moc"
