#include "core/support/resources.h"
#include "tests/support/fixtures.h"
#include "ui/model/image_list_model.h"
#include "ui/model/stage_tree_model.h"

#include <QAbstractItemModelTester>
#include <QMimeData>
#include <QSemaphore>

using namespace auglens;
using namespace auglens::test;
using namespace auglens::ui;

namespace {

struct Models {
    Session session;
    Previewer previewer{session};
    Checker checker{session, previewer};
};

} // namespace

class ModelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theTreeShowsChancesAndNestsByDropping() {
        Models models;
        Document& document = models.session.document();
        StageTreeModel tree(document, models.checker);
        const QAbstractItemModelTester tester(&tree);
        document.replace(pipelineOf("[{type: Blur, p: 0.25}, {type: OneOf, p: 0.4, stages: [{type: "
                                    "Affine, p: 0.75}]}]"),
                         {});
        const auto chance = [&](const char* id) {
            return tree.indexOf(id).siblingAtColumn(1).data();
        };
        QCOMPARE(chance("Affine"), "40%");

        const std::unique_ptr<QMimeData> blur(tree.mimeData({tree.indexOf("Blur")}));
        QVERIFY(tree.dropMimeData(blur.get(), Qt::MoveAction, -1, -1, tree.indexOf("OneOf")));
        QCOMPARE(chance("Affine"), "30%");
        QCOMPARE(chance("Blur"), "10%");
        tree.setData(tree.indexOf("Affine"), Qt::Unchecked, Qt::CheckStateRole);
        QCOMPARE(chance("Blur"), "40%");
        QVERIFY(tree.dropMimeData(blur.get(), Qt::MoveAction, 1, 0, {}));
        QCOMPARE(document.pipeline().stages[0].id, "Blur");
    }

    void thumbnailsLoadWhenAskedFor() {
        Models models;
        ImageListModel list(models.session, models.checker);
        const QAbstractItemModelTester tester(&list);
        models.session.setDataset(std::make_shared<const Dataset>(openDataset(samplesFolder())));
        list.setFilter("COF");
        QCOMPARE(list.rowCount(), 1);
        QCOMPARE(list.index(0).data(), "coffee.jpg");
        QTRY_COMPARE(list.index(0).data(Qt::DecorationRole).value<QImage>().size(), QSize(126, 84));
    }

    void theNewestJobWins() {
        QSemaphore started;
        QSemaphore mayFinish;
        QList<int> ran;
        QList<int> delivered;
        bool wasStopped = false;
        LatestJob jobs;
        for (const int number : {1, 2, 3}) {
            jobs.start([&, number](const LatestJob::Context& job) {
                ran.append(number);
                if (number == 1) {
                    started.release();
                    mayFinish.acquire();
                    wasStopped = job.stop.stop_requested();
                }
                job.deliver([&, number] { delivered.append(number); });
            });
            started.acquire(number == 1 ? 1 : 0);
        }
        mayFinish.release();
        QTRY_VERIFY(jobs.isIdle());
        QCOMPARE(ran, QList({1, 3}));
        QCOMPARE(delivered, QList({3}));
        QVERIFY(wasStopped);
    }
};

QTEST_MAIN(ModelsTest)
#include "tst_models.moc"
