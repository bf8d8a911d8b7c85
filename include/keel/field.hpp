// Force fields: wind, drag, attractors, water and the like.
//
// A field is data with an id. Each step samples it at the centre of mass of every dynamic body that
// is awake, in the order in which the fields were created. Water instead acts on whatever part of
// a body is in it. Values are in the world's units.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "keel/collider.hpp"
#include "keel/detail/handle.hpp"
#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel {

/// A field with one value everywhere.
struct UniformField {
  Vec3 value{};

  bool operator==(const UniformField&) const = default;
};

/// `-coefficient * velocity`. However strong, it slows a body to rest and never beyond.
struct DragField {
  float coefficient{};

  bool operator==(const DragField&) const = default;
};

/// `coefficient * (velocity - the body's)`. It never pushes a body past that velocity.
struct WindField {
  Vec3 velocity{};
  float coefficient{};

  bool operator==(const WindField&) const = default;
};

/// `strength / distance²`, away from `center`. A negative strength attracts.
struct RadialField {
  Vec3 center{};
  float strength{};
  std::optional<float> minDistance{};  ///< Nearer counts as this far. Omitted: 0.1 m.

  bool operator==(const RadialField&) const = default;
};

/// `strength / distance` from the line through `center`, counter-clockwise about `axis`.
struct VortexField {
  Vec3 center{};
  Vec3 axis{0, 0, 1};
  float strength{};
  std::optional<float> minDistance{};  ///< Nearer counts as this far. Omitted: 0.1 m.

  bool operator==(const VortexField&) const = default;
};

/// Smooth noise in space and time, at most `amplitude` on each axis. A seed always gives the same
/// noise.
struct TurbulenceField {
  float amplitude{};
  std::optional<float> wavelength{};  ///< The size of a gust. Omitted: 1 m.
  float frequency{1};                 ///< Gusts a second at one point; 0 holds still.
  std::uint64_t seed{};

  bool operator==(const TurbulenceField&) const = default;
};

/// A law of the game's own, given to `PhysicsWorld::registerFieldLaw` under this name.
struct CustomField {
  std::string name{};

  bool operator==(const CustomField&) const = default;
};

/// Lifts and slows the part of a body that is in the field's volume. That must be a `Rectangle` or
/// a `Box`, and its top face is the surface. With no volume, the whole world is under water.
///
/// `effect`, `falloff` and `wakesSleepers` do not apply: an edit always wakes what is in the water.
struct WaterField {
  std::optional<float> density{};  ///< Omitted: 1000 kg/m³, or kg/m² in 2D.
  Vec3 current{};                  ///< The water's velocity.

  /// Each scales a drag that follows from the density, and from the size and shape of the wet part.
  float linearDrag{1}, angularDrag{1};

  bool operator==(const WaterField&) const = default;
};

enum class FieldType { Uniform, Drag, Wind, Radial, Vortex, Turbulence, Custom, Water };

/// Any one of the laws above; a `UniformField` of nothing by default.
class FieldLaw {
 public:
  FieldLaw() = default;
  FieldLaw(UniformField law) : laws_{.uniform = law} {}
  FieldLaw(DragField law) : type_(FieldType::Drag), laws_{.drag = law} {}
  FieldLaw(WindField law) : type_(FieldType::Wind), laws_{.wind = law} {}
  FieldLaw(const RadialField& law) : type_(FieldType::Radial), laws_{.radial = law} {}
  FieldLaw(const VortexField& law) : type_(FieldType::Vortex), laws_{.vortex = law} {}
  FieldLaw(const TurbulenceField& law) : type_(FieldType::Turbulence), laws_{.turbulence = law} {}
  FieldLaw(CustomField law) : type_(FieldType::Custom), custom_(std::move(law)) {}
  FieldLaw(const WaterField& law) : type_(FieldType::Water), laws_{.water = law} {}

  FieldType type() const { return type_; }

