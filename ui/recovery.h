#pragma once

#include "core/support/files.h"
#include "core/support/value.h"

#include <QLockFile>

#include <memory>

namespace auglens::ui {

/// A file that holds a window's unsaved work, and outlives the window only if that is killed.
class RecoveryFile {
public:
    RecoveryFile();
    RecoveryFile(const RecoveryFile&) = delete;
    RecoveryFile& operator=(const RecoveryFile&) = delete;
    ~RecoveryFile();

    /// Throws Error if it cannot be written.
    void keep(const Value& work);
    void clear() const;

    /// Offers what each window that is gone has left, the newest first, until `take` returns false.
    /// It sets `isSettled` to have that file deleted.
    static void forEachOrphan(const std::function<bool(const Value& work, bool& isSettled)>& take);

private:
    Path m_file;
    /// It tells a window that still runs from one that was killed.
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace auglens::ui
