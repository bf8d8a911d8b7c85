#include "jolt/internals/contact_slop.hpp"

#include <algorithm>
#include <utility>

#include "jolt/common/capacity.hpp"
#include "jolt/internals/solver_contacts.hpp"

namespace keel::jolt {
namespace {

constexpr std::size_t kPointsPerContact = JPH::ContactConstraintManager::MaxContactPoints;

// A body may sink by this share of its thickness, and no body by more than a crate of 1 m.
constexpr float kSlopPerThickness = 0.008F;
constexpr float kMostSlop = 0.008F;

// A point that is deeper than its slop is pushed out towards this share of it. Jolt closes only a
// part of the distance in each step, so a point that aimed at the slop itself would never arrive.
constexpr float kAim = 0.75F;

float slopOf(const JPH::Body& body) {
  if (!body.IsDynamic()) return kMostSlop;
  return std::min(kMostSlop, kSlopPerThickness * 2 * body.GetShape()->GetInnerRadius());
}

}  // namespace

void ContactSlop::makeRoom(std::size_t contacts) { points_.reserve(kPointsPerContact * contacts); }

void ContactSlop::shrinkToFit() { release(points_); }

void ContactSlop::loosen(JPH::ContactConstraintManager& manager) {
  const JPH::uint32 count = manager.GetNumConstraints();
  points_.clear();
  if (kPointsPerContact * count > points_.capacity()) makeRoom(std::size_t{2} * count);
  loose_ = true;

  for (JPH::uint32 index = 0; index < count; ++index) {
    auto& contact = contactAt(manager, index);
    const JPH::Body& a = *contact.mBody1;
    const JPH::Body& b = *contact.mBody2;
    const float slop = std::min(slopOf(a), slopOf(b));
    if (kAim * slop <= kLeastSlop) continue;

    // A point is kept in the frame of each body, so the normal is taken into those.
    const JPH::Vec3 normal = contact.GetWorldSpaceNormal();
    const JPH::Vec3 inA = a.GetRotation().InverseRotate(normal);
    const JPH::Vec3 inB = b.GetRotation().InverseRotate(normal);
    const float centers = normal.Dot(a.GetCenterOfMassPosition() - b.GetCenterOfMassPosition());
    forEachCachedPoint(manager, contact, [&](auto& point) {
      const JPH::Vec3 onA = JPH::Vec3::sLoadFloat3Unsafe(point.mPosition1);
      const JPH::Vec3 onB = JPH::Vec3::sLoadFloat3Unsafe(point.mPosition2);
      const float depth = centers + inA.Dot(onA) - inB.Dot(onB);
      const float allowed = depth > slop ? kAim * slop : slop;
      points_.push_back({&point.mPosition2, point.mPosition2});
      (onB + inB * (allowed - kLeastSlop)).StoreFloat3(&point.mPosition2);
    });
  }
}

void ContactSlop::restore() {
  if (!std::exchange(loose_, false)) return;
  for (const MovedPoint& point : points_) *point.place = point.truth;
}

}  // namespace keel::jolt
