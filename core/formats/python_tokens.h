#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace auglens::python {

struct Token {
    enum class Kind : std::uint8_t {
        Name,
        Number,
        Text,   ///< `text` is the string's value
        Opaque, ///< a literal that we do not evaluate, such as an f-string
        Symbol,
    };
    Kind kind = Kind::Symbol;
    std::string text;
    int line = 0;

    bool is(std::string_view word) const {
        return (kind == Kind::Symbol || kind == Kind::Name) && text == word;
    }
};

using Tokens = std::span<const Token>;

bool opens(const Token& token);
/// The first position of `word` outside all brackets; the size if there is none.
std::size_t findOutside(Tokens tokens, std::string_view word);

/// A logical line, or the part of one between semicolons.
struct Statement {
    /// In characters.
    int indent = 0;
    std::vector<Token> tokens;
};

/// Throws Error, starting with the line, for an unclosed string or bracket.
std::vector<Statement> tokenize(std::string_view source);

} // namespace auglens::python
