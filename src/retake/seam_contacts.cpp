#include "retake/seam_contacts.hpp"

#include <algorithm>

#include "math/unit_pose.hpp"
#include "proximity/shape_pair.hpp"
#include "shapes/seams.hpp"

namespace keel::detail {
namespace {

// One collider of a contact, with the point on it and the normal out of it in world space.
struct TouchedSolid {
  const PreparedShape& shape;
  Pose pose;
  Vec3 point, normal;

  std::optional<FacesNear> seam() const {
    if (!isConcave(shape.solver.geometry)) return std::nullopt;
    const FacesNear faces(shape, inverse(pose) * point);
    return faces.isOnSeam(inverse(pose.rotation) * normal) ? std::optional(faces) : std::nullopt;
  }
};

}  // namespace

void checkSeams(SolvedStep& step, Vector<Fault>& faults) {
  const State& state = step.world().state;
  const Vector<TouchingPair>& touching = step.world().scratch.output.touching;
  for (std::size_t index = 0; index < touching.size(); ++index) {
    const ColliderRecord& a = state.colliders[touching[index].a];
    const ColliderRecord& b = state.colliders[touching[index].b];
    if (!isConcave(a.spec->shape.solver.geometry) && !isConcave(b.spec->shape.solver.geometry))
      continue;
    const auto isOnSeam = [&](const ColliderRecord& collider, Vec3 point, Vec3 normal) {
      const Pose pose = unitPose(step.startOf(collider.body).pose) * collider.spec->offset;
      return TouchedSolid{collider.spec->shape, pose, point, normal}.seam().has_value();
    };
    if (std::ranges::none_of(step.locate(index), [&](const ContactPoint& at) {
          return isOnSeam(a, at.pointOnA, at.normal) || isOnSeam(b, at.pointOnB, -at.normal);
        }))
      continue;
    for (const BodyId body : {a.body, b.body}) {
      const BodyMotion* end = state.bodies[body].dynamic() ? step.endOf(body) : nullptr;
      if (end == nullptr || end->sleeping) continue;
      constexpr float kSliding = 0.2F;  // metres a second
      faults.push_back(
          {Fault::Kind::Path, body, sizeOf(step.startOf(body).linearVelocity) < kSliding});
    }
  }
}

void Seams::turnOff(Group& group, Encounter& met) {
  constexpr float kMostSunk = 0.02F;  // metres by which a true face may be deeper than the seam
  const TouchedSolid own{met.ownCollider->spec->shape,
                         group[met.own].flight.pose * met.ownCollider->spec->offset,
                         met.point + met.normal * met.gap, -met.normal};
  const TouchedSolid other{met.otherCollider->spec->shape,
                           group[met.other].flight.pose * met.otherCollider->spec->offset,
                           met.point, met.normal};
  const std::array seams{other.seam(), own.seam()};
  if (!seams[0] && !seams[1]) return;

  const auto topAlong = [&](Vec3 normal) {
    return other.pose.position + normal * otherPieceOf(met).extent(other.pose, normal);
  };
  float widest = -kInfinity;
  Vec3 best;
  const auto offer = [&](Vec3 normal) {
    const float gap = clearanceOf(ownPieceOf(met), own.pose, topAlong(normal), normal);
    if (gap > widest) best = normal;
    widest = std::max(widest, gap);
  };
  for (const Vec3 normal : seams[0] ? seams[0]->exposed() : std::span<const Vec3>())
    offer(other.pose.rotation * normal);
  for (const Vec3 normal : seams[1] ? seams[1]->exposed() : std::span<const Vec3>())
    offer(own.pose.rotation * -normal);

  if (widest >= std::min(met.gap, 0.0F) - kMostSunk) {
    // Pieces that are apart may reach past each other's face, but there is nothing to push out of.
    met.gap = met.gap > 0 ? std::max(widest, 0.0F) : widest;
    met.point += best * (dot(topAlong(best) - met.point, best) + widest - met.gap);
    met.normal = best;
  } else if (met.gap < -kMostSunk / 4) {
    leaveSolid(group, met);
  }
}

// The search is slow, so its answer serves every piece of the two colliders for the whole step.
void Seams::leaveSolid(Group& group, Encounter& met) {
  const ColliderRecord& own = *met.ownCollider;
  const ColliderRecord& other = *met.otherCollider;
  const Pose ownPose = group[met.own].flight.pose * own.spec->offset;
  const Pose otherPose = group[met.other].flight.pose * other.spec->offset;
  const Vec3 origin = inverse(otherPose) * ownPose.position;
  auto exit = std::ranges::find_if(
      exits_, [&](const Exit& each) { return each.own == own.id && each.other == other.id; });
  if (exit == exits_.end()) {
    const ShapePair pair(other.spec->shape, otherPose, own.spec->shape, ownPose,
                         group.world().dimension == Dimension::Two);
    const Precise way = findWayOut(pair).value_or(Precise{});
    const Vec3 normal = inverse(otherPose.rotation) * toFloats(unitOf(pair.outer().rotate(way)));
    exit = exits_.insert(
        exit, {own.id, other.id, normal, dot(origin, normal) + static_cast<float>(way.length())});
  }
  if (exit->normal == Vec3{}) return;
  met.normal = otherPose.rotation * exit->normal;
  met.gap = std::min(dot(origin, exit->normal) - exit->level, 0.0F);
}

}  // namespace keel::detail
