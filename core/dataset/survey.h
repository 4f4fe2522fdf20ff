#pragma once

#include "core/dataset/dataset.h"
#include "core/dataset/paths.h"
#include "core/support/value.h"

namespace auglens {

/// A data set while it is being opened. It starts with an entry for every picture, and each reader
/// of labels adds what it knows.
struct Survey {
    Dataset dataset;
    ClassList classes;
    const Watch& watch;
    /// Where labels may be: every file that is no picture, relative to the root.
    std::vector<std::string> labelFiles;
    /// Picture files that were found outside the place for pictures, and may be masks.
    std::vector<std::string> maskFiles;
    /// A YAML file that names the classes or the splits' folders, and its content; else empty.
    std::string configFile;
    Value config;

    /// Lists the files. Throws Error if the location cannot be read.
    static Survey of(const Path& location, const DatasetOptions& options, const Watch& watch);

    Path pathOf(std::string_view file) const { return (dataset.root / file).lexically_normal(); }
    std::vector<std::string> labelFilesEndingIn(const std::string& suffix) const;
    /// Two folders to choose between, without the subfolders that they have in common.
    std::vector<Path> rivals(std::string_view first, std::string_view second) const;
    void note(Severity severity, std::string file, std::string message);

    /// Over the entries as they are now.
    PictureFinder finder() const;

    /// Stores each of `files` in `field` of the entries that it belongs to; those that belong to
    /// none are reported. Throws AmbiguousLayout if two folders compete for one picture.
    void pairUp(const std::vector<std::string>& files, std::string Entry::* field,
                const std::function<std::string_view(std::string_view file)>& stem = stemOf);

    /// The bit of a split in Entry::splits; 0 once there are too many.
    std::uint64_t splitBit(std::string_view name);

    /// Puts the pictures that a text file names, one on each line, in a split.
    void markListed(const Path& list, std::string_view split);

    /// Renames the entries, which keep their files' names if the new ones are not unique.
    void shortenNames(const std::function<std::string(const Entry&)>& shorter);

    /// Calls `read` for each entry that has a label file, on all cores. It returns that file's
    /// problems, or throws Error, after which the entry has no label file.
    void readEach(const std::function<std::vector<FileProblem>(Entry&)>& read);
};

// The readers. Each `find` returns the files that are in its format, if any.

std::vector<std::string> findCoco(const Survey& survey);
void readCoco(Survey& survey, const std::vector<std::string>& files);

std::vector<std::string> findYolo(const Survey& survey);
void readYolo(Survey& survey, const std::vector<std::string>& files);

std::vector<std::string> findVoc(const Survey& survey);
void readVoc(Survey& survey, const std::vector<std::string>& files);

/// Takes the masks out of the entries, and returns them with those found elsewhere.
std::vector<std::string> takeMasks(Survey& survey);
void attachMasks(Survey& survey, const std::vector<std::string>& masks);

/// Finds the YAML file, takes the classes from it, and lists the pictures of its splits.
void readConfig(Survey& survey);
/// Darknet and labelImg keep the names in a file of their own, one on each line. It is read only if
/// nothing else has named the classes.
bool namesClasses(const std::string& file);
void readNamesFile(Survey& survey);

} // namespace auglens
