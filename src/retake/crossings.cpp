#include "retake/crossings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "math/scalar.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

void Crossings::placeAhead(float seconds) {
  ahead_.clear();
  for (const Participant& each : group_->all()) ahead_.push_back(each.flight.after(seconds));
}

// The plane goes with the other body. If that turns, a plane that keeps its normal may do better.
float Crossings::clearanceAhead(const Plane& plane) const {
  const Encounter& met = *plane.encounter;
  const Flight& other = (*group_)[met.other].flight;
  const Pose pose = ahead_[met.own] * met.ownCollider->spec->offset;
  const Pose& otherAhead = ahead_[met.other];
  if (other.angular == Vec3{})
    return clearanceOf(plane.own, pose, met.point + (otherAhead.position - other.pose.position),
                       met.normal);

  const auto topAt = [&](const Pose& body) {
    const Pose placed = body * met.otherCollider->spec->offset;
    return placed.position + met.normal * plane.other.extent(placed, met.normal);
  };
  const Pose move = otherAhead * inverse(other.pose);
  return std::max(clearanceOf(plane.own, pose, move * met.point, move.rotation * met.normal),
                  clearanceOf(plane.own, pose, topAt(otherAhead), met.normal));
}

Crossings::Plane Crossings::planeOf(const Encounter& met, float seconds) const {
  constexpr float kMostSinking = 0.01F;
  const float sinking = checking_ ? met.give : std::min(met.thickness / 4, kMostSinking);

  // A collider that is already deep may go only a little deeper.
  const float more =
      checking_ || met.gap < -met.thickness / 2 ? std::min(met.thickness / 50, sinking) : sinking;
  Plane plane{&met, ownPieceOf(met), otherPieceOf(met), std::min(-sinking, met.clearance - more),
              met.clearance > met.touchingGap ? -met.touchingGap / 4 : met.clearance - more / 2};

  // Between two samples, an arc dips below its chord by its radius times an eighth of its angle
  // squared.
  float room = met.clearance - plane.floor;
  for (const auto& [index, collider] :
       {std::pair(met.own, met.ownCollider), {met.other, met.otherCollider}}) {
    const Participant& body = (*group_)[index];
    if (body.flight.angular == Vec3{}) continue;
    const float swing = Sway(*collider->spec, body.flight, seconds).swing;
    room -= index == met.own ? swing : kInfinity;
    if (swing > sinking / 2)
      plane.stride =
          std::min(plane.stride, std::sqrt(2 * sinking / body.reach) / sizeOf(body.flight.angular));
  }
  const float closing =
      dot((*group_)[met.other].flight.linear - (*group_)[met.own].flight.linear, met.normal);
  plane.safeUntil = room <= 0 ? 0 : closing > 0 ? room / closing : kInfinity;
  return plane;
}

Crossing Crossings::first(Group& group, std::span<const Encounter> encounters, float seconds,
                          bool checking) {
  constexpr int kMostSamples = 64;
  group_ = &group;
  checking_ = checking;
  planes_.clear();
  float ahead = seconds;
  float stride = seconds;
  for (const Encounter& each : encounters) {
    if (each.flush || !each.guarded) continue;
    const Plane plane = planeOf(each, seconds);
    if (plane.safeUntil >= seconds) continue;
    planes_.push_back(plane);
    ahead = std::min(ahead, plane.safeUntil);
    stride = std::min(stride, plane.stride);
  }
  for (int sample = 0; sample < kMostSamples && ahead < seconds; ++sample) {
    const float before = std::exchange(ahead, std::min(ahead + stride, seconds));
    placeAhead(ahead);
    const auto holds = [this](const Plane& plane) { return clearanceAhead(plane) >= plane.floor; };
    if (std::ranges::all_of(planes_, holds)) continue;
    std::erase_if(planes_, holds);
    return checking_ ? Crossing{ahead, planes_.front().encounter} : meetingBetween(before, ahead);
  }
  return {ahead};
}

// Finds when the first of `planes_` is met, by false position, which is exact for a straight
// flight.
Crossing Crossings::meetingBetween(float from, float to) {
  constexpr int kMostRounds = 20;
  Crossing found;
  const auto leastAt = [&](float ahead) {
    placeAhead(found.seconds = ahead);
    float least = kInfinity;
    for (const Plane& plane : planes_) {
      const float left = clearanceAhead(plane) - plane.stop;
      if (found.encounter == nullptr || left < least) found.encounter = plane.encounter;
      least = std::min(least, left);
    }
    return least;
  };
  std::array times{from, to};
  std::array lefts{leastAt(from), leastAt(to)};
  if (lefts[0] <= 0) {  // it was met earlier, though not yet crossed
    times = {0, from};
    lefts = {leastAt(0), lefts[0]};
  }
  for (int round = 0; round < kMostRounds; ++round) {
    const float share = round % 3 == 2 ? 0.5F : lefts[0] / (lefts[0] - lefts[1]);
    const float left = leastAt(blend(times[0], times[1], share >= 0 && share <= 1 ? share : 0.5F));
    if (std::abs(left) <= found.encounter->touchingGap / 4) break;
    times[left > 0 ? 0 : 1] = found.seconds;
    lefts[left > 0 ? 0 : 1] = left;
  }
  return found;
}

}  // namespace keel::detail
