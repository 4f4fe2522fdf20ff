#include "core/checks/check.h"
#include "core/formats/import.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "tests/support/fixtures.h"

using namespace auglens;
using namespace auglens::test;

class ChecksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void finds_data() {
        QTest::addColumn<QString>("yaml");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("fragment");
        const auto row = [](const char* name, const char* yaml, const char* expected,
                            const char* fragment) {
            QTest::newRow(name) << yaml << expected << fragment;
        };
        row("misspelt stage", "[Blurr]", "warning unknown-stage Blurr", "albumentations.Blur”");
        row("misspelt argument", "{type: Blur, blur_limt: 3}", "error unknown-argument Blur",
            "“blur_limit”");
        row("missing argument", "{type: Resize, height: 3}", "error missing-argument Resize",
            "“width”");
        row("out of range", "{type: Blur, p: 2}", "error invalid-argument Blur", "between 0 and 1");
        row("tuple in YAML", "type: Blur\nblur_limit: (3, 5)", "error invalid-argument Blur",
            "square brackets");
        row("even kernel", "{type: Blur, blur_limit: 4}", "warning adjusted-argument Blur",
            "[3, 5]");
        row("misspelt pin", "{type: Blur, pin: {kernal: 3}}", "warning unknown-pin Blur",
            "“kernel”");
        row("no weights", "{type: OneOf, stages: [{type: Blur, p: 0}]}",
            "error invalid-argument OneOf", "p = 0");
        row("after the tensor", "[ToTensorV2, {type: Blur, p: 0.001}]", "error wrong-storage Blur",
            "NumPy");
        row("channels first", "[auglens.ToChannelsFirst, Blur]", "error wrong-layout Blur",
            "channels last");
        row("colour after Normalize", "[Normalize, ColorJitter]", "error clipped-range ColorJitter",
            "before Normalize");
        row("normalised twice", "[Normalize, Normalize]", "error scaled-twice Normalize_2",
            "already");
        row("statistics in levels", "{type: Normalize, mean: 120, std: 58}",
            "error wrong-units Normalize", "units");
        row("huge output", "{type: Resize, height: 30000, width: 30000}", "error size-limit Resize",
            "limit");
        row("sizes vary", "{type: Resize, height: 9, width: 9, p: 0.9}", "warning varying-output ",
            "batch");
        row("channel swap", "[mmpose0.PhotometricDistortion]",
            "note discarded-channel-swap PhotometricDistortion", "swap");
        row("no hue", "{type: mmpose0.PhotometricDistortion, hue_delta: 0}",
            "error invalid-argument PhotometricDistortion", "hue_delta");
        row("grey", "{input: {color: gray}, stages: [mmpose0.PhotometricDistortion]}",
            "error wrong-channels PhotometricDistortion", "grey");
        row("Kneron's statistics",
            "[kneron.ToTensor, {type: kneron.NormalizeTensor, mean: 0, std: 1}]",
            "warning ignored-statistics NormalizeTensor", "ignores");
        row("mixed pairs", "[kneron.ToTensor, {type: mmpose0.NormalizeTensor, mean: 0, std: 1}]",
            "error mixed-tensor-stages NormalizeTensor", "kneron.ToTensor");
        row("mixed the other way",
            "[mmpose0.ToTensor, {type: kneron.NormalizeTensor, mean: 0, std: 1}]",
            "error mixed-tensor-stages NormalizeTensor", "mmpose0.ToTensor");
        row("missing key", "{type: mmpose0.Collect, keys: [target], meta_keys: []}",
            "error missing-key Collect", "img, image_file");
        row("key of a data set", "{type: mmpose0.Collect, keys: [img], meta_keys: [center]}",
            "note missing-key Collect", "data set");
        row("key after a stranger",
            "{stages: [{type: mine.A, allow: unknown-stage}, {type: mmpose0.Collect, keys: [a], "
            "meta_keys: []}]}",
            "note missing-key Collect", "not previewed");
        row("labels stay behind",
            "{input: {labels: [keypoints]}, stages: [{type: mmpose0.Albumentation, stages: "
            "[HorizontalFlip]}]}",
            "error labels-left-behind HorizontalFlip", "keypoints");
        row("foreign stage in the wrapper",
            "{type: mmpose0.Albumentation, stages: [auglens.ToRGB]}", "error misplaced-stage ToRGB",
            "only Albumentations");
        row("crop larger than any image", "{type: RandomCrop, height: 5000, width: 9}",
            "error crop-too-large RandomCrop", "pad_if_needed");
        row("two ways to pad", "{type: PadIfNeeded, pad_width_divisor: 32}",
            "error invalid-argument PadIfNeeded", "Exactly one");
        row("boxes without their settings", "{input: {labels: [boxes]}, stages: [HorizontalFlip]}",
            "error undeclared-labels HorizontalFlip", "bbox_params");
        row("loader", "{input: {color: bgr}, stages: [mmpose0.LoadImageFromFile]}",
            "error loader-mismatch LoadImageFromFile", "channel_order");
    }

    void finds() {
        QFETCH(const QString, yaml);
        QFETCH(const QString, fragment);
        const std::vector<Problem> problems =
            checkPipeline(Planner(pipelineOf(yaml.toStdString())));
        QVERIFY(!problems.empty());
        const Problem& worst = problems.front();
        QTEST(QString::fromStdString(
                  fmt("{} {} {}", nameOf(worst.severity), worst.rule, worst.stage)),
              "expected");
        VERIFY_CONTAINS(worst.message, fragment.toStdString());
    }

    void isSilent_data() {
        QTest::addColumn<QString>("yaml");
        QTest::newRow("disabled") << "[ToTensorV2, {type: Blur, enabled: false, nope: 1}]";
        QTest::newRow("never runs") << "[ToTensorV2, {type: Blur, p: 0}]";
        QTest::newRow("allowed") << "[Normalize, {type: ColorJitter, allow: [clipped-range]}]";
        QTest::newRow("either of two") << "{type: OneOf, p: 1, stages: [Normalize, Normalize]}";
        QTest::newRow("declared key") << "[mmpose0.TopDownGenerateTarget, {type: mmpose0.Collect, "
                                         "keys: [target], meta_keys: []}]";
    }

    void isSilent() {
        QFETCH(const QString, yaml);
        for (const Problem& problem : checkPipeline(Planner(pipelineOf(yaml.toStdString()))))
            QFAIL(problem.message.c_str());
    }

    void aFaultOfOneImageNamesIt() {
        const std::vector<CheckInput> inputs{{"rgb.png", sampleOf()},
                                             {"rgba.png", sampleOf(48, 64, 4)}};
        VERIFY_CONTAINS(checkPipeline(Planner(pipelineOf("[ColorJitter]")), inputs).at(0).message,
                        "Seen on rgba.png");
    }

    void presetsHaveNoErrors() {
        int count = 0;
        for (const auto& file : std::filesystem::directory_iterator(presetsFolder())) {
            QCOMPARE(
                countOf(Severity::Error, checkPipeline(Planner(importPipeline(file).pipeline))), 0);
            ++count;
        }
        QCOMPARE(count, 7);
    }
};

QTEST_GUILESS_MAIN(ChecksTest)
#include "tst_checks.moc"
