// Box2D sweeps a bullet against everything but other bullets. This class stops two bullets where
// their paths meet, as Box2D does for the rest, so that the next step solves their contact.
#pragma once

#include <vector>

#include "box2d3/state.hpp"
#include "keel/solver/contact_rules.hpp"

namespace keel::box2d3 {

class Sweeps {
 public:
  Sweeps(State& state, const ContactRules& rules) : state_(state), rules_(rules) {}

  /// Call these before and after `b2World_Step`.
  void beginStep();
  void endStep();

 private:
  struct Path {
    b2BodyId body{};
    b2Sweep sweep{};
    b2AABB box{};      ///< The bounds of the whole path.
    float halfSize{};  ///< Half of the shorter side of the body's bounds.
    float stop{1};     ///< The fraction of the path that the body gets to travel.
  };

  void cross(Path& a, Path& b);
  bool blocks(b2ShapeId a, b2ShapeId b, const b2TOIInput& input, float fraction) const;

  State& state_;
  const ContactRules& rules_;
  std::vector<Path> paths_;
  std::vector<b2ShapeId> shapes_;
};

}  // namespace keel::box2d3
