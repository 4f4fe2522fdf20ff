#include "ui/dataset_opener.h"

#include "core/support/resources.h"
#include "ui/dialogs/file_dialogs.h"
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
    Q_EMIT busyChanged(qt(location.string()));
    m_job.start([=, this](const LatestJob::Context& job) {
        std::shared_ptr<const Dataset> dataset;
        std::size_t index = 0;
        QString failure;
        try {
            dataset = std::make_shared<const Dataset>(openDataset(location, options, job.stop));
            index = item.empty() ? 0 : dataset->indexOf(item);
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

void DatasetOpener::chooseFile() {
    QStringList patterns;
    for (const std::string& suffix : imageSuffixes())
        patterns.append('*' + qt(suffix));
    const Path file = ui::chooseFile(m_window, "Open Image", "Images (" + patterns.join(' ') + ')');
    if (!file.empty())
        open(file, {});
}

} // namespace auglens::ui
