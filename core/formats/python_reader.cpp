#include "core/formats/python_reader.h"

#include "core/formats/python_objects.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <algorithm>
#include <deque>
#include <ranges>

namespace auglens::python {
namespace {

using Kind = Token::Kind;

/// Takes a name such as "a.b.c" off the front; empty if there is none.
std::string takeName(Tokens& tokens) {
    std::string name;
    while (!tokens.empty() && tokens[0].kind == Kind::Name) {
        name += tokens[0].text;
        const bool goesOn = tokens.size() > 2 && tokens[1].is(".") && tokens[2].kind == Kind::Name;
        tokens = tokens.subspan(goesOn ? 2 : 1);
        if (!goesOn)
            break;
        name += '.';
    }
    return name;
}

class Reader final : private Names {
public:
    Reader(const Value& given, bool (*isWanted)(std::string_view)) : m_isWanted(isWanted) {
        for (const auto& [name, value] : given.map())
            m_given.emplace(name, value);
    }

    Module read(std::span<const Statement> statements) && {
        walk(statements, /*defersFunctions=*/true);
        Module module{m_blocks.front().variables};
        // A function sees the globals as they are when it is called, which is after all of these.
        for (const auto& [owner, function] : m_functions) {
            m_blocks.push_back({-1, Block::Kind::Function, owner});
            walk(function, /*defersFunctions=*/false);
            m_blocks.pop_back();
        }
        std::map<std::string, int> uses;
        for (auto& [line, call] : m_calls) {
            if (const int count = ++uses[call.name]; count > 1)
                call.name += fmt("#{}", count);
            module.calls.push_back(std::move(call));
        }
        return module;
    }

    void inherit(const Value& base) {
        m_objects.emplace(m_blocks.front().variables, static_cast<const Names&>(*this), m_copied)
            .inherit(base);
    }

    Value evaluateAlone(Tokens tokens) { return evaluate(tokens, *this, m_copied); }

private:
    struct Block {
        enum class Kind : std::uint8_t { Function, Class, Branch };
        /// That of the line which opens it.
        int indent = -1;
        Kind kind = Kind::Function;
        std::string title;
        std::map<std::string, Known> variables;
    };

    const Known* find(const std::string& name) const override {
        if (const auto given = m_given.find(name); given != m_given.end())
            return &given->second;
        for (const Block& block : m_blocks | std::views::reverse)
            if (const auto found = block.variables.find(name); found != block.variables.end())
                return &found->second;
        return nullptr;
    }

    std::string qualified(const std::string& name) const override {
        const std::string first = name.substr(0, name.find('.'));
        if (const auto found = m_imports.find(first); found != m_imports.end())
            return found->second + name.substr(first.size());
        return m_starred.empty() || first != name ? name : m_starred + '.' + name;
    }

    bool isConfig() const override { return m_objects.has_value(); }

    void walk(std::span<const Statement> statements, bool defersFunctions) {
        const std::size_t outer = m_blocks.size();
        const auto leaveTo = [&](int indent) {
            while (m_blocks.size() > outer && m_blocks.back().indent >= indent)
                leaveBlock();
        };
        for (auto next = statements.begin(); next != statements.end();) {
            const Statement& statement = *next++;
            leaveTo(statement.indent);
            if (m_objects && statement.tokens.size() > 1 &&
                statement.tokens[1].is("__name__")) { // a config is never the main program
                next = std::find_if(next, statements.end(), [&](const Statement& each) {
                    return each.indent <= statement.indent;
                });
            } else if (defersFunctions && statement.tokens[0].is("def")) {
                const auto first = next - 1;
                if (statement.tokens.size() > 1)
                    m_blocks.back().variables.insert_or_assign(
                        statement.tokens[1].text,
                        Value::Map{{std::string(functionKey), statement.tokens[1].text}});
                next = std::find_if(next, statements.end(), [&](const Statement& each) {
                    return each.indent <= statement.indent;
                });
                m_functions.emplace_back(titleOf({}), std::span(first, next));
            } else {
                readStatement(statement.tokens, statement.indent);
            }
        }
        leaveTo(0);
    }

    void leaveBlock() {
        const Block left = std::move(m_blocks.back());
        m_blocks.pop_back();
        for (const auto& [name, value] : left.variables) {
            if (left.kind == Block::Kind::Class)
                m_blocks.back().variables.insert_or_assign(left.title + '.' + name, value);
            else if (left.kind == Block::Kind::Branch) // it may or may not have run
                m_blocks.back().variables.insert_or_assign(
                    name, value ? changedAt({.line = value->line()}, name) : value);
        }
    }

