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
enum class Rule {
  None,
  Required,
  Angular,  ///< In 2D, one number will do: the part about Z.
  InHost,   ///< A vector in the host's 3D space, which has three numbers in 2D too.
};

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

/// A shape's `type` picks one of these, whose keys stand beside it.
using Geometries = std::tuple<Circle, Rectangle, Polygon, Polyline, Chain, Capsule, Sphere, Box,
                              Cylinder, Cone, ConvexHull, TriangleMesh, HeightField>;

inline constexpr std::array<std::string_view, std::tuple_size_v<Geometries>> kGeometryWords{
    "circle", "rectangle", "polygon", "polyline",    "chain",         "capsule",     "sphere",
    "box",    "cylinder",  "cone",    "convex-hull", "triangle-mesh", "height-field"};

template <class T, class... Structs>
concept OneOf = (std::same_as<std::remove_const_t<T>, Structs> || ...);

// Each of these calls `key(name, field)` or `key(name, field, rule)` for every key of a struct.

void forEachKey(OneOf<Circle, Sphere> auto& ball, auto& key) {
  key("radius", ball.radius, Rule::Required);
}

void forEachKey(OneOf<Rectangle, Box> auto& box, auto& key) {
  key("halfExtents", box.halfExtents, Rule::Required);
}

void forEachKey(OneOf<Capsule, Cylinder, Cone> auto& round, auto& key) {
  key("radius", round.radius, Rule::Required);
  key("halfHeight", round.halfHeight, Rule::Required);
}

void forEachKey(OneOf<Polygon, Polyline, Chain, ConvexHull> auto& outline, auto& key) {
  key("points", outline.points, Rule::Required);
}

void forEachKey(OneOf<TriangleMesh> auto& mesh, auto& key) {
  key("vertices", mesh.vertices, Rule::Required);
  key("indices", mesh.indices, Rule::Required);
}

void forEachKey(OneOf<HeightField> auto& field, auto& key) {
  key("columns", field.columns, Rule::Required);
  key("rows", field.rows, Rule::Required);
  key("heights", field.heights, Rule::Required);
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
  key("shape", desc.shape, Rule::Required);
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
}

void forEachKey(OneOf<SceneBody> auto& body, auto& key) {
  auto& desc = body.desc;
  key("name", desc.name);
  key("type", desc.type);
  key("position", desc.position);
  key("rotation", desc.rotation);
  key("linearVelocity", desc.linearVelocity);
  key("angularVelocity", desc.angularVelocity, Rule::Angular);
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
  key("origin", plane.origin, Rule::InHost);
  key("normal", plane.normal, Rule::InHost);
  key("xAxis", plane.xAxis, Rule::InHost);
}

void forEachKey(OneOf<Scene> auto& scene, auto& key) {
  auto& options = scene.options;
  key("dimension", options.dimension, Rule::Required);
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

/// A shape of one kind.
template <class Geometry>
struct TypedShape {
  std::string type{};
  Geometry geometry{};
};

template <class Typed>
requires OneOf<Typed, TypedShape<decltype(Typed::geometry)>>
void forEachKey(Typed& shape, auto& key) {
  key("type", shape.type, Rule::Required);
  forEachKey(shape.geometry, key);
}

}  // namespace keel::io::detail
