#pragma once

#include "core/dataset/dataset.h"
#include "core/formats/import.h"

/// The way into the window for code that includes no Qt.
namespace auglens::ui {

struct Launch {
    Path dataset;
    DatasetOptions datasetOptions;
    std::string item;
    Path pipeline;
    ImportOptions importOptions;
    std::optional<std::int64_t> seed;
    std::string device = "cpu";
    std::int64_t epoch = 0;
};

bool hasDisplay();
Path cacheFolder();
/// Shows the window, and returns the exit status once it is closed.
int launch(const Launch& request);

} // namespace auglens::ui
