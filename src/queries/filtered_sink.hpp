// What every public query shares: its checks, and the filter between the solver and the results.
#pragma once

#include <exception>
#include <optional>

#include "core/solver_link.hpp"
#include "keel/queries.hpp"
#include "keel/solver/queries.hpp"
#include "past/past_space.hpp"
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
  /// Refuses a bad `filter.at` through `check`.
  FilteredSink(const World& world, const QueryFilter& filter, Checker& check)
      : world_(world), filter_(filter), state_(&world.state) {
    if (filter.at.before != nullptr) lookBack(check);
  }
  FilteredSink(const FilteredSink&) = delete;
  FilteredSink& operator=(const FilteredSink&) = delete;

  bool accepts(ColliderId collider) override;

  /// The state that the query is about, which has every collider that it hits.
  const State& state() const { return *state_; }
  Pose poseOf(const ColliderRecord& collider) const {
    return past_ ? past_->poseOf(collider) : state_->poseOf(collider);
  }

  /// Runs a query of the solver's, in the present or at `filter.at`.
  template <class Query>
  void ask(const Query& query) {
    if constexpr (requires { query.shape; }) {
      forEachConvexPart(query, [this](const Query& part) { askPart(part); });
    } else {
      askPart(query);
    }
  }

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
  template <class Query>
  void askPart(const Query& query) {
    past_ ? past_->ask(query, *this) : askNow(*world_.adapter, query, *this);
  }

  void lookBack(Checker& check);
  bool askPredicate(const ColliderRecord& collider);

  const World& world_;
  const QueryFilter& filter_;
  const State* state_;
  std::optional<PastSpace> past_;
  ColliderId lastAsked_;  // Caches the predicate, since one collider's hits tend to be consecutive.
  bool lastAnswer_{};
  std::exception_ptr thrown_;
};

}  // namespace keel::detail
