#include "modules/scene/transforms.hpp"

#include <fmt/format.h>

#include <cmath>

#include "math/bounds.hpp"

namespace keel::scene::detail {
namespace {

// The tolerance accepts a quaternion that was typed with two or three digits, as the world does.
constexpr float kUnitTolerance = 0.02F;

using keel::detail::isFinite;
using keel::detail::times;

Vec3 scaleAlong(Quat axes, Vec3 scale) {
  if (axes == Quat{} || (scale.x == scale.y && scale.y == scale.z)) return scale;
  const auto stretch = [&](Vec3 axis) { return length(times(scale, axes * axis)); };
  return {stretch({1, 0, 0}), stretch({0, 1, 0}), stretch({0, 0, 1})};
}

std::string faultOf(const Transform& transform) {
  const auto& [position, turn, scale] = transform;
  if (!isFinite(position)) {
    return fmt::format("position is ({}, {}, {}); it must be finite", position.x, position.y,
                       position.z);
  }
  const float squared = lengthSquared({turn.x, turn.y, turn.z}) + turn.w * turn.w;
  if (!(std::abs(squared - 1) <= kUnitTolerance)) {
    return fmt::format("rotation is ({}, {}, {}, {}); it must be a unit quaternion", turn.x, turn.y,
                       turn.z, turn.w);
  }
  if (isFinite(scale) && scale.x > 0 && scale.y > 0 && scale.z > 0) return {};
  return fmt::format("scale is ({}, {}, {}); it must be finite and above 0", scale.x, scale.y,
                     scale.z);
}

}  // namespace

Transform compose(const Transform& parent, const Transform& child) {
  return {parent.pose() * times(parent.scale, child.position),
          normalized(parent.rotation * child.rotation),
          times(scaleAlong(child.rotation, parent.scale), child.scale)};
}

Transform transformIn(const Record* ancestor, const Record& node) {
  if (&node == ancestor) return {};
  Transform transform = node.local;
  for (const Record* above = node.parent; above != ancestor; above = above->parent) {
    transform = compose(above->local, transform);
  }
  return transform;
}

void setHostPose(Tree& tree, Record& node, Pose pose) {
  tree.path.clear();
  for (const Record* above = node.parent; above != nullptr; above = above->parent) {
    tree.path.push_back(above);
  }
  for (; !tree.path.empty(); tree.path.pop_back()) {
    const auto& [position, rotation, scale] = tree.path.back()->local;
    const Vec3 within = inverse(rotation) * (pose.position - position);
    pose = {{within.x / scale.x, within.y / scale.y, within.z / scale.z},
            normalized(inverse(rotation) * pose.rotation)};
  }
  node.local.position = pose.position;
  node.local.rotation = pose.rotation;
}

Result<> checkTransform(const Tree& tree, const char* call, std::string_view name,
                        const char* field, const Transform& transform) {
  const std::string fault = faultOf(transform);
  if (fault.empty()) return {};
  return refuse(tree, ErrorCode::InvalidArgument, call, name, field + fault);
}

}  // namespace keel::scene::detail
