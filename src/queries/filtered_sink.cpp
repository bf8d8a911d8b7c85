#include "queries/filtered_sink.hpp"

#include <algorithm>

#include "core/access.hpp"
#include "snapshot/snapshots.hpp"

namespace keel::detail {
namespace {

template <class T>
bool lists(std::span<const T> ids, T id) {
  return std::ranges::find(ids, id) != ids.end();
}

}  // namespace

std::optional<PlacedShape> placeQueryShape(const World& world, const Shape& shape, const Pose& pose,
                                           Checker& check) {
  const ShapeRules rules = world.shapeRules();
  if (isHollow(shape.type())) {
    check.invalid("shape", "is a {}, which has no interior; it cannot be a query's shape",
                  toString(shape.type()));
    return {};
  }
  const std::optional<PreparedShape> prepared = prepareShape(shape, {1, 1, 1}, rules, check);
  if (!prepared || !check.pose("pose", pose, limits::kMaxCoordinate, world.si.length) ||
      !checkDeclared(world, world.capabilities.dynamicShapes.contains(shape.type()), "shape",
                     toString(shape.type()), check)) {
    return {};
  }
  return PlacedShape{prepared->solver, toSolverPose(pose, world.dimension, world.si)};
}

void FilteredSink::lookBack(Checker& check) {
  const PastTime& at = filter_.at;
  const State* before = requireOwnState(world_, *at.before, "at.before", check);
  const State* after =
      at.after != nullptr ? requireOwnState(world_, *at.after, "at.after", check) : nullptr;
  if (!check.ok() || !check.number("at.alpha", at.alpha, {0, 1})) return;
  state_ = before;
  past_.emplace(*world_.adapter, world_.state, *before, world_.dimension == Dimension::Two)
      .blend(after, at.alpha, world_.si.length);
}

bool FilteredSink::accepts(ColliderId collider) {
  const ColliderRecord& record = state_->colliders[collider];
  const ColliderDesc& desc = record.desc();
  return (filter_.includeSensors || !desc.sensor) && (desc.filter.groups & filter_.mask) != 0 &&
         (!filter_.groups || (desc.filter.mask & *filter_.groups) != 0) &&
         record.body != idIn(world_, filter_.ignore) &&
         !lists(filter_.ignoredBodies, record.body) && !lists(filter_.ignoredColliders, collider) &&
         (!filter_.predicate || askPredicate(record));
}

// An exception must not pass through a solver, which may be built without exceptions and may hold a
// lock.
bool FilteredSink::askPredicate(const ColliderRecord& collider) {
  if (thrown_) return false;
  if (collider.id == lastAsked_) return lastAnswer_;
  const ReadOnlyScope reading(world_);
  lastAsked_ = collider.id;
#ifdef __cpp_exceptions
  try {
    lastAnswer_ = filter_.predicate(state_->partyOf(collider));
  } catch (...) {
    thrown_ = std::current_exception();
    return false;
  }
#else
  lastAnswer_ = filter_.predicate(state_->partyOf(collider));
#endif
  return lastAnswer_;
}

Result<> FilteredSink::conclude(const Checker& check) const {
  rethrow();
  if (check.ok()) return {};
  world_.diagnostics.report(check.error());
  return check.error();
}

}  // namespace keel::detail
