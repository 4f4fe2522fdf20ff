#pragma once

#include "core/audit/audit.h"
#include "core/dataset/dataset.h"
#include "core/pipeline/planner.h"

/// An audit in words and bars, the same in the window, the terminal and the report.
namespace auglens {

struct Bar {
    std::string label;
    /// From 0 to 1.
    double length = 0;
    std::string text;
    /// A sample that it stands for, and the stage to look at there; by default the last.
    std::optional<Example> example;
    std::string stage;
    bool isAlarming = false;
};

struct Chart {
    std::string title;
    std::vector<Bar> bars;
    /// Its bars are lines of text, with no length.
    bool isList = false;
};

struct Gallery {
    std::string title;
    std::vector<std::pair<Example, std::string>> tiles;
};

struct Summary {
    /// Pairs such as "98.2%" and "objects kept".
    std::vector<std::array<std::string, 2>> figures;
    /// What the figures leave out.
    std::vector<std::string> caveats;
    std::vector<Chart> charts;
    std::vector<Gallery> galleries;
};

/// Leaves out what the audit has nothing to say about.
Summary summarise(const Audit& audit, const Planner& planner, const Dataset& dataset);

} // namespace auglens
