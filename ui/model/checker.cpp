#include "ui/model/checker.h"

#include "core/checks/representatives.h"
#include "core/checks/review.h"
#include "ui/widgets/parts.h"

namespace auglens::ui {

Checker::Checker(Session& session, Previewer& previewer) : m_session(session) {
    connect(&session.document(), &Document::changed, this, [this] {
        if (m_session.dataset())
            m_checkJob.cancel(); // it is out of date, and the frame that follows starts the next
        else
            check();
    });
    connect(&session, &Session::datasetChanged, this, [this] {
        m_scanJob.cancel();
        m_maskJob.cancel();
        m_scanned.reset();
        m_scannedWith.reset();
        m_representatives.clear();
        m_shown.reset();
        m_unreadable.clear();
        Q_EMIT unreadableChanged();
    });
    connect(&previewer, &Previewer::unreadable, this, &Checker::noteUnreadable);
    connect(&previewer, &Previewer::frameChanged, this,
            [this, &previewer] { followFrame(*previewer.frame()); });
}

/// Checks wait for the picture, so that they never delay it.
void Checker::followFrame(const Frame& frame) {
    if (!frame.isComplete)
        return;
    m_shown.reset();
    if (const Plan* plan = frame.plan()) {
        m_shown = checkInputOf(*m_session.dataset(), frame.imageIndex, plan->input(),
                               m_scanned ? (*m_scanned)[frame.imageIndex].orientation : 1);
        if (m_unreadable.erase(frame.imageIndex) > 0)
            Q_EMIT unreadableChanged();
    }
    if (m_scannedWith != m_session.document().planner()->input())
        scan();
    check();
}

std::vector<CheckInput> Checker::inputs() const {
    std::vector<CheckInput> all = m_representatives;
    if (m_shown)
        all.insert(all.begin(), *m_shown);
    return all;
}

void Checker::noteUnreadable(std::size_t index, const QString& cause) {
    if (m_unreadable.emplace(index, cause).second)
        Q_EMIT unreadableChanged();
}

void Checker::scan() {
    const InputSpec input = m_session.document().planner()->input();
    m_scannedWith = input;
    m_representatives.clear();
    m_scanJob.start([this, input, dataset = m_session.dataset(),
                     known = m_scanned](const LatestJob::Context& job) {
        const auto scanned = known ? known
                                   : std::make_shared<const std::vector<Scanned>>(
                                         scanDataset(*dataset, Thoroughness::Headers, job.stop));
        job.deliver([this, scanned, found = representatives(*dataset, *scanned, input, job.stop)] {
            m_representatives = found;
            const bool wasScanned =
                std::exchange(m_scanned, m_scanned ? m_scanned : scanned) != nullptr;
            if (m_shown) // it may have been shown before its header was read
                m_shown->orientation =
                    (*scanned)[m_session.dataset()->indexOf(m_shown->name)].orientation;
            check();
            if (wasScanned)
                return;
            for (std::size_t index = 0; index < scanned->size(); ++index)
                if (const std::string& cause = (*scanned)[index].problem; !cause.empty())
                    m_unreadable.emplace(index, qt(cause));
            Q_EMIT unreadableChanged();
            Q_EMIT scanChanged();
            scanMasks();
        });
    });
}

/// Apart from the headers, because decoding takes far longer.
void Checker::scanMasks() {
    if (std::ranges::all_of(m_session.dataset()->entries, &std::string::empty, &Entry::maskFile))
        return;
    m_maskJob.start([this, dataset = m_session.dataset()](const LatestJob::Context& job) {
        job.deliver([this, scanned = std::make_shared<const std::vector<Scanned>>(
                               scanDataset(*dataset, Thoroughness::Masks, job.stop))] {
            m_scanned = scanned;
            Q_EMIT scanChanged();
        });
    });
}

void Checker::check() {
    m_checkJob.start([this, planner = m_session.document().planner(),
                      evidence = Evidence{inputs(), m_session.dataset(), m_scanned,
                                          m_session.document().origin().validation}](
                         const LatestJob::Context& job) {
        job.deliver([this, found = reviewPipeline(*planner, evidence, job.stop)] {
            if (std::exchange(m_problems, found) != found)
                Q_EMIT problemsChanged();
        });
    });
}

} // namespace auglens::ui
