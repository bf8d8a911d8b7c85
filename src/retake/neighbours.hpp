// Which dynamic bodies met in a step, and the groups that this and their joints make of them.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "core/world.hpp"
#include "support/dense_set.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class Neighbours {
 public:
  void clear();

  /// Notes that the two will meet, which the solver has missed. A group always takes in both.
  void tie(BodyId a, BodyId b);

  /// Returns whether the solver had the two touching. Call `gather` first.
  bool touched(BodyId a, BodyId b) const;

  /// Finds the bodies that are jointed or tied to `seed`, however indirectly, and up to
  /// `mostTouched` more that touch them. Returns whether that leaves out none that touch.
  bool gather(const World& world, BodyId seed, std::size_t mostTouched);

  /// What `gather` found, in an order that keeps neighbours close.
  std::span<const BodyId> gathered() const { return gathered_; }

 private:
  struct Seen {
    BodyId id{};
  };

  void listTouches(const World& world);
  std::span<const BodyId> touching(BodyId body) const;

  // Each body's neighbours by touch, by its position in `State::active`.
  const State* state_{};
  Vector<std::size_t> ends_;
  Vector<BodyId> touches_;

  Vector<std::pair<BodyId, BodyId>> ties_;
  DenseSet<Seen> seen_;
  Vector<BodyId> gathered_, next_;
};

}  // namespace keel::detail
