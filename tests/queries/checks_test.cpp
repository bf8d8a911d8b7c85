// What the core does around a query: refusals, the predicate's rules, and allocation.
#include <stdexcept>
#include <thread>

#include "conformance/specimens.hpp"
#include "support/allocation_counter.hpp"
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

constexpr Vec3 kDown{0, -1};

class QueryCheckTest : public TappedTest {
 protected:
  void SetUp() override {
    TappedTest::SetUp();
    add(ground());
  }

  void expectRefused(const Ray& ray, ErrorCode code, std::string_view words) {
    EXPECT_FALSE(world->raycast(ray));
    EXPECT_TRUE(reported(code, {"raycast", words}));
    casts.resize(1);
    EXPECT_TRUE(refused(world->raycastAll(ray, casts), code, {"raycastAll", words}));
    EXPECT_TRUE(casts.empty());
  }

  void expectRefused(const ShapeCast& cast, ErrorCode code, std::string_view words) {
    EXPECT_FALSE(world->shapeCast(cast));
    EXPECT_TRUE(reported(code, {"shapeCast", words}));
    EXPECT_TRUE(refused(world->shapeCastAll(cast, casts), code, {"shapeCastAll", words}));
  }

  void expectEveryQueryRefused(ErrorCode code, std::string_view words) {
    expectRefused(Ray{{}, kDown}, code, words);
    expectRefused(ShapeCast{round(1), {}, kDown}, code, words);
    EXPECT_TRUE(refused(world->overlapShape(round(1), {}, overlaps), code, {words}));
    EXPECT_TRUE(refused(world->overlapSphere({}, 1, overlaps), code, {words}));
    EXPECT_TRUE(refused(world->overlapBox({}, {1, 1, 1}, overlaps), code, {words}));
    EXPECT_TRUE(refused(world->pointQuery({}, overlaps), code, {words}));
  }

  std::vector<CastHit> casts;
  std::vector<OverlapHit> overlaps;
};

KEEL_SUITE_ON(QueryChecks, QueryCheckTest);

TEST_P(QueryChecks, ABadCastIsRefusedAndMisses) {
  std::vector<std::pair<Ray, const char*>> rays{{{{kNan, 1}, kDown}, ".x is nan"},
                                                {{{0, 1e30F}, kDown}, ".y is 1e+30"},
                                                {{{0, 1}, {}}, "direction"},
                                                {{{0, 1}, {0, -kInfinity}}, "direction.y"},
                                                {{{0, 1}, kDown, -1}, "maxDistance is -1"},
                                                {{{0, 1}, kDown, kNan}, "maxDistance"}};
  if (planar()) rays.insert(rays.end(), {{{{0, 1, 1}, kDown}, "2D"}, {{{0, 1}, {0, -1, 1}}, "2D"}});
  for (const auto& [ray, words] : rays) {
    expectRefused(ray, ErrorCode::InvalidArgument, words);
    expectRefused(ShapeCast{round(1), {ray.origin}, ray.direction, ray.maxDistance},
                  ErrorCode::InvalidArgument, words);
  }
}

TEST_P(QueryChecks, ABadShapeOrPoseIsRefused) {
  const std::pair<ShapeCast, const char*> cases[] = {
      {{Shape{}, {}, kDown}, "empty"},
      {{round(-1), {}, kDown}, "shape.radius"},
      {{planar() ? Shape(Sphere{1}) : Shape(Circle{1}), {}, kDown}, "D world"},
      {{specimen(planar() ? ShapeType::Chain : ShapeType::TriangleMesh), {}, kDown}, "interior"},
      {{round(1), {{}, {0, 0, 0, 0}}, kDown}, "pose.rotation"}};
  for (const auto& [cast, words] : cases) {
    expectRefused(cast, ErrorCode::InvalidArgument, words);
    EXPECT_TRUE(invalid(world->overlapShape(cast.shape, cast.pose, overlaps), {words}));
  }
  EXPECT_TRUE(invalid(world->overlapSphere({}, 0, overlaps), {"overlapSphere", "radius"}));
  EXPECT_TRUE(invalid(world->overlapSphere({kNan, 0}, 1, overlaps), {"overlapSphere", "nan"}));
  EXPECT_TRUE(invalid(world->overlapBox({}, {1, -1, 1}, overlaps), {"overlapBox", "halfExtents"}));
  EXPECT_TRUE(invalid(world->pointQuery({0, kInfinity}, overlaps), {"pointQuery", "point.y"}));
}

TEST_P(QueryChecks, TheLargestAcceptedQueriesAnswer) {
  EXPECT_TRUE(world->raycast({{0, 1e7F}, kDown}));
  EXPECT_FALSE(world->raycast({{-1e7F, 1e7F}, {1, 1}}));
  EXPECT_TRUE(world->shapeCast({round(1e3F), {{0, 1e5F}}, kDown}));
  EXPECT_FALSE(world->shapeCast({box(1e6F, 1e6F), {{1e7F, 1e7F}}, kDown}));
  world->overlapSphere({}, 1e6F, overlaps);
  EXPECT_EQ(overlaps.size(), 1U);
  world->overlapBox({}, {1e6F, 1e6F, 1e6F}, overlaps);
  EXPECT_EQ(overlaps.size(), 1U);
}

