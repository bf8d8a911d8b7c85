// A move sweeps along the ground plane that the last move ended on, and that sweep also finds any
// initial overlap. An overlap query at the end restores the skin gap and finds the ground. At a
// walking pace in the open, that one query is enough.
#include "kinds/characters/walker.hpp"

#include <algorithm>

#include "kinds/characters/touch.hpp"

namespace keel::detail {
namespace {

constexpr int kMaxSlideIterations = 6;
constexpr float kMaxSubsteps = 64;

// A distance below this many metres is rounding error.
constexpr float kNegligible = 1e-6F;

// A character that has not moved stays exactly in place if its gap is wrong by less than this many
// skin widths.
constexpr float kRestingTolerance = 0.1F;

// A character still stands on ground that is this many skin widths too far below it.
constexpr float kStandingTolerance = 0.5F;

// Raises or lowers a horizontal motion onto the ground plane, keeping its Y at `lowest` or above.
Vec3 alongGroundPlane(Vec3 motion, Vec3 groundPlane, float lowest) {
  return {motion.x, std::max(lowest, -dot(motion, groundPlane) / groundPlane.y), motion.z};
}

}  // namespace

Walker::Walker(Probe& probe, Vec3 feet, std::optional<Vec3> groundPlane)
    : probe_(probe),
      spec_(probe.spec()),
      hits_(probe.buffers().hits),
      start_(feet),
      feet_(feet),
      groundPlane_(groundPlane) {
  hits_.clear();
}

void Walker::ride(Vec3 shift) {
  feet_ = slide(feet_, shift, {}, 0).feet;
  findOverlaps_ = true;  // Platform motion was swept without the ground.
}

// A long move is split into substeps, since each substep climbs one step and snaps down once.
void Walker::walk(Vec3 velocity, float dt, bool snap) {
  const float halfWidth = probe_.bounds().halfExtents().x;
  const Vec3 across = horizontal(velocity) * dt;
  velocity_ = velocity;
  if (lengthSquared(across) <= halfWidth * halfWidth) return walkSubstep(dt, snap);
  const float substeps = std::min(std::ceil(length(across) / halfWidth), kMaxSubsteps);
  for (int left = static_cast<int>(substeps); left > 0; --left) walkSubstep(dt / substeps, snap);
}

void Walker::walkSubstep(float dt, bool snap) {
  const Vec3 from = feet_;
  const Vec3 wanted = velocity_ * dt;
  const std::size_t firstHit = hits_.size();
  if (groundPlane_ && isMovingOff(*groundPlane_)) groundPlane_.reset();
  const bool wasGrounded = groundPlane_.has_value();
  const float snapping = wasGrounded && snap ? spec_.snap : 0;

  ground_.reset();
  const std::optional<Surroundings> direct = moveIfClear(wanted, snapping);
  Slide path =
      direct ? Slide{direct->feet, groundPlane_} : slide(from, wanted, groundPlane_, snapping);
  const bool climbed = path.riser && stepUp(path);
  feet_ = path.feet;
  clipVelocity(firstHit, path.groundPlane.has_value());

  // Following a slope or an edge past its top lifts the character, which must not count against the
  // snap distance.
  const float lifted =
      path.groundPlane && !climbed ? feet_.y - from.y - std::max(wanted.y, 0.0F) : 0;
  snapToGround(direct ? *direct : findNearby(probe_, feet_), snapping + std::max(lifted, 0.0F));

  // The slide left out the downward motion, assuming ground. If there is none, apply that motion
  // now.
  const float remainingFall = wanted.y - std::min(feet_.y - from.y, 0.0F);
  if (!ground_ && wasGrounded && remainingFall < 0) {
    const std::size_t firstInFall = hits_.size();
    feet_ = slide(feet_, kUp * remainingFall, {}, 0).feet;
    clipVelocity(firstInFall, false);
    snapToGround(findNearby(probe_, feet_), snapping);
  }

  groundPlane_.reset();
  if (!ground_) return;
  groundPlane_ = groundPlaneOf(*ground_);
  ground_->face = normalOfGround(*ground_);
  if (velocity_.y >= 0) return;
  velocity_.y = 0;
  hits_.push_back(*ground_);
  hits_.back().distance = length(feet_ - start_);
}

// Returns `wanted` clipped against the hits from `firstHit` on. Steep slopes stop horizontal motion
// as walls would, so that none of it turns into a climb. Ground changes only the vertical part, so
// that gravity causes no drift and slopes cost no speed.
Vec3 Walker::clipMotion(Vec3 wanted, std::size_t firstHit, std::optional<Vec3> groundPlane,
                        float snap) const {
  const std::span<const Touch> contacts = std::span(hits_).subspan(firstHit);
  std::vector<HalfSpace>& bounds = probe_.buffers().bounds;
  bounds.clear();
  for (const Touch& touch : contacts) {
    const bool isFloor = touch.ground && probe_.isWalkable(touch.normal);
    const bool isRoof = touch.normal.y < 0 &&
                        (!groundPlane || length(horizontal(touch.normal)) < kMinGroundNormalUp);
    if (!isFloor && !isRoof) bounds.push_back({normalized(horizontal(touch.normal))});
  }
  Vec3 motion = nearestWithin(bounds, horizontal(wanted)).value_or(Vec3{});
  motion = groundPlane ? alongGroundPlane(motion, *groundPlane, wanted.y - snap)
                       : motion + kUp * wanted.y;

  bounds.clear();
  for (const Touch& touch : contacts) bounds.push_back({touch.normal});
  return nearestWithin(bounds, motion).value_or(Vec3{});
}

void Walker::clipVelocity(std::size_t firstHit, bool onGround) {
  if (firstHit == hits_.size()) return;
  if (!onGround) {
    velocity_ = clipMotion(velocity_, firstHit, {}, 0);
    return;
  }

  // Downward velocity is removed at the end of the move, once the floor is known to be there.
  const auto isOverhead = [](const Touch& touch) { return touch.normal.y <= -kMinGroundNormalUp; };
  std::vector<HalfSpace>& bounds = probe_.buffers().bounds;
  bounds.clear();
  for (const Touch& touch : std::span(hits_).subspan(firstHit)) {
    if (isOverhead(touch)) velocity_.y = std::min(velocity_.y, 0.0F);
    if (!touch.ground && length(horizontal(touch.normal)) >= kMinGroundNormalUp)
      bounds.push_back({normalized(horizontal(touch.normal))});
  }
  velocity_ = nearestWithin(bounds, horizontal(velocity_)).value_or(Vec3{}) + kUp * velocity_.y;
}

// The fast path: returns the surroundings at the end of the motion, if one overlap query there
// proves the path clear. Each piece lies behind a plane, so a path that starts and ends in front of
// every plane is clear. The plane of a crossed seam tilts towards the start, so the start may be a
// skin width behind it, and the path must be short.
std::optional<Surroundings> Walker::moveIfClear(Vec3 wanted, float snap) {
  if (!groundPlane_) return {};
  const float skin = spec_.skin;
  const Vec3 motion = alongGroundPlane(horizontal(wanted), *groundPlane_, wanted.y - snap);
  const float distance = length(motion);
  const Vec3 half = probe_.bounds().halfExtents();
  const float size = std::min(half.x, half.y);
  if (distance < kNegligible || distance > size / 2 || distance * distance > 4 * size * skin)
    return {};

  const Surroundings end = findNearby(probe_, feet_ + motion, distance + skin);
  const auto isClear = [&](const Touch& touch) {
    const bool isFloor = touch.ground && probe_.isWalkable(touch.normal);
    return touch.gap > (isFloor ? 0 : (1 - kRestingTolerance) * skin) &&
           touch.gap - dot(motion, touch.normal) > -skin;
  };
  if (probe_.passedOneWay() || !std::ranges::all_of(end.touches, isClear)) return {};
  return end;
}

Walker::Slide Walker::slide(Vec3 from, Vec3 wanted, std::optional<Vec3> groundPlane, float snap) {
  Slide path{from, groundPlane};
  const std::size_t firstHit = hits_.size();
  for (int round = 0; round < kMaxSlideIterations; ++round) {
    const Vec3 motion = clipMotion(wanted, firstHit, path.groundPlane, snap);
    const float distance = length(motion);
    if (distance < kNegligible) break;

    const Vec3 direction = motion / distance;
    std::optional<Touch> hit =
        probe_.sweep(path.feet, direction, distance, std::exchange(findOverlaps_, false));
    if (!hit) {
      path.feet += motion;
      break;
    }
    if (hit->gap < 0) {
      path.feet = depenetrate(probe_, findNearby(probe_, path.feet), 0).feet;
      hits_.resize(firstHit);
      continue;
    }

    path.feet += direction * hit->distance;
    wanted *= 1 - hit->distance / distance;
    if (hit->ground && !isMovingOff(normalOfGround(*hit))) path.groundPlane = groundPlaneOf(*hit);
    if (path.groundPlane) noteRiser(path, *hit, wanted);
    hit->distance = length(path.feet - start_);
    hits_.push_back(*hit);
  }
  return path;
}

// Records a hit that may be a step's riser. Among several, the lowest is the likeliest to be a
// step.
void Walker::noteRiser(Slide& path, const Touch& touch, Vec3 remaining) const {
  if ((touch.ground && probe_.isWalkable(touch.normal)) || !probe_.isLow(touch.point, path.feet) ||
      dot(horizontal(remaining), touch.normal) >= 0) {
    return;
  }
  if (!path.riser) {
    path.riser = {touch, path.feet, horizontal(remaining), hits_.size()};
  } else if (touch.point.y < path.riser->touch.point.y) {
    path.riser->touch = touch;
  }
}

// Tries to step up. A slow character must be brought at least over the edge, or it would come down
// in front of it. If the riser leans back, the edge is further off.
bool Walker::stepUp(Slide& path) {
  const Riser& riser = *path.riser;
  const Touch& touch = riser.touch;
  const bool onEdge = touch.normal.y >= kMinGroundNormalUp && !isOnFace(touch);
  const bool leans = touch.normal.y >= kMinGroundNormalUp && isOnFace(touch);
  std::optional<Vec3> top = stepOver(riser, onEdge ? 0 : 2 * spec_.skin, path.feet);
  if (!top && leans) {
    const float rest = spec_.stepHeight - (touch.point.y - riser.feet.y);
    const float run = rest * touch.normal.y / length(horizontal(touch.normal));
    top = stepOver(riser, 2 * spec_.skin + run, path.feet);
  }
  if (!top && onEdge) top = stepOver(riser, 2 * spec_.skin, path.feet);
  if (top) path.feet = *top;
  return top.has_value();
}

// Sweeps up, forward and down. On success, the hits of these sweeps replace those from the riser
// on.
std::optional<Vec3> Walker::stepOver(const Riser& riser, float minForward, Vec3 blockedAt) {
  const Vec3 into = -normalized(horizontal(riser.touch.normal));
  const Vec3 forward =
      riser.remaining + into * std::max(minForward - dot(riser.remaining, into), 0.0F);
  const Vec3 lost = horizontal(riser.feet + forward - blockedAt);

  const std::optional<Touch> ceiling = probe_.sweep(riser.feet, kUp, spec_.stepHeight);
  const float rise = ceiling ? ceiling->distance : spec_.stepHeight;
  if (rise < kNegligible) return {};

  const auto slidHits = static_cast<std::ptrdiff_t>(hits_.size());
  const Vec3 above = slide(riser.feet + kUp * rise, forward, kUp, 0).feet;
  const bool gains = dot(above - blockedAt, lost) > lengthSquared(lost) / 100;
  const std::optional<Touch> landing =
      gains ? probe_.sweep(above, -kUp, above.y - riser.feet.y + spec_.snap) : std::nullopt;
  if (!landing || !landing->ground || !probe_.isLow(landing->point, riser.feet)) {
    hits_.erase(hits_.begin() + slidHits, hits_.end());
    return {};
  }
  hits_.erase(hits_.begin() + static_cast<std::ptrdiff_t>(riser.earlierHits),
              hits_.begin() + slidHits);
  ground_ = landing;
  return above - kUp * landing->distance;
}

// Restores the skin gap, and snaps down by up to `reach` if that puts the character on the ground.
void Walker::snapToGround(const Surroundings& seen, float reach) {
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
    if (touch.normal.y <= 0) continue;
    const float drop = std::max(touch.gap - skin, 0.0F) / touch.normal.y;
    if (touch.normal.y >= kMinGroundNormalUp) room = std::min(room, drop);
    const float flatness = skin * touch.normal.y;  // The flatter of two supports wins.
    if (touch.ground && !isMovingOff(normalOfGround(touch)) && drop - flatness < lowest) {
      lowest = drop - flatness;
      support = &touch;
    }
    onLedge = onLedge || (!touch.ground && touch.gap <= 2 * skin && isLedge(touch));
  }
  room = std::min(room, reach + kStandingTolerance * skin);

