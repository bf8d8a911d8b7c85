// The questions that a solver asks the core during a step. Filters, ignored pairs, materials,
// one-way colliders, conveyors and the game's contact hook are all answered here, once, for every
// solver.
#pragma once

#include <cstdint>
#include <optional>

#include "keel/ids.hpp"
#include "keel/material.hpp"
#include "keel/math.hpp"

namespace keel {

namespace detail {
float combine(float a, float b, Combine mode);
}  // namespace detail

/// The friction of a contact between two materials, by the rule that `Combine` states.
KEEL_INLINE float combineFriction(float a, std::optional<Combine> modeA, float b,
                                  std::optional<Combine> modeB) {
  const std::optional<Combine> mode = modeA < modeB ? modeB : modeA;
  return mode ? detail::combine(a, b, *mode) : (a + b) / 2;
}

/// The restitution of a contact between two materials, by the rule that `Combine` states.
inline float combineRestitution(float a, std::optional<Combine> modeA, float b,
                                std::optional<Combine> modeB) {
  const std::optional<Combine> mode = modeA < modeB ? modeB : modeA;
  if (mode) return detail::combine(a, b, *mode);
  return a < b ? b : a;
}

/// A contact's combined material and surface motion, in SI units.
struct ContactResponse {
  float friction{}, restitution{};

  /// The velocity of `b`'s surface minus that of `a`'s, on top of the bodies' own, in world space.
  /// Friction should drive the bodies until `a` moves at this velocity relative to `b`.
  Vec3 surfaceVelocity{};

  /// False drops the contact for this step: it must not push, and must not be reported as touching.
  bool enabled{true};

  /// Set by `surface` if the answer depends on where and when the colliders touch. Ask `resolve` in
  /// every step then.
  bool needsResolve{};
};

/// Where two colliders touch, in world space.
struct ContactSite {
  ColliderId a{}, b{};
  Vec3 pointOnA{}, pointOnB{};  ///< The deepest point, on each collider.
  Vec3 normal{};                ///< The normal, from `a` to `b`.
  std::uint32_t triangle{};     ///< The piece of whichever is hollow, as in `SolverHit`.
};

/// The rules are pure functions, and safe to call from any thread during `SolverAdapter::step`, but
/// at no other time. The two colliders may come in either order.
class ContactRules {
 public:
  /// Whether the two colliders may make a contact at all. False for sensors. The answer holds until
  /// `SolverBodyTuningAccess::setColliderFilter` names one of them, or one is rebuilt.
  virtual bool shouldCollide(ColliderId a, ColliderId b) const = 0;

  /// The combined material. Cheap enough to ask for every contact in every step. The answer holds
  /// until `SolverBodyTuningAccess::setColliderMaterial` names one of them, or one is rebuilt.
  virtual ContactResponse surface(ColliderId a, ColliderId b) const = 0;

  /// The whole answer for one contact in this step. A solver that does not mind the cost may call
  /// this for every contact, and `surface` never.
  virtual ContactResponse resolve(const ContactSite& site) const = 0;

 protected:
  ~ContactRules() = default;
};

}  // namespace keel
