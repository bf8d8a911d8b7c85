// The scene format: the one list of keys for each struct, and of words for each enum.
//
// The lists say nothing about reading, and take const structs too, so whatever walks the format
// walks these. A new field is one line here, and a new struct is one function.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "keel/io/scene.hpp"

namespace keel::io::detail {

inline constexpr std::uint64_t kFormatVersion = 1;

/// What a key asks beyond its value's type.
struct Rule {
  bool required{};
  bool angular{};    ///< In 2D, one number will do: the part about Z.
  bool inHost{};     ///< A vector in the host's 3D space, which has three numbers in 2D too.
  bool unbounded{};  ///< It may be "infinity" or "-infinity", for which JSON has no number.
  bool holes{};      ///< In this array of numbers, `null` is `kHole`.
};

inline constexpr Rule kRequired{.required = true};

// The words of an enum, in the order of its enumerators.

constexpr auto wordsOf(BodyType /*type*/) {
  return std::to_array<std::string_view>(
      {"static", "dynamic", "kinematic-position", "kinematic-velocity"});
}

constexpr auto wordsOf(CcdMode /*mode*/) {
  return std::to_array<std::string_view>({"disabled", "speculative", "swept"});
}

constexpr auto wordsOf(Combine /*mode*/) {
  return std::to_array<std::string_view>(
      {"average", "geometric-mean", "minimum", "multiply", "maximum"});
}

constexpr auto wordsOf(Determinism /*tier*/) {
  return std::to_array<std::string_view>(
      {"off", "same-runtime", "same-platform", "cross-platform"});
}

constexpr auto wordsOf(Dispatch /*mode*/) {
  return std::to_array<std::string_view>({"in-step", "manual"});
}

constexpr auto wordsOf(FieldEffect /*effect*/) {
  return std::to_array<std::string_view>({"force", "acceleration"});
}

constexpr auto wordsOf(DriveMode /*mode*/) {
  return std::to_array<std::string_view>({"force", "acceleration"});
}

constexpr auto wordsOf(Axis /*axis*/) { return std::to_array<std::string_view>({"x", "y", "z"}); }

/// For a type that holds any one of several structs. The key `type` picks one by its word, and that
/// struct's keys stand beside it.
template <class Holder>
struct Alternatives;

template <>
struct Alternatives<Shape> {
  using Structs = std::tuple<Circle, Rectangle, Polygon, Polyline, Chain, Capsule, Sphere, Box,
                             Cylinder, Cone, ConvexHull, TriangleMesh, HeightField>;
  static constexpr std::array<std::string_view, std::tuple_size_v<Structs>> kWords{
      "circle", "rectangle", "polygon", "polyline",    "chain",         "capsule",     "sphere",
      "box",    "cylinder",  "cone",    "convex-hull", "triangle-mesh", "height-field"};
};

template <>
struct Alternatives<JointKind> {
  using Structs = std::tuple<FixedJoint, HingeJoint, SliderJoint, RopeJoint, SpringJoint,
                             SphericalJoint, GeneralJoint>;
  static constexpr std::array<std::string_view, std::tuple_size_v<Structs>> kWords{
      "fixed", "hinge", "slider", "rope", "spring", "spherical", "general"};
};

template <>
struct Alternatives<FieldLaw> {
  using Structs = std::tuple<UniformField, DragField, WindField, RadialField, VortexField,
                             TurbulenceField, CustomField>;
  static constexpr std::array<std::string_view, std::tuple_size_v<Structs>> kWords{
      "uniform", "drag", "wind", "radial", "vortex", "turbulence", "custom"};
};

template <class T, class... Structs>
concept OneOf = (std::same_as<std::remove_const_t<T>, Structs> || ...);

// Each of these calls `key(name, field)` or `key(name, field, rule)` for every key of a struct.

void forEachKey(OneOf<Circle, Sphere> auto& ball, auto& key) {
  key("radius", ball.radius, kRequired);
}

void forEachKey(OneOf<Rectangle, Box> auto& box, auto& key) {
  key("halfExtents", box.halfExtents, kRequired);
}

void forEachKey(OneOf<Capsule, Cylinder, Cone> auto& round, auto& key) {
  key("radius", round.radius, kRequired);
  key("halfHeight", round.halfHeight, kRequired);
}

void forEachKey(OneOf<Polygon, Polyline, Chain, ConvexHull> auto& outline, auto& key) {
  key("points", outline.points, kRequired);
}

void forEachKey(OneOf<TriangleMesh> auto& mesh, auto& key) {
  key("vertices", mesh.vertices, kRequired);
  key("indices", mesh.indices, kRequired);
}

void forEachKey(OneOf<HeightField> auto& field, auto& key) {
  key("columns", field.columns, kRequired);
  key("rows", field.rows, kRequired);
  key("heights", field.heights, Rule{.required = true, .holes = true});
  key("scale", field.scale);
}

void forEachKey(OneOf<Pose> auto& pose, auto& key) {
  key("position", pose.position);
  key("rotation", pose.rotation);
}

void forEachKey(OneOf<Filter> auto& filter, auto& key) {
  key("groups", filter.groups);
  key("mask", filter.mask);
}

void forEachKey(OneOf<AxisLocks> auto& locks, auto& key) {
  key("x", locks.x);
  key("y", locks.y);
  key("z", locks.z);
}

void forEachKey(OneOf<SceneCollider> auto& collider, auto& key) {
  auto& desc = collider.desc;
  key("shape", desc.shape, kRequired);
  key("offset", desc.offset);
  key("scale", desc.scale);
  key("material", collider.material);
  key("friction", desc.friction);
  key("restitution", desc.restitution);
  key("density", desc.density);
  key("sensor", desc.sensor);
  key("filter", desc.filter);
  key("oneWay", desc.oneWay);
  key("surfaceVelocity", desc.surfaceVelocity);
  key("userData", desc.userData);
  key("contactHook", desc.contactHook);
}

void forEachKey(OneOf<SceneBody> auto& body, auto& key) {
  auto& desc = body.desc;
  key("name", desc.name);
  key("type", desc.type);
  key("position", desc.position);
  key("rotation", desc.rotation);
  key("linearVelocity", desc.linearVelocity);
  key("angularVelocity", desc.angularVelocity, Rule{.angular = true});
  key("mass", desc.mass);
  key("centerOfMass", desc.centerOfMass);
  key("inertia", desc.inertia);
  key("linearDamping", desc.linearDamping);
  key("angularDamping", desc.angularDamping);
  key("gravityScale", desc.gravityScale);
  key("ccd", desc.ccd);
  key("ccdPredictionDistance", desc.ccdPredictionDistance);
  key("lockTranslation", desc.lockTranslation);
  key("lockRotation", desc.lockRotation);
  key("canSleep", desc.canSleep);
  key("sleeping", desc.sleeping);
  key("enabled", desc.enabled);
  key("userData", desc.userData);
  key("colliders", body.colliders);
  key("ignores", body.ignores);
}

void forEachKey(OneOf<MaterialDesc> auto& material, auto& key) {
  key("name", material.name);
  key("friction", material.friction);
  key("restitution", material.restitution);
  key("density", material.density);
  key("frictionCombine", material.frictionCombine);
  key("restitutionCombine", material.restitutionCombine);
  key("rollingFriction", material.rollingFriction);
  key("spinningFriction", material.spinningFriction);
}

void forEachKey(OneOf<Limits> auto& limits, auto& key) {
  key("min", limits.min, Rule{.required = true, .unbounded = true});
  key("max", limits.max, Rule{.required = true, .unbounded = true});
}

void forEachKey(OneOf<Motor> auto& motor, auto& key) {
  key("targetVelocity", motor.targetVelocity);
  key("targetPosition", motor.targetPosition);
  key("maxEffort", motor.maxEffort, Rule{.unbounded = true});
}

void forEachKey(OneOf<FixedJoint> auto& /*fixed*/, auto& /*key*/) {}

void forEachKey(OneOf<HingeJoint, SliderJoint> auto& joint, auto& key) {
  key("axis", joint.axis);
  key("limits", joint.limits);
  key("motor", joint.motor);
}

void forEachKey(OneOf<RopeJoint> auto& rope, auto& key) {
  key("maxLength", rope.maxLength, kRequired);
}

void forEachKey(OneOf<SpringJoint> auto& spring, auto& key) {
  key("restLength", spring.restLength);
  key("stiffness", spring.stiffness);
  key("damping", spring.damping);
}

void forEachKey(OneOf<SphericalJoint> auto& ball, auto& key) {
  key("axis", ball.axis);
  key("coneHalfAngle", ball.coneHalfAngle);
  key("twist", ball.twist);
}

void forEachKey(OneOf<Softness> auto& softness, auto& key) {
  key("stiffness", softness.stiffness);
  key("damping", softness.damping);
}

void forEachKey(OneOf<Drive> auto& drive, auto& key) {
  key("targetPosition", drive.targetPosition);
  key("targetVelocity", drive.targetVelocity);
  key("stiffness", drive.stiffness);
  key("damping", drive.damping);
  key("maxEffort", drive.maxEffort, Rule{.unbounded = true});
  key("mode", drive.mode);
}

void forEachKey(OneOf<JointAxis> auto& axis, auto& key) {
  key("limits", axis.limits);
  key("softness", axis.softness);
  key("drive", axis.drive);
}

void forEachKey(OneOf<std::array<JointAxis, 3>> auto& axes, auto& key) {
  key("x", axes[0]);
  key("y", axes[1]);
  key("z", axes[2]);
}

void forEachKey(OneOf<RadialLimit> auto& radial, auto& key) {
  key("axis", radial.axis);
  key("limits", radial.limits, kRequired);
  key("softness", radial.softness);
}

void forEachKey(OneOf<GeneralJoint> auto& joint, auto& key) {
  key("linear", joint.linear);
  key("angular", joint.angular);
  key("distance", joint.distance);
  key("swing", joint.swing);
}

void forEachKey(OneOf<JointFrames> auto& frames, auto& key) {
  key("onA", frames.onA);
  key("onB", frames.onB);
}

void forEachKey(OneOf<SceneJoint> auto& joint, auto& key) {
  auto& desc = joint.desc;
  key("name", desc.name);
  key("bodyA", joint.bodyA, kRequired);
  key("bodyB", joint.bodyB);
  key("kind", desc.kind);
  key("anchor", desc.anchor);
  key("anchorA", desc.anchorA);
  key("anchorB", desc.anchorB);
  key("frames", desc.frames);
  key("collide", desc.collide);
  key("breakForce", desc.breakForce, Rule{.unbounded = true});
  key("breakTorque", desc.breakTorque, Rule{.unbounded = true});
  key("userData", desc.userData);
}

void forEachKey(OneOf<UniformField> auto& law, auto& key) { key("value", law.value, kRequired); }

void forEachKey(OneOf<DragField> auto& law, auto& key) {
  key("coefficient", law.coefficient, kRequired);
}

void forEachKey(OneOf<WindField> auto& law, auto& key) {
  key("velocity", law.velocity, kRequired);
  key("coefficient", law.coefficient, kRequired);
}

void forEachKey(OneOf<RadialField> auto& law, auto& key) {
  key("center", law.center);
  key("strength", law.strength, kRequired);
  key("minDistance", law.minDistance);
}

void forEachKey(OneOf<VortexField> auto& law, auto& key) {
  key("center", law.center);
  key("axis", law.axis);
  key("strength", law.strength, kRequired);
  key("minDistance", law.minDistance);
}

void forEachKey(OneOf<TurbulenceField> auto& law, auto& key) {
  key("amplitude", law.amplitude, kRequired);
  key("wavelength", law.wavelength);
  key("frequency", law.frequency);
  key("seed", law.seed);
}

void forEachKey(OneOf<CustomField> auto& law, auto& key) { key("name", law.name, kRequired); }

void forEachKey(OneOf<FieldVolume> auto& volume, auto& key) {
  key("shape", volume.shape, kRequired);
  key("pose", volume.pose);
  key("falloff", volume.falloff);
}

void forEachKey(OneOf<FieldDesc> auto& field, auto& key) {
  key("name", field.name);
  key("law", field.law, kRequired);
  key("effect", field.effect);
  key("volume", field.volume);
  key("mask", field.mask);
  key("wakesSleepers", field.wakesSleepers);
  key("enabled", field.enabled);
  key("userData", field.userData);
}

void forEachKey(OneOf<CharacterDesc> auto& character, auto& key) {
  key("name", character.name);
  key("position", character.position);
  key("radius", character.radius);
  key("height", character.height);
  key("shape", character.shape);
  key("slopeLimit", character.slopeLimit);
  key("stepHeight", character.stepHeight);
  key("skinWidth", character.skinWidth);
  key("groundSnap", character.groundSnap);
  key("mass", character.mass);
  key("maxPushForce", character.maxPushForce);
  key("ridePlatforms", character.ridePlatforms);
  key("filter", character.filter);
  key("userData", character.userData);
}

void forEachKey(OneOf<Sleeping> auto& sleeping, auto& key) {
  key("enabled", sleeping.enabled);
  key("linearThreshold", sleeping.linearThreshold);
  key("angularThreshold", sleeping.angularThreshold);
  key("seconds", sleeping.seconds);
}

void forEachKey(OneOf<Units> auto& units, auto& key) {
  key("metersPerLength", units.metersPerLength);
  key("kilogramsPerMass", units.kilogramsPerMass);
}

void forEachKey(OneOf<SimulationPlane> auto& plane, auto& key) {
  key("origin", plane.origin, Rule{.inHost = true});
  key("normal", plane.normal, Rule{.inHost = true});
  key("xAxis", plane.xAxis, Rule{.inHost = true});
}

void forEachKey(OneOf<Scene> auto& scene, auto& key) {
  auto& options = scene.options;
  key("dimension", options.dimension, kRequired);
  key("gravity", options.gravity);
  key("sleeping", options.sleeping);
  key("determinism", options.determinism);
  key("units", options.units);
  key("plane", options.plane);
  key("destroyBelowHeight", options.destroyBelowHeight);
  key("bounceThreshold", options.bounceThreshold);
  key("solverIterations", options.solverIterations);
  key("dispatch", options.dispatch);
  key("threads", options.threads);
  key("materials", scene.materials);
  key("bodies", scene.bodies);
  key("joints", scene.joints);
  key("fields", scene.fields);
  key("characters", scene.characters);
}

/// A whole file.
struct SceneFile {
  std::string schema{};  ///< For editors. Keel does not use it.
  std::uint64_t version{kFormatVersion};
  Scene scene{};
};

void forEachKey(OneOf<SceneFile> auto& file, auto& key) {
  key("$schema", file.schema);
  key("version", file.version);
  forEachKey(file.scene, key);
}

/// One of a holder's `Alternatives`.
template <class Struct>
struct Tagged {
  std::string type{};
  Struct content{};
};

template <class T>
requires OneOf<T, Tagged<decltype(T::content)>>
void forEachKey(T& tagged, auto& key) {
  key("type", tagged.type, kRequired);
  forEachKey(tagged.content, key);
}

template <class T>
concept Keyed = requires(T& value, int& key) {
  forEachKey(value, key);
};

template <class T>
concept Worded = requires(T value) {
  wordsOf(value);
};

template <class T>
concept Holder = requires {
  Alternatives<T>::kWords;
};

}  // namespace keel::io::detail
