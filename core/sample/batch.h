#pragma once

#include "core/ops/backend.h"
#include "core/sample/sample.h"

namespace auglens {

/// Rasters of one shape, stacked along a new first axis.
struct BatchTensor {
    std::vector<std::int64_t> shape;
    DType dtype = DType::UInt8;
    std::string device;
    std::shared_ptr<DeviceArray> array;
};

/// Samples collated by key. Keys are the paths of the samples' leaves.
class Batch {
public:
    /// Rasters become a tensor; anything else stays a list with one entry per sample.
    using Column = std::variant<BatchTensor, std::vector<Sample::Content>>;

    /// Throws Error, naming the samples, if their keys, shapes or dtypes differ.
    static Batch collate(const std::vector<std::string>& names, const std::vector<Sample>& samples);

    std::size_t size() const { return m_names.size(); }
    const std::vector<std::string>& names() const { return m_names; }
    std::vector<std::string> keys() const;
    /// Throws Error, listing the keys, if there is none of that name.
    const Column& operator[](std::string_view key) const;
    /// Throws Error if the column's length is not the batch's.
    void set(const std::string& key, Column column);

    Batch mapped(const std::function<Column(const std::string& key, const Column&)>& map) const;
    Batch filtered(const std::function<bool(const std::string& key, const Column&)>& keep) const;
    /// Samples `first` up to `last`, not included, with their tensors on `device`.
    Batch slice(std::size_t first, std::size_t last, const Backend& device) const;

    /// For each key its type and shape, and a tensor's dtype, size and device.
    Value outline() const;

private:
    std::vector<std::string> m_names;
    std::vector<std::pair<std::string, Column>> m_columns;
};

} // namespace auglens
