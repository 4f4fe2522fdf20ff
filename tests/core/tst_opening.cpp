#include "core/dataset/dataset.h"
#include "core/support/process.h"
#include "core/support/resources.h"
#include "tests/support/fixtures.h"

using namespace auglens;
using namespace auglens::test;

class OpeningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readingLabelsReportsProgressAndCanBeStopped() {
        const std::stop_source source;
        std::vector<double> shares;
        const auto progress = [&](std::string_view task, double share) {
            if (task != "Reading labels")
                return;
            shares.push_back(share);
            if (shares.size() == 2)
                source.request_stop();
        };
        VERIFY_CONTAINS(
            errorOf([&] { openDataset(samplesFolder(), {}, {source.get_token(), progress}); }),
            "cancelled");
        QCOMPARE(shares.size(), 2);
        QVERIFY(0 < shares[0] && shares[0] < shares[1] && shares[1] < 1);
    }

    void aCocoFileThatHasChangedIsNotReadAtItsOldOffsets() {
        const TemporaryFolder copy;
        std::filesystem::copy(samplesFolder(), copy.path());
        const Dataset dataset = openDataset(copy.path());
        const Path labels = copy.path() / "labels.json";
        std::filesystem::last_write_time(labels, std::filesystem::last_write_time(labels) +
                                                     std::chrono::hours(1));

        std::vector<std::string> faults;
        const Sample sample = dataset.load(0, {}, &faults);
        QVERIFY((*sample.get<ObjectsPtr>(item::objects))->list.empty());
        VERIFY_CONTAINS(faults.at(0), "has changed");
    }

    void aBorderThatCopiesObjectsWithoutEndIsRefused() {
        const Plan plan = planOf("{type: Affine, scale: 0.0001, border_mode: 4, p: 1}",
                                 openDataset(samplesFolder()).load(0, {}));
        VERIFY_CONTAINS(plan.stop()->reason, "past the limit of 100000");
    }
};

QTEST_GUILESS_MAIN(OpeningTest)
#include "tst_opening.moc"
