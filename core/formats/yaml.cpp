#include "core/formats/yaml.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <unordered_set>
#include <utility>

namespace auglens {
namespace {

Value plainScalar(const std::string& text) {
    const std::string word = lowered(text);
    if (word == "true" || word == "yes" || word == "on")
        return true;
    if (word == "false" || word == "no" || word == "off")
        return false;
    if (text == "None")
        return {};
    if (word == ".inf" || word == "+.inf" || word == "-.inf")
        return word[0] == '-' ? -HUGE_VAL : HUGE_VAL;
    if (word == ".nan")
        return std::nan("");
    const Value number = numberIn(text);
    return number.isNull() ? Value(text) : number;
}

class Converter {
public:
    Value convert(const YAML::Node& node, int depth) {
        // An alias can repeat its anchor without end, so what it expands to is counted.
        m_spent += 16 + node.Scalar().size();
        if (depth > deepestValue)
            refuse(node, fmt("values are nested past the limit of {} levels", deepestValue));
        if (m_spent > 2 * largestConfig)
            refuse(node, "the file holds more values than the limit allows, counting its aliases");
        m_hashesInText += std::ranges::count(node.Scalar(), '#');

        Value value;
        if (node.IsScalar())
            value = node.Tag() == "!" || node.Tag().ends_with(":str") ? Value(node.Scalar())
                                                                      : plainScalar(node.Scalar());
        else if (node.IsSequence())
            value = convertList(node, depth);
        else if (node.IsMap())
            value = convertMap(node, depth);
        value.setLine(node.Mark().line + 1);
        return value;
    }

    std::ptrdiff_t hashesInText() const { return m_hashesInText; }

private:
    [[noreturn]] static void refuse(const YAML::Node& node, const std::string& message) {
        throw Error(fmt("line {}: {}", node.Mark().line + 1, message));
    }

    Value convertList(const YAML::Node& node, int depth) {
        Value::List items;
        for (const YAML::Node& item : node)
            items.push_back(convert(item, depth + 1));
        return node.Tag().ends_with("python/tuple") ? Value::tuple(std::move(items))
                                                    : Value(std::move(items));
    }

    Value convertMap(const YAML::Node& node, int depth) {
        Value::Map entries;
        Value::List merged;
        std::unordered_set<std::string> seen;
        for (const auto& entry : node) {
            const std::string& key = entry.first.Scalar();
            if (!entry.first.IsScalar())
                refuse(entry.first, "a key must be a name");
            m_spent += key.size();
            Value value = convert(entry.second, depth + 1);
            if (key == "<<")
                merged.append_range(value.isList() ? value.list() : Value::List{value});
            else if (seen.insert(key).second)
                entries.emplace_back(key, std::move(value));
            else
                refuse(entry.first, fmt("“{}” is given twice; remove one", key));
        }
        for (const Value& source : merged)
            for (const auto& entry : source.map())
                if (seen.insert(entry.first).second)
                    entries.push_back(entry);
        return entries;
    }

    std::uint64_t m_spent = 0;
    std::ptrdiff_t m_hashesInText = 0;
};

bool isSafePlain(const std::string& text) {
    const auto isLetter = [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; };
    const auto isNamePart = [&](char c) {
        return isLetter(c) || (c >= '0' && c <= '9') || c == '_' || c == '.';
    };
    return !text.empty() && (isLetter(text[0]) || text.starts_with("__")) &&
           std::ranges::all_of(text, isNamePart) && lowered(text) != "null" &&
           plainScalar(text).isText();
}

void emitText(YAML::Emitter& out, const std::string& text) {
    if (!isSafePlain(text))
        out << YAML::DoubleQuoted;
    out << text;
}

/// A list of maps is a list of stages, which gets a line for each, as does all that holds it.
bool holdsStageList(const Value& value) {
    return std::ranges::any_of(value.list(), &Value::isMap) ||
           std::ranges::any_of(value.map(), [](const auto& e) { return holdsStageList(e.second); });
}

enum class Style : std::uint8_t { Block, ByContent, Flow };

void emit(YAML::Emitter& out, const Value& value, Style style) {
    const bool isBlock =
        style == Style::Block || (style == Style::ByContent && holdsStageList(value));
    if (value.isList()) {
        out << (isBlock ? YAML::Block : YAML::Flow) << YAML::BeginSeq;
        for (const Value& item : value.list())
            emit(out, item, isBlock && !item.map().empty() ? Style::Block : Style::Flow);
        out << YAML::EndSeq;
    } else if (value.isMap()) {
        out << (isBlock ? YAML::Block : YAML::Flow) << YAML::BeginMap;
        for (const auto& [key, item] : value.map()) {
            emitText(out, key);
            emit(out, item, isBlock ? Style::ByContent : Style::Flow);
        }
        out << YAML::EndMap;
    } else if (value.isText()) {
        emitText(out, value.text());
    } else if (value.isNull()) {
        out << YAML::LowerNull << YAML::Null;
    } else if (!value.isNumber() || value.isInteger()) {
        out << brief(value);
    } else if (std::isfinite(value.number())) {
        out << floatText(value.number());
    } else {
        out << value.number();
    }
}

std::string emitted(const Value& value, Style style) {
    YAML::Emitter out;
    emit(out, value, style);
    return out.c_str();
}

/// At a comma outside all brackets, yaml-cpp begins empty documents until the memory is full.
class Stall : public YAML::EventHandler {
public:
    static void refuseIn(const std::string& text) {
        std::istringstream stream(text);
        YAML::Parser parser(stream);
        Stall stall;
        while (parser.HandleNextDocument(stall)) {
        }
    }

private:
    using Mark = const YAML::Mark&;
    using Tag = const std::string&;

    void OnDocumentStart(Mark mark) override {
        if (std::exchange(m_start, mark.pos) == mark.pos)
            throw YAML::ParserException(mark, "a stray comma or other sign");
    }
    void OnDocumentEnd() override {}
    void OnNull(Mark, YAML::anchor_t) override {}
    void OnAlias(Mark, YAML::anchor_t) override {}
    void OnScalar(Mark, Tag, YAML::anchor_t, const std::string&) override {}
    void OnSequenceStart(Mark, Tag, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(Mark, Tag, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}

    int m_start = -1;
};

} // namespace

YamlDocument parseYaml(const std::string& text) {
    try {
        Stall::refuseIn(text);
        std::vector<YAML::Node> documents = YAML::LoadAll(text);
        while (!documents.empty() && documents.back().IsNull())
            documents.pop_back();
        if (documents.size() > 1)
            throw Error(fmt("line {}: a second YAML document begins here; keep one to a file",
                            documents[1].Mark().line + 1));
        Converter converter;
        Value value = documents.empty() ? Value() : converter.convert(documents[0], 0);
        return {std::move(value), std::ranges::count(text, '#') > converter.hashesInText()};
    } catch (const YAML::Exception& error) {
        const bool hasTabs = text.contains("\n\t");
        throw Error(fmt("line {}: this is not valid YAML ({}){}", error.mark.line + 1, error.msg,
                        hasTabs ? "; indent with spaces, not tabs" : ""));
    }
}

std::string toYaml(const Value& value) {
    return emitted(value, Style::Block) + '\n';
}

std::string toYamlLine(const Value& value) {
    return emitted(value, Style::Flow);
}

std::string floatText(double number) {
    std::string text = fmt("{}", number);
    if (!text.contains('.'))
        text.insert(std::min(text.find('e'), text.size()), ".0");
    return text;
}

std::string toBase64(std::string_view bytes) {
    return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

} // namespace auglens