    void readStatement(Tokens tokens, int indent) {
        constexpr std::array openers{"def",  "class", "if",     "elif",    "else",  "for", "while",
                                     "with", "try",   "except", "finally", "match", "case"};
        const auto begins = [&](std::string_view word) { return tokens[0].is(word); };
        if (begins("import") || begins("from")) {
            readImport(tokens);
        } else if (const std::size_t colon = findOutside(tokens, ":");
                   colon < tokens.size() && std::ranges::any_of(openers, begins)) {
            enterBlock(tokens.first(colon), indent);
            if (colon + 1 < tokens.size())
                readStatement(tokens.subspan(colon + 1), indent + 1);
        } else {
            readSimple(tokens);
        }
    }

    void enterBlock(Tokens header, int indent) {
        if (m_blocks.size() > deepestValue)
            throw Error(fmt("line {}: blocks are nested past the limit of {} levels",
                            header[0].line, deepestValue));
        const bool isFunction = header[0].is("def");
        if (header.size() > 1 && (isFunction || header[0].is("class"))) {
            m_imports[header[1].text] =
                header[1].text; // the file's own, whatever `import *` brought
            m_blocks.push_back(
                {indent, isFunction ? Block::Kind::Function : Block::Kind::Class, header[1].text});
        } else {
            // `if phase == "train"` names what is inside it.
            const auto text = std::ranges::find(header, Kind::Text, &Token::kind);
            const bool names =
                text != header.end() && text[-1].is("==") && text->text != "__main__";
            m_blocks.push_back({indent, Block::Kind::Branch,
                                names                                      ? text->text
                                : header.size() == 2 && header[0].is("if") ? header[1].text
                                                                           : ""});
        }
        const std::size_t bound = isFunction            ? header.size()
                                  : header[0].is("for") ? findOutside(header, "in")
                                                        : 0;
        for (std::size_t i = 1; i < bound; ++i) {
            const bool isParameter =
                isFunction && (header[i - 1].is("(") || header[i - 1].is(",") ||
                               header[i - 1].is("*") || header[i - 1].is("**"));
            if (header[i].kind == Kind::Name && (isParameter || !isFunction))
                m_blocks.back().variables.insert_or_assign(
                    header[i].text, std::unexpected(Unknown(
                                        fmt("line {}: “{}” gets its value only when the file runs",
                                            header[i].line, header[i].text),
                                        header[i].text)));
        }
        if (header[0].is("for"))
            forgetWhatMayChange(header);
    }

    void readImport(Tokens tokens) {
        const bool isFrom = tokens[0].is("from");
        tokens = tokens.subspan(1);
        const std::string package = isFrom ? takeName(tokens) + '.' : "";
        while (!tokens.empty()) {
            if (tokens[0].is("*") &&
                (package.starts_with("albumentations") || package.starts_with("torchvision")))
                m_starred = package.substr(0, package.find('.'));
            const std::string name = tokens[0].is("import") ? "" : takeName(tokens);
            if (name.empty()) {
                tokens = tokens.subspan(1);
            } else if (tokens.size() > 1 && tokens[0].is("as")) {
                m_imports[tokens[1].text] = package + name;
                tokens = tokens.subspan(2);
            } else if (isFrom) {
                m_imports[name] = package + name;
            }
        }
    }

    Known attempt(Tokens tokens, const std::string& name) {
        try {
            return evaluate(tokens, *this, m_copied);
        } catch (Unknown& unknown) {
            if (unknown.name.empty())
                unknown.name = name;
            return std::unexpected(unknown);
        }
    }

    void readSimple(Tokens tokens) {
        if (m_objects && m_objects->follow(tokens, /*isSure=*/m_blocks.size() == 1))
            return;
        Tokens rest = tokens;
        const std::string target = takeName(rest);
        const std::size_t equals = findOutside(rest, "=");
        const bool assigns =
            !target.empty() && equals + 1 < rest.size() && (equals == 0 || rest[0].is(":"));
        collectCalls(tokens, assigns ? target : "");
        if (!assigns) {
            forgetWhatMayChange(tokens);
            return;
        }
        Known value = attempt(rest.subspan(equals + 1), target);
        if (value)
            value->setLine(tokens[0].line);
        if (m_objects && value)
            value = m_objects->identified(*value);
        for (const Token& token : rest) {
            const Known* used = token.kind == Kind::Name && !m_objects ? find(token.text) : nullptr;
            if (used && *used && isMutable(**used)) {
                m_links.emplace(token.text, target);
                m_links.emplace(target, token.text);
            }
        }
        m_blocks.back().variables.insert_or_assign(target, std::move(value));
    }

    static bool isMutable(const Value& value) {
        return (value.isMap() && !value.find(classKey) && !value.find(functionKey)) ||
               (value.isList() && !value.isTuple());
    }

