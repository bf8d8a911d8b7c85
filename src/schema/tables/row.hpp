// One row of a field table: all that generic code needs to know about one member of a struct.
//
// The headers of this folder are installed with the panel's view, which a host compiles. So they
// include only public headers, and each other by relative paths.
#pragma once

#include <cstdint>
#include <optional>

#include "../../support/range.hpp"
#include "keel/capabilities.hpp"

namespace keel::detail {

/// The version of scene files, snapshots and replays that this Keel writes. It reads every version
/// from 1 up to this one. A release that changes results raises it too, since replays go by it.
inline constexpr std::uint32_t kFormatVersion = 2;

/// What a number measures, which decides how it converts between game units and SI.
enum class Unit {
  None,
  Length,  ///< Length, speed or acceleration.
  Mass,    ///< Mass, linear stiffness or linear damping.
  Force,   ///< Force or impulse.
  Torque,  ///< Torque, angular impulse or inertia.
  Density,
  Angle,
  FieldStrength,  ///< A force or an acceleration, as the field says. Its range is in game units.

  // A joint's axis either moves or turns. The nearest enclosing row whose unit is Length or Angle
  // says which, and that row's range bounds the limits.
  AxisLimit,
  AxisPosition,  ///< Position or speed.
  AxisGain,      ///< Stiffness or damping.
  AxisEffort,    ///< Force or torque.
};

/// How a vector, or a set of axes, is confined in a 2D world.
enum class VectorForm {
  Linear,         ///< The vector lies in the plane.
  Angular,        ///< The vector is along Z.
  Direction,      ///< The vector lies in the plane, and is not zero.
  SpinAxis,       ///< The vector is along Z, and is not zero.
  Projected,      ///< The point may be off the plane, and is then taken onto it.
  HostPoint,      ///< The point is in the host's 3D space, whatever the world's dimension.
  HostDirection,  ///< The direction is in the host's 3D space, and is not zero.
};

/// What an edit of a field disturbs, which decides how the edit reaches the solver.
enum class Effect {
  // The effects of a body's fields.
  Motion,            ///< State that a step changes too, and so not a setting.
  Rebuild,           ///< The solver's body is destroyed and created again.
  RebuildIfDynamic,  ///< As `Rebuild`, but only a dynamic body is affected.
  Mass,
  Damping,
  Gravity,
  Ccd,

  // The effects of a collider's or a material's fields.
  Geometry,     ///< The solver's collider is destroyed and created again.
  Filter,       ///< Which pairs may touch.
  Sweeps,       ///< What blocks a character.
  ContactSite,  ///< The core must be asked about each contact point.
  Surface,      ///< Friction or restitution.
  Density,

  // The effect of a world's options. This enumerator stays last.
  Simulation,  ///< A snapshot stores the option, and an exact restore needs the same value.
};

struct RowInfo {
  const char* key{};       ///< The field's name in files, messages and the panel.
  std::uint32_t since{1};  ///< The format version that brought the field.

  bool label{};     ///< Stored, but neither hashed nor compared, as a name is.
  bool required{};  ///< The field is always written, and a file without it is refused.
  bool flat{};      ///< The field's own fields are named as if they were the enclosing struct's.

  Unit unit{};
  std::optional<Range> range{};  ///< The valid range; for a vector or a pose, each coordinate's.
  VectorForm form{};
  float unbounded{};  ///< The infinity that means "no bound", if the field has one.
  float omitted{};    ///< What an empty optional stands for, in SI units, if that is a constant.
  bool derived{};     ///< An empty optional stands for a value that follows from others.

  bool checkedApart{};  ///< What this row holds has rules of its own, so `checkRows` skips it.
  bool worldPoint{};    ///< A position or pose in world space, which follows a shift of the origin.
  bool bits{};          ///< An integer that is a set of bits.
  bool holes{};         ///< In JSON, `null` in this array stands for `kHole`.
  bool hidden{};        ///< Working state that a user does not see, which a listing leaves out.

  EnumSet<Effect> disturbs{};
  /// An adapter without this feature refuses any value but the default.
  std::optional<Feature> needs{};
};

template <class Struct, class Value>
struct Row : RowInfo {
  constexpr Row(Value Struct::*pointer, const RowInfo& info) : RowInfo(info), member(pointer) {}

  /// Keeps the meaning of older files: in a file whose version is below `version`, the field is
  /// `value()` where it is absent, and not today's default.
  constexpr Row before(std::uint32_t version, Value (*value)()) const {
    Row row = *this;
    row.defaultSince = version;
    row.olderDefault = value;
    return row;
  }

  Value Struct::*member;
  std::uint32_t defaultSince{};
  Value (*olderDefault)(){};
};

}  // namespace keel::detail
