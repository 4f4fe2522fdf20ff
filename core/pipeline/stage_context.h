#pragma once

#include "core/labels/filter.h"
#include "core/ops/op.h"
#include "core/pipeline/args.h"
#include "core/pipeline/draws.h"
#include "core/pipeline/input.h"
#include "core/pipeline/partner.h"
#include "core/sample/sample.h"

namespace auglens {

class PlanBuilder;

/// Which items the stages inside a container act on. Those that a sample lacks are passed over,
/// except `image`.
struct Scope {
    std::string image{item::image};
    std::vector<std::string> moreImages;
    std::vector<std::string> masks{std::string(item::mask)};
    /// The enclosing stage that keeps some labels from its library; empty if there is none.
    std::string wrapper;
    /// Whether boxes and keypoints move with the pixels.
    bool labelsFollow = true;
    LabelRules rules;
    /// Takes the place of every stage's own choice for masks.
    std::optional<op::Interpolation> maskInterpolation;
};

/// Whether a stage's own probability decides, or its container or the user already has.
enum class Gate : std::uint8_t { Drawn, Forced, Held };

/// A transform's view of the plan that is being built.
class StageContext {
public:
    StageContext(PlanBuilder& builder, std::size_t index, const Scope& scope, Draws& draws);
    /// Checks what the schema demands of the sample, then calls the transform.
    void plan();

    const Args args;
    Draws& draws;
    const Scope& scope;

    /// The picture as the ops so far have left it.
    const ImageInfo& image() const { return picture().info; }
    const Raster& picture() const;
    const Sample& sample() const;
    void replaceSample(Sample sample);
    void setItem(std::string_view name, Value value);
    /// The stage adds items in training that the preview does not know.
    void leaveItemsOpen();
    bool mayLackItems() const;
    const std::string& type() const { return schema().type; }
    const InputSpec& input() const;

    /// Emits an op for the picture alone.
    void apply(const Op& op);
    /// Emits an op that changes the picture's units, and remembers this stage as their source.
    void rescale(const Op& op);
    /// Emits an op for each mask, chosen by what the mask is like.
    void applyToMasks(const std::function<Op(const ImageInfo&)>& opFor);
    /// Emits an op that moves pixels and labels; masks take `forMasks`. `adapt` puts in what the
    /// library does differently to labels.
    void move(const Op& op, const Op& forMasks, const std::function<void(Motion&)>& adapt = {});
    void move(const Op& op) { move(op, op); }
    /// For a library whose stages bring their own rules, in place of the scope's.
    void useLabelRules(const LabelRules& rules) { m_rules = rules; }

    /// Null if the sample has none.
    const ObjectsPtr& objects() const;
    bool mayPass(Target label) const { return input().mayPass(label); }
    bool surelyPasses(Target label) const { return input().surelyPasses(label); }
    void filterLabels(const LabelRules& rules);
    /// Emits an op for the raster of the objects' masks, if there is one and labels follow.
    void applyToInstances(const Op& op);
    void changeLabels(const std::function<void(Objects&, History&)>& change);
    /// What the ops so far make of a raster, computed on the CPU; null if it came without pixels.
    Image pixelsOf(const Raster& raster) const;

    Partner drawPartner(const std::string& draw, PartnerStages through, int attempt = 0);
    /// Lays it over the picture at this place, and takes its labels too. A share of 0 pastes it.
    void mixIn(Partner partner, int x, int y, double ownShare);

    void runChildren(const Scope& inner);
    std::size_t childCount() const;
    /// Runs the children at these places, each by its own probability.
    void runChildrenAt(std::vector<int> places);
    /// Runs one child, chosen by the container's shares and recorded as the draw "choice".
    void runOneChild();

    /// An error becomes a note after a stage that was not previewed.
    void report(Severity severity, std::string rule, std::string message);
    /// The library would raise here.
    [[noreturn]] void fail(std::string rule, std::string message) const;
    /// The library would go on, in a way that we do not reproduce.
    [[noreturn]] void giveUp(Problem problem) const;
    [[noreturn]] void dropSample(std::string reason) const;
    bool inDoubt() const;

private:
    const Schema& schema() const;
    void requireAcceptedImage() const;
    void reportLabelsLeftBehind();
    void reportUndeclaredLabels();

    PlanBuilder& m_builder;
    std::size_t m_index;
    LabelRules m_rules;
};

} // namespace auglens
