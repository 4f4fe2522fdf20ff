#include "ui/model/previewer.h"

#include "core/backends/devices.h"
#include "core/render/display.h"
#include "core/support/text.h"
#include "ui/widgets/overlay_painter.h"
#include "ui/widgets/parts.h"

#include <QGuiApplication>

#include <condition_variable>

namespace auglens::ui {

/// Keeps what the last frame was made from, so that an edit redoes only what it affects.
class Previewer::Renderer {
public:
    /// Throws the cause if the image cannot be read.
    void load(const std::shared_ptr<const Dataset>& dataset, std::size_t index,
              const InputSpec& input) {
        if (dataset == m_dataset && index == m_index && input == m_input)
            return;
        m_dataset.reset();
        m_faults.clear();
        m_sample = dataset->load(index, input, &m_faults);
        std::tie(m_dataset, m_index, m_input) = std::tie(dataset, index, input);
    }

    void plan(Frame& frame, const std::string& device, const Partners& partners) {
        if (device != m_device) {
            m_backend = openDevice(device);
            m_device = device;
        }
        Plan plan = frame.planner->plan(
            m_sample, m_dataset->entries[m_index].name,
            {.epoch = frame.epoch, .pins = Pins::Use, .hold = frame.hold, .partners = partners});
        frame.trace.emplace(std::move(plan), m_backend, m_last ? &*m_last : nullptr);
        frame.labelFaults = m_faults;
    }

    /// A drag on a resize need not wait for pixels that the screen has no room for. Returns whether
    /// that is the case.
    bool renderThinned(Frame& frame) {
        const Step* step = frame.viewedStep();
        if (!step || frame.room.isEmpty() || !frame.imageAt(*step->after).isNull() ||
            step->after->opCounts[0] == step->before->opCounts[0] ||
            !isAnyOf<op::Resize>(frame.plan()->lanes[0].ops[step->after->opCounts[0] - 1]))
            return false;
        // Twice what is shown, since the canvas averages.
        const QSize whole(step->after->image.width, step->after->image.height);
        const QSize size = whole.scaled(2 * frame.room, Qt::KeepAspectRatio).expandedTo({1, 1});
        if (size.width() >= whole.width())
            return false;
        frame.trace->runTo(*step->before);
        m_last = frame.trace;
        show(frame,
             displayPixels(frame.trace->thinnedAt(*step->after, 0, size.width(), size.height())));
        return frame.isThinned = true;
    }

    void renderViewed(Frame& frame) {
        Trace& trace = frame.trace.value();
        trace.runTo(frame.viewedPoint());
        m_last = trace;

        const Image viewed = trace.imageAt(frame.viewedPoint());
        if (!isSame(viewed, m_viewed))
            m_display = displayPixels(viewed);
        m_viewed = viewed;
        frame.isThinned = false;
        show(frame, m_display);
    }

    /// Returns false if the drag goes on before it is over.
    static bool awaitPause(const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, stop, dragPause, [] { return false; });
        return !stop.stop_requested();
    }

    /// Returns false if it was stopped.
    bool renderRest(Frame& frame, Trace trace, QSize box, const std::stop_token& stop) {
        // During a drag, slow later stages would hold up the next picture, so they wait for a
        // pause.
        if (frame.hold && m_restTook > slowRest)
            awaitPause(stop);
        const auto started = std::chrono::steady_clock::now();
        const bool finished = !stop.stop_requested() && trace.runAll(stop);
        m_last = trace;
        if (!finished)
            return false;
        std::map<std::size_t, Thumbnail> made;
        const auto make = [&](const Snapshot& point) {
            const std::size_t key = point.opCounts[0];
            const Image source = trace.imageAt(point);
            Thumbnail& entry = made.try_emplace(key, m_thumbnails[key]).first->second;
            if (!isSame(entry.source, source) && !stop.stop_requested()) {
                const Image display = isSame(source, m_viewed) ? m_display : displayPixels(source);
                entry = {source, toQImage(thumbnail(display, box.width(), box.height()))};
            }
            const auto [slot, isNew] = frame.thumbnails.try_emplace(&point, entry.picture);
            if (isNew && point.objects && !stop.stop_requested())
                slot->second = withOverlay(
                    slot->second,
                    overlayAt(trace, point, frame.shown, m_input.ignoreIndex, box.width()),
                    QSizeF(point.image.width, point.image.height));
        };
        make(*trace.plan().start);
        for (const Step& step : trace.plan().steps)
            make(*step.after);
        m_thumbnails = std::move(made);
        frame.trace = std::move(trace);
        m_restTook = std::chrono::steady_clock::now() - started;
        return !stop.stop_requested();
    }

private:
    static constexpr int largestTint = 1280;
    static constexpr std::chrono::milliseconds slowRest{5};
    static constexpr std::chrono::milliseconds dragPause{80};

