#include "kinds/characters/probe.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <type_traits>
#include <utility>

#include "contacts/rules.hpp"
#include "kinds/characters/parting.hpp"

namespace keel::detail {
namespace {

// A sweep grazes a piece, instead of hitting it, if the cosine of its approach is below this.
constexpr float kMinApproach = 1e-4F;

// A sweep goes this many skin widths further than the move, to find what the character would end
// too near to. A shallower approach than that allows for is left to `separate`. A downward sweep
// goes further, to find a ledge that the character hangs on by its side.
constexpr float kOvershoot = 4;
constexpr float kDropOvershoot = 1 / kMinGroundNormalUp;

// Hits within this many metres are a tie, as are those on triangles that share an edge.
constexpr float kTie = 5e-4F;

auto pieceKey(const Touch& touch) {
  return std::tie(touch.collider, touch.triangle, touch.normal.x, touch.normal.y, touch.normal.z,
                  touch.point.x, touch.point.y, touch.point.z);
}

// Returns the shape as a capsule, with radius 0 if the shape is not round.
Capsule asCapsule(const Shape& shape) {
  if (const auto* circle = shape.as<Circle>()) return {circle->radius};
  if (const auto* sphere = shape.as<Sphere>()) return {sphere->radius};
  return shape.as<Capsule>() != nullptr ? *shape.as<Capsule>() : Capsule{};
}

// To hide the seams of a mesh, a solver may give a triangle's normal for a hit on its corner. The
// skin hides seams already, and step climbing needs the true normal, which for a round shape
// follows from the contact point.
void correctNormal(Capsule shape, Vec3 center, Vec3 axis, Touch& touch) {
  if (shape.radius == 0 || touch.gap < 0 || !isOnFace(touch)) return;
  Vec3 toAxis = center - touch.point;
  toAxis -= axis * std::clamp(dot(toAxis, axis), -shape.halfHeight, shape.halfHeight);
  const float along = dot(toAxis, touch.normal);
  if (along * along < kCosOneDegree * kCosOneDegree * lengthSquared(toAxis))
    touch.normal = normalized(toAxis);
}

// Returns how far to back off from a downward hit on an edge to leave a gap of one skin width. A
// round foot curves away from the edge, so this is much less than for a plane.
float backOffFromEdge(Capsule shape, float skin, float approach) {
  if (shape.radius == 0) return skin / approach;
  const float above = shape.radius * approach;
  return std::sqrt(above * above + skin * (2 * shape.radius + skin)) - above;
}

}  // namespace

class Probe::Sink final : public HitSink {
 public:
  /// `direction` is zero for an overlap.
  Sink(Probe& probe, Vec3 feet, Vec3 direction, Vector<Touch>& found)
      : probe_(probe), feet_(feet), direction_(direction), found_(found) {
    found_.clear();
    probe_.buffers_.passes.clear();
  }

  /// How far the query got. Which hits beyond this were told depends on the solver's order of
  /// search.
  float reach() const { return nearest_ + overshoot; }

  bool accepts(ColliderId collider) override {
    const ColliderRecord& other = probe_.world_.state.colliders[collider];
    return probe_.sees(probe_.world_.state.bodies[other.body], lookAheadPass) &&
           probe_.heeds(other);
  }

  float add(const SolverHit& hit) override {
    Touch touch{hit.collider,      hit.triangle, hit.point,   hit.normal,
                hit.surfaceNormal, -hit.depth,   hit.distance};
    if (lookAheadPass) {
      const Pose& motion = probe_.carriage_->motion;
      touch.point = motion * touch.point;
      touch.normal = motion.rotation * touch.normal;
      touch.face = motion.rotation * touch.face;
    }
    const ColliderSpec& own = *probe_.own_.spec;
    const Vec3 feet = feet_ + direction_ * hit.distance;
    correctNormal(asCapsule(own.shape.solver.geometry), feet + probe_.offset_.position,
                  probe_.axis_, touch);

    const bool sweeping = direction_ != Vec3{};
    const float approach = -dot(direction_, touch.normal);
    const bool inside = findOverlaps && touch.gap < 0 && probe_.clearanceOf(touch) > touch.gap;
    if (sweeping && !inside && approach < kMinApproach) return reach() + kTie;
    const Passage passage = probe_.passageOf(touch, feet, touch.gap + approach * hit.distance);
    if (passage != Passage::Blocked) {
      probe_.buffers_.passes.push_back({hit.collider, hit.distance, passage});
      return reach() + kTie;
    }
    if (sweeping && !inside) touch.gap = 0;
    nearest_ = std::min(nearest_, hit.distance);
    found_.push_back(touch);
    return reach() + kTie;
  }

