#pragma once

#include "core/dataset/dataset.h"

/// The way into the window for code that includes no Qt.
namespace auglens::ui {

struct Launch {
    Path dataset;
    DatasetOptions datasetOptions;
    std::string item;
    Path pipeline;
    std::string from;
    std::optional<std::int64_t> seed;
    std::string device = "cpu";
};

bool hasDisplay();
Path cacheFolder();
/// Shows the window, and returns the exit status once it is closed.
int launch(const Launch& request);

} // namespace auglens::ui
