// How a world is set up.
//
// An omitted optional that has a dimension means the SI value in its comment, whatever the world's
// units. Name the type in an optional (`.gravity = Vec3{0, -3, 0}`): there `{}` means omitted.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "keel/math.hpp"
#include "keel/result.hpp"

namespace keel {

class JobSystem;

/// A 2D world lies in XY and turns about Z. It refuses input that is clearly off that plane.
enum class Dimension { Two = 2, Three = 3 };

/// Where the same calls must give the same bits. Each tier includes the ones before it.
enum class Determinism {
  Off,            ///< Nowhere.
  SameRuntime,    ///< In any run of one build on one machine.
  SamePlatform,   ///< Across compilers and optimisation levels on one platform.
  CrossPlatform,  ///< Everywhere.
};

/// Returns the enumerator's name, for logs.
std::string_view toString(Determinism tier);

enum class Dispatch {
  InStep,  ///< Listeners run at the end of `step`.
  Manual,  ///< Events accumulate until `dispatchEvents`.
};

enum class CharacterMode {
  Walking,  ///< The character stands on ground, and climbs slopes and steps.
  TopDown,  ///< The character has no ground. All that it meets is a wall to slide along.
};

/// Bodies that stay at rest, and below both speeds, for `seconds` fall asleep with all that they
/// touch. It takes at least two steps. Omitted values are the adapter's `Capabilities::defaults`.
/// With a threshold above its default, a body need only be slow in that respect, and not at rest.
struct Sleeping {
  bool enabled{true};

  /// The speeds are in lengths and radians per second.
  std::optional<float> linearThreshold{}, angularThreshold{}, seconds{};

  bool operator==(const Sleeping&) const = default;
};

/// The game's units. They apply to every quantity that crosses the API, both ways; the solver and
/// the checksum see SI. At 100 pixels to the metre, `metersPerLength` is 0.01.
struct Units {
  float metersPerLength{1}, kilogramsPerMass{1};

  bool operator==(const Units&) const = default;
};

/// Where a 2D world's XY plane lies in the host's 3D space. The world itself speaks plane
/// coordinates throughout; these functions convert at its edge.
struct SimulationPlane {
  Vec3 origin{}, normal{0, 0, 1};
  Vec3 xAxis{1, 0, 0};  ///< Only its part that lies in the plane counts.

  /// The pose in the host's space that takes plane coordinates there.
  Pose frame() const;

  Pose toHost(const Pose& inPlane) const;

  /// Drops the distance from the plane, and any turn that is not about its normal.
  Pose toPlane(const Pose& inHost) const;

  bool operator==(const SimulationPlane&) const = default;
};

struct WorldOptions {
  std::optional<Dimension> dimension{};  ///< May be omitted when the adapter has only one.
  std::optional<Vec3> gravity{};         ///< Omitted: 9.81 m/s² down Y. `kNoGravity` for none.

  /// Which way is up, for characters, `destroyBelowHeight`, navigation and pictures. It must be
  /// along an axis, such as `{0, -1}` where Y points down. Omitted: the axis most opposed to
  /// `gravity`, or +Y if there is none. A later `setGravity` does not change it.
  std::optional<Vec3> up{};

  /// The mode of a character that names none. Omitted: `TopDown` in a 2D world with no `gravity`,
  /// and otherwise `Walking`.
  std::optional<CharacterMode> characterMode{};
  Sleeping sleeping{};

  /// A tier above the adapter's is refused.
  Determinism determinism{Determinism::SameRuntime};
  Units units{};
  SimulationPlane plane{};

  /// A coordinate on the axis of `up`. A dynamic body or a character whose origin is below it emits
  /// `FellOutOfWorld`, and is removed by the next step unless it is back above. Where Y points
  /// down, below means a greater Y. Omitted: bodies fall for ever.
  std::optional<float> destroyBelowHeight{};

  std::optional<float> bounceThreshold{};  ///< Slower impacts do not bounce. Omitted: 1 m/s.
  std::optional<int> solverIterations{};   ///< From 1 to 255. Omitted: the solver's own default.

  /// How many equal parts the solver takes each step in, from 1 to 64. Forces, events, reactions
  /// and kinematic targets still mean the whole step.
  int subSteps{1};
  Dispatch dispatch{Dispatch::InStep};

  /// How many threads solve a step, the caller's included, up to 256. Results do not depend on it.
  int threads{1};
  JobSystem* jobs{};  ///< The host's thread pool, used instead of `threads`.

  /// Gets every refusal and warning, on the thread that caused it. Calls come one at a time, even
  /// from several worlds that share it. It may read the world, but writes from it are refused.
  /// Omitted: they go to standard error.
  std::function<void(const Diagnostic&)> onDiagnostic{};
};

}  // namespace keel
