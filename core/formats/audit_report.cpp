#include "core/backends/cpu/cpu_backend.h"
#include "core/dataset/image_file.h"
#include "core/dataset/partners.h"
#include "core/formats/audit_file.h"
#include "core/formats/yaml.h"
#include "core/render/flatten.h"
#include "core/render/glimpse.h"
#include "core/support/text.h"

namespace auglens {
namespace {

constexpr int tileSide = 240;

constexpr std::string_view head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --track: #e2e5ea; --text: #1f2328; --muted: #616872; --bar: #2f6be4; --alarm: #c98a00 }
@media (prefers-color-scheme: dark) { :root { --page: #1e2024; --card: #26292e; --track: #373b42; --text: #dfe1e5; --muted: #989ea8; --alarm: #e8b23e } }
body { font: 14px/1.45 system-ui, sans-serif; background: var(--page); color: var(--text); max-width: 1180px; margin: 24px auto; padding: 0 20px; overflow-wrap: anywhere }
h1 { font-size: 22px; margin: 0 } h2 { font-size: 14px; margin: 0 0 8px }
section { background: var(--card); border-radius: 8px; padding: 14px 16px; margin-top: 14px }
.figures { display: flex; flex-wrap: wrap; gap: 12px 40px } .figures b { display: block; font-size: 24px }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)); column-gap: 14px }
.wide { grid-column: 1 / -1 } table { width: 100%; border-spacing: 0 3px; table-layout: fixed } td { padding: 0 8px 0 0; vertical-align: middle }
td:first-child { width: 44% } .wide td:first-child { width: 24% } td.value { width: 110px; text-align: right; padding: 0 }
.track { background: var(--track); border-radius: 3px } .bar { background: var(--bar); border-radius: 3px; height: 12px } .alarm { background: var(--alarm) }
.tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(165px, 1fr)); gap: 12px } figure { margin: 0 }
img { width: 100%; aspect-ratio: 1; object-fit: contain; background: #151618; border-radius: 4px }
p, small, .figures span { color: var(--muted) } p { margin: 4px 0 } small { display: block }
</style>
)";

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (std::string_view("&<>\"'").contains(letter))
            result += fmt("&#{};", static_cast<int>(letter));
        else
            result += letter;
    }
    return result;
}

std::string whereIs(const Example& example, const Dataset& dataset) {
    return escaped(fmt("{}, epoch {}", dataset.entries[example.entry].name, example.epoch));
}

std::string chartHtml(const Chart& chart, const Dataset& dataset) {
    std::string rows;
    for (const Bar& bar : chart.bars)
        rows += fmt(
            R"(<tr title="{}"><td>{}{}{})", bar.example ? whereIs(*bar.example, dataset) : "",
            escaped(bar.label),
            chart.isList
                ? "<td>"
                : fmt(R"(<td><div class="track"><div class="bar{}" style="width:{:.1f}%"></div></div><td class="value">)",
                      bar.isAlarming ? " alarm" : "", 100 * bar.length),
            escaped(bar.text));
    return fmt("<section{}><h2>{}</h2><table>{}</table></section>\n",
               chart.isList ? R"( class="wide")" : "", escaped(chart.title), rows);
}

std::string pictureHtml(const Example& example, const Planner& planner,
                        const Partners& samples) try {
    const auto [name, sample] = samples.load(example.entry);
    Trace trace(planner.plan(sample, name, {.epoch = example.epoch, .partners = samples}),
                cpuBackend());
    const Glimpse seen =
        glimpseOf(trace, *trace.plan().end, tileSide, tileSide, {}, planner.input().ignoreIndex);
    return fmt(R"(<img alt="" src="data:image/jpeg;base64,{}">)",
               toBase64(encodeJpeg(flattened(seen.picture, seen.overlay, seen.width), 85)));
} catch (const Error& error) {
    return fmt("<p>{}</p>", escaped(error.what()));
}

} // namespace

std::string auditReport(const Audit& audit, const Planner& planner, const Dataset& dataset,
                        const std::string& title, const std::vector<Problem>& problems) {
    const Summary summary = summarise(audit, planner, dataset);
    const Path location =
        std::filesystem::absolute(dataset.location / "").lexically_normal().parent_path();
    std::string page =
        fmt("{0}<title>Audit of {1}</title>\n<h1>Audit of {1}</h1>\n<p>{2} · {3} · seed {4}. To "
            "see a sample stage by stage, open it in AugLens with --item and --epoch.</p>\n",
            head, escaped(title), escaped(location.filename().string()),
            counted(dataset.entries.size(), "image"), planner.pipeline().seed);
    if (audit.samples < audit.planned)
        page += fmt("<p>Stopped after {} of {} samples.</p>\n", audit.samples, audit.planned);
    for (const std::string& caveat : summary.caveats)
        page += fmt("<p>{}</p>\n", escaped(caveat));
    page += R"(<section class="figures">)";
    for (const auto& [figure, meaning] : summary.figures)
        page += fmt("<div><b>{}</b><span>{}</span></div>", escaped(figure), escaped(meaning));
    page += "</section>\n<div class=\"charts\">\n";

    Chart listed{.title = "Problems", .isList = true};
    for (const Problem& problem : problems)
        listed.bars.push_back({fmt("{}{}{}", nameOf(problem.severity),
                                   problem.stage.empty() ? "" : " in ", problem.stage),
                               0, problem.message});
    if (!problems.empty())
        page += chartHtml(listed, dataset);
    for (const Chart& chart : summary.charts)
        page += chartHtml(chart, dataset);
    page += "</div>\n";

    const Partners samples = partnersIn(dataset, planner.input());
    for (const Gallery& gallery : summary.galleries) {
        page += fmt(R"(<section><h2>{}</h2><div class="tiles">)", escaped(gallery.title));
        for (const auto& [example, caption] : gallery.tiles)
            page += fmt("<figure>{}<figcaption>{}<small>{}</small></figcaption></figure>\n",
                        pictureHtml(example, planner, samples), escaped(caption),
                        whereIs(example, dataset));
        page += "</div></section>\n";
    }
    return page + "</html>\n";
}

} // namespace auglens