  if (support != nullptr &&
      support->gap - room * support->normal.y <= (1 + kStandingTolerance) * skin) {
    ground_ = *support;
    if (room > tolerance) feet_.y -= room;
  } else if (step && length(feet_ - before) <= skin) {
    ground_ = step;
  } else if (reach > 0 || onLedge) {
    // An overlap gives an edge's nearest face; only a downward sweep gives its top face.
    const std::optional<Touch> below = probe_.sweep(feet_, -kUp, reach + kStandingTolerance * skin);
    if (below && below->ground && !isMovingOff(normalOfGround(*below))) {
      ground_ = below;
      if (below->distance > tolerance) feet_.y -= below->distance;
    }
  }
  clipVelocity(firstHit, ground_.has_value());
}

bool Walker::isLedge(const Touch& touch) const {
  return touch.normal.y >= kMinGroundNormalUp && !isOnFace(touch) &&
         probe_.isLow(touch.point, feet_);
}

bool Walker::isMovingOff(Vec3 normal) const {
  constexpr float kMinJumpSine = 0.01F;  // A velocity along a slope is not a jump.
  return velocity_.y > 0 && dot(velocity_, normal) > kMinJumpSine * length(velocity_);
}

Vec3 Walker::normalOfGround(const Touch& touch) const {
  return probe_.isWalkable(touch.face) ? touch.face : touch.normal;
}

// Returns the normal of the plane to walk along. From an edge that the character hangs on by its
// side, that plane is horizontal.
Vec3 Walker::groundPlaneOf(const Touch& touch) const {
  return probe_.isWalkable(touch.normal) ? touch.normal : kUp;
}

}  // namespace keel::detail
