// Lets a lambda stand where Jolt wants a subclass of one of its collectors.
#pragma once

#include <utility>

namespace keel::jolt {

template <class Base, class OnHit>
class Collector final : public Base {
 public:
  explicit Collector(OnHit onHit) : onHit_(std::move(onHit)) {}

  void AddHit(const typename Base::ResultType& result) override { onHit_(result, *this); }

 private:
  OnHit onHit_;
};

/// `onHit` gets each result, and the collector so that it can cut the search short.
template <class Base, class OnHit>
Collector<Base, OnHit> collect(OnHit onHit) {
  return Collector<Base, OnHit>(std::move(onHit));
}

}  // namespace keel::jolt
