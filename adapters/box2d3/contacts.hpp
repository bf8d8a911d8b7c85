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

  /// For a new Box2D world.
  void clear();

  /// Box2D has put the body to sleep. Its pairs stay until the next `update`.
  void noteAsleep(BodySlot& body);

  /// The step moved a body that is `unlisted`.
  void noteAwake(std::uint32_t body) { woken_.push_back(body); }

  /// After each step.
  void update();

  /// Drops at once the pairs in which every dynamic body is `frozen`.
  void dropFrozen();

  const std::vector<TouchingPair>& touching() const { return pairs_; }
  void describe(std::size_t index, ContactPhase phase, std::vector<ContactPoint>& points);

 private:
  struct Shapes {
    b2ShapeId a, b;
  };

  const BodySlot& bodyOf(b2ShapeId shape) const {
    return state_.bodies[state_.pieceOf(shape).body];
  }
  bool isUnlisted(Shapes shapes) const {
    return bodyOf(shapes.a).unlisted || bodyOf(shapes.b).unlisted;
  }

  template <class Test>
  void dropIf(Test test);
  void dropEnded(std::span<const b2ContactEndTouchEvent> events);
  void add(Shapes shapes, bool touching);
  void listWoken();
  void checkNear();
  const b2ContactData* find(Shapes shapes);

  State& state_;
  std::vector<TouchingPair> pairs_;
  std::vector<Shapes> shapes_;  ///< One for each of `pairs_`.
  std::vector<Shapes> near_;    ///< Box2D has begun these, but they have yet to meet.
  std::vector<std::uint32_t> woken_;
  bool anySlept_{};

  std::vector<std::pair<int, int>> ended_;
  std::vector<std::uint8_t> hasEnded_;  ///< By `b2ShapeId::index1`. All 0 between steps.
};

}  // namespace keel::box2d3
