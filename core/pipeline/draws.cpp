#include "core/pipeline/draws.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace auglens {
namespace {

constexpr double lastQuantile = 1 - 0x1p-53;

double quantileAt(End end) {
    return end == End::Low ? 0 : lastQuantile;
}

int pick(double quantile, int count) {
    return std::min(static_cast<int>(quantile * count), count - 1);
}

[[noreturn]] void refuse(std::string_view name, std::string_view wanted, const Value& value) {
    throw std::invalid_argument(
        fmt("the draw “{}” is fixed to {}, but must be {}", name, brief(value), wanted));
}

} // namespace

// FNV-1a.
std::uint64_t keyWith(std::uint64_t key, std::string_view part) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char letter : part)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    return keyWith(key, hash);
}

bool Draws::isHeld(std::string_view name) const {
    return std::ranges::contains(m_steering.held, name);
}

const Value* Draws::fixedValue(std::string_view name) const {
    return m_steering.fixed && !isHeld(name) ? m_steering.fixed->find(name) : nullptr;
}

double Draws::seeded(std::string_view name, int index) const {
    return static_cast<double>(keyWith(keyWith(m_key, name), index) >> 11) * 0x1p-53;
}

double Draws::quantile(std::string_view name, int index) {
    if (isHeld(name))
        return std::min(m_steering.heldAt, lastQuantile);
    if (m_steering.tape) {
        if (m_tapePosition == m_steering.tape->size())
            throw std::invalid_argument(fmt("the library made no draw for “{}”", name));
        return std::clamp((*m_steering.tape)[m_tapePosition++], 0.0, lastQuantile);
    }
    const double drawn = seeded(name, index);
    if (!m_steering.sweep)
        return drawn;
    if (m_steering.sweep->end)
        return quantileAt(*m_steering.sweep->end);
    if (m_steering.sweep->onlyEnds)
        return quantileAt(drawn < 0.5 ? End::Low : End::High);
    return std::clamp(3 * drawn - 1, 0.0, lastQuantile);
}

bool Draws::gate(double p) {
    if (const Value* fixed = fixedValue(appliedDraw)) {
        if (!fixed->isBool())
            refuse(appliedDraw, "true or false", *fixed);
        return fixed->boolean();
    }
    if (m_steering.sweep && p > 0 && p < 1)
        return m_steering.sweep->gates.value_or(seeded(appliedDraw, 0) < 0.5);
    return quantile(appliedDraw) < p;
}

double Draws::number(std::string_view name, double drawn) {
    if (const Value* fixed = fixedValue(name)) {
        if (!fixed->isNumber() || !std::isfinite(fixed->number()))
            refuse(name, "a number", *fixed);
        drawn = fixed->number();
    }
    record(name, drawn);
    return drawn;
}

double Draws::uniform(std::string_view name, Range range, int attempt) {
    return number(name, std::lerp(range.low, range.high, quantile(name, attempt)));
}

double Draws::logUniform(std::string_view name, Range range, int attempt) {
    const double exponent =
        std::lerp(std::log(range.low), std::log(range.high), quantile(name, attempt));
    return number(name, std::exp(exponent));
}

int Draws::integer(std::string_view name, int low, int high, int step, int attempt) {
    int drawn =
        low == high ? low : low + step * pick(quantile(name, attempt), (high - low) / step + 1);
    if (const Value* fixed = fixedValue(name)) {
        if (!fixed->isWhole() || std::abs(fixed->number()) > 1e8)
            refuse(name, "a whole number", *fixed);
        drawn = static_cast<int>(fixed->integer());
    }
    record(name, drawn);
    return drawn;
}

std::uint64_t Draws::pattern(std::string_view name) {
    return keyWith(0, static_cast<std::uint64_t>(integer(name, 0, 99'999'999)));
}

bool Draws::coin(std::string_view name) {
    return flag(name, quantile(name) >= 0.5);
}

bool Draws::chance(std::string_view name, double p) {
    return flag(name, quantile(name) < p);
}

std::size_t Draws::item(std::string_view name, std::size_t count, int attempt) {
    std::size_t drawn = pick(seeded(name, attempt), static_cast<int>(count));
    if (const Value* fixed = fixedValue(name)) {
        if (!fixed->isWhole() || fixed->number() < 0)
            refuse(name, "a whole number from 0", *fixed);
        drawn = fixed->integer() % count; // a pin outlasts the image that it was made on
    }
    record(name, drawn);
    return drawn;
}

bool Draws::flag(std::string_view name, bool drawn) {
    if (const Value* fixed = fixedValue(name)) {
        if (!fixed->isBool())
            refuse(name, "true or false", *fixed);
        drawn = fixed->boolean();
    }
    record(name, drawn);
    return drawn;
}

std::vector<int> Draws::permutation(std::string_view name, int count) {
    return sample(name, count, count);
}

std::vector<int> Draws::sample(std::string_view name, int population, int count) {
    const Value* fixed = fixedValue(name);
    std::vector<int> order(population);
    std::ranges::iota(order, 0);
    // Each place takes one of the numbers that remain, which stay sorted.
    for (int place = 0; place < count; ++place) {
        auto taken = order.begin() + place;
        if (fixed)
            taken = std::ssize(fixed->list()) != count
                        ? order.end()
                        : std::ranges::find(taken, order.end(), fixed->list()[place],
                                            [](int number) { return Value(number); });
        else if (place + 1 < population)
            taken += pick(quantile(name, place), population - place);
        if (taken == order.end())
            refuse(name, fmt("{} different numbers from 0 to {}", count, population - 1), *fixed);
        std::rotate(order.begin() + place, taken, taken + 1);
    }
    order.resize(count);
    record(name, Value::listOf(order));
    return order;
}

std::vector<double> Draws::quantiles(std::string_view name, int count) {
    // A pin made for fewer of them fixes those that it has.
    const Value* fixed = fixedValue(name);
    std::vector<double> drawn;
    for (int index = 0; index < count; ++index) {
        drawn.push_back(quantile(name, index));
        if (!fixed || (fixed->isList() && index >= std::ssize(fixed->list())))
            continue;
        if (!fixed->isList() || !fixed->list()[index].isNumber() ||
            !(fixed->list()[index].number() >= 0))
            refuse(name, "a list of numbers from 0 to 1", *fixed);
        drawn.back() = std::min(fixed->list()[index].number(), lastQuantile);
    }
    record(name, Value::listOf(drawn));
    return drawn;
}

std::size_t Draws::choice(std::string_view name, const std::vector<std::string>& labels,
                          std::span<const double> weights) {
    // A sweep gives the rarest option the same chance as any other.
    const auto possible =
        static_cast<double>(std::ranges::count_if(weights, [](double w) { return w > 0; }));
    double remaining = m_steering.sweep ? seeded(name, 0) : quantile(name);
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < weights.size() && remaining >= 0; ++i) {
        if (weights[i] > 0) {
            chosen = i;
            remaining -= m_steering.sweep ? 1 / possible : weights[i];
        }
    }
    if (const Value* fixed = fixedValue(name)) {
        chosen = std::ranges::find(labels, fixed->text()) - labels.begin();
        if (chosen == labels.size())
            refuse(name, "one of " + join(labels), *fixed);
    }
    record(name, labels[chosen]);
    return chosen;
}

bool Draws::isMade(std::string_view name, bool byChance) {
    const Value* fixed = fixedValue(name);
    const bool made = fixed ? !fixed->isNull() : byChance || isHeld(name);
    if (!made)
        record(name, Value());
    return made;
}

} // namespace auglens