    struct Thumbnail {
        Image source;
        QImage picture;
    };

    void show(Frame& frame, const Image& display) const {
        frame.display = frame.channel ? channelOf(display, *frame.channel) : display;
        const QSize shown = QSize(display.info().width, display.info().height)
                                .scaled(frame.room, Qt::KeepAspectRatio);
        const int side = shown.isEmpty()
                             ? largestTint
                             : std::min(largestTint, std::max(shown.width(), shown.height()));
        frame.overlay = std::make_shared<const Overlay>(
            overlayAt(*frame.trace, frame.viewedPoint(), frame.shown, m_input.ignoreIndex, side));
    }

    /// Both are alive, so an equal address means the same pixels.
    static bool isSame(const Image& a, const Image& b) {
        return a.data() == b.data() && a.info() == b.info();
    }

    std::shared_ptr<const Dataset> m_dataset;
    std::size_t m_index = 0;
    InputSpec m_input;
    Sample m_sample;
    std::vector<std::string> m_faults;
    std::string m_device;
    std::shared_ptr<const Backend> m_backend;
    std::optional<Trace> m_last;
    std::chrono::nanoseconds m_restTook{};
    Image m_viewed;
    Image m_display;
    std::map<std::size_t, Thumbnail> m_thumbnails;
};

Previewer::Previewer(Session& session)
    : m_session(session), m_renderer(std::make_unique<Renderer>()) {
    const auto follow = [this] { request(LatestJob::Earlier::Deliver); };
    const auto restart = [this] { request(LatestJob::Earlier::Discard); };
    connect(&session.document(), &Document::changed, this, follow);
    connect(&session, &Session::holdChanged, this, follow);
    connect(&session, &Session::overlayChanged, this, follow);
    connect(&session, &Session::selectionChanged, this, restart);
    connect(&session, &Session::imageChanged, this, restart);
    connect(&session, &Session::deviceChanged, this, restart);
}

Previewer::~Previewer() = default;

void Previewer::request(LatestJob::Earlier earlier) {
    if (!m_session.dataset())
        return;
    const Frame asked{m_session.document().planner(),
                      m_session.imageIndex(),
                      m_session.selected(),
                      m_session.hold(),
                      m_session.overlay(),
                      m_session.epoch(),
                      m_session.channel(),
                      m_session.hold() && m_room ? m_room() : QSize()};
    const auto work = [this, asked, dataset = m_session.dataset(), device = m_session.device(),
                       partners = m_session.samples(),
                       size = thumbnailSize *
                              qApp->devicePixelRatio()](const LatestJob::Context& job) {
        Frame frame = asked;
        const auto publish = [&] {
            job.deliver([this, delivered = std::make_shared<const Frame>(frame)] {
                m_frame = delivered;
                Q_EMIT frameChanged();
            });
        };
        bool isLoaded = false;
        try {
            m_renderer->load(dataset, frame.imageIndex, frame.planner->input());
            isLoaded = true;
            m_renderer->plan(frame, device, partners);
            if (m_renderer->renderThinned(frame)) {
                publish();
                if (!Renderer::awaitPause(job.stop))
                    return;
            }
            m_renderer->renderViewed(frame);
            publish();
            if (!frame.trace || !m_renderer->renderRest(frame, *frame.trace, size, job.stop))
                return;
        } catch (const std::exception& error) {
            frame = asked;
            frame.error = fmt("{}: {}", dataset->entries[frame.imageIndex].name, error.what());
            if (!isLoaded)
                job.deliver([this, index = frame.imageIndex, cause = qt(error.what())] {
                    Q_EMIT unreadable(index, cause);
                });
        }
        frame.isComplete = true;
        publish();
    };
    m_job.start(work, earlier);
    Q_EMIT requested();
}

} // namespace auglens::ui
