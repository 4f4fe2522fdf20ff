#pragma once

#include "core/ops/op.h"
#include "core/sample/objects.h"

namespace auglens {

/// The stages that a partner has been through.
enum class PartnerStages : std::uint8_t { BeforeMixing, AllBefore };

/// Another sample, on its way into this one.
struct Partner {
    std::string name;
    op::Layer picture;
    std::optional<op::Layer> mask;
    std::optional<op::Layer> instances;
    Objects objects;

    /// `forLabels` takes the place of the op's own matrix. No label is clipped or dropped.
    void move(const Op& op, const std::optional<op::Affine>& forLabels = {});
};

/// The op for the objects' masks, whose values must be neither blended nor made up.
Op keepingIds(Op op);

} // namespace auglens
