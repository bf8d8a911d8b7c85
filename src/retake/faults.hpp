// The checks that find where a solver's step went wrong. Each looks only at what could have.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "retake/joint_measures.hpp"
#include "retake/movers.hpp"
#include "retake/neighbours.hpp"
#include "retake/solved_step.hpp"
#include "retake/towers.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// A body whose step is to be taken again.
struct Fault {
  /// In the order in which they are dealt with. The first ones bring in more of what they touch.
  enum class Kind { Mechanism, Stack, Gain, Joint, Character, Relay, Load, Path, Bounce };

  auto operator<=>(const Fault&) const = default;

  Kind kind{};
  BodyId body{};
  bool slight{};  ///< It is not worth a retake in a heap that is too large to take whole.
};

/// Finds the bodies that catch on a seam, are pressed by a much heavier one, sink into the level,
/// stand in a tower or are thrown up by nothing.
class ContactChecks {
 public:
  /// `jolted` says, by position in `State::active`, which bodies' velocities changed enough for a
  /// bounce.
  void run(SolvedStep& step, std::span<const char> jolted, Vector<Fault>& faults);

  /// The indexes of the touching pairs that have a jolted body.
  std::span<const std::size_t> impacts() const { return impacts_; }

 private:
  struct Touch {
    const ActiveBody* body;
    ColliderId own, other;
    std::size_t index;
  };

  // A contact with the level, as seen from the body.
  struct Support {
    ColliderId other;
    ContactPoint point;
  };

  // How a much heavier body presses this one.
  struct Pressure {
    const ActiveBody* body;
    Vec3 normal;
    float closing;
  };

  void checkLevel(SolvedStep& step, std::span<const Touch> touches, Vector<Fault>& faults);
  void checkLoads(SolvedStep& step, Vector<Fault>& faults);
  void checkGains(SolvedStep& step, std::span<const char> jolted, Vector<Fault>& faults);

  Islands islands_;
  Towers towers_;
  Vector<char> suspects_;  // by an island's root
  Vector<std::pair<std::uint32_t, BodyId>> suspected_;
  Vector<BodyId> bodies_;
  Vector<Touch> level_, loads_;
  Vector<Support> supports_;
  Vector<Pressure> pressures_;
  Vector<std::size_t> impacts_;
};

/// Finds the joints that the solver has let stretch, or has loaded past breaking.
class JointChecks {
 public:
  void begin(const World& world);

  /// Offers a body with joints. A solver pulls a stretched joint together by moving its bodies, so
  /// most need a look only if they went otherwise than by their velocity: that is the correction.
  void offer(const ActiveBody& body, float squaredCorrection) {
    heaviest_ = std::max(heaviest_, body.mass);
    lightest_ = std::min(lightest_, body.mass);
    if (wantsAll_ || body.hasWatchedJoint || body.hasLoadedJoint ||
        isCorrected(body, squaredCorrection, 1))
      bodies_.push_back(body.id);
  }

  /// Also notes in `loads` how long each joint is still to count as strained, as are the joints of
  /// a body that already has a fault of load.
  void run(SolvedStep& step, JointLoads& loads, Vector<Fault>& faults);

  /// The joints that `run` looked at, in ascending id.
  std::span<const JointId> checked() const { return joints_; }

 private:
  static bool isCorrected(const ActiveBody& body, float squaredCorrection, float unevenness) {
    constexpr float kLeastShare = 0.1F;
    const float least = kLeastShare * unseenGap(body.reach) / unevenness;
    return squaredCorrection > least * least;
  }

  void offerLightBodies(const SolvedStep& step);
  void offerPressedBodies(const SolvedStep& step);

  bool wantsAll_{};
  float heaviest_{}, lightest_{};
  Vector<BodyId> bodies_;
  Vector<JointId> joints_;
};

class CharacterChecks {
 public:
  /// Finds the characters that a dynamic body touches or holds up, that a joint pulls, or that are
  /// being knocked along. It ties each to those bodies.
  static void run(SolvedStep& step, Neighbours& neighbours, Vector<Fault>& faults);

  /// Adds the bodies that may have gone some way into a character before the solver noticed.
  void findIntruders(SolvedStep& step, Vector<BodyId>& found);

 private:
  PathList characters_;
};

/// Warns, once, of a joint that has been apart for the whole step and is not closing. While
/// another joint of its bodies is closing, that may be the cause, and the warning waits.
void warnIfParted(SolvedStep& step, const JointRecord& joint);

/// Returns whether the bodies end with more kinetic energy than their pulls could have given them.
/// A solver adds some when one impact throws a pair back together that was still bouncing apart.
bool gainedEnergy(SolvedStep& step, std::span<const BodyId> bodies, float allowedSpeed = 0);

/// Corrects the speed at which the bodies of one of the solver's touching pairs bounce apart.
/// Returns whether it changed their motion.
bool correctBounce(SolvedStep& step, std::size_t touch);

}  // namespace keel::detail
