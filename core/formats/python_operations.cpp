#include "core/formats/python_operations.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace auglens::python {
namespace {

constexpr std::int64_t longestRange = 100'000;

Value rangeOf(const Value::List& bounds) {
    const std::int64_t step = bounds.size() > 2 ? bounds[2].integer() : 1;
    const std::int64_t from = bounds.size() > 1 ? bounds[0].integer() : 0;
    const double count =
        std::ceil((bounds[bounds.size() > 1 ? 1 : 0].number() - static_cast<double>(from)) /
                  static_cast<double>(step));
    if (!(count <= longestRange))
        throw Error(fmt("the range is past the limit of {} numbers", longestRange));
    Value::List numbers;
    while (static_cast<double>(numbers.size()) < count)
        numbers.emplace_back(from + step * std::ssize(numbers));
    return numbers;
}

std::size_t placeIn(const Value& list, const Value& index) {
    const std::int64_t size = std::ssize(list.list());
    if (!index.isInteger() || index.integer() < -size || index.integer() >= size)
        throw Error(fmt("there is no element {}", brief(index)));
    return (index.integer() + size) % size;
}

/// As the end of a slice, which may lie outside.
std::int64_t boundIn(const Value& list, const Value& index) {
    const std::int64_t size = std::ssize(list.list());
    if (!index.isInteger() || !list.isList())
        throw Error("only a list can be cut, and only at whole numbers");
    return std::clamp<std::int64_t>(index.integer() + (index.integer() < 0 ? size : 0), 0, size);
}

Value withElement(Value container, const Value& key, Value item) {
    if (container.isMap() && key.isText()) {
        container.set(key.text(), std::move(item));
        return container;
    }
    Value::List items = container.list();
    items[placeIn(container, key)] = std::move(item);
    return container.isTuple() ? Value::tuple(items) : Value(items);
}

Value updated(Value map, const Value& with, bool mergesInner) {
    for (const auto& [key, value] : with.map())
        map.set(key, mergesInner && value.isMap() && map[key].isMap()
                         ? updated(map[key], value, true)
                         : value);
    return map;
}

} // namespace

bool isBuiltin(std::string_view function) {
    return std::ranges::contains(std::array{"int", "float", "round", "min", "max", "sum", "len",
                                            "range", "enumerate", "tuple", "list", "copy.deepcopy"},
                                 function);
}

Value builtin(const std::string& function, const Value::List& arguments) {
    const bool isOnList = arguments.size() == 1 && arguments[0].isList();
    const Value::List& items = isOnList ? arguments[0].list() : arguments;
    if (function == "copy.deepcopy" && arguments.size() == 1)
        return deepCopy(arguments[0]);
    if (isOnList && (function == "tuple" || function == "list"))
        return function == "tuple" ? Value::tuple(items) : Value(items);
    if (isOnList && function == "len")
        return items.size();
    if (isOnList && function == "enumerate") {
        Value::List pairs;
        for (const Value& item : items)
            pairs.push_back(Value::tuple({pairs.size(), item}));
        return pairs;
    }
    const auto isNumber = [](const Value& item) {
        return item.isNumber() && std::abs(item.number()) < 1e15;
    };
    const bool areNumbers = !items.empty() && std::ranges::all_of(items, isNumber);
    const bool areWhole = areNumbers && std::ranges::all_of(items, &Value::isInteger);
    if (areNumbers && (function == "min" || function == "max"))
        return function == "min" ? std::ranges::min(items, {}, &Value::number)
                                 : std::ranges::max(items, {}, &Value::number);
    if (areNumbers && isOnList && function == "sum") {
        const Value sum = std::ranges::fold_left(
            items, 0.0, [](double all, const Value& item) { return all + item.number(); });
        return areWhole && sum.isWhole() ? Value(sum.integer()) : sum;
    }
    if (areWhole && !isOnList && function == "range")
        return rangeOf(items);
    if (areNumbers && !isOnList && items.size() == 1 && function == "float")
        return items[0].number();
    if (areNumbers && !isOnList && items.size() == 1 && (function == "int" || function == "round"))
        return static_cast<std::int64_t>(function == "int" ? items[0].number()
                                                           : std::nearbyint(items[0].number()));
    throw Error(fmt("{}(…) is worked out only on numbers and lists", function));
}

Value element(const Value& container, const Value& key) {
    if (const Value* found = key.isText() ? container.find(key.text()) : nullptr)
        return *found;
    return container.list()[placeIn(container, key)];
}

Value sliced(const Value& list, const Value& from, const Value& to, const Value& step) {
    const bool reverses = step == Value(-1) && from.isNull() && to.isNull();
    if (!step.isNull() && !reverses)
        throw Error("of slices with a step, only [::-1] is worked out");
    const std::int64_t first = boundIn(list, from.isNull() ? 0 : from);
    const std::int64_t end = std::max(first, boundIn(list, to.isNull() ? list.list().size() : to));
    Value::List items(list.list().begin() + first, list.list().begin() + end);
    if (reverses)
        std::ranges::reverse(items);
    return list.isTuple() ? Value::tuple(items) : Value(items);
}

Value changed(Value value, const Change& change) {
    const auto& [action, arguments, keywords, mergesInner] = change;
    const bool removes = action == "del" || action == "pop";
    if (action == "=")
        return withElement(value, arguments[0], arguments[1]);
    if (value.isMap() && action == "update" && std::ranges::all_of(arguments, &Value::isMap))
        return updated(arguments.empty() ? value : updated(value, arguments[0], mergesInner),
                       keywords, mergesInner);
    if (value.isMap() && removes && !arguments.empty()) {
        value.erase(arguments[0].text());
        return value;
    }
    Value::List items = value.list();
    if (value.isList() && removes)
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(
                                        placeIn(value, arguments.empty() ? -1 : arguments[0])));
    else if (value.isList() && action == "append" && arguments.size() == 1)
        items.push_back(arguments[0]);
    else if (value.isList() && action == "extend" && arguments.size() == 1 && arguments[0].isList())
        items.append_range(arguments[0].list());
    else if (action == "insert" && arguments.size() == 2)
        items.insert(items.begin() + boundIn(value, arguments[0]), arguments[1]);
    else
        throw Error(fmt("{}(…) cannot be worked out without running the file", action));
    return items;
}

Value deepCopy(const Value& value) {
    Value copy = withEach(value, deepCopy);
    copy.setIdentity(0);
    return copy;
}

} // namespace auglens::python
