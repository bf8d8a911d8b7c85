// The fixture for tests of scene nodes.
#pragma once

#include "conformance/fixture.hpp"
#include "keel/scene/graph.hpp"

namespace keel::conformance {

using scene::Authority;
using scene::Node;

class GraphTest : public WorldTest {
 protected:
  static constexpr BodyType kDynamic = BodyType::Dynamic;
  static constexpr BodyType kDriven = BodyType::KinematicPosition;

  void SetUp() override { reopen(kWeightless); }

  void TearDown() override {
    graph.reset();
    WorldTest::TearDown();
  }

  void reopen(const WorldOptions& options) {
    graph.reset();
    open(options);
    graph.emplace(*world);
  }

  Node node(const scene::NodeDesc& desc = {}) { return *graph->addNode(desc); }

  /// A registered ball, 1 m across.
  Node actor(BodyType type, Vec3 position = {}, Node parent = {}) {
    const Node made = node({.name = "actor",
                            .parent = parent,
                            .transform = {position},
                            .body = BodyDesc{.type = type},
                            .collider = ColliderDesc{round(0.5F)}});
    graph->addBody(made);
    return made;
  }

  /// A small collider on a node of its own, not yet registered.
  Node part(Node parent, Vec3 position = {}) {
    return node({.parent = parent, .transform = {position}, .collider = ColliderDesc{round(0.1F)}});
  }

  void tick(int count = 1) {
    for (; count > 0; --count) graph->step(kDt);
  }

  void restore(const Snapshot& snapshot) {
    const bool exact = missing(Feature::ExactRestore).empty();
    graph->followRestore(
        *world->restoreSnapshot(snapshot, {exact ? Restore::Exact : Restore::Portable}));
  }

  static Vec3 at(Node of) { return of.worldTransform().position; }

  std::optional<scene::Graph> graph;
};

}  // namespace keel::conformance
