#include "ui/dataset_opener.h"

#include "core/support/resources.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/layout_dialog.h"
#include "ui/recent.h"
#include "ui/widgets/parts.h"

namespace auglens::ui {

void DatasetOpener::open(const Path& location, const DatasetOptions& options,
                         const std::string& item) {
    start(location, options, item, Missing::Refuse);
}

void DatasetOpener::reopen(const std::function<void(DatasetOptions&)>& change) {
    const std::shared_ptr<const Dataset> dataset = m_session.dataset();
    if (!dataset)
        return;
    DatasetOptions options = dataset->options;
    if (change)
        change(options);
    start(dataset->location, options, dataset->entries[m_session.imageIndex()].name,
          Missing::ShowFirst);
}

void DatasetOpener::start(const Path& location, const DatasetOptions& options,
                          const std::string& item, Missing missing) {
    const QString name = "Opening " + qt(location.string());
    Q_EMIT busyChanged(name);
    m_job.start([=, this](const LatestJob::Context& job) {
        std::shared_ptr<const Dataset> dataset;
        std::size_t index = 0;
        QString failure;
        std::optional<AmbiguousLayout> doubt;
        const auto progress = [&](std::string_view task, double share) {
            job.deliver([this, text = name + ": " + qt(task).toLower() +
                                      QString(", %1%").arg(qRound(100 * share))] {
                Q_EMIT busyChanged(text);
            });
        };
        try {
            dataset = std::make_shared<const Dataset>(
                openDataset(location, options, {job.stop, progress}));
            index = item.empty() ? 0 : dataset->indexOf(item);
        } catch (const AmbiguousLayout& error) {
            doubt = error;
        } catch (const std::exception& error) {
            if (!dataset || missing == Missing::Refuse)
                failure = qt(error.what());
        }
        job.deliver([=, this] {
            Q_EMIT busyChanged({});
            if (dataset) {
                m_session.setDataset(dataset, index);
                if (!isInside(location, samplesFolder()))
                    remember(Recent::Datasets, location);
            }
            if (const auto settled = doubt ? askLayout(m_window, options, &*doubt) : std::nullopt)
                open(location, *settled, item);
            if (!failure.isEmpty())
                showError(m_window, "Cannot Open the Images", failure);
        });
    });
}

void DatasetOpener::cancel() {
    m_job.cancel();
    Q_EMIT busyChanged({});
}

void DatasetOpener::chooseFolder() {
    if (const Path folder = ui::chooseFolder(m_window, "Open Folder"); !folder.empty())
        open(folder, {});
}

void DatasetOpener::chooseParts() {
    const std::shared_ptr<const Dataset> dataset = m_session.dataset();
    DatasetOptions options = dataset ? dataset->options : DatasetOptions();
    if (dataset && options.images.empty())
        options.images = dataset->root;
    if (const auto chosen = askLayout(m_window, options, nullptr))
        open(chosen->images.empty() ? chosen->labels : chosen->images, *chosen);
}

void DatasetOpener::chooseFile() {
    QStringList patterns;
    for (const std::string& suffix : imageSuffixes())
        patterns.append('*' + qt(suffix));
    const Path file =
        ui::chooseFile(m_window, "Open Image or Annotations",
                       "Images and annotations (*.json *.yaml *.yml " + patterns.join(' ') + ')');
    if (!file.empty())
        open(file, {});
}

} // namespace auglens::ui
