// Fills in what a joint's description leaves to the poses that its bodies have now.
#include "kinds/joints/position.hpp"
#include "kinds/joints/spec.hpp"

namespace keel::detail {
namespace {

// The frames face the way that the world does now, so the kind's axis means the same in both.
JointFrames framesFromAnchors(const State& state, const JointDesc& desc, Dimension dimension) {
  const Pose a = gameFrameOf(state, desc.bodyA);
  const Pose b = gameFrameOf(state, desc.bodyB);
  std::optional<Vec3> endA = desc.anchorA ? desc.anchorA : desc.anchor;
  std::optional<Vec3> endB = desc.anchorB ? desc.anchorB : desc.anchor;
  if (desc.bodyB && !endA && !endB) {
    if (desc.kind.type() == JointType::Fixed)
      endA = endB = state.bodies[desc.bodyA].dynamic() ? a.position : b.position;
    if (desc.kind.type() == JointType::Wheel) endA = endB = b.position;
  }
  if (!endA) endA = a.position;
  if (!endB) endB = desc.bodyB ? b.position : *endA;

  const auto local = [dimension](const Pose& body, Vec3 point) {
    const Quat back = inverse(body.rotation);
    return flatPose({back * (point - body.position), back}, dimension);
  };
  return {local(a, *endA), local(b, *endB)};
}

}  // namespace

void placeJoint(const State& state, Dimension dimension, JointDesc& desc) {
  if (!desc.frames) desc.frames = framesFromAnchors(state, desc, dimension);
  desc.anchor = desc.anchorA = desc.anchorB = std::nullopt;

  const auto endA = [&] { return gameFrameOf(state, desc.bodyA) * desc.frames->onA.position; };
  const auto endB = [&] { return gameFrameOf(state, desc.bodyB) * desc.frames->onB.position; };
  if (const auto* rod = desc.kind.as<DistanceJoint>(); rod != nullptr && !rod->limits) {
    const float span = length(endB() - endA());
    desc.kind = DistanceJoint{Limits{span, span}};
  }
  if (const auto* rope = desc.kind.as<PulleyJoint>(); rope != nullptr && !rope->length) {
    PulleyJoint taut = *rope;
    taut.length = length(endA() - taut.pulleyA) + taut.ratio * length(endB() - taut.pulleyB);
    desc.kind = taut;
  }
}

}  // namespace keel::detail