  /// The law, or null if this holds another. Valid for as long as this is, and unchanged.
  template <class Law>
  const Law* as() const {
    if constexpr (std::is_same_v<Law, UniformField>) {
      return type_ == FieldType::Uniform ? &laws_.uniform : nullptr;
    } else if constexpr (std::is_same_v<Law, DragField>) {
      return type_ == FieldType::Drag ? &laws_.drag : nullptr;
    } else if constexpr (std::is_same_v<Law, WindField>) {
      return type_ == FieldType::Wind ? &laws_.wind : nullptr;
    } else if constexpr (std::is_same_v<Law, RadialField>) {
      return type_ == FieldType::Radial ? &laws_.radial : nullptr;
    } else if constexpr (std::is_same_v<Law, VortexField>) {
      return type_ == FieldType::Vortex ? &laws_.vortex : nullptr;
    } else if constexpr (std::is_same_v<Law, TurbulenceField>) {
      return type_ == FieldType::Turbulence ? &laws_.turbulence : nullptr;
    } else if constexpr (std::is_same_v<Law, WaterField>) {
      return type_ == FieldType::Water ? &laws_.water : nullptr;
    } else {
      static_assert(std::is_same_v<Law, CustomField>, "not one of Keel's field laws");
      return type_ == FieldType::Custom ? &custom_ : nullptr;
    }
  }

  bool operator==(const FieldLaw& other) const;

 private:
  union Laws {
    UniformField uniform;
    DragField drag;
    WindField wind;
    RadialField radial;
    VortexField vortex;
    TurbulenceField turbulence;
    WaterField water;
  };

  FieldType type_{FieldType::Uniform};
  Laws laws_{.uniform = {}};
  CustomField custom_;
};

/// What a law's value is.
enum class FieldEffect {
  Force,         ///< Light bodies move more.
  Acceleration,  ///< Every body moves alike, as under gravity.
};

/// Where a field acts.
struct FieldVolume {
  Shape shape{};  ///< A `Circle` or `Rectangle` in 2D, and a `Sphere` or `Box` in 3D.
  Pose pose{};

  /// The field rises evenly from nothing at the surface to its full value this far inside.
  float falloff{};

  bool operator==(const FieldVolume&) const = default;
};

struct FieldDesc {
  std::string name{};
  FieldLaw law{};
  FieldEffect effect{FieldEffect::Force};
  std::optional<FieldVolume> volume{};  ///< Omitted: everywhere.

  /// The field acts on a body if one of the body's colliders has groups that overlap this. A body
  /// with no collider counts as having the default filter. `kAllGroups` acts on every body.
  std::uint64_t mask{kAllGroups};

  /// Whether the field keeps awake whatever it pushes. If not, bodies may come to rest in it, and
  /// adding, editing or removing the field wakes those whose push it changes.
  bool wakesSleepers{};

  bool enabled{true};
  std::uint64_t userData{};

  bool operator==(const FieldDesc&) const = default;
};

/// What a custom law is asked about.
struct FieldSample {
  Vec3 position{}, velocity{};  ///< The position and velocity of a body's centre of mass.
  double time{};                ///< `PhysicsWorld::time` at the start of the step.
};

/// A custom law runs inside `step`, on that thread, and must not throw. For results to repeat, it
/// must depend on nothing but its argument. A value that is not finite is reported and counts as
/// zero.
using FieldFunction = std::function<Vec3(const FieldSample&)>;

/// A read-only handle to a force field, as a const world gives. On a stale one, a getter reports it
/// and returns a neutral value.
class ForceFieldView : public detail::Handle<FieldId> {
 public:
  bool valid() const;

  /// Returns the description as authored.
  FieldDesc desc() const;
};

/// A handle to a force field. On a stale one, `update` fails with `StaleHandle`.
class ForceField : public ForceFieldView {
 public:
  /// Applies an edited `desc()`, all or nothing, from the next step on.
  Result<> update(const FieldDesc& desc) const;
};

}  // namespace keel
