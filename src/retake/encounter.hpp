// A collider of a group's member, and a convex piece that it is near.
#pragma once

#include <cstddef>
#include <cstdint>

#include "retake/group.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {

/// The gap, in metres, within which a piece is near enough for a contact. Solvers keep less skin.
inline constexpr float kNearGap = 0.015F;

/// A body that moves less than this share of its thickness in a step keeps its centre outside what
/// it hits, so the solver finds the contact in time.
inline constexpr float kSafeShare = 0.7F;

/// Two dynamic bodies that overlap by less than this share of their summed thicknesses keep their
/// centres apart, so the solver parts them the way that they came.
inline constexpr float kPassingShare = 0.8F;

/// A body that goes this many metres into a character in one step is seen to.
inline constexpr float kCharacterGive = 0.05F;

inline bool meetsDynamicBodies(CcdMode mode) {
  return mode == CcdMode::Swept || mode == CcdMode::Speculative;
}

/// One piece of a member's collider, and one piece of another's.
struct Encounter {
  std::size_t own{}, other{};  ///< The participants.
  const ColliderRecord *ownCollider{}, *otherCollider{};
  std::uint32_t ownPiece{};  ///< The part of a concave collider.
  std::uint32_t piece{};
  Vec3 point{};         ///< The nearest point of the piece.
  Vec3 normal{};        ///< From the piece to the collider.
  float gap{};          ///< Between the two.
  float clearance{};    ///< Between the collider and the plane through `point`.
  float thickness{};    ///< The least of the colliders that could be pushed through.
  float give{};         ///< How deep the solver may let the collider go.
  float touchingGap{};  ///< The gap within which they count as touching.
  bool guarded{};       ///< The collider must not pass the piece.
  bool bounces{};       ///< Both are members, and have restitution.
  bool near{};          ///< They make a contact, and have a `response`.
  bool flush{};  ///< The piece only continues another's surface, whose normal it has been given.
  ContactResponse response{};
};

inline Piece ownPieceOf(const Encounter& encounter) {
  return Piece(encounter.ownCollider->spec->shape.solver, encounter.ownPiece);
}

inline Piece otherPieceOf(const Encounter& encounter) {
  return Piece(encounter.otherCollider->spec->shape.solver, encounter.piece);
}

/// How far a piece is in front of a plane.
inline float clearanceOf(const Piece& piece, const Pose& pose, Vec3 point, Vec3 normal) {
  return dot(pose.position - point, normal) - piece.extent(pose, -normal);
}

}  // namespace keel::detail
