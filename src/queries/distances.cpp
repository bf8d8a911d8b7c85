// Closest points, distances and penetrations. The core measures them itself, so they are the same
// on every solver. The solver only says which colliders are near.
#include <algorithm>
#include <array>

#include "contacts/neighbours.hpp"
#include "core/access.hpp"
#include "core/surfaces.hpp"
#include "proximity/shape_pair.hpp"
#include "queries/filtered_sink.hpp"

namespace keel {

using namespace detail;

namespace {

// One side of a measurement, in SI units.
struct Measured {
  Shape authored;
  PreparedShape shape;
  Pose pose;
};

std::optional<Measured> sideOf(const World& world, const ShapeOrCollider& side, const char* name,
                               Checker& check) {
  if (!check.ok()) return std::nullopt;
  if (side.collider) {
    const auto* record = require(world.state.colliders, idIn(world, *side.collider), check, name);
    if (record == nullptr) return std::nullopt;
    return Measured{record->desc().shape, record->spec->shape, world.state.poseOf(*record)};
  }
  const Checker::Scope scope(check, name);
  const auto shape = prepareShape(side.shape, {1, 1, 1}, world.shapeRules(), check);
  if (!shape || !check.pose("pose", side.pose, limits::kMaxCoordinate, world.si.length))
    return std::nullopt;
  return Measured{side.shape, *shape, toSolverPose(side.pose, world.dimension, world.si)};
}

Vec3 pointInGame(const World& world, const ShapePair& pair, const Precise& point) {
  return flatLinear(toFloats(pair.outer().place(point) * (1.0 / world.si.length)), world.dimension);
}

Vec3 directionInGame(const World& world, const ShapePair& pair, const Precise& direction) {
  return flatLinear(toFloats(unitOf(pair.outer().rotate(direction))), world.dimension);
}

Error reported(const World& world, const Checker& check) {
  world.diagnostics.report(check.error());
  return check.error();
}

// Gives `measure` the two sides and their pair, unless one is refused.
template <class Value, class Measure>
Result<Value> measurePair(const World& world, const char* call, const ShapeOrCollider& first,
                          const ShapeOrCollider& second, const Measure& measure) {
  Checker check(call, world.dimension);
  if (world.disposed) checkCanAsk(world, true, check);
  const std::optional<Measured> a = sideOf(world, first, "a", check);
  const std::optional<Measured> b = sideOf(world, second, "b", check);
  if (!a || !b) return reported(world, check);
  const Value value =
      measure(*a, *b, ShapePair(a->shape, a->pose, b->shape, b->pose, check.planar()), check);
  return check.ok() ? Result<Value>(value) : reported(world, check);
}

// Finds the nearest point of any of the colliders that it is offered.
class ClosestPoint {
 public:
  ClosestPoint(const World& world, Vec3 point, double reach)
      : world_(world), at_{flatLinear(point, world.dimension) * world.si.length}, reach_(reach) {}

  const Pose& at() const { return at_; }
  double reach() const { return reach_; }

  void offer(const ColliderRecord& collider, const Pose& pose) {
    const std::optional<ShapeGap> gap = pairWith(collider, pose, point_).nearest(reach_);
    if (!gap || (best_ != nullptr && gap->distance == reach_ && best_->id < collider.id)) return;
    best_ = &collider;
    bestPose_ = pose;
    gap_ = *gap;
    reach_ = gap_.distance = std::max(gap_.distance, 0.0);
  }

  std::optional<CastHit> hit(const State& state) const {
    if (best_ == nullptr) return std::nullopt;
    const ShapePair pair = pairWith(*best_, bestPose_, point_);
    const ColliderSpec& spec = *best_->spec;
    Precise normal = gap_.normal;
    if (gap_.distance == 0) {
      // A small ball has a way out even where the point is just on the surface.
      const float radius = world_.capabilities.limits.smallestFeature;
      const PreparedShape ball{{Sphere{radius}}, {}, grown({{}, {}}, radius)};
      normal = findWayOut(pairWith(*best_, bestPose_, ball)).value_or(Precise{0, 1, 0});
    }
    const std::uint32_t piece = authoredPiece(spec.desc.shape, spec.shape, gap_.pieceA);
    return CastHit{state.partyOf(*best_),
                   pointInGame(world_, pair, gap_.onA),
                   directionInGame(world_, pair, normal),
                   static_cast<float>(gap_.distance / world_.si.length),
                   piece,
                   materialAt(spec.desc, piece)};
  }

 private:
  ShapePair pairWith(const ColliderRecord& collider, const Pose& pose,
                     const PreparedShape& other) const {
    return {collider.spec->shape, pose, other, at_, world_.dimension == Dimension::Two};
  }

