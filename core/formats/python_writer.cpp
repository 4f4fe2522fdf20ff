#include "core/formats/python_writer.h"

#include "core/formats/python_constants.h"
#include "core/formats/python_evaluator.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace auglens::python {
namespace {

constexpr std::size_t longestLine = 84;

std::string stringLiteral(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        const std::size_t special = std::string_view("\\\"\n\r\t").find(c);
        if (special != std::string_view::npos)
            result += {'\\', "\\\"nrt"[special]};
        else if (static_cast<unsigned char>(c) < ' ')
            result += fmt("\\x{:02x}", static_cast<int>(c));
        else
            result += c;
    }
    return result + '"';
}

std::string indentedLines(const std::vector<std::string>& items) {
    std::string lines;
    for (const std::string& item : items) {
        lines += "\n    ";
        for (const char c : item)
            lines += c == '\n' ? std::string_view("\n    ") : std::string_view(&c, 1);
        lines += ',';
    }
    return items.empty() ? lines : lines + '\n';
}

} // namespace

bool isIdentifier(std::string_view name) {
    constexpr auto reserved = std::to_array<std::string_view>(
        {"False",   "None",     "True",     "and",      "as",   "assert", "async",  "await",
         "break",   "class",    "continue", "def",      "del",  "elif",   "else",   "except",
         "finally", "for",      "from",     "global",   "if",   "import", "in",     "is",
         "lambda",  "nonlocal", "not",      "or",       "pass", "raise",  "return", "try",
         "while",   "with",     "yield",    "__debug__"});
    const auto isPart = [](char c) {
        return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
               (c >= 'A' && c <= 'Z');
    };
    return !name.empty() && name[0] > '9' && std::ranges::all_of(name, isPart) &&
           !std::ranges::contains(reserved, name);
}

std::string literal(const Value& value) {
    if (value.isNull())
        return "None";
    if (value.isBool())
        return value.boolean() ? "True" : "False";
    if (value.isInteger())
        return brief(value);
    if (value.isNumber())
        return std::isfinite(value.number()) ? floatText(value.number())
                                             : fmt("float(\"{}\")", value.number());
    if (value.isText())
        return stringLiteral(value.text());
    if (isFunction(value))
        return value[functionKey].text();

    std::vector<std::string> parts;
    for (const Value& item : value.list())
        parts.push_back(literal(item));
    for (const auto& [key, item] : value.map())
        parts.push_back(stringLiteral(key) + ": " + literal(item));
    if (value.isMap())
        return "{" + join(parts) + "}";
    return value.isTuple() ? fmt("({}{})", join(parts), parts.size() == 1 ? "," : "")
                           : "[" + join(parts) + "]";
}

std::string constantOr(std::string_view prefix, const Value& value) {
    const std::string name = nameOfConstant(prefix, value);
    return name.empty() ? literal(value) : name;
}

bool isFunction(const Value& value) {
    return value.map().size() == 1 && isIdentifier(value[functionKey].text());
}

std::vector<std::string> functionsIn(const Value& value) {
    if (isFunction(value))
        return {value[functionKey].text()};
    std::vector<std::string> names;
    for (const Value& item : value.list())
        names.append_range(functionsIn(item));
    for (const auto& [key, item] : value.map())
        names.append_range(functionsIn(item));
    return names;
}

std::string keyword(const std::string& name, const std::string& code) {
    return isIdentifier(name) ? name + "=" + code : fmt("**{{{}: {}}}", stringLiteral(name), code);
}

std::string listLines(const std::vector<std::string>& items) {
    return "[" + indentedLines(items) + "]";
}

std::string call(std::string_view function, const std::vector<std::string>& arguments) {
    std::string line = fmt("{}({})", function, join(arguments));
    if (line.size() <= longestLine && !line.contains('\n'))
        return line;
    return fmt("{}({})", function, indentedLines(arguments));
}

} // namespace auglens::python
