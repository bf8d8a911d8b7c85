// A solver may find a query's hits in any order, and that order is no part of a snapshot. This
// adapter changes it, to show that no result depends on it.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "support/forwarding_adapter.hpp"

namespace keel::conformance {

/// Gives the farthest hit first, so that none is left out for being beyond a nearer one. Hits at
/// the same distance come in the reverse of the solver's order.
class ReorderingAdapter final : public ForwardingAdapter {
 public:
  explicit ReorderingAdapter(std::unique_ptr<SolverAdapter> inner)
      : ForwardingAdapter(std::move(inner), std::make_shared<Tap>()) {}

  void raycast(const SolverRay& ray, HitSink& sink) const override {
    Relay relay(sink, ray.maxDistance);
    ForwardingAdapter::raycast(ray, relay);
    relay.deliver();
  }

  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const override {
    Relay relay(sink, cast.maxDistance);
    ForwardingAdapter::shapeCast(cast, relay);
    relay.deliver();
  }

  void overlap(const SolverOverlap& overlap, HitSink& sink) const override {
    Relay relay(sink, 0);
    ForwardingAdapter::overlap(overlap, relay);
    relay.deliver();
  }

 private:
  class Relay final : public HitSink {
   public:
    Relay(HitSink& sink, float reach) : sink_(sink), reach_(reach) {}

    bool accepts(ColliderId collider) override { return sink_.accepts(collider); }

    float add(const SolverHit& hit) override {
      hits_.push_back(hit);
      return reach_;
    }

    void deliver() {
      std::ranges::stable_sort(hits_, {}, &SolverHit::distance);
      while (!hits_.empty() && sink_.add(hits_.back()) != kStop) hits_.pop_back();
    }

   private:
    HitSink& sink_;
    float reach_;
    std::vector<SolverHit> hits_;
  };
};

}  // namespace keel::conformance
