// A ray is cheap, and exact where the ground is a plane. So a wheel casts its whole shape only
// where that is in doubt: when the ray's answer jumps, or something stands in the wheel's way.
#include "kinds/vehicles/ground.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "contacts/rules.hpp"
#include "kinds/vehicles/wheel_poses.hpp"

namespace keel::detail {
namespace {

// A bump lower than this share of a wheel's radius is not worth a cast.
constexpr float kSmoothShare = 0.08F;

// The least cosine between the suspension and the normal of what a wheel can stand on.
constexpr float kSteepestGround = 0.25F;

constexpr float kSteepForParking = 0.8F;  // a cosine
constexpr float kParkedSpeed = 0.5F;      // metres a second

constexpr float kLongestLook = 1000;  // metres
constexpr float kGentleRise = 0.5F;   // metres a second

// The sinks of this file take only what would block the chassis. A character is no ground.
class GroundSink : public HitSink {
 public:
  explicit GroundSink(const VehicleStep& step) : state_(step.world.state), chassis_(step.chassis) {
    for (const ColliderId id : chassis_.colliders) {
      if (state_.colliders[id].desc().sensor) continue;
      filter_ = state_.colliders[id].desc().filter;
      break;
    }
  }

  bool accepts(ColliderId id) final {
    const ColliderRecord& collider = state_.colliders[id];
    const ColliderDesc& desc = collider.desc();
    if (collider.body == chassis_.id || desc.sensor || (desc.filter.groups & filter_.mask) == 0 ||
        (filter_.groups & desc.filter.mask) == 0 || chassis_.ignored.contains(collider.body))
      return false;
    const BodyRecord& body = state_.bodies[collider.body];
    return !body.controller &&
           (chassis_.joints.empty() || !jointForbidsContact(state_, chassis_, body));
  }

 protected:
  ~GroundSink() = default;

 private:
  const State& state_;
  const BodyRecord& chassis_;
  Filter filter_;
};

class ObstacleSink final : public GroundSink {
 public:
  using GroundSink::GroundSink;

  float add(const SolverHit& /*hit*/) override {
    found = true;
    return kStop;
  }

  bool found{};
};

class WheelCaster final : public GroundSink {
 public:
  WheelCaster(const VehicleStep& step, std::size_t index, Vector<Footing>& scratch)
      : GroundSink(step),
        step_(step),
        wheel_(step.spec.wheels[index]),
        last_(step.motion.wheels[index]),
        rest_(step.pose * wheel_.position),
        axle_(step.pose.rotation *
              cross(headingOf(step.spec, wheel_, step.motion.curvature), step.spec.up)),
        smooth_(kSmoothShare * wheel_.radius),
        others_(scratch) {
    const Vec3 velocity = step.velocityAt(rest_) + step.gravity * step.dt;
    fall_ = std::max(-dot(velocity, step.up), 0.0F) * step.dt;
    speed_ = step.motion.speed;
  }

  // The solve takes the ground for an endless plane. At speed the face or the edge of a small bump
  // would then be a ramp, which throws the vehicle. So a steep rise is checked against where the
  // wheel will be when the step ends.
  Footing find() {
    Footing here = findHere();
    if (here.ground == nullptr) return here;
    const Vec3 relative =
        step_.velocityAt(rest_) - solverVelocityAt(step_.world.state, here.ground->body, rest_);
    const Vec3 travel = (relative - step_.up * dot(relative, step_.up)) * step_.dt;
    const float cosine = dot(here.normal, step_.up);
    const float rise = -dot(travel, here.normal) / cosine;
    const float room = std::max(wheel_.travel - here.offset, 0.0F);
    if (!(rise > std::min(smooth_, room + kGentleRise * step_.dt) && rise < kLongestLook))
      return here;

    rest_ += travel + step_.up * rise;
    fall_ += rise;
    const Footing ahead = canCastWheel() ? castWheel() : castRay();
    const float real = ahead.ground != nullptr ? rise + ahead.offset - here.offset : 0;
    if (real > rise - std::min(smooth_ / 4, rise / 10)) return here;

    // A tyre gives on a bump that is higher than the travel, so the bump stop takes it later and
    // gently.
    const float allowed = std::clamp(real, 0.0F, room);
    here.normal =
        normalized(here.normal + travel * ((rise - allowed) * cosine / lengthSquared(travel)));
    here.onEdge = true;
    return here;
  }

