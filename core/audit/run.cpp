#include "core/audit/run.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/checks/check.h"
#include "core/dataset/partners.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

#include <algorithm>
#include <chrono>
#include <mutex>

namespace auglens {
namespace {

using Clock = std::chrono::steady_clock;

/// One decoding serves this many draws; more would leave cores idle on a small set.
constexpr int drawsPerJob = 32;
constexpr int gridSide = 64;
constexpr std::chrono::milliseconds betweenReports{150};

class Auditor {
public:
    Auditor(const Planner& planner, const Dataset& dataset, const AuditOptions& options,
            const std::function<void(const Audit&)>& progress)
        : m_planner(planner), m_dataset(dataset),
          m_wanted{!options.labelsOnly, planner.readsMasks()},
          m_partners(partnersIn(dataset, planner.input(), m_wanted)), m_progress(progress) {}

    void run(std::size_t entry, int first, int last, const std::stop_token& stop) {
        int epoch = first;
        try {
            std::vector<std::string> faults;
            const Sample sample = m_dataset.load(entry, m_planner.input(), &faults, m_wanted);
            if (!faults.empty())
                throw Error(faults.front());
            std::optional<double> clippedAsLoaded;
            for (; epoch < last && !stop.stop_requested(); ++epoch)
                draw({entry, epoch}, sample, clippedAsLoaded);
        } catch (const std::exception& error) {
            record([&] { audit.addFailure({entry, epoch}, {}, error.what(), last - epoch); });
        }
    }

    Audit audit;

private:
    void draw(Example example, const Sample& sample, std::optional<double>& clippedAsLoaded) {
        const Plan plan = m_planner.plan(sample, m_dataset.entries[example.entry].name,
                                         {.epoch = example.epoch, .partners = m_partners});
        std::optional<Problem> failure = failureIn(m_planner, plan);
        std::optional<Look> look;
        if (!failure && m_wanted.picture && !plan.stop()) {
            const Snapshot& point = plan.lastPicture();
            const Image image =
                cpuBackend()->runOne(plan.lanes[0].input, plan.opsBetween(*plan.start, point));
            look = lookOf(plan, point, image, gridSide);
            if (!clippedAsLoaded)
                clippedAsLoaded = lookOf(plan, *plan.start, plan.lanes[0].input, gridSide).clipped;
            if (const std::int64_t count =
                    isFloat(image.info().dtype) ? extentOf(image).notFinite : 0;
                count > 0)
                failure = {.message = fmt("the result has {} that are NaN or infinite",
                                          counted(count, "value"))};
        }
        record([&] {
            if (failure)
                audit.addFailure(example, failure->stage, failure->message);
            else
                audit.addPlan(example, plan);
            if (look && !failure)
                audit.addLook(example, *look, clippedAsLoaded.value_or(0));
        });
    }

    template <class Change>
    void record(const Change& change) {
        const std::scoped_lock lock(m_mutex);
        change();
        if (m_progress && Clock::now() - m_reported > betweenReports) {
            m_progress(audit);
            m_reported = Clock::now();
        }
    }

    const Planner& m_planner;
    const Dataset& m_dataset;
    Wanted m_wanted;
    Partners m_partners;
    const std::function<void(const Audit&)>& m_progress;
    std::mutex m_mutex;
    Clock::time_point m_reported = Clock::now();
};

} // namespace

int usualDraws(const Dataset& dataset) {
    return static_cast<int>(
        std::clamp<std::size_t>(2000 / std::max<std::size_t>(1, dataset.entries.size()), 1, 20));
}

Audit runAudit(const Planner& planner, const Dataset& dataset, const AuditOptions& options,
               const std::stop_token& stop, const std::function<void(const Audit&)>& progress) {
    const std::size_t images = std::min(dataset.entries.size(), options.mostImages);
    const std::size_t rounds = (options.draws + drawsPerJob - 1) / drawsPerJob;
    Auditor auditor(planner, dataset, options, progress);
    auditor.audit.planned = static_cast<std::int64_t>(images) * options.draws;
    forEachInParallel(images * rounds, [&](std::size_t job) {
        const int first = static_cast<int>(job / images) * drawsPerJob;
        if (!stop.stop_requested())
            auditor.run(job % images * dataset.entries.size() / images, first,
                        std::min(first + drawsPerJob, options.draws), stop);
    });
    return std::move(auditor.audit);
}

} // namespace auglens
