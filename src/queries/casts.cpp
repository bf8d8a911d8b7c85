// Ray and shape casts. The solver reports hits in any order; a total order on them makes the result
// independent of that.
#include <algorithm>
#include <tuple>

#include "core/access.hpp"
#include "core/surfaces.hpp"
#include "queries/casts.hpp"
#include "queries/filtered_sink.hpp"

namespace keel {

using namespace detail;

namespace {

// The longest cast in metres: further than any two points of a world are apart.
constexpr float kLongestCast = 4 * limits::kMaxCoordinate;

auto pieceKey(const CastHit& hit) {
  return std::tie(hit.triangle, hit.normal.x, hit.normal.y, hit.normal.z, hit.point.x, hit.point.y,
                  hit.point.z);
}

bool isNearer(const CastHit& a, const CastHit& b) {
  if (a.distance != b.distance) return a.distance < b.distance;
  if (a.target.collider != b.target.collider) return a.target.collider < b.target.collider;
  return pieceKey(a) < pieceKey(b);
}

// Converts a solver hit. Until `finishHit`, the result is in SI units and names only its collider.
CastHit toRawHit(const SolverHit& hit) {
  return {{.collider = hit.collider}, hit.point, hit.normal, hit.distance, hit.triangle};
}

void finishHit(const World& world, const State& state, CastHit& hit) {
  const ColliderRecord& collider = state.colliders[hit.target.collider];
  hit.target = state.partyOf(collider);
  if (world.dimension == Dimension::Two)
    hit.triangle = authoredPiece(collider.desc().shape, collider.spec->shape, hit.triangle);
  hit.material = materialAt(collider.desc(), hit.triangle);
  if (world.si.length == 1) return;
  hit.point /= world.si.length;
  hit.distance /= world.si.length;
}

class NearestSink final : public FilteredSink {
 public:
  using FilteredSink::FilteredSink;

  float add(const SolverHit& hit) override {
    if (hit.distance < nearest.distance ||
        (hit.distance == nearest.distance && isNearer(toRawHit(hit), toRawHit(nearest)))) {
      nearest = hit;
    }
    return nearest.distance;
  }

  SolverHit nearest{.distance = kInfinity};
};

class AllHitsSink final : public FilteredSink {
 public:
  AllHitsSink(const World& world, const QueryFilter& filter, Checker& check,
              std::vector<CastHit>& hits)
      : FilteredSink(world, filter, check), hits_(hits) {}

  // Consecutive hits on one collider are merged here, so that a mesh does not swell the caller's
  // vector.
  float add(const SolverHit& hit) override {
    const CastHit candidate = toRawHit(hit);
    if (hits_.empty() || hits_.back().target.collider != hit.collider) {
      hits_.push_back(candidate);
    } else if (isNearer(candidate, hits_.back())) {
      hits_.back() = candidate;
    }
    return kInfinity;
  }

 private:
  std::vector<CastHit>& hits_;
};

bool checkTravel(const World& world, Vec3 direction, float maxDistance, Checker& check) {
  return check.direction("direction", direction) &&
         (maxDistance == kInfinity ||
          check.number("maxDistance", maxDistance, nonNegative(kInfinity), world.si.length));
}

Vec3 unitVector(const World& world, Vec3 direction) {
  return normalized(flatLinear(direction, world.dimension));
}

float siLength(const World& world, float maxDistance) {
  return std::min(maxDistance * world.si.length, kLongestCast);
}

void runCast(const World& world, const Ray& ray, FilteredSink& sink, Checker& check) {
  if (check.ok() &&
      checkCanAsk(world, world.capabilities.queries.contains(QueryType::Raycast), check) &&
      check.linear("origin", ray.origin, limits::kMaxCoordinate, world.si.length) &&
      checkTravel(world, ray.direction, ray.maxDistance, check)) {
    sink.ask(SolverRay{flatLinear(ray.origin, world.dimension) * world.si.length,
                       unitVector(world, ray.direction), siLength(world, ray.maxDistance)});
  }
}

void runCast(const World& world, const ShapeCast& cast, FilteredSink& sink, Checker& check) {
  if (!check.ok() ||
      !checkCanAsk(world, world.capabilities.queries.contains(QueryType::ShapeCast), check))
    return;
  const std::optional<PlacedShape> placed = placeQueryShape(world, cast.shape, cast.pose, check);
  if (!placed || !checkTravel(world, cast.direction, cast.maxDistance, check)) return;
  sink.ask(SolverShapeCast{placed->shape, placed->pose, unitVector(world, cast.direction),
                           siLength(world, cast.maxDistance)});
}

template <class Cast>
std::optional<CastHit> castNearest(const World& world, const char* call, const Cast& cast,
                                   const QueryFilter& filter) {
  Checker check(call, world.dimension);
  std::optional<CastHit> hit = nearestHit(world, cast, filter, check);
  if (!check.ok()) world.diagnostics.report(check.error());
  return hit;
}

template <class Cast>
Result<> castAll(const World& world, const char* call, const Cast& cast, std::vector<CastHit>& hits,
                 const QueryFilter& filter) {
  hits.clear();
  Checker check(call, world.dimension);
  AllHitsSink sink(world, filter, check, hits);
  runCast(world, cast, sink, check);

  const auto sameCollider = [](const CastHit& a, const CastHit& b) {
    return a.target.collider == b.target.collider;
  };
  std::ranges::sort(hits, [&](const CastHit& a, const CastHit& b) {
    return sameCollider(a, b) ? isNearer(a, b) : a.target.collider < b.target.collider;
  });
  hits.erase(std::unique(hits.begin(), hits.end(), sameCollider), hits.end());
  // Before the sort, since converting units may make distances equal.
  for (CastHit& hit : hits) finishHit(world, sink.state(), hit);
  std::ranges::sort(hits, isNearer);
  hits.resize(std::min(hits.size(), filter.maxHits));
  return sink.conclude(check);
}

}  // namespace

template <class Cast>
std::optional<CastHit> detail::nearestHit(const World& world, const Cast& cast,
                                          const QueryFilter& filter, Checker& check) {
  NearestSink sink(world, filter, check);
  runCast(world, cast, sink, check);
  sink.rethrow();
  if (!check.ok() || !sink.nearest.collider || filter.maxHits == 0) return std::nullopt;
  CastHit hit = toRawHit(sink.nearest);
  finishHit(world, sink.state(), hit);
  return hit;
}

template std::optional<CastHit> detail::nearestHit(const World&, const Ray&, const QueryFilter&,
                                                   Checker&);
template std::optional<CastHit> detail::nearestHit(const World&, const ShapeCast&,
                                                   const QueryFilter&, Checker&);

std::optional<CastHit> PhysicsWorld::raycast(const Ray& ray, const QueryFilter& filter) const {
  return castNearest(worldOf(*this), "raycast", ray, filter);
}

std::optional<CastHit> PhysicsWorld::shapeCast(const ShapeCast& cast,
                                               const QueryFilter& filter) const {
  return castNearest(worldOf(*this), "shapeCast", cast, filter);
}

Result<> PhysicsWorld::raycastAll(const Ray& ray, std::vector<CastHit>& out,
                                  const QueryFilter& filter) const {
  return castAll(worldOf(*this), "raycastAll", ray, out, filter);
}

Result<> PhysicsWorld::shapeCastAll(const ShapeCast& cast, std::vector<CastHit>& out,
                                    const QueryFilter& filter) const {
  return castAll(worldOf(*this), "shapeCastAll", cast, out, filter);
}

}  // namespace keel
