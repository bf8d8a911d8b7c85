#include "contacts/neighbours.hpp"

#include "core/solver_link.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

class OneCollider final : public HitSink {
 public:
  explicit OneCollider(ColliderId wanted) : wanted_(wanted) {}

  bool accepts(ColliderId collider) override { return collider == wanted_; }
  float add(const SolverHit& /*hit*/) override {
    found_ = true;
    return kStop;
  }
  bool found() const { return found_; }

 private:
  ColliderId wanted_;
  bool found_{};
};

class Collector final : public HitSink {
 public:
  Collector(const State& state, const ColliderRecord& own, PairRule rule, ColliderId only,
            Vector<ColliderId>& found)
      : state_(state), own_(own), rule_(rule), only_(only), found_(found) {
    found_.clear();
  }

  bool accepts(ColliderId collider) override {
    return (!only_ || collider == only_) && rule_(state_, own_, state_.colliders[collider]);
  }
  float add(const SolverHit& hit) override {
    found_.push_back(hit.collider);
    return kInfinity;
  }

 private:
  const State& state_;
  const ColliderRecord& own_;
  PairRule rule_;
  ColliderId only_;
  Vector<ColliderId>& found_;
};

bool touches(const World& world, const SolverShape& shape, const Pose& pose, ColliderId other,
             float margin) {
  OneCollider sink(other);
  askSolver(world, SolverOverlap{.shape = shape, .pose = pose, .margin = margin, .only = other},
            sink);
  return sink.found();
}

}  // namespace

SolverShape enclosing(const World& world, const Bounds& bounds) {
  const Vec3 half = grown(bounds, kTouchingMargin).halfExtents();
  const bool planar = world.dimension == Dimension::Two;
  if (world.capabilities.dynamicShapes.contains(planar ? ShapeType::Rectangle : ShapeType::Box)) {
    return {planar ? Shape(Rectangle{{half.x, half.y}}) : Shape(Box{half})};
  }
  return {planar ? Shape(Circle{length(half)}) : Shape(Sphere{length(half)})};
}

bool isQueryable(const World& world, const ColliderRecord& collider) {
  return world.capabilities.dynamicShapes.contains(collider.spec->shape.solver.geometry.type());
}

bool areNear(const World& world, const ColliderRecord& a, const ColliderRecord& b, float margin) {
  const bool fromA = isQueryable(world, a);
  if (!fromA && !isQueryable(world, b)) return false;
  const ColliderRecord& asked = fromA ? a : b;
  return touches(world, asked.spec->shape.solver, world.state.poseOf(asked), fromA ? b.id : a.id,
                 margin);
}

void findNeighbours(const World& world, const ColliderRecord& own, float margin, PairRule rule,
                    Vector<ColliderId>& found) {
  const State& state = world.state;
  const PreparedShape& shape = own.spec->shape;
  if (isQueryable(world, own)) {
    Collector sink(state, own, rule, {}, found);
    askSolver(world,
              SolverOverlap{.shape = shape.solver, .pose = state.poseOf(own), .margin = margin},
              sink);
    sortUnique(found);
    return;
  }
  findInBounds(world, own, shape.bounds, margin, rule, found);
  std::erase_if(found, [&](ColliderId other) {
    return !areNear(world, own, state.colliders[other], margin);
  });
}

void findInBounds(const World& world, const ColliderRecord& own, const Bounds& bounds, float margin,
                  PairRule rule, Vector<ColliderId>& found) {
  const Pose pose = world.state.poseOf(own);
  Collector sink(world.state, own, rule, {}, found);
  world.adapter->overlap({.shape = enclosing(world, bounds),
                          .pose = {pose * bounds.center(), pose.rotation},
                          .margin = margin},
                         sink);
  sortUnique(found);
}

// What the shape starts in is tested as an overlap, because a cast may also count what it is only
// very near to and is leaving.
void findAlongPath(const World& world, const ColliderRecord& own, const Pose& from, Vec3 travel,
                   PairRule rule, ColliderId only, Vector<ColliderId>& found) {
  const SolverShape& shape = own.spec->shape.solver;
  Collector sink(world.state, own, rule, only, found);
  askSolver(world, SolverOverlap{.shape = shape, .pose = from, .only = only}, sink);
  askSolver(world,
            SolverShapeCast{.shape = shape,
                            .pose = from,
                            .direction = normalized(travel),
                            .maxDistance = length(travel),
                            .only = only,
                            .skipReceding = true},
            sink);
  sortUnique(found);
}

}  // namespace keel::detail