  float add(const SolverHit& hit) override {
    const float cosine = dot(hit.normal, step_.up);
    if (hit.distance == 0 || cosine < kSteepestGround) return reach_;

    const Footing found{axle_,        &step_.world.state.colliders[hit.collider],
                        hit.triangle, start_ - hit.distance + liftOn(hit.normal),
                        hit.normal,   round_};
    if (found.ground->spec->hasDecks && !landsOn(found)) return reach_;
    if (cosine < kSteepForParking && wouldJolt(found)) return reach_;

    // A ray starts above the wheel, to find ground that has swallowed it. Such a hit is a last
    // resort, since it may as well be a roof.
    const bool buried = !round_ && start_ - hit.distance > wheel_.travel;
    const Rank rank{buried,       buried ? -hit.distance : hit.distance,
                    hit.collider, hit.triangle,
                    hit.normal.x, hit.normal.y,
                    hit.normal.z};
    const bool isBest = best_.ground == nullptr || rank < rank_;
    if (const Footing& other = isBest ? best_ : found; seeksNotch_ && other.ground != nullptr)
      others_.push_back(other);
    if (isBest) {
      best_ = found;
      rank_ = rank;
      if (!buried) reach_ = std::min(reach_, hit.distance + (seeksNotch_ ? smooth_ : 0));
    }
    return reach_;
  }

 private:
  using Rank = std::tuple<bool, float, ColliderId, std::uint32_t, float, float, float>;

  bool canCastWheel() const {
    return step_.world.capabilities.queries.contains(QueryType::ShapeCast);
  }

  // Both casts give the place of a thin disc in the middle of the wheel, which is this much higher.
  float liftOn(Vec3 normal) const {
    const float camber = std::abs(dot(normal, axle_));
    const float lift = round_ ? -wheel_.halfWidth * camber
                              : wheel_.radius * std::sqrt(std::max(1 - camber * camber, 0.0F));
    return lift / dot(normal, step_.up);
  }

  Footing findHere() {
    const Footing plane = castRay();
    if (!canCastWheel() || isSmooth(plane)) return plane;
    const Footing round = castWheel();
    if (round.ground == nullptr)
      return plane.offset > wheel_.travel && isLevel(plane) ? plane : round;
    return plane.ground != nullptr && std::abs(round.offset - plane.offset) < smooth_ / 4 ? plane
                                                                                          : round;
  }

  void begin(bool round, float start, float below) {
    round_ = round;
    start_ = start;
    reach_ = start + wheel_.travel + fall_ + below;
    best_ = {.axle = axle_};
    seeksNotch_ = round && isParked();
    others_.clear();
  }

  Footing castRay() {
    begin(false, std::max(wheel_.travel, dot(step_.center - rest_, step_.up)),
          1.5F * wheel_.radius);
    step_.world.adapter->raycast({rest_ + step_.up * start_, -step_.up, reach_}, *this);
    return best_;
  }

  Footing castWheel() {
    begin(true, wheel_.travel + wheel_.radius, smooth_);
    SolverShapeCast cast{
        .pose = {rest_ + step_.up * start_}, .direction = -step_.up, .maxDistance = reach_};
    if (step_.world.dimension == Dimension::Two) {
      cast.shape.geometry = Circle{wheel_.radius};
    } else if (step_.world.capabilities.dynamicShapes.contains(ShapeType::Cylinder)) {
      const Vec3 axle = axle_.y < 0 ? -axle_ : axle_;
      cast.shape.geometry = Cylinder{wheel_.radius, wheel_.halfWidth};
      cast.pose.rotation = normalized(Quat{axle.z, 0, -axle.x, 1 + axle.y});
    } else {
      cast.shape.geometry = Sphere{wheel_.radius};
    }
    step_.world.adapter->shapeCast(cast, *this);
    return roundedNotch();
  }

