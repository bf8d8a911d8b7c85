// Who interacts with whom, and how: filters, materials, one-way colliders, conveyors and the game's
// hook.
//
// Everything here only reads the state, which does not change during a solve, so solvers may ask
// from any thread.
#pragma once

#include "core/state.hpp"
#include "core/world.hpp"
#include "keel/solver/contact_rules.hpp"
#include "keel/solver/records.hpp"

namespace keel::detail {

struct World;

/// Returns whether two colliders' filters and bodies allow a contact or a trigger between them.
bool mayInteract(const State& state, const ColliderRecord& a, const ColliderRecord& b);

/// Returns whether a joint between the two bodies keeps them from colliding.
bool jointForbidsContact(const State& state, const BodyRecord& a, const BodyRecord& b);

/// Returns whether two colliders are solid to each other, whatever the types of their bodies.
bool mayBlock(const State& state, const ColliderRecord& a, const ColliderRecord& b);

/// Returns whether two colliders would make a contact if they met.
bool mayCollide(const State& state, const ColliderRecord& a, const ColliderRecord& b);

/// Returns whether `sensor` would report `other` if they overlapped.
bool maySense(const State& state, const ColliderRecord& sensor, const ColliderRecord& other);

/// Converts a direction from the collider's authored frame to world space.
Vec3 toWorldAxes(const World& world, const ColliderRecord& collider, Vec3 direction);

/// Returns a conveyor's surface velocity, in SI units and world space.
Vec3 surfaceVelocityOf(const World& world, const ColliderRecord& collider);

class Rules final : public ContactRules {
 public:
  explicit Rules(const World& world) : world_(world) {}

  bool shouldCollide(ColliderId a, ColliderId b) const override;
  ContactResponse surface(ColliderId a, ColliderId b) const override;
  ContactResponse resolve(const ContactSite& site) const override { return resolve(site, {}); }

  /// Takes `solid` to be solid here, even if it is one-way and was not as the step began.
  ContactResponse resolve(const ContactSite& site, ColliderId solid) const;

 private:
  const World& world_;
};

/// The least cosine between a contact's normal and the solid side at which something can land.
inline constexpr float kLandingCosine = 0.5F;

/// How far solvers let resting bodies overlap, in metres.
inline constexpr float kRestingOverlap = 0.02F;

/// Returns the unit normal of the solid side in world space, if this piece of the collider is
/// one-way.
std::optional<Vec3> solidSideOf(const World& world, const ColliderRecord& collider,
                                std::uint32_t piece);

/// Returns whether a piece of a collider that has decks blocks `other`, which meets it at `point`.
/// `normal` points away from the piece.
bool oneWayBlocks(const World& world, const ColliderRecord& deck, std::uint32_t piece,
                  const ColliderRecord& other, Vec3 point, Vec3 normal);

}  // namespace keel::detail
