// A move sweeps along the ground plane that the last move ended on, and that sweep also finds any
// initial overlap. An overlap query at the end restores the skin gap and finds the ground. At a
// walking pace in the open, that one query is enough.
#include "kinds/characters/walker.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/characters/touch.hpp"

namespace keel::detail {
namespace {

constexpr int kMaxSlideIterations = 6;
constexpr float kMaxSubsteps = 64;

// A move goes along a riser, and not up it, if the cosine of its approach is below this.
constexpr float kMinClimbApproach = 0.003F;

}  // namespace

Walker::Walker(Probe& probe, Vec3 feet, std::optional<Vec3> groundPlane)
    : probe_(probe),
      spec_(probe.spec()),
      up_(probe.up()),
      hits_(probe.buffers().hits),
      start_(feet),
      feet_(feet),
      groundPlane_(groundPlane),
      wasHeldUp_(groundPlane.has_value()) {
  hits_.clear();
}

void Walker::restart() {
  feet_ = start_;
  groundPlane_.reset();
  ground_.reset();
  hits_.clear();
  findOverlaps_ = true;
  probe_.setSlope({});
}

void Walker::resumeFall(Vec3 velocity, Vec3 knockback) {
  lastVelocity_ = velocity + knockback;
  wasHeldUp_ = std::abs(heightOf(lastVelocity_)) < heightOf(knockback) / 10;
}

void Walker::ride(Vec3 shift) {
  feet_ = slide(feet_, shift, {}, 0).feet;
  findOverlaps_ = true;  // Platform motion was swept without the ground.
}

// A long move is split into substeps, since each substep climbs one step and snaps down once.
void Walker::walk(Vec3 velocity, float dt, bool snap) {
  const float halfWidth = spec_.halfWidth;
  const Vec3 across = horizontal(velocity) * dt;
  velocity_ = velocity;
  if (lengthSquared(across) <= halfWidth * halfWidth) return walkSubstep(dt, snap);
  const float substeps = std::min(std::ceil(length(across) / halfWidth), kMaxSubsteps);
  for (int left = static_cast<int>(substeps); left > 0; --left) walkSubstep(dt / substeps, snap);
}

void Walker::shove(Vec3 shift) {
  const Vec3 kept = velocity_;
  walk(shift, 1, true);
  velocity_ = kept;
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
  bool climbed = path.riser && stepUp(path);
  Surroundings around = direct ? *direct : findNearby(probe_, path.feet);
  if (const std::optional<Riser> grazed =
          path.groundPlane && !path.riser ? findGrazedRiser(around, wanted) : std::nullopt) {
    Slide retry{grazed->feet, path.groundPlane, grazed};
    climbed = stepUp(retry);
    if (climbed) path = retry;
    around = findNearby(probe_, path.feet);
  }
  feet_ = path.feet;
  clipVelocity(firstHit, path.groundPlane.has_value());

  // Following a slope or an edge past its top lifts the character, which must not count against the
  // snap distance.
  const float lifted =
      path.groundPlane && !climbed ? heightOf(feet_ - from) - std::max(heightOf(wanted), 0.0F) : 0;
  snapToGround(around, snapping + std::max(lifted, 0.0F), path.groundPlane && !wasGrounded,
               snapping > 0 ? horizontal(feet_ - from) : Vec3{});

  // The slide left out the downward motion, assuming ground. If there is none, apply that motion
  // now.
  const float remainingFall = heightOf(wanted) - std::min(heightOf(feet_ - from), 0.0F);
  if (!ground_ && wasGrounded && remainingFall < 0) {
    const std::size_t firstInFall = hits_.size();
    const Slide fall = slide(feet_, up_.axis * remainingFall, {}, 0);
    feet_ = fall.feet;
    clipVelocity(firstInFall, false);
    snapToGround(findNearby(probe_, feet_), snapping, fall.groundPlane.has_value());
  }

  groundPlane_.reset();
  probe_.setSlope(ground_ ? normalOfGround(*ground_) : Vec3{});
  if (!ground_) return;
  groundPlane_ = groundPlaneOf(*ground_);
  ground_->face = normalOfGround(*ground_);
  if (heightOf(velocity_) >= 0) return;
  velocity_ = horizontal(velocity_);
  hits_.push_back(*ground_);
  hits_.back().distance = length(feet_ - start_);
}

// Returns `wanted` clipped against the hits from `firstHit` on. Steep slopes stop horizontal motion
// as walls would, so that none of it turns into a climb. Ground changes only the vertical part, so
// that gravity causes no drift and slopes cost no speed.
Vec3 Walker::clipMotion(Vec3 wanted, std::size_t firstHit, std::optional<Vec3> groundPlane,
                        float snap) const {
  const std::span<const Touch> contacts = std::span(hits_).subspan(firstHit);
  Vector<HalfSpace>& bounds = probe_.buffers().bounds;
  bounds.clear();
  for (const Touch& touch : contacts) {
    const bool isFloor = touch.ground && probe_.isWalkable(touch.normal);
    const bool isRoof = heightOf(touch.normal) < 0 &&
                        (!groundPlane || length(horizontal(touch.normal)) < kMinGroundNormalUp);
    if (isFloor || isRoof) continue;
    const float run = groundPlane ? 0 : runOffSlope(touch.normal) * -heightOf(wanted);
    bounds.push_back({normalized(horizontal(touch.normal)), run});
  }
  Vec3 motion = nearestWithin(bounds, horizontal(wanted)).value_or(Vec3{});
  motion = groundPlane ? alongGroundPlane(motion, *groundPlane, heightOf(wanted) - snap)
                       : motion + up_.axis * heightOf(wanted);

  bounds.clear();
  for (const Touch& touch : contacts) bounds.push_back({touch.normal});
  return nearestWithin(bounds, motion).value_or(Vec3{});
}

// Returns how far a sliding character goes out from a steep slope for each metre that it falls.
// Games set the horizontal velocity afresh in each tick, so the last move's is kept for them.
// Otherwise each tick's clip would cost it a share of its fall, and it would only creep down.
float Walker::runOffSlope(Vec3 normal) const {
  const Vec3 out = horizontal(normal);
  const float fall = -heightOf(velocity_);
  const float speed = dot(lastVelocity_, normalized(out));
  if (fall <= 0 || speed <= 0 || heightOf(normal) <= 0) return 0;
  return std::min(speed / fall, heightOf(normal) / length(out));
}

void Walker::clipVelocity(std::size_t firstHit, bool onGround) {
  if (firstHit == hits_.size()) return;
  if (!onGround) {
    velocity_ = clipMotion(velocity_, firstHit, {}, 0);
    return;
  }

  // Downward velocity is removed at the end of the move, once the floor is known to be there.
  const auto isOverhead = [this](const Touch& touch) {
    return heightOf(touch.normal) <= -kMinGroundNormalUp;
  };
  Vector<HalfSpace>& bounds = probe_.buffers().bounds;
  bounds.clear();
  for (const Touch& touch : std::span(hits_).subspan(firstHit)) {
    if (isOverhead(touch) && heightOf(velocity_) > 0) velocity_ = horizontal(velocity_);
    if (!touch.ground && length(horizontal(touch.normal)) >= kMinGroundNormalUp)
      bounds.push_back({normalized(horizontal(touch.normal))});
  }
  velocity_ = nearestWithin(bounds, horizontal(velocity_)).value_or(Vec3{}) +
              up_.axis * heightOf(velocity_);
}

// The fast path: returns the surroundings at the end of the motion, if one overlap query there
// proves the path clear. Each piece lies behind a plane, so a path that starts and ends in front of
// every plane is clear. The plane of a crossed seam tilts towards the start, so the start may be a
// skin width behind it, and the path must be short.
std::optional<Surroundings> Walker::moveIfClear(Vec3 wanted, float snap) {
  if (!groundPlane_) return {};
  const float skin = spec_.skin;
  const Vec3 motion = alongGroundPlane(horizontal(wanted), *groundPlane_, heightOf(wanted) - snap);
  const float distance = length(motion);
  const float size = std::min(spec_.halfWidth, spec_.halfHeight);
  if (distance < kNegligible || distance > size / 2 || distance * distance > 4 * size * skin)
    return {};

  const Surroundings end = findNearby(probe_, feet_ + motion, distance + skin);
  const auto isClear = [&](const Touch& touch) {
    const bool isFloor = touch.ground && probe_.isWalkable(touch.normal);
    return touch.gap > (isFloor ? 0 : (1 - kRestingTolerance) * skin) &&
           touch.gap - dot(motion, touch.normal) > -skin;
  };
  if (probe_.passedAny() || !std::ranges::all_of(end.touches, isClear)) return {};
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
  } else if (heightOf(touch.point - path.riser->touch.point) < 0) {
    path.riser->touch = touch;
  }
}

