#pragma once

#include "core/apply/apply.h"
#include "core/checks/review.h"
#include "core/dataset/dataset.h"
#include "core/formats/import.h"

/// One function per subcommand. Each returns the exit status, or throws Error.
namespace auglens::app {

/// Everything that the command line can say; each subcommand reads its part.
struct Options {
    std::string pipeline;
    ImportOptions importOptions;
    std::string dataset;
    DatasetOptions datasetOptions;
    std::string item;
    std::optional<std::int64_t> seed;
    std::optional<std::int64_t> epoch;
    std::string device = "cpu";
    std::string replay;
    std::string to;
    std::string out;
    std::string verify;
    ApplyOptions apply;
    std::string html;
    std::string suggest;
    int draws = 1;
    /// Past which an audit fails.
    struct Limits {
        std::int64_t failed = 0;
        std::optional<double> survival;
        std::optional<double> empty;
        std::optional<double> clipping;
        std::optional<double> padding;
    } limits;
    bool labelsOnly = false;
    bool decode = false;
    bool force = false;
    bool asList = false;
    bool json = false;
};

/// Arguments that parse but do not go together; exit status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

int runWindow(const Options& options);
int runList(const Options& options);
int runDevices(const Options& options);
int runScan(const Options& options);
int runCheck(const Options& options);
int runTrace(const Options& options);
int runExport(const Options& options);
int runAudit(const Options& options);
int runApply(const Options& options);

/// Prints what the import has to say.
Imported readPipeline(const Options& options);
/// What checks should go by. It opens the data set, if one was named and is not given.
Evidence evidenceFor(const Options& options, const InputSpec& input,
                     std::shared_ptr<const Dataset> dataset = {});
/// Plans the chosen item, or the first, with the seed, pins and replay that were asked for.
Plan planItem(const Options& options, const Planner& planner, const Dataset& dataset);

} // namespace auglens::app
