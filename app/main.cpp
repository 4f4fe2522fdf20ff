#include "app/commands.h"
#include "app/console.h"
#include "core/audit/run.h"
#include "core/formats/import.h"
#include "core/formats/python_reader.h"
#include "core/support/text.h"

#include <CLI/CLI.hpp>

namespace {

using namespace auglens;
using namespace auglens::app;

using Command = int (*)(const Options&);

class CommandLine {
public:
    CommandLine() {
        m_app.set_version_flag("--version", "AugLens " AUGLENS_VERSION);
        m_app.footer("With no subcommand, the window opens. Exit status: 0 fine, 1 errors found or "
                     "the job failed, 2 wrong usage.");
        m_app.require_subcommand(0, 1);
        addDataset(m_app, "DATASET");
        addPipeline(m_app, "--pipeline");
        addRun(m_app);

        add("list", "List the stages and their arguments", runList);
        add("devices", "List the devices, and why one is missing", runDevices);

        CLI::App& scan = add("scan", "Say which files of a data set load", runScan);
        addDataset(scan, "DATASET")->required();
        scan.add_flag("--decode", m_options.decode, "Decode every file, not only its header");

        CLI::App& check = add("check", "Find the faults in a pipeline", runCheck);
        addPipeline(check, "PIPELINE")->required();
        addDataset(check, "DATASET");

        CLI::App& trace = add("trace", "Run one sample and write every stage", runTrace);
        addPipeline(trace, "PIPELINE")->required();
        addDataset(trace, "DATASET")->required();
        addRun(trace);
        trace
            .add_option("--out", m_options.out,
                        "The folder for sheet.png, image.npy and trace.json")
            ->type_name("DIR")
            ->required();
        trace.add_option("--replay", m_options.replay, "Repeat the draws of this trace.json")
            ->type_name("FILE");

        CLI::App& convert = add("export", "Write a pipeline for a library", runExport);
        addPipeline(convert, "PIPELINE")->required();
        addDataset(convert, "DATASET");
        convert.add_option("--to", m_options.to, "The format to write")
            ->check(CLI::IsMember(formatNames()))
            ->required();
        convert
            .add_option("--out", m_options.out, "The file; .py, .json or .yaml picks the syntax")
            ->type_name("FILE")
            ->required();
        convert
            .add_option("--verify", m_options.verify,
                        "First compare with the library in this interpreter")
            ->type_name("PYTHON");
        convert.add_flag("--list", m_options.asList,
                         "For OpenMMLab: write a pipeline list, not a child of the opened config");
        convert.add_flag("--force", m_options.force, "Replace the file if it exists");

        addAudit();
        addApply();
    }

    int run(int count, char** arguments) {
        try {
            m_app.parse(count, arguments);
            return m_command(m_options);
        } catch (const CLI::ParseError& error) {
            return m_app.exit(error) == 0 ? 0 : 2;
        } catch (const python::Unknown& error) {
            report(error.name.empty()
                       ? error.what()
                       : fmt("{} Give its value with --set {}=VALUE.", error.what(), error.name)
                             .c_str());
            return 1;
        } catch (const UsageError& error) {
            report(error.what());
            return 2;
        } catch (const std::exception& error) {
            report(error.what());
            return 1;
        }
    }

private:
    CLI::App& add(const char* name, const char* summary, Command command) {
        CLI::App* subcommand = m_app.add_subcommand(name, summary)->footer("");
        subcommand->callback([this, command] { m_command = command; });
        subcommand->add_flag("--json", m_options.json, "Print one JSON value");
        return *subcommand;
    }

    void addAudit() {
        CLI::App& audit = add("audit", "Run a pipeline over a whole data set", runAudit);
        addPipeline(audit, "PIPELINE")->required();
        addDataset(audit, "DATASET")->required();
        addSeed(audit);
        audit.add_option("--draws", m_options.draws, "How many epochs to draw for each image")
            ->check(CLI::Range(1, maxDraws))
            ->capture_default_str();
        audit.add_flag("--labels-only", m_options.labelsOnly,
                       "Decode no picture, which is far faster");
        audit.add_option("--html", m_options.html, "Write a report to this file")
            ->type_name("FILE");
        Options::Limits& limits = m_options.limits;
        audit
            .add_option("--max-failed", limits.failed, "Fail if more samples would crash training")
            ->check(CLI::NonNegativeNumber)
            ->capture_default_str();
        for (const auto& [name, limit, help] :
             {std::tuple("--min-survival", &limits.survival,
                         "Fail if a smaller share of the objects is kept"),
              {"--max-empty", &limits.empty,
               "Fail if a larger share of the samples loses every object"},
              {"--max-clipping", &limits.clipping,
               "Fail if a larger share of the values is clipped"},
              {"--max-padding", &limits.padding,
               "Fail if a larger share of the pixels is padding"}})
            audit.add_option(name, *limit, help)->check(CLI::Range(0.0, 1.0));
        audit
            .add_option(
                "--suggest", m_options.suggest,
                "Instead, find the widest range that meets --min-survival or --max-clipping")
            ->type_name("STAGE.ARGUMENT");
    }

