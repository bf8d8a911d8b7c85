// The review's look at the solver's bounces.
#include <algorithm>

#include "contacts/rules.hpp"
#include "retake/review.hpp"

namespace keel::detail {
namespace {

// Returns whether an impact may have been passed on between two bodies that were not closing. A
// solver then moves them as one lump, where each should have hit the next in turn.
bool isRelay(SolvedStep& step, std::size_t touch) {
  const World& world = step.world();
  const TouchingPair pair = world.scratch.output.touching[touch];
  const BodyRecord& a = world.state.bodies[world.state.colliders[pair.a].body];
  const BodyRecord& b = world.state.bodies[world.state.colliders[pair.b].body];
  if (!a.dynamic() || !b.dynamic()) return false;
  const std::span points = step.locate(touch);
  return !points.empty() && std::ranges::all_of(points, [&](const ContactPoint& point) {
    const Vec3 closing = step.startingFlight(a).velocityAt(point.pointOnA) -
                         step.startingFlight(b).velocityAt(point.pointOnB);
    return dot(closing, point.normal) < world.settings.bounceThreshold;
  });
}

}  // namespace

void Review::checkBounces() {
  const World& world = step_.world();
  const Vector<TouchingPair>& touching = world.scratch.output.touching;
  impacts_.clear();
  for (const std::size_t index : contactChecks_.impacts()) {
    const auto [a, b] = touching[index];
    const ContactResponse surface = world.rules->surface(a, b);
    if (surface.restitution == 0 && !surface.needsResolve) continue;
    impacts_.push_back(index);
    if (surface.restitution == 0) continue;
    const Fault::Kind kind = isRelay(step_, index) ? Fault::Kind::Relay : Fault::Kind::Bounce;
    for (const ColliderId id : {a, b}) {
      const BodyRecord& body = world.state.bodies[world.state.colliders[id].body];
      if (body.dynamic()) faults_.push_back({kind, body.id, true});
    }
  }
}

void Review::correctBounces() {
  const World& world = step_.world();
  const Vector<TouchingPair>& touching = world.scratch.output.touching;
  std::ranges::sort(impacts_, {}, [&](std::size_t index) {
    return std::pair(lowerFirst(touching[index].a, touching[index].b), index);
  });
  for (const std::size_t index : impacts_) {
    if (groupOf(touching[index]) != 0 || !correctBounce(step_, index)) continue;
    for (const ColliderId id : {touching[index].a, touching[index].b}) {
      const BodyRecord& body = world.state.bodies[world.state.colliders[id].body];
      if (body.dynamic() && step_.endOf(body.id) != nullptr) corrected_.push_back(body.id);
    }
  }
}

}  // namespace keel::detail
