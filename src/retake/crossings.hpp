// Finds how long a group's members can go on before they hit something.
//
// Each piece that a collider could reach gives a plane that parts the two. Both are convex, so
// while the collider stays in front of the plane it cannot be in the piece, however it spins. That
// needs no more queries. Where it meets the plane it may still be clear of the piece, and looks
// again.
#pragma once

#include <span>

#include "retake/encounter.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// The first moment at which a collider meets a plane that it would go on to cross.
struct Crossing {
  float seconds{};
  const Encounter* encounter{};  ///< Null if there is none within `seconds`.
};

class Crossings {
 public:
  /// When `checking` a path that the solver took, a body may sink in by `kSafeShare`, and the time
  /// of the crossing is only roughly found.
  Crossing first(Group& group, std::span<const Encounter> encounters, float seconds, bool checking);

 private:
  struct Plane {
    const Encounter* encounter;
    Piece own, other;
    float floor, stop;        // the clearances that count as crossing it, and as meeting it
    float safeUntil{};        // it cannot be crossed sooner, however the collider turns
    float stride{kInfinity};  // the time between samples that miss no crossing
  };

  void placeAhead(float seconds);
  float clearanceAhead(const Plane& plane) const;
  Plane planeOf(const Encounter& met, float seconds) const;
  Crossing meetingBetween(float from, float to);

  Group* group_{};
  bool checking_{};
  Vector<Plane> planes_;
  Vector<Pose> ahead_;
};

}  // namespace keel::detail
