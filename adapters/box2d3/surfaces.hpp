// Box2D's callbacks, which apply `ContactRules`. They may run on any of the step's threads.
#pragma once

#include "box2d3/state.hpp"
#include "keel/solver/contact_rules.hpp"

namespace keel::box2d3 {

b2SurfaceMaterial toSurface(const SolverMaterial& material);

class Surfaces {
 public:
  Surfaces(const State& state, const ContactRules& rules) : state_(state), rules_(rules) {}

  /// Sets the world's callbacks.
  void listen();

 private:
  bool shouldCollide(b2ShapeId a, b2ShapeId b) const;
  bool resolve(b2ShapeId a, b2ShapeId b, b2Manifold& manifold) const;

  const State& state_;
  const ContactRules& rules_;
};

}  // namespace keel::box2d3
