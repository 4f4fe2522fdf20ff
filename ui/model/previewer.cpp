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

    void renderViewed(Frame& frame, const std::string& device, const Partners& partners) {
        if (device != m_device) {
            m_backend = openDevice(device);
            m_device = device;
        }
        Plan plan = frame.planner->plan(
            m_sample, m_dataset->entries[m_index].name,
            {.epoch = frame.epoch, .pins = Pins::Use, .hold = frame.hold, .partners = partners});
        Trace& trace = frame.trace.emplace(std::move(plan), m_backend, m_last ? &*m_last : nullptr);
        trace.runTo(frame.viewedPoint());
        m_last = trace;

        const Image viewed = trace.imageAt(frame.viewedPoint());
        if (!isSame(viewed, m_viewed))
            m_display = displayPixels(viewed);
        m_viewed = viewed;
        frame.display = frame.channel ? channelOf(m_display, *frame.channel) : m_display;
        frame.overlay = std::make_shared<const Overlay>(
            overlayAt(trace, frame.viewedPoint(), frame.shown, m_input.ignoreIndex, largestTint));
        frame.labelFaults = m_faults;
    }

    /// Returns false if it was stopped.
    bool renderRest(Frame& frame, Trace trace, QSize box, const std::stop_token& stop) {
        // During a drag, slow later stages would hold up the next picture, so they wait for a
        // pause.
        if (frame.hold && m_restTook > slowRest) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_for(lock, stop, dragPause, [] { return false; });
        }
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
                      m_session.channel()};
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
            m_renderer->renderViewed(frame, device, partners);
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
