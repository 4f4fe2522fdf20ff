#include "core/formats/python_tokens.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens::python {
namespace {

using Kind = Token::Kind;

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isNamePart(char c) {
    return isDigit(c) || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z') || (c & 0x80) != 0;
}

bool isQuote(char c) {
    return c == '"' || c == '\'';
}

class Tokenizer {
public:
    explicit Tokenizer(std::string_view source) : m_rest(source) {}

    std::vector<Statement> run() && {
        measureIndent();
        while (!m_rest.empty())
            step();
        if (!m_openedAt.empty())
            throw Error(fmt("line {}: this bracket is never closed", m_openedAt.back()));
        endStatement();
        return std::move(m_statements);
    }

private:
    char peek(std::size_t ahead = 0) const { return ahead < m_rest.size() ? m_rest[ahead] : '\0'; }

    std::string take(std::size_t count) {
        std::string taken(m_rest.substr(0, count));
        m_rest.remove_prefix(taken.size());
        m_line += static_cast<int>(std::ranges::count(taken, '\n'));
        return taken;
    }

    void add(Kind kind, std::string text) {
        m_current.tokens.push_back({kind, std::move(text), m_line});
    }

    void measureIndent() {
        m_current.indent =
            static_cast<int>(std::min(m_rest.find_first_not_of(" \t"), m_rest.size()));
    }

    void endStatement() {
        if (!m_current.tokens.empty())
            m_statements.push_back(m_current);
        m_current.tokens.clear();
    }

    void step() {
        const char c = peek();
        if (c == '#') {
            take(m_rest.find('\n'));
        } else if (c == '\\') {
            take(peek(1) == '\r' ? 3 : 2);
        } else if ((c == '\n' || c == ';') && m_openedAt.empty()) {
            endStatement();
            take(1);
            if (c == '\n')
                measureIndent();
        } else if (static_cast<unsigned char>(c) <= ' ') {
            take(1);
        } else if (isQuote(c)) {
            readString("");
        } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
            readNumber();
        } else if (isNamePart(c)) {
            std::string name = take(std::ranges::find_if_not(m_rest, isNamePart) - m_rest.begin());
            if (isQuote(peek()) && name.size() <= 2)
                readString(lowered(name));
            else
                add(Kind::Name, std::move(name));
        } else {
            readSymbol();
        }
    }

    void readNumber() {
        std::size_t length = 1;
        while (isNamePart(peek(length)) || peek(length) == '.' ||
               ((peek(length) == '-' || peek(length) == '+') && (peek(length - 1) | 32) == 'e'))
            ++length;
        add(Kind::Number, take(length));
    }

    void readSymbol() {
        const char c = peek();
        if (std::string_view("([{").contains(c))
            m_openedAt.push_back(m_line);
        if (std::string_view(")]}").contains(c)) {
            if (m_openedAt.empty())
                throw Error(fmt("line {}: this “{}” closes nothing", m_line, c));
            m_openedAt.pop_back();
        }
        const bool isPair = (peek(1) == c && std::string_view("*/").contains(c)) ||
                            (peek(1) == '=' && std::string_view("=!<>+-*/%|&").contains(c));
        add(Kind::Symbol, take(isPair ? 2 : 1));
    }

    void readString(const std::string& prefix) {
        const int firstLine = m_line;
        const std::string quote = take(peek(1) == peek() && peek(2) == peek() ? 3 : 1);
        bool isOpaque = prefix.contains('f') || prefix.contains('b');
        std::string value;
        while (!m_rest.starts_with(quote)) {
            if (m_rest.empty() || (peek() == '\n' && quote.size() == 1))
                throw Error(fmt("line {}: this string is never closed", firstLine));
            const std::string part = take(peek() == '\\' ? 2 : 1);
            const std::size_t simple = std::string_view("\\'\"nrt").find(part.back());
            if (part.size() == 1 || prefix.contains('r'))
                value += part;
            else if (simple != std::string_view::npos)
                value += "\\'\"\n\r\t"[simple];
            else
                isOpaque = true;
        }
        take(quote.size());
        add(isOpaque ? Kind::Opaque : Kind::Text, isOpaque ? prefix + quote + "…" + quote : value);
    }

    std::string_view m_rest;
    int m_line = 1;
    std::vector<int> m_openedAt;
    Statement m_current;
    std::vector<Statement> m_statements;
};

} // namespace

bool opens(const Token& token) {
    return token.is("(") || token.is("[") || token.is("{");
}

std::size_t findOutside(Tokens tokens, std::string_view word) {
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth -= tokens[i].is(")") || tokens[i].is("]") || tokens[i].is("}") ? 1 : 0;
        if (depth == 0 && tokens[i].is(word))
            return i;
        depth += opens(tokens[i]) ? 1 : 0;
    }
    return tokens.size();
}

std::vector<Statement> tokenize(std::string_view source) {
    return Tokenizer(source).run();
}

} // namespace auglens::python
