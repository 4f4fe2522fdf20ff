#pragma once

#include "core/support/value.h"

namespace auglens {

/// Limits on any config file, also after its aliases are expanded.
inline constexpr std::uint64_t largestConfig = std::uint64_t{4} << 20;
inline constexpr int deepestValue = 100;

struct YamlDocument {
    Value value;
    bool hasComments = false;
};

/// Reads scalars as PyYAML does, except that 1e-3 is a number and None is null. Throws Error,
/// starting with the line.
YamlDocument parseYaml(const std::string& text);
/// Writes what PyYAML reads back the same.
std::string toYaml(const Value& value);
/// One line, for editing in a text box.
std::string toYamlLine(const Value& value);

/// A float as Python and YAML both read it: "1.0", "1.0e-05". It must be finite.
std::string floatText(double number);

/// As YAML writes binary data, and a page does.
std::string toBase64(std::string_view bytes);

} // namespace auglens
