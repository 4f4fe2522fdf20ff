#pragma once

#include "core/pipeline/problem.h"
#include "core/pipeline/schema.h"

#include <algorithm>

namespace auglens {

enum class Axis : std::uint8_t { X, Y };

/// What a valid value of a Range argument means, before and after the library's adjustment.
Range rangeAsGiven(const Param& param, const Value& value, Axis axis = Axis::X);
Range rangeOf(const Param& param, const Value& value, Axis axis = Axis::X);

/// What is wrong with a value, as the end of a sentence that begins with the argument's name;
/// nothing if it is valid.
std::string faultIn(const Param& param, const Value& value);

/// Unknown, missing, invalid and adjusted arguments.
std::vector<Problem> validateArgs(const std::vector<Param>& params, const Value& given);

/// Typed access to valid arguments, with the defaults filled in. It refers to both its inputs.
class Args {
public:
    Args(const std::vector<Param>& params, const Value& given) : m_params(params), m_given(given) {}

    const Value& operator[](std::string_view name) const;
    /// Whether the schema has it.
    bool has(std::string_view name) const {
        return std::ranges::contains(m_params, name, &Param::name);
    }
    const Value& given() const { return m_given; }
    bool flag(std::string_view name) const { return (*this)[name].boolean(); }
    double number(std::string_view name) const { return (*this)[name].number(); }
    int whole(std::string_view name) const { return static_cast<int>((*this)[name].integer()); }
    const std::string& text(std::string_view name) const { return (*this)[name].text(); }
    Range range(std::string_view name, Axis axis = Axis::X) const;
    /// A list, or a single number as a list of one.
    std::vector<double> numbers(std::string_view name) const;
    Args record(std::string_view name) const { return {param(name).fields, (*this)[name]}; }
    /// An OpenCV constant, as the enum that shares its numbers.
    template <class Enum>
    Enum as(std::string_view name) const {
        return static_cast<Enum>(whole(name));
    }

private:
    const Param& param(std::string_view name) const;

    const std::vector<Param>& m_params;
    const Value& m_given;
};

} // namespace auglens