// A slow or glancing approach gets into a riser's skin without a hit. It would be pushed back out
// of that in every move, and never climb.
std::optional<Walker::Riser> Walker::findGrazedRiser(const Surroundings& around,
                                                     Vec3 wanted) const {
  Slide path{around.feet};
  for (const Touch& touch : around.touches) {
    const float depth = probe_.clearanceOf(touch) - touch.gap;
    const Vec3 into = -normalized(horizontal(touch.normal));
    if (depth > kNegligible && touch.gap > 0 &&
        dot(wanted, into) > kMinClimbApproach * length(wanted))
      noteRiser(path, touch, into * std::min(depth, dot(wanted, into)));
  }
  if (path.riser) path.riser->feet -= path.riser->remaining;
  return path.riser;
}

// Tries to step up. A slow character must be brought at least over the edge, or it would come down
// in front of it. A round foot may be over it already. If the riser leans back, the edge is further
// off, and a dynamic one is pushed instead.
bool Walker::stepUp(Slide& path) {
  const Riser& riser = *path.riser;
  const Touch& touch = riser.touch;
  const bool facesUp = heightOf(touch.normal) >= kMinGroundNormalUp;
  const float across = length(horizontal(touch.normal));
  const float toEdge = (spec_.halfWidth + spec_.skin) * across - spec_.halfWidth + spec_.skin / 4;
  const bool onEdge = facesUp && !isOnFace(touch);
  std::optional<Vec3> top = stepOver(riser, onEdge ? toEdge : 2 * spec_.skin, path.feet);
  if (!top && facesUp && (onEdge || !probe_.bodyOf(touch).dynamic())) {
    const float rest = onEdge ? 0 : spec_.stepHeight - heightOf(touch.point - riser.feet);
    top = stepOver(riser, 2 * spec_.skin + rest * heightOf(touch.normal) / across, path.feet);
  }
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

  const float height = spec_.stepHeight + probe_.riseOfSlope(riser.touch.point, riser.feet);
  const std::optional<Touch> ceiling = probe_.sweep(riser.feet, up_.axis, height);
  const float rise = ceiling ? ceiling->distance : height;
  if (rise < kNegligible) return {};

  const auto slidHits = static_cast<std::ptrdiff_t>(hits_.size());
  const Vec3 above = slide(riser.feet + up_.axis * rise, forward, up_.axis, 0).feet;
  const bool gains = dot(above - blockedAt, lost) > lengthSquared(lost) / 100;
  const std::optional<Touch> landing =
      gains ? probe_.sweep(above, -up_.axis, heightOf(above - riser.feet) + spec_.snap)
            : std::nullopt;
  if (!landing || !landing->ground || !probe_.isLow(landing->point, riser.feet)) {
    hits_.erase(hits_.begin() + slidHits, hits_.end());
    return {};
  }
  hits_.erase(hits_.begin() + static_cast<std::ptrdiff_t>(riser.earlierHits),
              hits_.begin() + slidHits);
  ground_ = landing;
  return above - up_.axis * landing->distance;
}

// Raises or lowers a horizontal motion onto the ground plane, but to no lower than `lowest`.
Vec3 Walker::alongGroundPlane(Vec3 motion, Vec3 groundPlane, float lowest) const {
  return motion + up_.axis * std::max(lowest, -dot(motion, groundPlane) / heightOf(groundPlane));
}

bool Walker::isLedge(const Touch& touch) const {
  return heightOf(touch.normal) >= kMinGroundNormalUp && !isOnFace(touch) &&
         probe_.isLow(touch.point, feet_);
}

bool Walker::movesOff(Vec3 velocity, Vec3 normal) const {
  constexpr float kMinJumpSine = 0.01F;  // A velocity along a slope is not a jump.
  return heightOf(velocity) > kNegligible &&
         dot(velocity, normal) > kMinJumpSine * length(velocity);
}

Vec3 Walker::normalOfGround(const Touch& touch) const {
  return probe_.isWalkable(touch.face) ? touch.face : touch.normal;
}

// Returns the normal of the plane to walk along. From an edge that the character hangs on by its
// side, that plane is horizontal.
Vec3 Walker::groundPlaneOf(const Touch& touch) const {
  return probe_.isWalkable(touch.normal) ? touch.normal : up_.axis;
}

}  // namespace keel::detail
