#include "kinds/characters/probe.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <type_traits>

#include "contacts/one_way.hpp"
#include "kinds/joints/joints.hpp"

namespace keel::detail {
namespace {

// The cosine under which a sweep runs along a piece, and not into it.
constexpr float kLeastApproach = 1e-4F;

// A sweep goes this many skins further than the move, to find what it would end too near to. A
// shallower approach than that allows for is left to `separate`. A drop must find a ledge that the
// character hangs on by its side.
constexpr float kOvershoot = 4;
constexpr float kDropOvershoot = 1 / kMinGroundNormalUp;

// Metres. Triangles that share an edge are hit there within this of each other.
constexpr float kTie = 5e-4F;

auto pieceKey(const Touch& touch) {
  return std::tie(touch.collider, touch.triangle, touch.normal.x, touch.normal.y, touch.normal.z);
}

// The shape as a capsule, with no radius if it is not round.
Capsule roundnessOf(const Shape& shape) {
  if (const auto* circle = shape.as<Circle>()) return {circle->radius};
  if (const auto* sphere = shape.as<Sphere>()) return {sphere->radius};
  return shape.as<Capsule>() != nullptr ? *shape.as<Capsule>() : Capsule{};
}

// To hide the seams of a mesh, a solver may give a triangle's normal for a hit on its corner. A
// skin hides them already, and steps need the truth, which for a round shape follows from the
// point.
void mendNormal(Capsule shape, Vec3 center, Touch& touch) {
  if (shape.radius == 0 || touch.gap < 0 || !isOnFace(touch)) return;
  Vec3 toAxis = center - touch.point;
  toAxis.y -= std::clamp(toAxis.y, -shape.halfHeight, shape.halfHeight);
  const float along = dot(toAxis, touch.normal);
  if (along * along < kCosOneDegree * kCosOneDegree * lengthSquared(toAxis))
    touch.normal = normalized(toAxis);
}

// How far before it drops onto an edge the shape is a skin away. A round foot curves away from the
// edge, so that is much less than it would be from a plane.
float backOffFromEdge(Capsule shape, float skin, float approach) {
  if (shape.radius == 0) return skin / approach;
  const float above = shape.radius * approach;
  return std::sqrt(above * above + skin * (2 * shape.radius + skin)) - above;
}

}  // namespace

class Probe::Sink final : public HitSink {
 public:
  /// `direction` is zero for an overlap.
  Sink(Probe& probe, Vec3 feet, Vec3 direction, std::vector<Touch>& found)
      : probe_(probe), feet_(feet), direction_(direction), found_(found) {
    found_.clear();
  }

  bool accepts(ColliderId collider) override {
    const ColliderRecord& other = probe_.world_.state.colliders[collider];
    return (other.body == probe_.setApart_) == apart && probe_.isObstacle(other);
  }

  float add(const SolverHit& hit) override {
    Touch touch{hit.collider,      hit.triangle, hit.point,   hit.normal,
                hit.surfaceNormal, -hit.depth,   hit.distance};
    if (apart) {
      touch.point = *probe_.change_ * touch.point;
      touch.normal = probe_.change_->rotation * touch.normal;
      touch.face = probe_.change_->rotation * touch.face;
    }
    const ColliderSpec& own = *probe_.own_.spec;
    const Vec3 feet = feet_ + direction_ * hit.distance;
    mendNormal(roundnessOf(own.shape.solver.geometry), feet + own.offset.position, touch);

    const bool sweeping = direction_ != Vec3{};
    const float approach = -dot(direction_, touch.normal);
    const bool stuck = wary && touch.gap < 0 && probe_.clearanceOf(touch) > touch.gap;
    if (sweeping && !stuck && approach < kLeastApproach) return nearest_ + overshoot + kTie;
    if (!probe_.blocks(touch, feet, touch.gap + approach * hit.distance)) {
      probe_.passedOneWay_ = true;
      return nearest_ + overshoot + kTie;
    }
    if (sweeping && !stuck) touch.gap = 0;
    nearest_ = std::min(nearest_, hit.distance);
    found_.push_back(touch);
    return nearest_ + overshoot + kTie;
  }

  bool wary{};
  bool apart{};  ///< It is hearing of the body that is set apart.
  float overshoot{};

