// Who interacts with whom, and how: filters, materials, one-way colliders, conveyors and the game's
// hook.
//
// Everything here only reads the state, which does not change during a solve, so solvers may ask
// from any thread.
#pragma once

#include "core/state.hpp"
#include "keel/solver/contact_rules.hpp"
#include "keel/solver/records.hpp"

namespace keel::detail {

struct World;

/// Whether their filters and their bodies let the two have anything to do with each other.
bool mayInteract(const State& state, const ColliderRecord& a, const ColliderRecord& b);

/// Whether a joint between the two bodies keeps them from colliding.
bool jointForbidsContact(const State& state, const BodyRecord& a, const BodyRecord& b);

/// Whether the two would make a contact if they met.
bool mayCollide(const State& state, const ColliderRecord& a, const ColliderRecord& b);

/// Whether `sensor` would report `other` if they overlapped.
bool maySense(const State& state, const ColliderRecord& sensor, const ColliderRecord& other);

/// A direction in the collider's authored frame, in world space.
Vec3 toWorldAxes(const World& world, const ColliderRecord& collider, Vec3 direction);

/// A conveyor's, in SI units and world space.
Vec3 surfaceVelocityOf(const World& world, const ColliderRecord& collider);

class Rules final : public ContactRules {
 public:
  explicit Rules(const World& world) : world_(world) {}

  bool shouldCollide(ColliderId a, ColliderId b) const override;
  ContactResponse surface(ColliderId a, ColliderId b) const override;
  ContactResponse resolve(const ContactSite& site) const override;

 private:
  const World& world_;
};

}  // namespace keel::detail
