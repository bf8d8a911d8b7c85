// The end of each part of a walk: what the character stands on, if anything.
#include <algorithm>

#include "kinds/characters/touch.hpp"
#include "kinds/characters/walker.hpp"

namespace keel::detail {
namespace {

// A character still stands on ground that is this many skin widths too far below it.
constexpr float kStandingTolerance = 0.5F;

Touch asWedge(Touch touch, Vec3 normal) {
  touch.normal = touch.face = normal;
  touch.ground = touch.wedged = true;
  return touch;
}

}  // namespace

// Restores the skin gap, and snaps down by up to `reach` if that puts the character on the ground.
// `metGround` says that a sweep has just come down on some, which an overlap may take for a wall.
void Walker::snapToGround(const Surroundings& seen, float reach, bool metGround, Vec3 stride) {
  const float skin = spec_.skin;
  const float tolerance = feet_ == start_ ? kRestingTolerance * skin : kNegligible;
  const std::size_t firstHit = hits_.size();
  const Vec3 before = feet_;
  const Surroundings around = depenetrate(probe_, seen, tolerance);
  feet_ = around.feet;
  findOverlaps_ = false;
  const std::optional<Touch> step = std::exchange(ground_, std::nullopt);

  // A contact is a hit only if the character moved towards it, and it is not an edge that the next
  // move may climb.
  const auto isHarmless = [&](const Touch& touch) {
    return dot(velocity_, touch.normal) >= 0 || isLedge(touch);
  };
  hits_.erase(std::remove_if(hits_.begin() + static_cast<std::ptrdiff_t>(firstHit), hits_.end(),
                             isHarmless),
              hits_.end());
  for (Touch& touch : std::span(hits_).subspan(firstHit)) touch.distance = length(feet_ - start_);

  // The character can move down as far as every plane allows, within the margin of the overlap
  // query.
  float room = (kNearbySkins - 2) * skin;
  float lowest = kInfinity;
  const Touch* support = nullptr;
  bool onLedge = false;
  for (const Touch& touch : around.touches) {
    if (heightOf(touch.normal) <= 0) continue;
    const float drop = std::max(touch.gap - skin, 0.0F) / heightOf(touch.normal);
    if (heightOf(touch.normal) >= kMinGroundNormalUp) room = std::min(room, drop);
    const float flatness = skin * heightOf(touch.normal);  // The flatter of two supports wins.
    if (touch.ground && !isMovingOff(normalOfGround(touch)) && drop - flatness < lowest) {
      lowest = drop - flatness;
      support = &touch;
    }
    onLedge = onLedge || (!touch.ground && touch.gap <= 2 * skin && isLedge(touch));
  }
  room = std::min(room, reach + kStandingTolerance * skin);

  if (support != nullptr &&
      support->gap - room * heightOf(support->normal) <= (1 + kStandingTolerance) * skin) {
    ground_ = *support;
    if (room > tolerance) feet_ -= up_.axis * room;
  } else if (step && length(feet_ - before) <= skin) {
    ground_ = step;
  } else if (const std::optional<Touch> wedge = findWedge(around.touches)) {
    ground_ = wedge;
  } else if (reach > 0 || onLedge || metGround) {
    snapBySweep(reach, stride, tolerance);
  }
  if (!ground_ && wasHeldUp_ && !isMovingOff(up_.axis)) standInWedgeOfBodies();
  clipVelocity(firstHit, ground_.has_value());
}

// An overlap gives an edge's nearest face; only a downward sweep gives its top face. Ground that
// slopes away along `stride` is followed by as much further as it falls in that.
void Walker::snapBySweep(float reach, Vec3 stride, float tolerance) {
  constexpr float kSteepest = 3;  // a gradient
  reach += kStandingTolerance * spec_.skin;
  const float steepest = std::min(1 / spec_.minGroundNormalUp, kSteepest);
  const float beyond = stride == Vec3{} ? 0 : std::max(length(stride) * steepest, spec_.stepHeight);
  const std::optional<Touch> below = probe_.sweep(feet_, -up_.axis, reach + beyond);
  if (!below || !below->ground) return;
  const Vec3 normal = normalOfGround(*below);
  const float fall = std::max(dot(stride, normal), 0.0F) / heightOf(normal);
  if (isMovingOff(normal) ||
      (below->distance > reach + fall && !isOnStairs(below->distance, stride)))
    return;
  ground_ = below;
  if (below->distance > tolerance) feet_ -= up_.axis * below->distance;
}

// A drop is one of a flight of stairs if it could be climbed, and has another step before or after
// it.
bool Walker::isOnStairs(float drop, Vec3 stride) {
  constexpr float kLongestTread = 1.6F;  // in half widths of the character
  if (stride == Vec3{} || drop > spec_.stepHeight + spec_.skin) return false;
  const Vec3 along = normalized(stride);
  const float tread = kLongestTread * spec_.halfWidth;
  const std::optional<Touch> ahead =
      probe_.sweep(feet_ + along * tread, -up_.axis, drop + 3 * spec_.stepHeight);
  if (ahead && ahead->ground && ahead->distance > drop + spec_.snap / 2) return true;
  const std::optional<Touch> behind = probe_.sweep(feet_, -along, 2 * tread);
  return behind && probe_.isLow(behind->point, feet_) && !(behind->ground && isOnFace(*behind));
}

// One side of a wedge may be a body that is left to the step, such as an overhang. A character that
// had slid into that must lose its speed here, or the step would take it for a walk.
void Walker::standInWedgeOfBodies() {
  const std::span<const Touch> touches = probe_.overlapPassed(feet_, spec_.skin * 2);
  ground_ = findWedge(touches);
  const bool isWedged = ground_.has_value();
  if (!ground_) ground_ = findClamp(touches);
  if (!ground_ || groundPlane_) return;
  if (!isWedged) velocity_ = {};
  Vector<HalfSpace>& bounds = probe_.buffers().bounds;
  bounds.clear();
  for (const Touch& touch : touches) bounds.push_back({touch.normal});
  velocity_ = nearestWithin(bounds, velocity_).value_or(Vec3{});
}

// Steep slopes that together stop a fall are ground. Its normal is that of the groove between them.
std::optional<Touch> Walker::findWedge(std::span<const Touch> touches) const {
  if (touches.size() < 2 || spec_.topDown || isMovingOff(up_.axis)) return {};
  Vector<HalfSpace>& bounds = probe_.buffers().bounds;
  bounds.clear();
  const Touch* flattest = nullptr;
  for (const Touch& touch : touches) {
    if (!isBearing(touch)) continue;
    bounds.push_back({touch.normal});
    if (flattest == nullptr || heightOf(touch.normal - flattest->normal) > 0) flattest = &touch;
  }
  if (bounds.size() < 2) return {};
  const Vec3 normal = normalized(up_.axis + nearestWithin(bounds, -up_.axis).value_or(Vec3{}));
  if (!probe_.isWalkable(normal)) return {};
  return asWedge(*flattest, normal);
}

// A slope is ground while a body clamps the character to it, since friction then holds it there.
std::optional<Touch> Walker::findClamp(std::span<const Touch> touches) const {
  constexpr float kOpposed = -0.7F;  // the cosine between the two normals
  for (const Touch& slope : touches) {
    if (heightOf(slope.normal) < kMinGroundNormalUp || !isBearing(slope)) continue;
    const auto clamps = [&](const Touch& touch) {
      return dot(touch.normal, slope.normal) < kOpposed && isBearing(touch) &&
             probe_.bodyOf(touch).dynamic();
    };
    if (std::ranges::any_of(touches, clamps)) return asWedge(slope, up_.axis);
  }
  return {};
}

bool Walker::isBearing(const Touch& touch) const {
  return touch.gap <= (1 + kStandingTolerance) * spec_.skin;
}

}  // namespace keel::detail
