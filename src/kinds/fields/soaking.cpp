#include "kinds/fields/soaking.hpp"

#include <Eigen/Geometry>
#include <limits>

#include "core/access.hpp"
#include "core/loading.hpp"
#include "kinds/fields/immersion.hpp"
#include "kinds/fields/laws.hpp"
#include "math/up.hpp"
#include "shapes/mass_distribution.hpp"

namespace keel::detail {
namespace {

// A field's volume, in a frame whose Y is the normal of its top face.
WaterBox boxOf(const World& world, const FieldDesc& field, const Eigen::Vector3d& origin) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  WaterBox box{Eigen::Vector3d::Constant(-kEndless), Eigen::Vector3d::Constant(kEndless),
               world.dimension == Dimension::Two};
  if (!field.volume) return box;

  const Pose pose = toSolverPose(field.volume->pose, world.dimension, world.si);
  const Eigen::Vector3d top = widen(nearestAxis(inverse(pose.rotation) * world.state.up));
  const Eigen::Vector3d depth = top.z() == 0 ? Eigen::Vector3d::UnitZ() : Eigen::Vector3d::UnitX();
  Eigen::Matrix3d upright;
  upright << top.cross(depth), top, depth;
  box.axes = matrixOf(pose.rotation) * upright;

  const Eigen::Vector3d middle = box.axes.transpose() * (widen(pose.position) - origin);
  const Eigen::Vector3d half =
      (upright.transpose() * widen(halfExtentsOf(field.volume->shape) * world.si.length))
          .cwiseAbs();
  for (int axis = 0; axis < (box.planar ? 2 : 3); ++axis) {
    box.low[axis] = middle[axis] - half[axis];
    box.high[axis] = middle[axis] + half[axis];
  }
  return box;
}

}  // namespace

Eigen::Matrix3d matrixOf(Quat rotation) {
  return Eigen::Quaterniond(rotation.w, rotation.x, rotation.y, rotation.z)
      .normalized()
      .toRotationMatrix();
}

Vec3 narrowed(const Eigen::Vector3d& v) {
  const Eigen::Vector3f finite = v.cwiseMax(-kFinite).cwiseMin(kFinite).cast<float>();
  return {finite.x(), finite.y(), finite.z()};
}

std::optional<Soaking> soakingOf(const World& world, const FieldDesc& field, const BodyRecord& body,
                                 const Pose& pose, std::span<const WaterBox> others) {
  if (!isWater(field) || !body.settings->enabled || !reaches(world.state, field.mask, body))
    return std::nullopt;
  const Eigen::Matrix3d bodyAxes = matrixOf(pose.rotation);
  const Eigen::Vector3d center = widen(body.mass->center);
  const WaterBox pool = boxOf(world, field, widen(pose.position) + bodyAxes * center);
  const Eigen::Matrix3d toPool = pool.axes.transpose() * bodyAxes;
  Submerged sum;
  for (const ColliderId id : body.colliders) {
    const ColliderSpec& spec = *world.state.colliders[id].spec;
    const Shape& geometry = spec.shape.solver.geometry;
    if (spec.desc.sensor || body.carries(id) || isHollow(geometry.type())) continue;
    const Bounds& bounds = spec.shape.bounds;
    addSubmerged(geometry, length(bounds.center()) + length(bounds.halfExtents()),
                 toPool * matrixOf(spec.offset.rotation),
                 toPool * (widen(spec.offset.position) - center), pool, others, sum);
  }
  if (!(sum.solid.size > 0)) return std::nullopt;
  const Eigen::Vector3d inPlace = Eigen::Vector3d::Zero();
  return Soaking{sum.solid.placed(pool.axes, inPlace),
                 sum.waterline.placed(pool.axes, inPlace),
                 pool.axes.col(1),
                 pool.high.y() - sum.lowest,
                 std::min(sum.solid.size / sum.whole, 1.0),
                 pool};
}

Immersion immersionOf(const World& world, const BodyRecord& body) {
  Immersion most;
  const Motion& motion = world.state.motionOf(body);
  Fields::table(world.state).forEach([&](const FieldRecord& field) {
    const std::optional<Soaking> wet = soakingOf(world, *field.desc, body, motion.frame());
    if (!wet) return;
    const auto fraction = static_cast<float>(wet->fraction);
    if (most.water && std::pair(-fraction, field.id) > std::pair(-most.fraction, most.water))
      return;
    most = {field.id, static_cast<float>(wet->depth) / world.si.length, fraction,
            (centerOf(body, motion) + narrowed(wet->solid.center())) / world.si.length};
  });
  return most;
}

}  // namespace keel::detail

keel::Immersion keel::RigidBodyView::immersion() const {
  using namespace detail;
  const World& world = worldOf(*this);
  const BodyRecord* body = lookUp(world, world.state.bodies, id(), "immersion", "body");
  return body != nullptr ? immersionOf(world, *body) : Immersion{};
}
