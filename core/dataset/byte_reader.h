#pragma once

#include "core/support/error.h"

#include <cstdint>
#include <istream>
#include <string>

namespace auglens {

/// Reads the fields of a binary file by their offsets. Throws Error past the end.
class ByteReader {
public:
    explicit ByteReader(std::istream& stream) : m_stream(stream) {}

    std::string bytes(std::uint64_t offset, std::size_t count) {
        std::string result(count, '\0');
        read(offset, result.data(), count);
        return result;
    }

    void read(std::uint64_t offset, char* to, std::size_t count) {
        // A seek throws the buffer away, which would cost a system call for each field.
        constexpr std::uint64_t nearby = 4096;
        m_stream.clear();
        if (offset >= m_position && offset - m_position < nearby)
            m_stream.ignore(static_cast<std::streamsize>(offset - m_position));
        else
            m_stream.seekg(static_cast<std::streamoff>(offset));
        m_position = UINT64_MAX;
        if (!m_stream.read(to, static_cast<std::streamsize>(count)))
            throw Error("the file ends too early; it is cut off or damaged");
        m_position = offset + count;
    }

    std::uint64_t number(std::uint64_t offset, std::size_t size, bool bigEndian) {
        const std::string field = bytes(offset, size);
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < size; ++i)
            value = value << 8 | static_cast<std::uint8_t>(field[bigEndian ? i : size - 1 - i]);
        return value;
    }
    std::uint64_t big(std::uint64_t offset, std::size_t size) { return number(offset, size, true); }
    std::uint64_t little(std::uint64_t offset, std::size_t size) {
        return number(offset, size, false);
    }

private:
    std::istream& m_stream;
    std::uint64_t m_position = UINT64_MAX;
};

} // namespace auglens