 private:
  Probe& probe_;
  Vec3 feet_, direction_;
  std::vector<Touch>& found_;
  float nearest_{kInfinity};
};

// To meet a body that has moved is to meet it where it is, from a place that has moved back.
template <class Query>
void Probe::ask(Query query, Sink& sink) {
  constexpr bool kCasts = std::is_same_v<Query, SolverShapeCast>;
  const auto run = [&] {
    if constexpr (kCasts) {
      world_.adapter->shapeCast(query, sink);
    } else {
      world_.adapter->overlap(query, sink);
    }
  };
  run();
  if (!change_) return;

  const Pose back = inverse(*change_);
  query.pose = flatPose(back * query.pose, world_.dimension);
  if constexpr (kCasts) query.direction = back.rotation * query.direction;
  const SharedArray<ColliderId>& colliders = world_.state.bodies[setApart_].colliders;
  if (colliders.size() == 1) query.only = *colliders.begin();
  sink.apart = true;
  run();
}

void Probe::lookAhead(BodyId body, const std::optional<Pose>& change) {
  setApart_ = change ? body : BodyId{};
  change_ = change;
}

void Probe::overlook(BodyId body) {
  setApart_ = body;
  change_.reset();
}

bool Probe::isObstacle(const ColliderRecord& other) const {
  const State& state = world_.state;
  if (other.desc().sensor || !mayInteract(state, own_, other)) return false;
  const BodyRecord& body = state.bodies[own_.body];
  return body.joints.empty() || !jointForbidsContact(state, body, state.bodies[other.body]);
}

// A one-way collider holds only what is wholly in front of the face that it touches, give or take
// how far the collider came on in the last step.
bool Probe::blocks(const Touch& touch, Vec3 feet, float startGap) {
  const ColliderRecord& other = world_.state.colliders[touch.collider];
  if (!other.desc().oneWay) return true;
  const Vec3 side = solidSideOf(world_, other);
  if (std::min(dot(touch.normal, side), dot(touch.face, side)) < kLandingCosine) return false;

  const Vec3 center = feet + own_.spec->offset.position;
  const float behind =
      dot(touch.point - center, touch.face) + extentAlong(own_.spec->shape.solver, -touch.face);
  const float approach = dot(solverVelocityAt(world_.state, other.body, touch.point), touch.face);
  if (behind > kRestingOverlap + std::max(approach, 0.0F) * world_.state.lastDt) return false;

  const bool drops = dropping_ == Dropping::ThroughAll ||
                     (dropping_ == Dropping::ThroughNearby && startGap <= 3 * spec_.skin);
  wouldBeHeld_ = wouldBeHeld_ || drops;
  return !drops;
}

// A round foot meets the edge of a step at a steep normal, so an edge is judged by its height and
// by the face behind it.
bool Probe::isGround(const Touch& touch, Vec3 feet) const {
  if (isOnFace(touch)) return isWalkable(touch.face);
  return touch.normal.y >= kMinGroundNormalUp && isLow(touch.point, feet) &&
         (isWalkable(touch.normal) || isWalkable(touch.face));
}

// Keeping a skin from a body that leans on it would let that body walk it backwards, and the same
// goes for a character with a thinner skin. A one-way gate would shove it as it came out.
float Probe::clearanceOf(const Touch& touch) const {
  const BodyRecord& body = bodyOf(touch);
  if (body.character)
    return std::min(spec_.skin, world_.state.characters[body.character].spec->skin);
  const bool yields = body.dynamic() || world_.state.colliders[touch.collider].desc().oneWay;
  const bool leans = yields && !touch.ground && touch.gap >= -kRestingOverlap;
  return leans ? std::min(touch.gap, spec_.skin) : spec_.skin;
}

std::span<Touch> Probe::around(Vec3 feet, float margin) {
  std::vector<Touch>& found = buffers().near;
  Sink sink(*this, feet, {}, found);
  wouldBeHeld_ = false;
  ask(SolverOverlap{.shape = own_.spec->shape.solver,
                    .pose = {feet + own_.spec->offset.position},
                    .margin = margin,
                    .detailed = true},
      sink);
  for (Touch& touch : found) touch.ground = isGround(touch, feet);
  if (found.size() < 2) return found;
  std::ranges::sort(found, [](const Touch& a, const Touch& b) {
    return a.gap != b.gap ? a.gap < b.gap : pieceKey(a) < pieceKey(b);
  });
  return found;
}

std::optional<Touch> Probe::sweep(Vec3 feet, Vec3 direction, float distance, bool wary) {
  std::vector<Touch>& found = buffers().ahead;
  Sink sink(*this, feet, direction, found);
  sink.wary = wary;
  const bool drops = direction == -kUp;
  sink.overshoot = (drops ? kDropOvershoot : kOvershoot) * spec_.skin;
  ask(SolverShapeCast{.shape = own_.spec->shape.solver,
                      .pose = {feet + own_.spec->offset.position},
                      .direction = direction,
                      .maxDistance = distance + sink.overshoot,
                      .skipReceding = !wary},
      sink);
  if (found.empty()) return {};

  const Touch first = *std::ranges::min_element(found, [](const Touch& a, const Touch& b) {
    return std::tuple(a.gap, a.distance, pieceKey(a)) < std::tuple(b.gap, b.distance, pieceKey(b));
  });
  if (first.gap < 0) return first;

  // A piece that is hit later, at a shallower angle, may come within a skin sooner. One that is
  // behind the first, as the rest of a floor is, cannot.
  std::erase_if(found, [&](const Touch& touch) {
    const float later = touch.distance - first.distance;
    const bool grazes = -dot(direction, touch.normal) * sink.overshoot < spec_.skin;
    const bool isBehind = dot(touch.point - first.point, first.normal) <= kTie;
    return later > sink.overshoot || (later > kTie && (grazes || isBehind));
  });
  float stop = kInfinity;
  for (Touch& touch : found) {
    const float approach = -dot(direction, touch.normal);
    const float backOff =
        drops && !isOnFace(touch)
            ? backOffFromEdge(roundnessOf(own_.spec->shape.solver.geometry), spec_.skin, approach)
            : spec_.skin / approach;
    touch.distance = std::max(touch.distance - backOff, 0.0F);
    touch.ground = isGround(touch, feet + direction * touch.distance);
    stop = std::min(stop, touch.distance);
  }
  if (stop > distance) return {};

  // Of pieces that stop it together, ground comes first: a stair's tread before its riser.
  Touch hit = *std::ranges::min_element(found, {}, [stop](const Touch& touch) {
    return std::tuple(touch.distance > stop + kTie, !touch.ground, touch.distance, pieceKey(touch));
  });
  hit.distance = stop;
  return hit;
}

}  // namespace keel::detail
