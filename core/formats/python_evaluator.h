#pragma once

#include "core/formats/python_tokens.h"
#include "core/support/error.h"
#include "core/support/value.h"

#include <expected>
#include <span>

/// Works out one expression: literals, dict(), names, subscripts, comprehensions, unpacking and
/// arithmetic. A call of a class is not made, but becomes a map that describes it.
namespace auglens::python {

/// In such a map: the class's full name, and its positional arguments if it has any.
inline constexpr std::string_view classKey = "*class";
inline constexpr std::string_view positionalKey = "*args";
/// A function is a map with only its name, under this key.
inline constexpr std::string_view functionKey = "*function";

/// In a config, an entry that cannot be worked out is a map with the reason under the first key,
/// and perhaps a variable's name under the second, so that it matters only if it is used.
inline constexpr std::string_view unknownKey = "*unknown";
inline constexpr std::string_view unknownNameKey = "*name";

/// A value that only running the file would tell. The message starts with the line.
class Unknown : public Error {
public:
    explicit Unknown(const std::string& message, std::string name = {})
        : Error(message), name(std::move(name)) {}

    /// The variable whose value would settle it; empty if there is none.
    std::string name;
};

Value standInFor(const Unknown& unknown);
/// Throws the first Unknown that `value` holds a stand-in for.
void requireKnown(const Value& value);

using Known = std::expected<Value, Unknown>;

/// For a variable that a statement may change in a way that we do not follow.
Known changedAt(const Token& where, const std::string& name);

/// What the names in an expression stand for. A name may have dots, as "cfg.size" does.
class Names {
public:
    virtual ~Names() = default;

    /// Null if there is no such variable.
    virtual const Known* find(const std::string& name) const = 0;
    /// The name with its import spelt out: "albumentations.Blur" for "A.Blur".
    virtual std::string qualified(const std::string& name) const = 0;
    /// Whether the file is an mmengine config.
    virtual bool isConfig() const = 0;
};

/// Counts a value that has grown in place as copied. Throws Error if it is too large or too deep.
void requireWithinLimits(const Value& value, std::int64_t& copied);

/// Throws Unknown. `copied` adds up the size of what was built, so that a file cannot take all
/// memory.
Value evaluate(std::span<const Token> tokens, const Names& names, std::int64_t& copied);

} // namespace auglens::python
