#include "contacts/crowding.hpp"

#include <algorithm>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "keel/limits.hpp"
#include "support/hash.hpp"
#include "support/map.hpp"

namespace keel::detail {
namespace {

// A collider is crowded if it overlaps more than this many. No pile is packed so tightly.
constexpr std::size_t kMostNeighbours = 64;

// One collider in this many is looked at first, which is all that an ordinary spawn pays for. A
// crowd large enough to refuse has over 300 members, so the sample all but surely has one.
constexpr std::uint64_t kSampleStride = 32;

// Returns the collider if it is crowded, with its neighbours in `Scratch::neighbours`.
const ColliderRecord* findIfCrowded(World& world, ColliderId id) {
  const ColliderRecord* collider = world.state.colliders.find(id);
  if (collider == nullptr) return nullptr;
  const BodyRecord& body = world.state.bodies[collider->body];
  if (!body.settings->enabled || !body.dynamic() || collider->desc().sensor) return nullptr;
  findNeighbours(world, *collider, 0, mayCollide, world.scratch.neighbours);
  return world.scratch.neighbours.size() > kMostNeighbours ? collider : nullptr;
}

}  // namespace

// A few large colliders over many small ones make many pairs too, but only as many as there are
// colliders. So a pair counts only once its other end is overlapped by many as well.
bool checkCrowding(World& world, Checker& check) {
  const State& state = world.state;
  if (state.edited.size() < kSampleStride ||
      !world.capabilities.queries.contains(QueryType::Overlap)) {
    return true;
  }
  const auto isCrowdedSample = [&world](ColliderId id) {
    return mixed(id.bits(), 0) % kSampleStride == 0 && findIfCrowded(world, id) != nullptr;
  };
  if (std::ranges::none_of(state.edited, isCrowdedSample)) return true;

  Vector<ColliderId> edited = state.edited;
  sortUnique(edited);
  Map<ColliderId, std::size_t> overlapsOf;
  std::size_t ends = 0;  // two for each pair
  for (const ColliderId id : edited) {
    const ColliderRecord* collider = findIfCrowded(world, id);
    if (collider == nullptr) continue;
    for (const ColliderId other : world.scratch.neighbours) {
      const std::size_t overlaps = ++overlapsOf[other];
      if (overlaps < kMostNeighbours) continue;
      const ColliderRecord& end = state.colliders[other];
      const bool countsItsOwn = state.isEdited(end) && state.bodies[end.body].dynamic();
      ends += (overlaps == kMostNeighbours ? overlaps : 1) * (countsItsOwn ? 1 : 2);
    }
    if (ends / 2 <= limits::kMaxCrowdedPairs) continue;
    const BodyRecord& body = state.bodies[collider->body];
    check.about(body.label(), body.id);
    return check.refuse(ErrorCode::LimitExceeded, {},
                        "it overlaps {} colliders at {}, and with the like around it makes over "
                        "{} pairs; spread them out, or filter them so that they do not meet",
                        world.scratch.neighbours.size(), show(state.motionOf(body).gamePosition),
                        limits::kMaxCrowdedPairs);
  }
  return true;
}

}  // namespace keel::detail
