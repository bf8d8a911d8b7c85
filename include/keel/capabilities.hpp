// What an adapter can do. Asking a world for something that its adapter does not declare is refused
// with `Unsupported`, except that an undeclared tuning value is kept, with one warning.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "keel/body_desc.hpp"
#include "keel/joint_desc.hpp"
#include "keel/math.hpp"
#include "keel/options.hpp"
#include "keel/shapes.hpp"

namespace keel {

/// A set of enumerators: `EnumSet<CcdMode>{CcdMode::Disabled, CcdMode::Swept}`.
template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) insert(member);
  }

  constexpr bool contains(Enum member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr void insert(Enum member) { bits_ |= bit(member); }
  constexpr void erase(Enum member) { bits_ &= ~bit(member); }

  constexpr bool operator==(const EnumSet&) const = default;

 private:
  static constexpr std::uint64_t bit(Enum member) {
    const auto index = static_cast<std::uint64_t>(member);
    return index < 64 ? std::uint64_t{1} << index : 0;
  }

  std::uint64_t bits_{};
};

enum class QueryType {
  Raycast,
  ShapeCast,  ///< Also lets sensors see the path of a swept body.
  Overlap,    ///< Also needed for sensors, for waking, and for the core to retake a step.
  Point,
};

/// Parts of the simulation that a small solver may do without.
enum class Feature {
  Sleep,            ///< Without this feature, a world behaves as with `Sleeping::enabled` off.
  AxisLocks,        ///< `BodyDesc::lockTranslation` and `lockRotation`.
  ContactEditing,   ///< One-way colliders and contact hooks.
  SurfaceVelocity,  ///< Conveyors.
  Threads,          ///< `WorldOptions::threads`. If absent, a count above 1 gives a warning.
  JointReactions,   ///< `Joint::reaction`, and joints that break.
  ExactRestore,     ///< Needs `SolverAdapter::stateAccess`.
  ConcavePolygons,  ///< See `convexPartsOf`.
  PieceMaterials,   ///< `ColliderDesc::materials`. Contacts must say which piece they are on.
};

/// Tuning values that a game can set, but that a solver may ignore.
enum class Tuning {
  SleepLinearThreshold,
  SleepAngularThreshold,
  SleepSeconds,
  BounceThreshold,
  SolverIterations,
  /// The core applies this and the next two, so they work even where they are not declared.
  RollingFriction,
  SpinningFriction,
  CcdPredictionDistance,
};

/// Where the impulses in collision events come from.
enum class Impulses {
  Estimated,  ///< Worked out from the bodies' speeds, wherever the solver does not say or applies
              ///< less.
  Solved,     ///< What the solver applied.
};

/// The values of omitted `WorldOptions`, in SI units.
struct SolverDefaults {
  float sleepLinearThreshold{}, sleepAngularThreshold{}, sleepSeconds{};
  int solverIterations{1};

  bool operator==(const SolverDefaults&) const = default;
};

/// The size, speed and count limits of a solver, in SI units.
struct SolverLimits {
  /// A shape that is thinner than this, or has a shorter segment, is refused.
  float smallestFeature{0.001F};

  /// The solver slows a body that would exceed either of these, and the world warns once.
  float maxSpeed{kInfinity}, maxAngularSpeed{kInfinity};

  /// The solver would slow a body that goes further in a step, so the core moves that body itself.
  float maxDistancePerStep{kInfinity}, maxAnglePerStep{kInfinity};

  /// Adding a body beyond this count is refused with `LimitExceeded`.
  std::uint32_t maxBodies{std::uint32_t{1} << kSlotBits};

  bool operator==(const SolverLimits&) const = default;
};

/// What the core must know of how a solver works, to check its steps.
struct SolverTraits {
  bool sweeps{};  ///< It keeps `CcdMode::Automatic` and `Swept` itself, so the core need not.
  bool locatesContacts{};  ///< `describeContact` answers `ContactPhase::Geometry`.
  /// Each of its iterations is a sub-step, which moves the bodies. Gravity is spread over them, but
  /// a body in free flight that has an applied force takes all of its pull at the start. The core
  /// takes the contacts of such a solver as soft.
  bool subSteps{};

  bool operator==(const SolverTraits&) const = default;
};

struct Capabilities {
  EnumSet<Dimension> dimensions{};
  EnumSet<ShapeType> shapes{};         ///< Shapes allowed on bodies that are not dynamic.
  EnumSet<ShapeType> dynamicShapes{};  ///< Shapes allowed on dynamic bodies and in queries.
  /// With `QueryType::Overlap` the core keeps every mode, so an adapter may list them all.
  EnumSet<CcdMode> ccdModes{CcdMode::Automatic, CcdMode::Disabled};
  EnumSet<QueryType> queries{};
  EnumSet<Feature> features{};
  EnumSet<Tuning> tuning{};
  Determinism determinism{Determinism::Off};
  Impulses startImpulses{}, stayImpulses{};
  SolverDefaults defaults{};
  SolverLimits limits{};
  /// Declaring any joint type needs `SolverAdapter::jointAccess`. See also `withCoreJoints`.
  EnumSet<JointType> joints{};
  SolverTraits traits{};

  bool operator==(const Capabilities&) const = default;
};

/// Returns what a world can do with an adapter that declares `declared`. Given ropes and the
/// overlap query, the core adds the kinds of joint that it solves itself.
constexpr Capabilities withCoreJoints(Capabilities declared) {
  if (declared.joints.contains(JointType::Rope) && declared.queries.contains(QueryType::Overlap)) {
    for (const JointType type : {JointType::Wheel, JointType::Distance, JointType::Target,
                                 JointType::Gear, JointType::Pulley})
      declared.joints.insert(type);
  }
  return declared;
}

}  // namespace keel
