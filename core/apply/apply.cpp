#include "core/apply/apply.h"

#include "core/apply/output_folder.h"
#include "core/apply/sample.h"
#include "core/checks/representatives.h"
#include "core/dataset/partners.h"
#include "core/formats/json.h"
#include "core/formats/pipeline_file.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

#include <algorithm>
#include <mutex>

namespace auglens {
namespace {

constexpr std::size_t mostFailuresListed = 20;
constexpr std::uint64_t largestDraws = std::uint64_t{4} << 30;

Value manifestOf(const Pipeline& pipeline, const Dataset& dataset, const ApplyOptions& options) {
    // Where the set is mounted may differ between the shards' machines; what it holds may not.
    std::uint64_t digest = 0;
    for (const Entry& entry : dataset.entries) {
        std::error_code absent;
        digest =
            keyWith(digest, fmt("{} {} {} {}", entry.name, entry.objectCount, entry.splits,
                                std::filesystem::file_size(dataset.root / entry.file, absent)));
    }
    const Path location =
        std::filesystem::weakly_canonical(std::filesystem::absolute(dataset.location));
    Pipeline active = pipeline;
    forEachStage(active.stages, [](Stage& stage) { stage.pin = Value::Map(); });
    return Value::Map{
        {"auglens_apply", 1},
        {"pipeline", toValue(active)},
        {"seed", pipeline.seed},
        {"dataset",
         Value::Map{
             {"name",
              (location.has_filename() ? location : location.parent_path()).filename().string()},
             {"format", dataset.format},
             {"entries", dataset.entries.size()},
             {"digest", fmt("{:016x}", digest)}}},
        {"copies", options.copies},
        {"shards", options.shards},
        {"jpeg_quality", options.jpegQuality ? Value(*options.jpegQuality) : Value()}};
}

/// An error that only some files meet is theirs alone, and they are listed as failed.
void requireSound(const Planner& planner, const Dataset& dataset, const std::stop_token& stop) {
    const std::vector<CheckInput> inputs = representatives(
        dataset, scanDataset(dataset, Thoroughness::Headers, stop), planner.input(), stop);
    const std::vector<Problem> problems = checkPipeline(planner, inputs, stop);
    requireRunnable(planner, problems);
    constexpr std::array ofOneFile{"crop-too-large", "invalid-box", "invalid-keypoint",
                                   "wrong-channels", "size-limit",  "cannot-run",
                                   "missing-item"};
    for (const Problem& problem : problems)
        if (problem.severity == Severity::Error && !std::ranges::contains(ofOneFile, problem.rule))
            throw Error(fmt("{}{}{} Nothing was written.", problem.stage,
                            problem.stage.empty() ? "" : ": ", problem.message));
}

class SetJob {
public:
    SetJob(const Planner& planner, const Dataset& dataset, const ApplyOptions& options,
           const Value& manifest)
        : m_planner(planner), m_dataset(dataset), m_copies(options.copies),
          m_samples(dataset.entries.size() * m_copies),
          m_blockLength(std::clamp<std::size_t>(m_samples / 256, 1, 256)),
          m_partners(partnersIn(dataset, planner.input())),
          m_folder(dataset, options, manifest, blocks()),
          m_writer(dataset, m_folder.path(), options.jpegQuality) {}

    const OutputFolder& folder() const { return m_folder; }
    std::size_t blocks() const { return (m_samples + m_blockLength - 1) / m_blockLength; }
    std::size_t lengthOf(std::size_t block) const {
        return std::min(m_blockLength, m_samples - block * m_blockLength);
    }

    void write(std::size_t block, const std::stop_token& stop,
               const std::function<void()>& tick) const {
        std::string lines;
        std::optional<std::pair<std::size_t, Sample>> loaded;
        for (std::size_t sample = block * m_blockLength;
             sample < block * m_blockLength + lengthOf(block); ++sample) {
            if (stop.stop_requested())
                return;
            lines += fmt(
                "{}\n",
                trimmed(toJson(
                    recordOf(sample / m_copies, static_cast<int>(sample % m_copies), loaded), -1)));
            tick();
        }
        writeOwnFile(m_folder.drawsOf(block), lines);
    }

    void forEachRecord(std::size_t block, const std::function<void(const Value&)>& visit) const {
        const std::string text = readText(m_folder.drawsOf(block), largestDraws);
        for (const std::string_view line : linesOf(text))
            if (!line.empty())
                visit(parseJson(std::string(line)));
    }

