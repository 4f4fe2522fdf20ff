#pragma once

#include "core/support/files.h"

#include <chrono>
#include <stop_token>
#include <vector>

namespace auglens {

/// A private folder that is deleted with all in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const Path& path() const { return m_path; }

private:
    Path m_path;
};

/// Runs a program, found on the PATH, with no shell; all that it prints goes to `log`. Returns its
/// exit status. Throws Error with the cause if it cannot start, crashes, or is stopped, which also
/// ends whatever it started.
int runProgram(std::vector<std::string> command, const Path& log, std::chrono::seconds patience,
               const std::stop_token& stop);

} // namespace auglens
