#pragma once

#include "core/support/value.h"

#include <limits>

namespace auglens {

struct Range {
    double low = 0;
    double high = 0;
    bool operator==(const Range&) const = default;
};

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Two numbers, as a config writes them.
Value pairOf(Value first, Value second);

struct Choice {
    Value value;
    std::string label;
};

/// One argument of a transform, under the library's own name.
struct Param {
    enum class Kind : std::uint8_t {
        Flag,
        Number,
        Range,   ///< a pair to draw between
        Delta,   ///< one number d, to draw from -d to d
        Size,    ///< height and width
        Numbers, ///< one number, or one per channel
        Choice,
        Text,
        Record, ///< a map whose entries `fields` describes
        Data,   ///< anything that `fault` accepts
    };
    enum class Reversed : std::uint8_t { Refused, Sorted, Kept };

    std::string name;
    Kind kind = Kind::Number;
    /// The library's default. If there is none, `required` is set and a new stage starts with this.
    Value initial;
    bool required = false;
    bool nullable = false;
    bool whole = false;
    /// What the library accepts.
    Range limits{-unbounded, unbounded};
    /// What a slider spans. It grows to hold the present value.
    Range slider{0, 1};
    /// The slider's step, if whole.
    int step = 1;
    std::string unit;

    /// What a single number means where a Range is due; null if it is refused.
    Range (*fromScalar)(double) = nullptr;
    Range scalarLimits{-unbounded, unbounded};
    Reversed reversed = Reversed::Refused;
    /// How the library rewrites a Range that it dislikes, with a warning.
    Range (*adjust)(Range) = nullptr;
    /// If not null, a Range may be {x: …, y: …}, and an axis that is left out has this value.
    Value missingAxis;
    /// What a nullable argument becomes when it is switched on.
    Value whenSet;
    /// A new stage has it switched on, because the defaults alone are not valid.
    bool startsSet = false;
    /// An argument that must be null when this one is not.
    std::string excludes;

    /// For Numbers: if not empty, the lengths that a list may have; 1 allows a single number.
    std::vector<std::size_t> lengths;
    /// What to call them, if not by their places.
    std::vector<std::string> parts;
    /// Accepts a further form that the kind does not cover; it is edited as text.
    bool (*isOtherForm)(const Value&) = nullptr;

    std::vector<Choice> choices;
    /// What the names of the choices begin with in Python, such as "cv2.INTER_".
    std::string constants;
    std::vector<Param> fields;
    /// For Data: the library tests for tuples among the items, so Python must get them as such.
    bool innerTuples = false;
    /// The library tests for floats, or for a list, so Python must get them as such.
    bool needsFloats = false;
    bool isList = false;
    /// For Data: what is wrong with a value, or nothing.
    std::string (*fault)(const Value&) = nullptr;
    /// The draws that it governs, which share its unit; x then y if it has axes.
    std::vector<std::string> draws;
    std::string help;

    bool hasAxes() const { return !missingAxis.isNull(); }
};

Param flag(std::string name, bool initial, std::string help);
/// The first option is the default.
Param oneOfTexts(std::string name, const std::vector<std::string>& options, std::string help);

enum class Target : std::uint8_t { Image, Mask, Boxes, Keypoints };
std::string_view nameOf(Target target);

/// The storage that a library takes its image in.
enum class Accepts : std::uint8_t {
    Anything,
    Array,
    Tensor,
    TensorOrPillow,    ///< an array stands for either, and is treated as a tensor is
    AnythingToConvert, ///< so the stages before it get what the loader gives
};

/// All that is known about a transform without running it.
struct Schema {
    std::string type;
    /// Its group in the catalogue.
    std::string family;
    std::string summary;
    std::vector<Param> params;
    /// Draws that no argument governs.
    std::vector<std::string> draws;
    /// What a sample must have, and what is changed if present.
    std::vector<Target> needs{Target::Image};
    std::vector<Target> touches{Target::Image};
    Accepts accepts = Accepts::Array;
    /// What the library does otherwise to a Pillow image than to a tensor.
    std::string onPillow;
    bool isContainer = false;
    /// What `p` does, for the few containers that differ.
    enum class Gating : std::uint8_t {
        Usual,
        EvenIfChosen, ///< it is drawn also where a OneOf has chosen the stage
        Never,        ///< it chooses between the stages inside
    } gating = Gating::Usual;
    /// For containers: the stage that it picks runs whatever its own `p` is.
    bool forcesChoice = false;
    /// The argument that is its `p`.
    std::string gate = "p";
    /// For wrappers: the library of the stages inside.
    std::string holds;
    /// It brings in other samples.
    bool mixes = false;
    /// It looks at masks or outlines, so planning needs them.
    bool readsMasks = false;
    /// It is the model's, and pads each batch to one size.
    bool isPreprocessor = false;
    /// Arguments beyond `params` are for training alone, and are kept unread.
    bool keepsOtherArguments = false;

    const Param* param(std::string_view name) const;
    bool movesPixels() const;
    /// Every name that `pin` may hold.
    std::vector<std::string> pinnable() const;
};

/// The draw that decides whether a stage with a probability `p` runs.
inline constexpr std::string_view appliedDraw = "applied";

/// The schema as data, for `auglens list`.
Value toValue(const Schema& schema);

} // namespace auglens
