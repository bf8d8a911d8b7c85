#include "jolt/internals/contact_slop.hpp"

#include <algorithm>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include "jolt/common/capacity.hpp"
#include "jolt/internals/members.hpp"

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

JPH::JobHandle ContactSlop::CreateJob(const char* name, JPH::ColorArg color,
                                      const JobFunction& function, JPH::uint32 dependencies) {
  if (std::string_view(name) != "ResolveCCDContacts")
    return jobs_.CreateJob(name, color, function, dependencies);

  delayedJob_ = function;  // a lambda that held it would be too large to keep without allocating
  const auto loosenFirst = [this] {
    loosenContacts();
    delayedJob_();
  };
  return jobs_.CreateJob(name, color, loosenFirst, dependencies);
}

void ContactSlop::loosenContacts() {
  JPH::ContactConstraintManager& manager = system_.*kContactManager;
  const std::span contacts(manager.*kContactConstraints, manager.GetNumConstraints());
  points_.clear();
  if (kPointsPerContact * contacts.size() > points_.capacity()) makeRoom(2 * contacts.size());

  for (auto& contact : contacts) {
    const JPH::Body& a = *contact.mBody1;
    const JPH::Body& b = *contact.mBody2;
    const float slop = std::min(slopOf(a), slopOf(b));
    if (kAim * slop <= kLeastSlop) continue;

    // A point is kept in the frame of each body, so the normal is taken into those.
    const JPH::Vec3 normal = contact.GetWorldSpaceNormal();
    const JPH::Vec3 inA = a.GetRotation().InverseRotate(normal);
    const JPH::Vec3 inB = b.GetRotation().InverseRotate(normal);
    const float centers = normal.Dot(a.GetCenterOfMassPosition() - b.GetCenterOfMassPosition());
    for (auto& point : contact.mContactPoints) {
      using Cached = std::remove_pointer_t<decltype(point.mContactPoint)>;
      static_assert(sizeof(Cached) == sizeof(PointStorage) &&
                    alignof(Cached) == alignof(PointStorage));
      const JPH::Vec3 onA = JPH::Vec3::sLoadFloat3Unsafe(point.mContactPoint->mPosition1);
      const JPH::Vec3 onB = JPH::Vec3::sLoadFloat3Unsafe(point.mContactPoint->mPosition2);
      const float depth = centers + inA.Dot(onA) - inB.Dot(onB);
      const float allowed = depth > slop ? kAim * slop : slop;
      point.mContactPoint = new (&points_.emplace_back()) Cached(*point.mContactPoint);
      (onB + inB * (allowed - kLeastSlop)).StoreFloat3(&point.mContactPoint->mPosition2);
    }
  }
}

}  // namespace keel::jolt
