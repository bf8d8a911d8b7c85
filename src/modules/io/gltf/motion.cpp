// Converts a node's `motion` to a body description.
#include "modules/io/gltf/rigid_bodies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace keel::io::detail::gltf {
namespace {

constexpr AxisLocks kAllAxes{true, true, true};

// An infinite moment is imported as this multiple of the smallest finite one. A larger ratio would
// lose that smallest moment in the rounding of a float tensor.
constexpr float kInfiniteRatio = 1e4F;

// Each principal axis in the body's frame, and the moment about it. A moment of 0 means infinite.
struct Inertia {
  std::array<Vec3, 3> axes;
  std::array<float, 3> moments;
};

std::optional<Inertia> inertiaOf(Value motion, Vec3 signs) {
  const Quat turn = motion["inertiaOrientation"].rotation().value_or(Quat{});
  Inertia inertia{Affine{}.axes, {}};
  if (!motion["inertiaDiagonal"].numbers(inertia.moments)) return std::nullopt;
  if (std::ranges::min(inertia.moments) < 0)
    motion["inertiaDiagonal"].refuse("has a negative moment; each must be 0 or more");
  for (Vec3& axis : inertia.axes) axis = times(turn * axis, signs);
  return inertia;
}

Mat3 tensorOf(const Inertia& inertia, float infinite) {
  Mat3 tensor;
  for (std::size_t at = 0; at < 3; ++at) {
    const float axis[] = {inertia.axes[at].x, inertia.axes[at].y, inertia.axes[at].z};
    const float moment = inertia.moments[at] > 0 ? inertia.moments[at] : infinite;
    for (std::size_t row = 0; row < 3; ++row) {
      for (std::size_t column = 0; column < 3; ++column)
        tensor.m[row][column] += axis[row] * axis[column] * moment;
    }
  }
  return tensor;
}

// Expresses infinite moments as axis locks, if possible. Locks are on the world's axes and stop any
// spin, so they serve only a body that can turn about none of its axes, or about one that lies
// along a world axis.
std::optional<AxisLocks> locksFor(const Inertia& inertia, const BodyDesc& body) {
  const auto infinite = std::ranges::count(inertia.moments, 0.0F);
  if (infinite == 3 && body.angularVelocity == Vec3{}) return kAllAxes;
  if (infinite != 2) return std::nullopt;
  const auto free = std::ranges::max_element(inertia.moments) - inertia.moments.begin();
  const Vec3 axis = body.rotation * inertia.axes[static_cast<std::size_t>(free)];
  constexpr float kEpsilon = 1e-4F;
  const AxisLocks locks{std::abs(axis.x) < kEpsilon, std::abs(axis.y) < kEpsilon,
                        std::abs(axis.z) < kEpsilon};
  if ((locks.x ? 1 : 0) + (locks.y ? 1 : 0) + (locks.z ? 1 : 0) != 2 ||
      length(cross(body.angularVelocity, axis)) > kEpsilon) {
    return std::nullopt;
  }
  return locks;
}

void setInertia(const Inertia& inertia, BodyDesc& body, Notes& notes) {
  const float largest = std::ranges::max(inertia.moments);
  if (const std::optional<AxisLocks> locks = locksFor(inertia, body)) {
    body.lockRotation = *locks;
    if (largest > 0) body.inertia = tensorOf(inertia, largest);
    return;
  }
  float smallest = kInfiniteRatio * body.mass.value_or(1);
  if (largest > 0)
    smallest = std::ranges::min(inertia.moments, {},
                                [](float moment) { return moment > 0 ? moment : kInfinity; });
  const float infinite = std::max(kInfiniteRatio * smallest, 10 * largest);
  body.inertia = tensorOf(inertia, infinite);
  if (std::ranges::min(inertia.moments) == 0)
    note(notes, fmt::format("its infinite inertia is imported as {:g} kg·m²", infinite));
}

}  // namespace

void readMotion(Value motion, const Node& node, BodyDesc& body, Notes& notes) {
  noteUnknownKeys(motion, "motion",
                  {"isKinematic", "mass", "centerOfMass", "inertiaDiagonal", "inertiaOrientation",
                   "linearVelocity", "angularVelocity", "gravityFactor"},
                  notes);

  // Velocities are in metres a second at any scale. A mirror reverses a spin.
  const Vec3 signs = node.world.signs();
  const auto inWorld = [&](const char* key) {
    return body.rotation * times(motion[key].vector().value_or(Vec3{}), signs);
  };
  body.linearVelocity = inWorld("linearVelocity");
  body.angularVelocity = inWorld("angularVelocity") * (signs.x * signs.y * signs.z);
  body.gravityScale = motion["gravityFactor"].number().value_or(1);
  if (const auto center = motion["centerOfMass"].vector())
    body.centerOfMass = node.world.stretch * *center;
  body.mass = motion["mass"].nonNegative();
  const bool immovable = body.mass == 0.0F;
  if (immovable) body.mass.reset();

  // An inertia that is derived from an infinite mass is infinite.
  const std::optional<Inertia> inertia = inertiaOf(motion, signs);
  const bool cannotRotate = !inertia || std::ranges::max(inertia->moments) == 0;
  if (motion["isKinematic"].flag().value_or(false) || (immovable && cannotRotate)) {
    body.type = BodyType::KinematicVelocity;
    if (body.centerOfMass.value_or(Vec3{}) != Vec3{} && body.angularVelocity != Vec3{})
      note(notes, "it is kinematic, so it turns about its origin and not its centre of mass");
    return;
  }

  body.type = BodyType::Dynamic;
  if (immovable) {
    body.mass = 1.0F;
    body.lockTranslation = kAllAxes;
    if (std::exchange(body.linearVelocity, {}) != Vec3{})
      note(notes, "its infinite mass holds it in place, and its linear velocity is dropped");
  }
  if (inertia) setInertia(*inertia, body, notes);
}

}  // namespace keel::io::detail::gltf