    bool finish() const {
        return m_folder.finish([&] {
            m_writer.finish([&](const std::function<void(const Value&)>& visit) {
                for (std::size_t block = 0; block < blocks(); ++block)
                    forEachRecord(block, [&](const Value& record) {
                        if (record.find("file"))
                            visit(record);
                    });
            });
        });
    }

private:
    /// It can be given to `trace --replay` as it is.
    Value recordOf(std::size_t entry, int copy,
                   std::optional<std::pair<std::size_t, Sample>>& loaded) const {
        const std::string& name = m_dataset.entries[entry].name;
        Value record =
            Value::Map{{"item", name}, {"seed", m_planner.pipeline().seed}, {"epoch", copy}};
        Written written;
        try {
            if (std::vector<std::string> faults; !loaded || loaded->first != entry) {
                const Sample sample = m_dataset.load(entry, m_planner.input(), &faults);
                if (!faults.empty())
                    throw Error(faults.front());
                loaded.emplace(entry, sample);
            }
            const Plan plan =
                m_planner.plan(loaded->second, name, {.epoch = copy, .partners = m_partners});
            requireComplete(m_planner, plan);
            Value::List stages;
            for (const Step& step : plan.steps)
                stages.emplace_back(Value::Map{{"id", step.id},
                                               {"applied", step.outcome == Outcome::Applied},
                                               {"draws", step.draws}});
            record.set("stages", std::move(stages));
            if (const Step* stop = plan.stop()) {
                record.set("dropped", stop->id + ": " + stop->reason);
                return record;
            }
            written = writtenOf(plan);
        } catch (const Error& error) {
            record.set("error", error.what());
            return record;
        }
        const Value files = m_writer.write(entry, copy, written);
        for (const auto& [key, value] : files.map())
            record.set(key, value);
        return record;
    }

    const Planner& m_planner;
    const Dataset& m_dataset;
    std::size_t m_copies;
    std::size_t m_samples;
    std::size_t m_blockLength;
    Partners m_partners;
    OutputFolder m_folder;
    SetWriter m_writer;
};

} // namespace

std::string Applied::summary() const {
    return fmt("{} written{}{}", counted(written, "sample"),
               dropped > 0 ? fmt(", {} dropped by a stage", dropped) : "",
               failed > 0 ? fmt(", {} failed", failed) : "");
}

Applied applyPipeline(const Pipeline& pipeline, const Dataset& dataset, const ApplyOptions& options,
                      const std::stop_token& stop,
                      const std::function<void(std::int64_t, std::int64_t)>& progress) {
    Applied result;
    Pipeline forFiles = pipeline;
    if (const std::vector<std::string> ids = disableTensorStages(forFiles); !ids.empty())
        result.notices.push_back(fmt("Picture files leave out {}; training must still apply {}.",
                                     join(ids), ids.size() == 1 ? "it" : "them"));
    const Planner planner(std::move(forFiles));
    requireSound(planner, dataset, stop);
    if (stop.stop_requested())
        return result;
    if (const auto count =
            std::ranges::count(dataset.problems, Severity::Error, &FileProblem::severity);
        count > 0)
        result.notices.push_back(
            fmt("Opening the data set found {} and left those parts out; a scan lists them.",
                counted(count, "error")));

    const SetJob job(planner, dataset, options, manifestOf(pipeline, dataset, options));
    if (!job.folder().archive().empty())
        result.notices.push_back(
            fmt("The earlier result is now {}.", job.folder().archive().string()));
    std::vector<std::size_t> open;
    std::int64_t all = 0;
    for (std::size_t block = options.shard; block < job.blocks(); block += options.shards)
        if (!job.folder().isDone(block))
            all += static_cast<std::int64_t>(job.lengthOf(open.emplace_back(block)));
    std::mutex mutex;
    std::int64_t done = 0;
    try {
        forEachInParallel(open.size(), [&](std::size_t index) {
            job.write(open[index], stop, [&] {
                const std::scoped_lock lock(mutex);
                if (++done; progress)
                    progress(done, all);
            });
        });
        result.isComplete = job.finish();
    } catch (const Error& error) {
        throw Error(fmt("{} What is done is kept, and the job can be resumed.", error.what()));
    }
    for (std::size_t block = options.shard; block < job.blocks(); block += options.shards) {
        if (!job.folder().isDone(block))
            continue;
        job.forEachRecord(block, [&](const Value& record) {
            ++(record.find("error")     ? result.failed
               : record.find("dropped") ? result.dropped
                                        : result.written);
            if (record.find("error") && result.failures.size() < mostFailuresListed &&
                !std::ranges::contains(result.failures, record["item"].text(), &FileProblem::file))
                result.failures.push_back({record["item"].text(), record["error"].text()});
        });
    }
    return result;
}

bool canResume(const Pipeline& pipeline, const Dataset& dataset, const ApplyOptions& options) {
    return OutputFolder::holdsUnfinished(options.out, manifestOf(pipeline, dataset, options));
}

} // namespace auglens
