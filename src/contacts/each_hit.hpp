// A sink for the core's own casts, made of two functions.
#pragma once

#include "keel/solver/queries.hpp"

namespace keel::detail {

/// Passes every hit on a collider that `Accepts` to `Add`.
template <class Accepts, class Add>
class EachHit final : public HitSink {
 public:
  EachHit(Accepts accepts, Add add) : accepts_(accepts), add_(add) {}

  bool accepts(ColliderId collider) override { return accepts_(collider); }
  float add(const SolverHit& hit) override {
    add_(hit);
    return kInfinity;
  }

 private:
  Accepts accepts_;
  Add add_;
};

}  // namespace keel::detail
