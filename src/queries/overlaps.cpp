// Overlap and point queries.
#include <algorithm>

#include "core/access.hpp"
#include "queries/filtered_sink.hpp"

namespace keel {

using namespace detail;

namespace {

class OverlapSink final : public FilteredSink {
 public:
  OverlapSink(const World& world, const QueryFilter& filter, Checker& check,
              std::vector<OverlapHit>& hits)
      : FilteredSink(world, filter, check), maxHits_(filter.maxHits), hits_(hits) {
    hits_.clear();
  }

  float add(const SolverHit& hit) override {
    if (hits_.empty() || hits_.back().target.collider != hit.collider) {
      hits_.push_back({state().partyOf(state().colliders[hit.collider])});
    }
    return kInfinity;
  }

  void finish() {
    std::ranges::sort(hits_, {}, [](const OverlapHit& hit) { return hit.target.collider; });
    hits_.erase(std::unique(hits_.begin(), hits_.end()), hits_.end());
    hits_.resize(std::min(hits_.size(), maxHits_));
  }

 private:
  std::size_t maxHits_;
  std::vector<OverlapHit>& hits_;
};

Result<> overlap(const World& world, const char* call, const Shape& shape, const Pose& pose,
                 std::vector<OverlapHit>& hits, const QueryFilter& filter) {
  Checker check(call, world.dimension);
  OverlapSink sink(world, filter, check, hits);
  if (check.ok() &&
      checkCanAsk(world, world.capabilities.queries.contains(QueryType::Overlap), check)) {
    const std::optional<PlacedShape> placed = placeQueryShape(world, shape, pose, check);
    if (placed) sink.ask(SolverOverlap{placed->shape, placed->pose});
  }
  sink.finish();
  return sink.conclude(check);
}

}  // namespace

Result<> PhysicsWorld::overlapShape(const Shape& shape, Pose pose, std::vector<OverlapHit>& out,
                                    const QueryFilter& filter) const {
  return overlap(worldOf(*this), "overlapShape", shape, pose, out, filter);
}

Result<> PhysicsWorld::overlapSphere(Vec3 center, float radius, std::vector<OverlapHit>& out,
                                     const QueryFilter& filter) const {
  const World& world = worldOf(*this);
  const Shape ball =
      world.dimension == Dimension::Two ? Shape(Circle{radius}) : Shape(Sphere{radius});
  return overlap(world, "overlapSphere", ball, {center, {}}, out, filter);
}

Result<> PhysicsWorld::overlapBox(Pose pose, Vec3 halfExtents, std::vector<OverlapHit>& out,
                                  const QueryFilter& filter) const {
  const World& world = worldOf(*this);
  const Shape box =
      world.dimension == Dimension::Two ? Shape(Rectangle{halfExtents}) : Shape(Box{halfExtents});
  return overlap(world, "overlapBox", box, pose, out, filter);
}

Result<> PhysicsWorld::pointQuery(Vec3 point, std::vector<OverlapHit>& out,
                                  const QueryFilter& filter) const {
  const World& world = worldOf(*this);
  Checker check("pointQuery", world.dimension);
  OverlapSink sink(world, filter, check, out);
  if (check.ok() &&
      checkCanAsk(world, world.capabilities.queries.contains(QueryType::Point), check) &&
      check.linear("point", point, limits::kMaxCoordinate, world.si.length)) {
    sink.ask(flatLinear(point, world.dimension) * world.si.length);
  }
  sink.finish();
  return sink.conclude(check);
}

}  // namespace keel
