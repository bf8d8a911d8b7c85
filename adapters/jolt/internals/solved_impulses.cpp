#include "jolt/internals/solved_impulses.hpp"

#include <algorithm>

namespace keel::jolt {

void SolvedImpulses::load(const JPH::PhysicsSystem& system) {
  saveContacts(system, saved_);
  loaded_ = true;

  pairs_.clear();
  ByteReader reader(saved_);
  forEachPair(reader, [this](const SavedPair& pair, const ByteReader& manifolds) {
    pairs_.push_back({{pair.a, pair.b}, pair.manifolds, manifolds});
  });
}

std::array<float, 4> SolvedImpulses::of(const JPH::PhysicsSystem& system,
                                        const JPH::SubShapeIDPair& key) {
  if (!loaded_) load(system);

  std::array<float, 4> impulses{};
  const JPH::BodyPair bodies(key.GetBody1ID(), key.GetBody2ID());
  const auto pair = std::ranges::lower_bound(pairs_, bodies, std::less{}, &Pair::bodies);
  if (pair == pairs_.end()) return impulses;

  ByteReader reader = pair->manifolds;
  for (auto left = pair->count; left > 0; --left) {
    const SavedManifold manifold = readManifold(reader);
    if (!(manifold.key == key)) continue;
    ByteReader points(manifold.points);
    for (float& impulse : impulses) impulse = points.get<SavedPoint>().impulses[0];
    break;
  }
  return impulses;
}

}  // namespace keel::jolt