  // A wheel has one contact. At the bottom of a notch it would swap between the two sides, and each
  // would throw it at the other. So where the far side is nearly as high, the normal is a blend.
  Footing roundedNotch() const {
    constexpr float kOtherSide = 0.85F;  // a cosine
    const Footing* other = nullptr;
    const auto heightOf = [](const Footing& side) {
      return std::tuple(side.offset, side.normal.x, side.normal.y, side.normal.z);
    };
    for (const Footing& each : others_) {
      // Whether the solver told of a hit beyond the final reach depends on its order of search.
      const float distance = start_ + liftOn(each.normal) - each.offset;
      if (distance < reach_ - smooth_ / 8 && dot(each.normal, best_.normal) < kOtherSide &&
          (other == nullptr || heightOf(each) > heightOf(*other)))
        other = &each;
    }
    if (other == nullptr) return best_;
    const float share = std::clamp(1 - (best_.offset - other->offset) / (smooth_ / 2), 0.0F, 1.0F);
    Footing blended = best_;
    blended.normal = normalized(best_.normal + other->normal * share);
    return blended;
  }

  // Returns whether the plane is so nearly square to the suspension that the wheel touches it where
  // the ray did.
  bool isLevel(const Footing& plane) const {
    constexpr float kLeastCosine = 0.9F;
    return plane.ground != nullptr &&
           -dot(towardsGround(plane.normal, axle_), step_.up) > kLeastCosine;
  }

  bool isSmooth(const Footing& plane) const {
    constexpr float kStanding = 0.001F;
    if (last_.onEdge || !last_.ground || !isLevel(plane) ||
        std::abs(plane.offset - last_.offset) > smooth_)
      return false;
    if (std::abs(speed_) < kStanding) return true;
    const Vec3 tread =
        rest_ + step_.up * plane.offset + towardsGround(plane.normal, axle_) * wheel_.radius;
    const Vec3 way = normalized(cross(plane.normal, axle_)) * (speed_ < 0 ? -1.0F : 1.0F);
    ObstacleSink obstacle(step_);
    step_.world.adapter->raycast({tread + plane.normal * smooth_, way, wheel_.radius}, obstacle);
    return !obstacle.found;
  }

  bool isParked() const {
    return step_.motion.input.throttle == 0 && !step_.motion.fresh &&
           lengthSquared(step_.velocityAt(rest_)) < kParkedSpeed * kParkedSpeed;
  }

  // A wheel may have sunk into a steep side, which nothing stops. While the vehicle is parked, such
  // ground does not suddenly take it up, or the vehicle would never come to rest.
  bool wouldJolt(const Footing& steep) const {
    return isParked() && steep.offset > last_.offset + smooth_ &&
           solverVelocityAt(step_.world.state, steep.ground->body, rest_) == Vec3{};
  }

  // A one-way collider bears a wheel that came to it from above, or along it.
  bool landsOn(const Footing& deck) const {
    const std::optional<Vec3> side = solidSideOf(step_.world, *deck.ground, deck.piece);
    const bool wasOnIt = deck.ground->id == last_.ground && deck.ground->desc().oneWay;
    return !side || (dot(deck.normal, *side) >= kLandingCosine &&
                     (wasOnIt || deck.offset <= last_.offset + fall_ + 2 * smooth_));
  }

  const VehicleStep& step_;
  const WheelSpec& wheel_;
  const WheelMotion& last_;
  Vec3 rest_, axle_;
  float smooth_, fall_{}, speed_{};

  // The cast that is under way.
  bool round_{}, seeksNotch_{};
  float start_{}, reach_{};
  Footing best_;
  Rank rank_;
  Vector<Footing>& others_;  // The hits that are not the best, if it seeks a notch.
};

}  // namespace

Footing findFooting(const VehicleStep& step, std::size_t wheel, Vector<Footing>& scratch) {
  return WheelCaster(step, wheel, scratch).find();
}

}  // namespace keel::detail
