#pragma once

#include "core/pipeline/problem.h"

/// From Albumentations 1.x, as 1.3 had it, to 2.0.8.
namespace auglens::albumentations {

/// Rewrites every stage, with the defaults that have changed. Returns what could not be kept.
std::vector<std::string> migrateFromVersion1(std::vector<Stage>& stages);

/// Version 1's arguments in their order; empty for a class that it does not have or that kept them.
std::vector<std::string> argumentsInVersion1(std::string_view name);

/// Where a stage has what only version 1 takes, explains that in its problems and gives them the
/// migration as their fix.
void explainVersion1(const Stage& stage, std::vector<Problem>& problems);

} // namespace auglens::albumentations
