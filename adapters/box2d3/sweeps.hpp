// Box2D sweeps a bullet against everything but other bullets. This stops those that would cross
// where they meet, as Box2D does for the rest, so that the next step solves their contact.
#pragma once

#include <cstdint>
#include <vector>

#include "box2d3/state.hpp"
#include "keel/solver/contact_rules.hpp"

namespace keel::box2d3 {

class Sweeps {
 public:
  Sweeps(State& state, const ContactRules& rules) : state_(state), rules_(rules) {}

  /// These two go around `b2World_Step`.
  void beginStep();
  void endStep();

 private:
  struct Path {
    b2BodyId body{};
    b2Sweep sweep{};
    b2AABB box{};      ///< Around all of it.
    float halfSize{};  ///< Of the body, across its narrow way.
    float stop{1};     ///< The fraction that it gets to travel.
  };

  void cross(Path& a, Path& b);
  bool blocks(b2ShapeId a, b2ShapeId b, const b2TOIInput& input, float fraction) const;

  State& state_;
  const ContactRules& rules_;
  std::vector<Path> paths_;
  std::vector<b2ShapeId> shapes_;
};

}  // namespace keel::box2d3
