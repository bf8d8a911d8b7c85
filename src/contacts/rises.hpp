// Spreads the rises of the bodies on raised ground to the bodies that they carry.
#pragma once

#include <cstddef>

#include "core/world.hpp"
#include "support/map.hpp"

namespace keel::detail {

/// A surface whose normal is closer than this to level is a wall, and neither floor nor roof.
inline constexpr float kLeastNormalUp = 0.05F;

/// Returns whether `other` is solid to `own`, and on a body that can be pushed.
bool canBeLifted(const State& state, const ColliderRecord& own, const ColliderRecord& other);

/// Lengths are in metres, along `up`. No body may move while this lives.
class Rises {
 public:
  Rises(const World& world, Vec3 up) : world_(world), state_(world.state), up_(up) {}

  /// Has the collider's body rise by at least this much, unless a lock holds it.
  void raise(ColliderId collider, float rise);

  /// Returns the rise of every body, with those that are stacked on the rest or jointed to them.
  const Map<BodyId, float>& spread();

 private:
  // Bodies that stiff joints make one, such as a car's.
  struct Assembly {
    Vector<BodyId> members;
    bool anchored{};  // It is jointed to the level, so it cannot rise as a whole.
    float rise{};
  };

  bool isLocked(BodyId body) const;
  void raiseBody(BodyId body, float rise);
  void raiseStacked(const ColliderRecord& under, float rise);
  void raiseAssembly(BodyId body, float rise);
  Assembly& assemblyOf(BodyId body);

  const World& world_;
  const State& state_;
  Vec3 up_;
  Map<BodyId, float> rises_;
  Set<BodyId> pending_;
  Vector<Assembly> assemblies_;
  Map<BodyId, std::size_t> assemblyIndexes_;
};

}  // namespace keel::detail
