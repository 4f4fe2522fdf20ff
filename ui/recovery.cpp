#include "ui/recovery.h"

#include "core/formats/yaml.h"
#include "core/support/error.h"

#include <QDir>
#include <QSettings>
#include <QUuid>

namespace auglens::ui {
namespace {

QDir folder() {
    return QFileInfo(QSettings().fileName()).dir().filePath("unsaved");
}

std::unique_ptr<QLockFile> lockOf(const Path& file) {
    auto lock = std::make_unique<QLockFile>(QString::fromStdString(file.string() + ".lock"));
    lock->setStaleLockTime(0); // only the end of its process frees it
    return lock;
}

} // namespace

RecoveryFile::RecoveryFile()
    : m_file(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".yaml").toStdString()),
      m_lock(lockOf(m_file)) {}

RecoveryFile::~RecoveryFile() {
    clear();
}

void RecoveryFile::keep(const Value& work) {
    if (!m_lock->isLocked() && folder().mkpath("."))
        m_lock->tryLock();
    writeOwnFile(m_file, toYaml(work));
}

void RecoveryFile::clear() const {
    std::error_code absent;
    std::filesystem::remove(m_file, absent);
}

void RecoveryFile::forEachOrphan(const std::function<bool(const Value&, bool&)>& take) {
    for (const QFileInfo& found : folder().entryInfoList({"*.yaml"}, QDir::Files, QDir::Time)) {
        const Path file = found.filesystemFilePath();
        const std::unique_ptr<QLockFile> lock = lockOf(file);
        bool isSettled = false;
        bool goesOn = true;
        try {
            goesOn =
                !lock->tryLock() || take(parseYaml(readText(file, largestConfig)).value, isSettled);
        } catch (const Error&) {
            continue; // one from a later version stays for that version
        }
        if (isSettled)
            QFile::remove(file);
        if (!goesOn)
            return;
    }
}

} // namespace auglens::ui