  const World& world_;
  PreparedShape point_{{Sphere{}}, {}, {{}, {}}};
  Pose at_, bestPose_;
  double reach_;
  const ColliderRecord* best_{};
  ShapeGap gap_;
};

// Measures each collider that the solver finds by its bounds, and lets the solver test none.
class ClosestSink final : public FilteredSink {
 public:
  ClosestSink(const World& world, const QueryFilter& filter, Checker& check, ClosestPoint& closest)
      : FilteredSink(world, filter, check), closest_(closest) {}

  // A solver may ask once for each piece of a collider.
  bool accepts(ColliderId collider) override {
    ColliderId& seen = seen_[slotOf(collider) % seen_.size()];
    if (std::exchange(seen, collider) != collider && FilteredSink::accepts(collider))
      closest_.offer(state().colliders[collider], poseOf(state().colliders[collider]));
    return false;
  }
  float add(const SolverHit& /*hit*/) override { return kInfinity; }

 private:
  ClosestPoint& closest_;
  std::array<ColliderId, 64> seen_{};
};

bool checkQueryPoint(const World& world, Vec3 point, Checker& check) {
  return check.linear("point", point, limits::kMaxCoordinate, world.si.length);
}

bool refuseEmptySurface(Checker& check) {
  return check.invalid("a shape", "has no surface to measure to: it is all holes or empty cells");
}

}  // namespace

// The search widens, so that it stays among what is near unless nothing is.
std::optional<CastHit> PhysicsWorld::closestPoint(Vec3 point, float maxDistance,
                                                  const QueryFilter& filter) const {
  constexpr double kFirstMargin = 0.5;
  constexpr double kWidestMargin = 4 * limits::kMaxDistance;
  const World& world = worldOf(*this);
  Checker check("closestPoint", world.dimension);
  ClosestPoint closest(world, point,
                       std::min(double{maxDistance} * world.si.length, kWidestMargin));
  ClosestSink sink(world, filter, check, closest);
  if (check.ok() &&
      checkCanAsk(world, world.capabilities.queries.contains(QueryType::Overlap), check) &&
      checkQueryPoint(world, point, check) &&
      (maxDistance == kInfinity ||
       check.number("maxDistance", maxDistance, nonNegative(kInfinity), world.si.length))) {
    double margin = 0;
    do {
      margin = std::min(std::max(kFirstMargin, 3 * margin), closest.reach());
      sink.ask(SolverOverlap{enclosing(world, {{}, {}}), closest.at(), static_cast<float>(margin)});
    } while (margin < closest.reach());
  }
  return sink.conclude(check) && filter.maxHits > 0 ? closest.hit(sink.state()) : std::nullopt;
}

Result<CastHit> PhysicsWorld::closestPointOn(ColliderRef collider, Vec3 point) const {
  const World& world = worldOf(*this);
  Checker check("closestPointOn", world.dimension);
  const ColliderRecord* record = requireCollider(world, idIn(world, collider), check);
  if (record != nullptr && checkQueryPoint(world, point, check)) {
    ClosestPoint closest(world, point, kInfinity);
    closest.offer(*record, world.state.poseOf(*record));
    if (const std::optional<CastHit> hit = closest.hit(world.state)) return *hit;
    refuseEmptySurface(check);
  }
  return reported(world, check);
}

Result<Distance> PhysicsWorld::distance(const ShapeOrCollider& a, const ShapeOrCollider& b) const {
  const World& world = worldOf(*this);
  const auto measure = [&world](const Measured& first, const Measured& second,
                                const ShapePair& pair, Checker& check) -> Distance {
    const std::optional<ShapeGap> gap = pair.nearest(kInfinity);
    if (!gap) return refuseEmptySurface(check), Distance{};
    return {static_cast<float>(std::max(gap->distance, 0.0) / world.si.length),
            pointInGame(world, pair, gap->onA),
            pointInGame(world, pair, gap->distance > 0 ? gap->onB : gap->onA),
            authoredPiece(first.authored, first.shape, gap->pieceA),
            authoredPiece(second.authored, second.shape, gap->pieceB)};
  };
  return measurePair<Distance>(world, "distance", a, b, measure);
}

Result<std::optional<Penetration>> PhysicsWorld::penetration(const ShapeOrCollider& a,
                                                             const ShapeOrCollider& b) const {
  const World& world = worldOf(*this);
  const auto measure = [&world](const Measured&, const Measured&, const ShapePair& pair,
                                Checker&) -> std::optional<Penetration> {
    const std::optional<Precise> way = findWayOut(pair);
    const std::optional<ShapeGap> gap = way ? pair.nearest(kInfinity, *way) : std::nullopt;
    if (!way || !gap) return std::nullopt;
    return Penetration{static_cast<float>(way->length() / world.si.length),
                       directionInGame(world, pair, -*way), pointInGame(world, pair, gap->onA),
                       pointInGame(world, pair, gap->onB - *way)};
  };
  return measurePair<std::optional<Penetration>>(world, "penetration", a, b, measure);
}

}  // namespace keel