  bool findOverlaps{};
  bool lookAheadPass{};  ///< The hits come from the separate query against the carriage.
  float overshoot{};

 private:
  Probe& probe_;
  Vec3 feet_, direction_;
  Vector<Touch>& found_;
  float nearest_{kInfinity};
};

Probe::Probe(World& world, const CharacterRecord& character, const ColliderRecord& own, Vec3 feet)
    : world_(world),
      character_(character),
      spec_(*character.spec),
      own_(own),
      buffers_(world.scratch.otherKinds.edit<MoveBuffers>()),
      start_(feet),
      axis_(axisOf(world.state, character.bearing)),
      up_{spec_.topDown ? Vec3{} : axis_},
      offset_(own.spec->offset),
      slope_(character.groundState.normal) {
  buffers_.crowd.clear();
  buffers_.passed.clear();
  if (character.bearing.up || character.bearing.facing)
    offset_ =
        Pose{{}, world.state.motionOf(world.state.bodies[character.body]).pose.rotation} * offset_;
}

// Runs the query, and then a second one for the carriage. Querying a body at its future pose is the
// same as querying it at its present pose, with the inverse motion applied to the query.
template <class Query>
void Probe::runQuery(Query query, Sink& sink) {
  constexpr bool kCasts = std::is_same_v<Query, SolverShapeCast>;
  const auto run = [&] {
    if constexpr (kCasts) {
      world_.adapter->shapeCast(query, sink);
    } else {
      world_.adapter->overlap(query, sink);
    }
  };
  run();
  if (carriage_ && !riding_) {
    const Pose back = inverse(carriage_->motion);
    query.pose = flatPose(back * query.pose, world_.dimension);
    if constexpr (kCasts) query.direction = back.rotation * query.direction;
    if (carriage_->dt == 0) {
      const SharedArray<ColliderId>& colliders = world_.state.bodies[carriage_->carrier].colliders;
      if (colliders.size() == 1) query.only = *colliders.begin();
    }
    sink.lookAheadPass = true;
    run();
  }
  notePasses(sink.reach());
}

void Probe::notePasses(float reach) {
  for (const Pass& pass : buffers_.passes) {
    if (pass.distance > reach) continue;
    passedAny_ = true;
    if (pass.passage == Passage::LeftToStep) buffers_.passed.push_back(pass.collider);
    if (pass.passage == Passage::Dropped) droppedThroughOneWay_ = true;
  }
}

void Probe::lookAhead(BodyId body, const std::optional<Pose>& change) {
  carriage_ = change ? std::optional(Carriage{*change, body}) : std::nullopt;
}

void Probe::beginRide(const std::optional<Carriage>& carriage) {
  carriage_ = carriage;
  riding_ = true;
}

void Probe::endRide(const std::optional<Carriage>& carriage, Vec3 feet) {
  carriage_ = carriage;
  riding_ = false;
  start_ = feet;
}

bool Probe::sees(const BodyRecord& body, bool ahead) const {
  if (!carriage_) return true;
  const Passenger passenger = passengerOf(world_, *carriage_, body);
  return riding_ ? passenger == Passenger::No : (passenger == Passenger::Behind) == ahead;
}

Pose Probe::leadOf(const BodyRecord& body) const {
  if (!carriage_ || passengerOf(world_, *carriage_, body) != Passenger::Behind) return {};
  return carriage_->motion;
}

Vec3 Probe::wayOutOf(const CharacterRecord& other, Vec3 feet) const {
  const BodyRecord& body = world_.state.bodies[other.body];
  const Vec3 its = world_.state.motionOf(body).pose.position;
  return crowdingOf(world_.state, character_, feet, other, leadOf(body) * its);
}

float Probe::riseOfSlope(Vec3 point, Vec3 feet) const {
  if (!isWalkable(slope_) || up_.heightOf(slope_) > kCosOneDegree) return 0;
  const float depth =
      extentAlong(own_.spec->shape.solver.geometry, inverse(offset_.rotation) * -slope_);
  const float rise =
      dot(offset_.position - up_.horizontal(point - feet), slope_) - depth - spec_.skin;
  return std::max(rise / up_.heightOf(slope_) + spec_.skin, 0.0F);
}

bool Probe::isObstacle(const ColliderRecord& other) const {
  return mayBlock(world_.state, own_, other);
}

// Another character that this one is inside is only noted, since a query's deep overlaps are slow.
bool Probe::heeds(const ColliderRecord& other) {
  const State& state = world_.state;
  if ((only_ && other.body != only_) || other.body == passed_ || !isObstacle(other)) return false;
  const BodyRecord& body = state.bodies[other.body];
  if (blockers_ == Blockers::Level && body.yields()) return false;
  if (!body.controller) return true;

  const CharacterRecord& met = charactersOf(state).table[body.controller];
  if (isParting(met)) return false;
  if (wayOutOf(met, start_) == Vec3{}) return !isParting(character_);

  // One that is knocked into another is only there until the step has them meet.
  if (character_.momentum.knockback == Vec3{} && met.momentum.knockback == Vec3{})
    buffers_.crowd.push_back(body.id);
  return false;
}

// A light body that is rising or falling may not hold the character up. So it is ground only if
// they are going the same way already.
bool Probe::leavesToStep(const Touch& touch, Vec3 feet) const {
  constexpr float kOverhead = -0.5F;  // a cosine
  constexpr float kImpactSpeed = 1;   // metres a second
  const BodyRecord& body = bodyOf(touch);
  if (blockers_ == Blockers::All || !body.yields()) return false;
  if (!body.dynamic()) return blockers_ == Blockers::LevelAndGround && !isGround(touch, feet);

  const Vec3 velocity = solverVelocityAt(world_.state, body.id, touch.point);
  const Vec3 relative = velocity - carriedVelocity(world_.state, spec_, character_);
  if (isGround(touch, feet)) {
    return isLightFor(spec_, body) && std::abs(up_.heightOf(velocity)) > kImpactSpeed &&
           std::abs(up_.heightOf(relative)) > kImpactSpeed;
  }
  return blockers_ == Blockers::LevelAndGround || up_.heightOf(touch.normal) < kOverhead ||
         dot(relative, touch.normal) > kImpactSpeed;
}

// A one-way collider blocks only a character that is wholly in front of the touched face, give or
// take how far the collider advanced in the last step.
Passage Probe::passageOf(const Touch& touch, Vec3 feet, float startGap) const {
  const ColliderRecord& other = world_.state.colliders[touch.collider];
  if (leavesToStep(touch, feet)) return Passage::LeftToStep;
  const std::optional<Vec3> side = solidSideOf(world_, other, touch.triangle);
  if (!side) return Passage::Blocked;
  if (other.id == droppedFrom_ ||
      std::min(dot(touch.normal, *side), dot(touch.face, *side)) < kLandingCosine)
    return Passage::OneWay;

  const float behind =
      dot(touch.point - feet - offset_.position, touch.face) +
      extentAlong(own_.spec->shape.solver.geometry, inverse(offset_.rotation) * -touch.face);
  const float approach = dot(solverVelocityAt(world_.state, other.body, touch.point), touch.face);
  if (behind > kRestingOverlap + std::max(approach, 0.0F) * world_.state.lastDt)
    return Passage::OneWay;

  const bool drops = dropping_ == Dropping::ThroughAll ||
                     (dropping_ == Dropping::ThroughNearby && startGap <= 3 * spec_.skin);
  return drops ? Passage::Dropped : Passage::Blocked;
}

// A round foot meets the edge of a step at a steep normal, so an edge is judged by its height and
// by the face behind it.
bool Probe::isGround(const Touch& touch, Vec3 feet) const {
  if (isOnFace(touch)) return isWalkable(touch.face);
  return up_.heightOf(touch.normal) >= kMinGroundNormalUp && isLow(touch.point, feet) &&
         (isWalkable(touch.normal) || isWalkable(touch.face));
}

// A dynamic body moves a character only in the step, by its momentum, unless the character stands
// on it. Another character with a thinner skin must not push this one backwards. A one-way collider
// would shove the character as it came out.
float Probe::clearanceOf(const Touch& touch) const {
  const BodyRecord& body = bodyOf(touch);
  if (body.controller)
    return std::min(spec_.skin, charactersOf(world_.state).table[body.controller].spec->skin);
  if (body.dynamic() && !(touch.ground && isWalkable(touch.normal)))
    return std::min(touch.gap, spec_.skin);
  const bool leans = solidSideOf(world_, world_.state.colliders[touch.collider], touch.triangle) &&
                     !touch.ground && touch.gap >= -kRestingOverlap;
  return leans ? std::min(touch.gap, spec_.skin) : spec_.skin;
}

std::span<Touch> Probe::overlap(Vec3 feet, float margin) {
  Vector<Touch>& found = buffers().near;
  Sink sink(*this, feet, {}, found);
  droppedThroughOneWay_ = false;
  runQuery(SolverOverlap{.shape = own_.spec->shape.solver,
                         .pose = {feet + offset_.position, offset_.rotation},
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

std::span<Touch> Probe::overlapPassed(Vec3 feet, float margin) {
  if (buffers_.passed.empty()) return {};
  const Blockers usual = std::exchange(blockers_, Blockers::All);
  const std::span<Touch> found = overlap(feet, margin);
  blockers_ = usual;
  return found;
}

std::optional<Touch> Probe::sweep(Vec3 feet, Vec3 direction, float distance, bool findOverlaps) {
  Vector<Touch>& found = buffers().ahead;
  Sink sink(*this, feet, direction, found);
  sink.findOverlaps = findOverlaps;
  const bool drops = direction == -up_.axis;
  sink.overshoot = (drops ? kDropOvershoot : kOvershoot) * spec_.skin;
  runQuery(SolverShapeCast{.shape = own_.spec->shape.solver,
                           .pose = {feet + offset_.position, offset_.rotation},
                           .direction = direction,
                           .maxDistance = distance + sink.overshoot,
                           .skipReceding = !findOverlaps},
           sink);
  if (found.empty()) return {};

  const Touch first = *std::ranges::min_element(found, [](const Touch& a, const Touch& b) {
    return std::tuple(a.gap, a.distance, pieceKey(a)) < std::tuple(b.gap, b.distance, pieceKey(b));
  });
  if (first.gap < 0) return first;

  // A piece that is hit later, at a shallower angle, may come within a skin width sooner. A piece
  // behind the first hit, as the rest of a floor is, cannot.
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
            ? backOffFromEdge(asCapsule(own_.spec->shape.solver.geometry), spec_.skin, approach)
            : spec_.skin / approach;
    touch.distance = std::max(touch.distance - backOff, 0.0F);
    touch.ground = isGround(touch, feet + direction * touch.distance);
    stop = std::min(stop, touch.distance);
  }
  if (stop > distance) return {};

  // Among pieces that stop the sweep together, ground comes first: a stair's tread before its
  // riser.
  Touch hit = *std::ranges::min_element(found, {}, [stop](const Touch& touch) {
    return std::tuple(touch.distance > stop + kTie, !touch.ground, touch.distance, pieceKey(touch));
  });
  hit.distance = stop;
  return hit;
}

}  // namespace keel::detail
