// The pairs that touch among awake bodies, kept up from Box2D's begin and end events. A contact
// that merely persists costs nothing here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "box2d3/state.hpp"
#include "keel/events.hpp"
#include "keel/solver/step_output.hpp"

namespace keel::box2d3 {

class Contacts {
 public:
  explicit Contacts(State& state) : state_(state) {}

  void makeRoom(const Capacity& capacity);
  void shrinkToFit();

  /// Forgets every pair, for a new Box2D world.
  void clear();

  /// Call this when the body has been put to sleep in Box2D. The body's pairs stay until the next
  /// `update`.
  void noteAsleep(BodySlot& body);

  /// Call this when the step has moved a body whose `pairsDropped` is set.
  void noteAwake(std::uint32_t body) { woken_.push_back(body); }

  /// Applies Box2D's begin and end events, after each step.
  void update();

  /// Drops at once the pairs in which every dynamic body is `frozen`.
  void dropFrozen();

  const detail::Vector<TouchingPair>& touching() const { return pairs_; }
  void describeContact(std::size_t index, ContactPhase phase, std::vector<ContactPoint>& points);

 private:
  struct Shapes {
    b2ShapeId a, b;
  };

  const BodySlot& bodyOf(b2ShapeId shape) const {
    return state_.bodies[state_.pieceOf(shape).body];
  }
  bool arePairsDropped(Shapes shapes) const {
    return bodyOf(shapes.a).pairsDropped || bodyOf(shapes.b).pairsDropped;
  }

  template <class Test>
  void dropIf(Test test);
  void dropEnded(std::span<const b2ContactEndTouchEvent> events);
  void add(Shapes shapes, bool touching);
  void listWoken();
  void checkNear();
  const b2ContactData* find(Shapes shapes);
  const b2ContactData* findInCrowd(b2BodyId body, Shapes shapes);

  State& state_;
  detail::Vector<TouchingPair> pairs_;
  detail::Vector<Shapes> shapes_;  ///< The Box2D shapes of each element of `pairs_`.
  detail::Vector<Shapes>
      near_;  ///< Contacts that Box2D has begun, but whose shapes have yet to meet.
  detail::Vector<std::uint32_t> woken_;
  bool anySlept_{};

  /// The contacts that `findInCrowd` last fetched in this step, sorted by their shapes.
  detail::Vector<b2ContactData> crowd_;
  b2BodyId crowdedBody_{};

  detail::Vector<std::pair<int, int>> ended_;

  /// Flags for `dropEnded`, by `b2ShapeId::index1`. All are 0 between steps.
  detail::Vector<std::uint8_t> hasEnded_;
};

}  // namespace keel::box2d3