    void addApply() {
        CLI::App& apply = add("apply", "Write augmented copies of a data set", runApply);
        ApplyOptions& options = m_options.apply;
        addPipeline(apply, "PIPELINE")->required();
        addDataset(apply, "DATASET")->required();
        addSeed(apply);
        apply.add_option("--out", options.out, "A new folder, or one with an earlier result")
            ->type_name("DIR")
            ->required();
        apply.add_option("--copies", options.copies, "Of each image; copy k is epoch k")
            ->check(CLI::Range(1, maxCopies))
            ->capture_default_str();
        apply
            .add_option("--jpeg", options.jpegQuality, "Write JPEG of this quality instead of PNG")
            ->check(CLI::Range(1, 100));
        apply.add_flag("--resume", options.resume, "Go on with an unfinished run of the same job");
        apply
            .add_option_function<std::string>(
                "--shard",
                [&options](const std::string& text) {
                    const Value index = numberIn(text.substr(0, text.find('/')));
                    const Value count =
                        text.contains('/') ? numberIn(text.substr(text.find('/') + 1)) : Value();
                    if (!index.isInteger() || !count.isInteger() || count.integer() < 1 ||
                        count.integer() > maxShards || index.integer() < 0 ||
                        index.integer() > count.integer())
                        throw UsageError(fmt("--shard must be I/N, with I from 0 to N − 1 or from "
                                             "1 to N, and N up to {}.",
                                             maxShards));
                    options.shards = static_cast<int>(count.integer());
                    options.shard = static_cast<int>(index.integer() % count.integer());
                },
                "Do one of N parts, counted from 0 or from 1")
            ->type_name("I/N");
    }

    void addSeed(CLI::App& app) {
        app.add_option("--seed", m_options.seed, "Use this seed instead of the pipeline's");
    }

    void set(const std::string& setting) {
        const std::size_t equals = setting.find('=');
        try {
            if (equals == std::string::npos)
                throw Error("it must be NAME=VALUE");
            m_options.importOptions.values.set(trimmed(setting.substr(0, equals)),
                                               python::evaluateText(setting.substr(equals + 1)));
        } catch (const Error& error) {
            throw UsageError(
                fmt("--set {}: {}. Text needs quotes, as in Python.", setting, error.what()));
        }
    }

    CLI::Option* addPipeline(CLI::App& app, const char* name) {
        app.add_option("--from", m_options.importOptions.from,
                       "The pipeline's library, where the file cannot tell")
            ->check(CLI::IsMember(formatNames()));
        app.add_option_function<std::string>(
               "--library-version",
               [this](const std::string& version) {
                   const std::string major = version.substr(0, version.find('.'));
                   if (major != "1" && major != "2")
                       throw UsageError(
                           "--library-version must be 1 or 2, or a release such as 1.3.1.");
                   m_options.importOptions.libraryVersion = std::stoi(major);
               },
               "The Albumentations that trains, where the file does not say; by default 2")
            ->type_name("1|2");
        app.add_option("--select", m_options.importOptions.select,
                       "Which pipeline of a Python file")
            ->type_name("NAME");
        app.add_option_function<std::vector<std::string>>(
               "--set",
               [this](const std::vector<std::string>& settings) {
                   for (const std::string& setting : settings)
                       set(setting);
               },
               "A value, written as in Python, for a variable of a Python file")
            ->type_name("NAME=VALUE")
            ->allow_extra_args(false);
        return app
            .add_option(name, m_options.pipeline, "A pipeline file in any format that we read")
            ->type_name("FILE");
    }

    CLI::Option* addDataset(CLI::App& app, const char* name) {
        DatasetOptions& options = m_options.datasetOptions;
        app.add_flag_callback(
            "--no-recursive", [&options] { options.depth = Depth::TopOnly; },
            "Leave out subfolders");
        app.add_option("--suffix", options.suffixes,
                       "Only files with these endings, such as jpg,png")
            ->type_name("LIST")
            ->delimiter(',')
            ->allow_extra_args(false);
        app.add_option_function<std::string>(
               "--channel-axis",
               [&options](const std::string& axis) {
                   options.channelAxis = axis == "first" ? ChannelAxis::First : ChannelAxis::Last;
               },
               "Where the channels are in a .npy array that could be read both ways")
            ->check(CLI::IsMember({"first", "last"}));
        app.add_option("--images", options.images, "The folder of pictures, if it is not found")
            ->type_name("DIR");
        app.add_option("--labels", options.labels,
                       "A COCO file, a data.yaml, or a folder of YOLO or VOC files")
            ->type_name("PATH");
        app.add_option("--masks", options.masks, "The folder of class masks")->type_name("DIR");
        app.add_option("--split", options.split, "Only this split, such as val")->type_name("NAME");
        return app
            .add_option(name, m_options.dataset, "A folder, one image, or an annotation file")
            ->type_name("PATH");
    }

    void addRun(CLI::App& app) {
        app.add_option("--item", m_options.item, "The image to show; by default the first")
            ->type_name("NAME");
        addSeed(app);
        app.add_option("--epoch", m_options.epoch, "Draw as in this epoch; by default 0")
            ->check(CLI::Range(0, INT32_MAX));
        app.add_option("--device", m_options.device, "cpu, torch:cpu, cuda, cuda:N, mps or auto")
            ->capture_default_str();
    }

    /// Under --json, standard output holds one value even when the job could not start.
    void report(const char* message) const {
        printMessage(Severity::Error, message, stderr);
        if (!m_options.json)
            return;
        const Value problem = Value::Map{{"rule", "cannot-start"},
                                         {"severity", "error"},
                                         {"stage", Value()},
                                         {"message", message}};
        printJson(Value::Map{{"error", message}, {"problems", Value::List{problem}}});
    }

    CLI::App m_app{"AugLens: see every stage of an image augmentation pipeline.", "auglens"};
    Options m_options;
    Command m_command = runWindow;
};

} // namespace

int main(int count, char** arguments) try {
    return CommandLine().run(count, arguments);
} catch (...) {
    std::fputs("error: the command line could not be set up\n", stderr);
    return 1;
}
