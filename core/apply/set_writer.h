#pragma once

#include "core/dataset/dataset.h"

namespace auglens {

/// One augmented sample. Each raster has its channels last; any but the picture may be null.
struct Written {
    Image picture;
    Image mask;
    Image instances;
    /// Only those that are kept, inside the picture.
    Objects objects;
};

/// Lays augmented samples out as the data set's format has it. Threads may share one.
class SetWriter {
public:
    SetWriter(const Dataset& dataset, Path out, std::optional<int> jpegQuality);

    /// Writes a sample's files, and returns what finish() needs to know of it.
    Value write(std::size_t entry, int copy, const Written& sample) const;
    /// Writes the files of the whole set. `forEach` goes through what write() returned, in order.
    void finish(const std::function<void(const std::function<void(const Value&)>&)>& forEach) const;

private:
    std::string splitOf(std::size_t entry) const;

    const Dataset& m_dataset;
    Path m_out;
    std::optional<int> m_jpegQuality;
    /// For each entry, a name that no other has, without its split and ending.
    std::vector<std::string> m_stems;
};

} // namespace auglens
