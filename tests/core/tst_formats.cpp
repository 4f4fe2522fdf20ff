#include "core/formats/export.h"
#include "core/formats/python_reader.h"
#include "core/formats/yaml.h"
#include "core/pipeline/edits.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "tests/support/fixtures.h"

#include <QTemporaryDir>

using namespace auglens;
using namespace auglens::test;

class FormatsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everythingSurvivesSaving() {
        Pipeline pipeline = pipelineOf(
            "seed: -9007199254740993\n"
            "input: {color: bgr, labels: [boxes], flip_pairs: [[1, 2]]}\n"
            "stages:\n"
            "  - {type: Blur, id: \"no\", pin: {kernel: 5}, enabled: false, allow: [a-rule]}\n"
            "  - type: mine.Fog\n"
            "    args: {a: \"1\", b: \"null\", c: 1e-7, d: \"x: #y\\n\", e: {}, f: 0.1, 名: [true, "
            "~], g: \"1_000\"}\n");
        pipeline.stages[1].args.set("sizes", Value::List{pairOf(1, 2.0)});
        for (const std::string& type : catalogueTypes())
            insertStage(pipeline, {}, newStage(type));
        for (const Syntax syntax : {Syntax::Yaml, Syntax::Json}) {
            const Pipeline back = importText(nativeText(pipeline, syntax), syntax).pipeline;
            QVERIFY(back == pipeline);
            const Value& size = back.stages.back().args["sizes"].list().at(0);
            QVERIFY(size.isTuple() && size.list()[0].isInteger() && !size.list()[1].isInteger());
        }
    }

    void stagesMayBeNestedFlatSingleOrNone() {
        const Pipeline nested =
            pipelineOf("{stages: [{type: albumentations.Blur, args: {p: 0.3}}]}");
        QVERIFY(pipelineOf("{stages: [{type: albumentations.Blur, p: 0.3}]}") == nested);
        QVERIFY(pipelineOf("{stages: {type: albumentations.Blur, p: 0.3}}") == nested);
        QVERIFY(pipelineOf("{stages: null}").stages.empty());
    }

    void refuses_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("fragment");
        QTest::newRow("empty") << " \n" << "empty";
        QTest::newRow("syntax") << "auglens: 1\nstages: [a, b\nseed: 1\n" << "line ";
        QTest::newRow("newer") << "auglens: 2\n" << "update AugLens";
        QTest::newRow("misspelt key") << "auglens: 1\nstage: []\n" << "Did you mean “stages”";
        QTest::newRow("no type") << "stages:\n  - type: a.B\n  - args: {}\n"
                                 << "line 3: a stage needs a “type”";
        QTest::newRow("twice") << "stages:\n  - {type: a.B, p: 1, p: 0}\n" << "“p”";
        QTest::newRow("same id") << "stages: [{type: a.B, id: x}, {type: a.C, id: x}]"
                                 << "two stages";
        QTest::newRow("input") << "input: {color: hsv}\nstages: []" << "“color”";
        QTest::newRow("something else") << "names: [cat]" << "not a pipeline";
        QTest::newRow("too deep") << "stages: " + QString(300, '[') + QString(300, ']') << "limit";
        QString bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
        for (int level = 1; level < 12; ++level)
            bomb += QString("a%1: &a%1 [%2]\n")
                        .arg(level)
                        .arg(QStringList(9, QString("*a%1").arg(level - 1)).join(", "));
        QTest::newRow("aliases multiply") << bomb << "limit";
    }

    void refuses() {
        QFETCH(const QString, text);
        QFETCH(const QString, fragment);
        VERIFY_CONTAINS(errorOf([&] { importText(text.toStdString(), Syntax::Yaml); }),
                        fragment.toStdString());
    }

    void commentsAreNoticed() {
        QVERIFY(importText("stages: [] # none", Syntax::Yaml).hasComments);
        QVERIFY(!importText("stages: [{type: a.B, c: '# no', d: e#f}]", Syntax::Yaml).hasComments);
    }

    void pythonIsReadWithoutRunning() {
        const auto [variables, calls] = python::readModule(
            "import os\nsize = 2 * 16 // 3\ncfg = dict(mean=[.5] * 2, s='a' \"b\")\n"
            "p = [dict(type='A', size=(size, -1e1), **cfg),  # note\n]\nq = os.environ['A']\nr = "
            "[1]\nr.append(2)\n");
        QCOMPARE(variables.at("p").value(),
                 valueOf("[{type: A, size: [10, -10], mean: [0.5, 0.5], s: ab}]"));
        VERIFY_CONTAINS(variables.at("q").error().what(), "line 6");
        QVERIFY(!variables.at("r"));
    }

    void theSameTextIsKneronsOrMmposes() {
        const std::string text =
            "train_pipeline = [dict(type='PhotometricDistortion'), dict(type='ToTensor')]";
        QVERIFY_THROWS_EXCEPTION(AmbiguousFormat, importText(text, Syntax::Python));
        const Pipeline kneron = importText(text, Syntax::Python, {"kneron"}).pipeline;
        QCOMPARE(kneron.stages[0].type, "mmpose0.PhotometricDistortion");
        QCOMPARE(kneron.stages[1].type, "kneron.ToTensor");
        QCOMPARE(importText(text, Syntax::Python, {"mmpose0"}).pipeline.stages[1].type,
                 "mmpose0.ToTensor");
    }

    void thePoseListComesBackAsItLeft() {
        const Pipeline pose = importPipeline(presetsFolder() / "pose.auglens.yaml").pipeline;
        Pipeline back = importText(exportPipeline(pose, "kneron", Syntax::Python).text,
                                   Syntax::Python, {"kneron"})
                            .pipeline;
        QCOMPARE(removeStage(back, "LoadImageFromFile").args, Value(Value::Map()));
        QVERIFY(back.stages == pose.stages);
    }

    void exportsLeaveOutPinsAndDisabledStagesAndKeepStrangers() {
        const Pipeline pipeline = pipelineOf("[{type: Blur, pin: {kernel: 5}}, {type: Affine, "
                                             "enabled: false}, {type: mine.Fog, a: [1], p: 1}]");
        QCOMPARE(valueOf(exportPipeline(pipeline, "albumentations", Syntax::Yaml)
                             .text)["transform"]["transforms"],
                 valueOf("[{__class_fullname__: Blur, p: 0.5}, {__class_fullname__: mine.Fog, a: "
                         "[1], p: 1}]"));
    }

    void renamedKeysExportAsTuples() {
        const Pipeline pipeline =
            pipelineOf("{type: mmpose0.Collect, keys: [[img, x]], meta_keys: []}");
        VERIFY_CONTAINS(exportPipeline(pipeline, "mmpose0", Syntax::Python).text,
                        "keys=[(\"img\", \"x\")]");
    }

    void writingFollowsLinksAndLeavesNothingBehind() {
        const QTemporaryDir temporary;
        const Path folder = temporary.path().toStdString();
        writeFileAtomically(folder / "real", "old");
        std::filesystem::create_symlink("real", folder / "link");
        writeFileAtomically(folder / "link", "new");
        QCOMPARE(readFile(folder / "real", 10), "new");
        std::filesystem::create_directory(folder / "taken");
        VERIFY_CONTAINS(errorOf([&] { writeFileAtomically(folder / "taken", "x"); }), "taken");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder), {}), 3);
    }

    void bytesAreCountedInBinaryUnits() {
        QCOMPARE(formatBytes(512), "512 B");
        QCOMPARE(formatBytes(3 << 19), "1.5 MiB");
    }
};

QTEST_GUILESS_MAIN(FormatsTest)
#include "tst_formats.moc"
