// The walk of a shift that a character did not ask for, from the end of its own moves. Only the
// level stops it. All values are in SI units.
#pragma once

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "kinds/characters/walker.hpp"

namespace keel::detail {

/// Shifts below this many metres are rounding, or the give of a solver's rows.
inline constexpr float kLeastShift = 2e-5F;

/// Returns where the character's moves in this step end.
Vec3 targetOf(const World& world, BodyId character);

class ShoveWalk {
 public:
  /// A `pusher` is passed through. With one, the solver has yet to step.
  ShoveWalk(World& world, const CharacterRecord& character, Vec3 shift, BodyId pusher = {});

  Vec3 feet() const { return flatLinear(walker_.feet(), world_.dimension); }
  Vec3 travel() const { return walker_.feet() - from_; }
  std::span<const Touch> hits() const { return probe_.buffers().hits; }

  /// Whether the character set out on ground that the walk can see, and so kept to that.
  bool isOnLevel() const { return isOnLevel_; }

  /// Brings the character's footing up to date with the walk.
  void keepFooting(Gait& gait) const;

 private:
  World& world_;
  Vec3 from_;
  Probe probe_;
  Walker walker_;
  bool isOnLevel_{};
};

}  // namespace keel::detail
