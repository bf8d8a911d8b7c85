// What every public query shares: its checks, and the filter between the solver and the results.
#pragma once

#include <exception>
#include <optional>

#include "core/world.hpp"
#include "keel/queries.hpp"
#include "keel/solver/queries.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// A query's shape, as the solver takes it.
struct PlacedShape {
  SolverShape shape;
  Pose pose;
};

std::optional<PlacedShape> placeQueryShape(const World& world, const Shape& shape, const Pose& pose,
                                           Checker& check);

/// Passes on only the colliders that the filter lets through.
class FilteredSink : public HitSink {
 public:
  FilteredSink(const World& world, const QueryFilter& filter) : world_(world), filter_(filter) {}
  FilteredSink(const FilteredSink&) = delete;
  FilteredSink& operator=(const FilteredSink&) = delete;

  bool accepts(ColliderId collider) override;

  /// Throws what the predicate threw, if anything. Call it after the solver has returned.
  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

  /// Finishes the query after the solver has returned: rethrows what the predicate threw, or
  /// reports the query's error if it has one.
  Result<> conclude(const Checker& check) const;

 protected:
  ~FilteredSink() = default;

 private:
  bool askPredicate(const ColliderRecord& collider);

  const World& world_;
  const QueryFilter& filter_;
  ColliderId lastAsked_;  // Caches the predicate, since one collider's hits tend to be consecutive.
  bool lastAnswer_{};
  std::exception_ptr thrown_;
};

}  // namespace keel::detail
