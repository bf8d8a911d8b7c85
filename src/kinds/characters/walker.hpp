// The geometry of one move: sliding, climbing steps and settling on the ground. It changes nothing
// in the world, and leaves what it ran into in `MoveBuffers::hits`. All in SI units.
#pragma once

#include <optional>
#include <span>

#include "kinds/characters/probe.hpp"
#include "kinds/characters/separation.hpp"

namespace keel::detail {

class Walker {
 public:
  /// `tread` is the normal of the plane that it stands on, if it stands.
  Walker(Probe& probe, Vec3 feet, std::optional<Vec3> tread);

  /// Goes along with its ground.
  void ride(Vec3 shift);

  void walk(Vec3 velocity, float dt, bool snap);

  Vec3 feet() const { return feet_; }
  Vec3 velocity() const { return velocity_; }
  std::optional<Vec3> tread() const { return tread_; }

  /// Its `face` is the normal to report.
  const std::optional<Touch>& ground() const { return ground_; }

 private:
  /// Where a slide was first stopped by something that may be a step.
  struct Riser {
    Touch touch{};
    Vec3 feet{}, remaining{};
    std::size_t earlierHits{};
  };

  /// A path that may yet be given up for a better one.
  struct Slide {
    Vec3 feet{};
    std::optional<Vec3> tread{};
    std::optional<Riser> riser{};
  };

  void walkPiece(float dt, bool snap);
  std::optional<Surroundings> stroll(Vec3 wanted, float snap);
  Slide slide(Vec3 from, Vec3 wanted, std::optional<Vec3> tread, float snap);
  void noteRiser(Slide& path, const Touch& touch, Vec3 remaining) const;
  bool climb(Slide& path);
  std::optional<Vec3> stepOver(const Riser& riser, float leastForward, Vec3 blockedAt);
  void settle(const Surroundings& seen, float reach);

  Vec3 deflected(Vec3 wanted, std::size_t firstHit, std::optional<Vec3> tread, float snap) const;
  void slowDown(std::size_t firstHit, bool onGround);
  bool isLedge(const Touch& touch) const;
  bool leaves(Vec3 normal) const;
  Vec3 normalOfGround(const Touch& touch) const;
  Vec3 treadOf(const Touch& touch) const;

  Probe& probe_;
  const CharacterSpec& spec_;
  std::vector<Touch>& hits_;
  Vec3 start_, feet_, velocity_;
  std::optional<Vec3> tread_;
  std::optional<Touch> ground_;
  bool wary_{true};  // it has not yet looked for overlaps
};

}  // namespace keel::detail