TEST_P(QueryChecks, WhatTheAdapterLacksIsRefused) {
  openDeclaring([](Capabilities& c) { c.queries = {}; });
  expectEveryQueryRefused(ErrorCode::Unsupported, "does not support");
  openDeclaring([](Capabilities& c) { c.dynamicShapes.erase(ShapeType::Capsule); });
  expectRefused(ShapeCast{Capsule{1, 1}, {}, kDown}, ErrorCode::Unsupported, "Capsule");
}

TEST_P(QueryChecks, ADisposedOrFailedWorldRefuses) {
  tap->afterStep = [](StepOutput&) { return Error{ErrorCode::SolverFailed, "planted fault"}; };
  EXPECT_TRUE(refused(world->step(kDt), ErrorCode::SolverFailed));
  expectEveryQueryRefused(ErrorCode::SolverFailed, "planted fault");
  world->dispose();
  expectEveryQueryRefused(ErrorCode::InvalidState, "disposed");
}

TEST_P(QueryChecks, APredicateCannotWriteStepOrDispose) {
  const QueryFilter meddler{.predicate = [this](const Party& party) {
    EXPECT_TRUE(refused(world->body(party.body).teleport({}), ErrorCode::InvalidState));
    EXPECT_TRUE(refused(world->step(kDt), ErrorCode::InvalidState));
    world->dispose();
    EXPECT_TRUE(reported(ErrorCode::InvalidState, {"dispose"}));
    return true;
  }};
  EXPECT_TRUE(world->raycast({{0, 1}, kDown}, meddler));
}

TEST_P(QueryChecks, APredicateThatThrowsLeavesTheWorldUsable) {
  const QueryFilter thrower{
      .predicate = [](const Party&) -> bool { throw std::runtime_error(""); }};
  EXPECT_THROW(world->raycast({{0, 1}, kDown}, thrower), std::runtime_error);
  EXPECT_THROW(world->shapeCast({round(1), {{0, 3}}, kDown}, thrower), std::runtime_error);
  EXPECT_THROW(world->overlapSphere({}, 1, overlaps, thrower), std::runtime_error);
  const RigidBody body = add(ball({0, 1}));
  run(1);
  EXPECT_NEAR(body.position().y, 0.5F, slop());
}

TEST_P(QueryChecks, RefusalsOnSeveralThreadsReachTheSinkOneAtATime) {
  int inside = 0;
  open({.onDiagnostic = [&inside](const Diagnostic&) {
    EXPECT_EQ(++inside, 1);
    std::this_thread::yield();
    --inside;
  }});
  const auto ask = [this] {
    for (int count = 0; count < 100; ++count) world->raycast({});
  };
  std::thread other(ask);
  ask();
  other.join();
  EXPECT_EQ(std::exchange(diagnostics, {}).size(), 200U);
}

TEST_P(QueryChecks, NothingIsAllocatedOnceOutHasGrown) {
  float x = 0;
  for (const ShapeType type : typesIn(capabilities().shapes, planar())) {
    add(fixed(specimen(type), {x += 0.2F, 1}));
  }
  std::vector<Shape> shapes;
  for (const ShapeType type : typesIn(capabilities().dynamicShapes, planar())) {
    shapes.push_back(specimen(type));
  }
  const QueryFilter filter{.predicate = [](const Party&) { return true; }};
  std::size_t hits = 0;
  const auto ask = [&] {
    hits = world->raycast({{1, 5}, kDown}, filter) ? 1 : 0;
    world->raycastAll({{1, 5}, kDown}, casts, filter);
    world->pointQuery({1, 1}, overlaps);
    world->overlapSphere({1, 1}, 2, overlaps);
    world->overlapBox({{1, 1}}, {2, 2, 2}, overlaps);
    for (const Shape& shape : shapes) {
      world->shapeCast({shape, {{1, 5}}, kDown});
      world->shapeCastAll({shape, {{1, 5}}, kDown}, casts);
      world->overlapShape(shape, {{1, 1.2F}}, overlaps);
      hits += casts.size() + overlaps.size();
    }
  };
  ask();
  EXPECT_EQ(allocationsIn(ask), 0U);
  EXPECT_GT(hits, 20U);
}

TEST_P(QueryChecks, HitsThatUnitsBringToOneDistanceComeByCollider) {
  KEEL_NEEDS(QueryType::Raycast);
  open({.units = {.metersPerLength = 0.7F}});
  float x = 3;
  for (int count = 0; count < 200; ++count) add(fixed(round(1), {x = std::nextafter(x, 0.0F), 0}));
  std::vector<CastHit> hits;
  world->raycastAll({{-1.4F, 0}, {1, 0}}, hits);
  EXPECT_EQ(hits.size(), 200U);
  EXPECT_TRUE(std::ranges::is_sorted(
      hits, {}, [](const CastHit& hit) { return std::pair(hit.distance, hit.target.collider); }));
}

}  // namespace
}  // namespace keel::conformance
