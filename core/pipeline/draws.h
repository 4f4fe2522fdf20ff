#pragma once

#include "core/ops/noise.h"
#include "core/pipeline/schema.h"

#include <optional>
#include <span>

namespace auglens {

/// Mixes a name into the key of a draw. Saved seeds depend on this arithmetic.
std::uint64_t keyWith(std::uint64_t key, std::string_view part);

enum class End : std::uint8_t { Low, High };

/// Steers every draw towards the extremes, so that a few plans meet what training meets rarely.
struct Sweep {
    /// Whether optional stages run; if unset, half of them do.
    std::optional<bool> gates;
    /// If unset, each draw takes either end or a value between.
    std::optional<End> end;
    /// Leaves those values between out.
    bool onlyEnds = false;
};

/// What overrides a stage's seeded draws, strongest first.
struct Steering {
    /// Draws that stay at one place in their range, from 0 for its low end to 1.
    std::span<const std::string> held;
    double heldAt = 0;
    /// Pinned or replayed values, by name.
    const Value* fixed = nullptr;
    /// The real library's random calls as quantiles, in its order. A transform therefore asks for
    /// quantiles in that order too.
    std::optional<std::span<const double>> tape;
    std::optional<Sweep> sweep;
};

/// The random values of one stage for one sample. Each is a pure function of the key, its name
/// and an index, so no draw depends on which others were made. A fixed value of the wrong type
/// throws std::invalid_argument.
class Draws {
public:
    Draws(std::uint64_t key, const Steering& steering) : m_key(key), m_steering(steering) {}

    // These record their result. Of several attempts, the last is kept.
    double uniform(std::string_view name, Range range, int attempt = 0);
    double logUniform(std::string_view name, Range range, int attempt = 0);
    /// One of low, low + step, … high. If they are equal it takes no quantile, and tapes hold none.
    int integer(std::string_view name, int low, int high, int step = 1, int attempt = 0);
    /// A value that the transform has worked out from quantiles.
    double number(std::string_view name, double drawn);
    /// The key of a noise pattern.
    std::uint64_t pattern(std::string_view name = "pattern");
    bool coin(std::string_view name);
    /// True with the probability `p`.
    bool chance(std::string_view name, double p);
    /// One of `count` things that the data set picks, so tapes hold no quantile for it.
    std::size_t item(std::string_view name, std::size_t count, int attempt = 0);
    std::vector<int> permutation(std::string_view name, int count);
    /// `count` different numbers below `population`, in the order drawn.
    std::vector<int> sample(std::string_view name, int population, int count);
    /// Numbers in [0, 1), recorded as one list.
    std::vector<double> quantiles(std::string_view name, int count);
    /// An index into `labels`, which name the options in the record. `weights` sum to 1.
    std::size_t choice(std::string_view name, const std::vector<std::string>& labels,
                       std::span<const double> weights);
    /// Whether the optional draw `name` is made, given what chance said. If not, records null.
    bool isMade(std::string_view name, bool byChance);

    // These record nothing.
    /// In [0, 1).
    double quantile(std::string_view name, int index = 0);
    /// Whether a stage with probability `p` runs.
    bool gate(double p);

    void record(std::string_view name, Value value) { m_recorded.set(name, std::move(value)); }
    std::size_t tapeUsed() const { return m_tapePosition; }
    const Value& recorded() const { return m_recorded; }

private:
    bool isHeld(std::string_view name) const;
    const Value* fixedValue(std::string_view name) const;
    bool flag(std::string_view name, bool drawn);
    double seeded(std::string_view name, int index) const;

    std::uint64_t m_key;
    Steering m_steering;
    std::size_t m_tapePosition = 0;
    Value m_recorded = Value::Map();
};

} // namespace auglens