    void forgetWhatMayChange(Tokens tokens) {
        const std::size_t equals = findOutside(tokens, "=");
        // A call whose result is not kept is there for what it does, perhaps to its arguments.
        Tokens afterName = tokens;
        const std::string function = takeName(afterName);
        const bool mayChangeArguments = !afterName.empty() && afterName[0].is("(") &&
                                        function != "print" && !function.starts_with("log");
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const bool isTarget = i == 0 || tokens[i - 1].is("del") ||
                                  (equals < tokens.size() && i < equals && tokens[i - 1].is(","));
            if (tokens[i].kind != Kind::Name ||
                !(isTarget || mayChangeArguments || tokens[i - 1].is("in")))
                continue;
            Tokens rest = tokens.subspan(i);
            for (const std::string& name : {tokens[i].text, takeName(rest)})
                if (const Known* known = find(name);
                    known && *known && (isTarget || isMutable(**known)))
                    forget(name, tokens[i]);
        }
    }

    /// Also all that share its contents, since Python does not copy them.
    void forget(const std::string& name, const Token& where) {
        if (m_objects && name == "_base_")
            return;
        if (const Known* known = find(name); m_objects && known && *known)
            m_objects->spoil(**known, changedAt(where, name).error());
        for (std::vector<std::string> pending{name}; !pending.empty();) {
            const std::string next = std::move(pending.back());
            pending.pop_back();
            m_blocks.back().variables.insert_or_assign(next, changedAt(where, next));
            while (auto link = m_links.extract(next))
                pending.push_back(link.mapped());
        }
    }

    std::string titleOf(std::vector<std::string> own) const {
        own.insert_range(own.begin(), m_blocks | std::views::transform(&Block::title));
        std::erase_if(own,
                      [](const std::string& part) { return part.empty() || part == "__init__"; });
        return join(own, ".");
    }

    void collectCalls(Tokens tokens, const std::string& target) {
        for (Tokens rest = tokens; m_isWanted && !rest.empty();) {
            const Tokens start = rest;
            const std::string name = takeName(rest);
            if (name.empty())
                rest = rest.subspan(1);
            if (name.empty() || rest.empty() || !rest[0].is("(") || !m_isWanted(qualified(name)))
                continue;
            rest = rest.subspan(std::min(findOutside(rest, ")") + 1, rest.size()));
            // In a dict or a call, it is named by its key.
            const Tokens before(tokens.begin(), start.begin());
            const bool hasKey = before.size() > 2 &&
                                (before.back().is(":") || before.back().is("=")) &&
                                (opens(before.end()[-3]) || before.end()[-3].is(","));
            const std::string title =
                titleOf({target.starts_with("self.") ? target.substr(5) : target,
                         hasKey ? before.end()[-2].text : ""});
            m_calls.emplace(start[0].line,
                            Module::Call{title.empty() ? "pipeline" : title,
                                         attempt({start.begin(), rest.begin()}, {})});
        }
    }

    bool (*m_isWanted)(std::string_view);
    std::map<std::string, Known> m_given;
    /// A pasted piece of code has no imports, and these are the aliases that everyone uses.
    std::map<std::string, std::string> m_imports{{"A", "albumentations"},
                                                 {"T", "torchvision.transforms"},
                                                 {"transforms", "torchvision.transforms"},
                                                 {"v2", "torchvision.transforms.v2"},
                                                 {"ToTensorV2", "albumentations.ToTensorV2"}};
    std::string m_starred;
    /// A deque, so that the outermost stays where it is.
    std::deque<Block> m_blocks{1};
    std::vector<std::pair<std::string, std::span<const Statement>>> m_functions;
    std::multimap<std::string, std::string> m_links;
    /// By line.
    std::multimap<int, Module::Call> m_calls;
    std::int64_t m_copied = 0;
    /// Set for a config.
    std::optional<ConfigObjects> m_objects;
};

} // namespace

Module readModule(std::string_view source, const Value& given, bool (*isWanted)(std::string_view)) {
    return Reader(given, isWanted).read(tokenize(source));
}

Value readConfig(std::string_view source, const Value& given, Value& base) {
    Reader reader(given, nullptr);
    reader.inherit(base);
    Value::Map own;
    Value::Map inherited;
    for (const auto& [name, known] : std::move(reader).read(tokenize(source)).variables) {
        Value value = known ? *known : standInFor(known.error());
        if (name.starts_with(basePrefix))
            inherited.emplace_back(name.substr(basePrefix.size()), std::move(value));
        else
            own.emplace_back(name, std::move(value));
    }
    base = std::move(inherited);
    return own;
}

Value evaluateText(std::string_view expression) {
    const std::vector<Statement> statements = tokenize(expression);
    if (statements.size() != 1)
        throw Error("this is not one Python expression");
    return Reader({}, nullptr).evaluateAlone(statements[0].tokens);
}

} // namespace auglens::python
