// Overlap and point queries, and what all queries share: filters, seeing edits at once, units and
// threads.
#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

#include "conformance/query_fixture.hpp"
#include "conformance/specimens.hpp"

namespace keel::conformance {
namespace {

using testing::IsEmpty;

class AnyQueryTest : public QueryTest {
 protected:
  void SetUp() override {
    QueryTest::SetUp();
    if (capabilities().queries.empty()) GTEST_SKIP() << "Needs: any QueryType;";
  }

  // From -1 to 1, the same with every standard library.
  float random() { return static_cast<float>(engine_() % 2001) / 1000 - 1; }
  Vec3 randomPoint(float reach) {
    return Vec3{random(), random(), planar() ? 0 : random()} * reach;
  }

  // Balls of every body type, some with two colliders.
  struct Ball {
    ColliderId id;
    Vec3 center;
    float radius;
  };

  std::vector<Ball> scatterBalls() {
    std::vector<Ball> balls;
    for (int index = 0; index < 100; ++index) {
      Sketch desc = ball(randomPoint(8), 0.8F + random() / 2).as(static_cast<BodyType>(index % 4));
      if (index % 3 == 0) desc = desc.plus({.shape = round(0.4F), .offset = {randomPoint(2)}});
      const RigidBody body = add(desc.with(&BodyDesc::rotation, Quat::fromAngle(3 * random())));
      for (std::size_t part = 0; part < desc.colliders.size(); ++part) {
        const Shape& shape = desc.colliders[part].shape;
        balls.push_back({colliderOf(body, part), body.pose() * desc.colliders[part].offset.position,
                         planar() ? shape.as<Circle>()->radius : shape.as<Sphere>()->radius});
      }
    }
    return balls;
  }

 private:
  std::mt19937 engine_{1};
};

KEEL_SUITE_ON(Overlaps, AnyQueryTest);
KEEL_SUITE_ON(QueryFilters, AnyQueryTest);
KEEL_SUITE_ON(Queries, AnyQueryTest);

TEST_P(Overlaps, EveryShapeMeetsEveryOtherAtItsTrueOutline) {
  KEEL_NEEDS(QueryType::Overlap);
  for (const ShapeType target : typesIn(capabilities().shapes, planar())) {
    open();
    const Ids hit{addOne(fixed(specimen(target), {2, 1}))};
    for (const ShapeType type : typesIn(capabilities().dynamicShapes, planar())) {
      SCOPED_TRACE(testing::Message() << toString(type) << " on " << toString(target));
      EXPECT_EQ(overlapping(specimen(type), {{2, 1.995F}}), hit);
      EXPECT_EQ(overlapping(specimen(type), {{2, 1.3F}}), hit);
      EXPECT_THAT(overlapping(specimen(type), {{2, 2.005F}}), IsEmpty());
    }
  }
}

TEST_P(Overlaps, ASolidHasAnInsideAndAHollowShapeHasNone) {
  KEEL_NEEDS(QueryType::Overlap, QueryType::Point);
  for (const ShapeType type : typesIn(capabilities().shapes, planar())) {
    SCOPED_TRACE(toString(type));
    open();
    const Ids hit{addOne(fixed(specimen(type), {2, 1}))};
    const Ids inside = isHollow(type) ? Ids{} : hit;
    EXPECT_EQ(overlapping(round(0.05F), {{2, 1}}), inside);
    EXPECT_EQ(containing({2, 1}), inside);
    EXPECT_EQ(containing({2, 1.495F}), inside);
    EXPECT_THAT(containing({2, 1.505F}), IsEmpty());
    EXPECT_EQ(overlapping(round(20), {}), hit);
  }
}

TEST_P(Overlaps, AClosedMeshContainsNoPoint) {
  KEEL_NEEDS(QueryType::Point, ShapeType::TriangleMesh);
  add(fixed(TriangleMesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                         {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}}));
  EXPECT_THAT(containing({0.2F, 0.2F, 0.2F}), IsEmpty());
}

TEST_P(Overlaps, ASphereAndABoxAreThoseOfTheWorldsDimension) {
  KEEL_NEEDS(QueryType::Overlap, Need::Crates);
  const RigidBody diagonal = add(ball({2, 2}, 0.1F).with(&BodyDesc::userData, 7));
  const ColliderId beside = addOne(ball({2, 0}, 0.1F));
  std::vector<OverlapHit> hits;
  world->overlapSphere({}, 2, hits);
  EXPECT_EQ(idsOf(hits), Ids{beside});
  world->overlapBox({}, {2, 2, 2}, hits);
  EXPECT_EQ(idsOf(hits), (Ids{colliderOf(diagonal), beside}));
  world->overlapBox({{}, Quat::fromAngle(kPi / 4)}, {3, 0.5F, planar() ? 0 : 1.0F}, hits);
  EXPECT_EQ(hits, (std::vector<OverlapHit>{{{diagonal, colliderOf(diagonal), 7, 0}}}));
}

TEST_P(QueryFilters, MasksAndGroupsUseAll64Bits) {
  constexpr std::uint64_t kTop = std::uint64_t{1} << 63;
  const ColliderId plain = addOne(ball());
  const ColliderId high = addOne(ball().with(&ColliderDesc::filter, {kTop, 2}));
  const ColliderId deaf = addOne(ball().with(&ColliderDesc::filter, {3, 0}));
  add(ball().with(&ColliderDesc::filter, {.groups = 0}));
  expectFound({}, {plain, high, deaf});
  expectFound({}, {high}, {.mask = kTop});
  expectFound({}, {plain, deaf}, {.mask = 1});
  expectFound({}, {}, {.mask = 0});
  expectFound({}, {plain, high}, {.groups = 2});
  expectFound({}, {plain}, {.groups = kTop});
  expectFound({}, {}, {.mask = 2, .groups = 2});
}

TEST_P(QueryFilters, BodiesAndCollidersCanBeIgnored) {
  const RigidBody pair = add(ball().plus({.shape = round(1)}));
  const std::vector<BodyId> others{add(ball()), add(ball())};
  const Ids all{colliderOf(pair), colliderOf(pair, 1), colliderOf(world->body(others[0])),
                colliderOf(world->body(others[1]))};
  expectFound({}, {all[2], all[3]}, {.ignore = pair});
  expectFound({}, {all[0], all[1]}, {.ignoredBodies = others});
  expectFound({}, {all[0], all[3]}, {.ignoredColliders = std::span(all).subspan(1, 2)});
  world->removeBody(pair);
  expectFound({}, {all[2], all[3]}, {.ignore = pair});
}

TEST_P(QueryFilters, SensorsAreSeenOnlyOnRequest) {
  KEEL_NEEDS(Need::Sensors);
  const ColliderId sensor = addOne(zone({}, 1));
  const ColliderId solid = addOne(ball());
  expectFound({}, {solid});
  expectFound({}, {sensor, solid}, {.includeSensors = true});
}

TEST_P(QueryFilters, ThePredicateIsAskedLastAndMayQueryAgain) {
  const RigidBody ignored = add(ball());
  add(ball().with(&BodyDesc::userData, 1));
  const ColliderId wanted = addOne(ball().with(&BodyDesc::userData, 2));
  const ColliderId elsewhere = addOne(ball({5, 0}));
  expectFound({}, {wanted}, {.ignore = ignored, .predicate = [&](const Party& party) {
                               EXPECT_NE(party.body, ignored.id());
                               expectFound({5, 0}, {elsewhere});
                               return party.bodyUserData == 2;
                             }});
}

TEST_P(QueryFilters, MaxHitsKeepsTheFirstOfTheSortedHits) {
  Ids all;
  for (int count = 0; count < 20; ++count) all.push_back(addOne(ball(randomPoint(0.2F))));
  expectFound({}, {all[0], all[1], all[2]}, {.maxHits = 3});
  expectFound({}, {}, {.maxHits = 0});
  expectFound({}, all, {.maxHits = 21});
}

TEST_P(QueryFilters, ARayPassesWhatIsFilteredOut) {
  KEEL_NEEDS(QueryType::Raycast);
  const ColliderId far = addOne(ball({6, 0}));
  const ColliderId middle = addOne(ball({4, 0}));
  const RigidBody shooter = add(ball());
  EXPECT_EQ(idsOf(castAll({{}, kRight}, {.ignore = shooter})), (Ids{middle, far}));
  EXPECT_EQ(idsOf(castAll({{}, kRight}, {.ignore = shooter, .maxHits = 1})), Ids{middle});
}

TEST_P(Queries, ATeleportIsSeenWithoutAStep) {
  for (const BodyType type : {BodyType::Static, BodyType::Dynamic, BodyType::KinematicPosition,
                              BodyType::KinematicVelocity}) {
    SCOPED_TRACE(toString(type));
    open(kWeightless);
    const RigidBody body = add((type == BodyType::Dynamic ? ball().asleep() : crate()).as(type));
    step();
    body.teleport({10, 0}, {}, Wake::No);
    expectFound({}, {});
    expectFound({10, 0}, {colliderOf(body)});
    if (!can(QueryType::Raycast)) continue;
    EXPECT_FALSE(world->raycast({{0, 5}, kDown}));
    EXPECT_TRUE(world->raycast({{10, 5}, kDown}));
  }
}

TEST_P(Queries, EveryOtherEditIsSeenWithoutAStep) {
  const RigidBody body = add(ball());
  const Collider first = colliderOf(body);
  expectFound({}, {first});
  const Collider second = *world->addCollider(body, {.shape = round(0.5F), .offset = {{3, 0}}});
  expectFound({3, 0}, {second});
  first.setShape(round(4));
  expectFound({3, 0}, {first, second});
  second.update({.shape = round(0.5F), .offset = {{0, 3}}});
  expectFound({0, 3}, {first, second});
  first.setFilter({.groups = 4});
  expectFound({0, 3}, {first}, {.mask = 4});
  body.setControlMode(BodyType::Static);
  expectFound({0, 3}, {first, second});
  body.setEnabled(false);
  expectFound({0, 3}, {});
  body.teleport({20, 0});
  body.setEnabled(true);
  expectFound({20, 3}, {first, second});
  world->removeCollider(first);
  expectFound({20, 3}, {second});
  world->removeBody(body);
  expectFound({20, 3}, {});
}

TEST_P(Queries, ANewCentreOfMassMovesNoShape) {
  KEEL_NEEDS(Need::LiveProperties);
  const RigidBody body = add(ball({1, 1}).with(&BodyDesc::rotation, Quat::fromAngle(1)));
  BodyDesc desc = body.desc();
  desc.centerOfMass = Vec3{3, 0};
  body.update(desc);
  expectFound({1, 1}, {colliderOf(body)});
}

TEST_P(Queries, SeeBodiesWhereTheStepLeftThemAndNotAtAPendingTarget) {
  const RigidBody falling = add(ball({0, 10}).moving({30, 0}));
  const RigidBody driven = add(ball({0, -9}).as(BodyType::KinematicPosition));
  driven.setKinematicTarget({{50, -9}});
  expectFound({0, -9}, {colliderOf(driven)});
  run(0.5F);
  expectFound(falling.position(), {colliderOf(falling)});
  expectFound({50, -9}, {colliderOf(driven)});
  expectFound({0, 10}, {});
}

TEST_P(Queries, WorkFromAListener) {
  add(ground());
  const RigidBody body = add(ball({0, 1}));
  const Subscription asks = world->on<CollisionStart>(
      [&](const CollisionStart&) { expectFound(body.position(), {colliderOf(body)}); });
  runUntilStart();
}

// A ball swept along a line meets another where the line meets a ball of both their radii. What is
// within `kCastError` of grazing may go either way.
TEST_P(Queries, CastsAgreeWithBruteForce) {
  KEEL_NEEDS(QueryType::Raycast, QueryType::ShapeCast);
  const std::vector<Ball> balls = scatterBalls();
  for (int trial = 0; trial < 100; ++trial) {
    const float radius = trial % 2 == 0 ? 0 : 0.5F;
    const Ray ray{randomPoint(10), normalized(randomPoint(1) + Vec3{1e-4F, 0})};
    const std::vector<CastHit> hits =
        radius == 0 ? castAll(ray) : sweepAll({round(radius), {ray.origin}, ray.direction});
    EXPECT_TRUE(std::ranges::is_sorted(hits, {}, &CastHit::distance));
    for (const Ball& target : balls) {
      const Vec3 toCenter = target.center - ray.origin;
      const float reach = target.radius + radius;
      const float along = std::max(dot(toCenter, ray.direction), 0.0F);
      const float miss = length(toCenter - ray.direction * along);
      if (std::abs(miss - reach) < kCastError) continue;
      const auto hit =
          std::ranges::find(hits, target.id, [](auto& h) { return h.target.collider; });
      ASSERT_EQ(hit != hits.end(), miss < reach) << "trial " << trial;
      if (hit == hits.end() || length(toCenter) < reach) continue;
      EXPECT_NEAR(length(toCenter - ray.direction * hit->distance), reach, kCastError);
      EXPECT_LE(hit->distance, along);
    }
  }
}

TEST_P(Queries, OverlapsAndPointsAgreeWithBruteForce) {
  KEEL_NEEDS(QueryType::Overlap, QueryType::Point);
  const std::vector<Ball> balls = scatterBalls();
  for (int trial = 0; trial < 200; ++trial) {
    const float radius = trial % 2 == 0 ? 0 : 2;
    const Vec3 point = randomPoint(8);
    const Ids hits = radius == 0 ? containing(point) : overlapping(round(radius), {point});
    EXPECT_TRUE(std::ranges::is_sorted(hits));
    for (const Ball& target : balls) {
      const float gap = length(target.center - point) - target.radius - radius;
      if (std::abs(gap) < kCastError) continue;
      ASSERT_EQ(std::ranges::count(hits, target.id), gap < 0 ? 1 : 0) << "trial " << trial;
    }
  }
}

TEST_P(Queries, MayRunOnSeveralThreadsAtOnce) {
  KEEL_NEEDS(QueryType::Raycast, QueryType::ShapeCast, QueryType::Overlap, QueryType::Point);
  scatterBalls();
  std::vector<Shape> shapes;
  for (const ShapeType type : typesIn(capabilities().dynamicShapes, planar())) {
    shapes.push_back(specimen(type));
  }
  std::vector<Vec3> points(60);
  for (Vec3& point : points) point = randomPoint(8);
  const QueryFilter even{.predicate = [](const Party& p) { return serialOf(p.collider) % 2 == 0; }};
  const auto ask = [&](std::vector<Ids>& answers) {
    for (const Vec3 point : points) {
      const Shape& shape = shapes[answers.size() / 4 % shapes.size()];
      answers.insert(answers.end(), {idsOf(castAll({point, kDown}, even)),
                                     idsOf(sweepAll({shape, {point}, kRight})),
                                     overlapping(shape, {point}), containing(point)});
    }
  };
  std::vector<std::vector<Ids>> answers(4);
  std::vector<std::thread> threads;
  threads.reserve(answers.size());
  for (std::vector<Ids>& own : answers) threads.emplace_back(ask, std::ref(own));
  for (std::thread& thread : threads) thread.join();
  std::vector<Ids> alone;
  ask(alone);
  EXPECT_THAT(answers, testing::Each(alone));
}

TEST_P(Queries, NeverChangeTheSimulation) {
  KEEL_NEEDS(Need::Determinism);
  std::vector<std::uint32_t> checksums;
  for (const bool asks : {false, true}) {
    open();
    add(ground());
    const RigidBody body = add(ball({0, 2}).moving({1, 0}).spinning(3));
    for (int done = 0; done < 90; ++done) {
      step();
      if (asks) expectFound(body.position(), {colliderOf(body)});
    }
    checksums.push_back(world->checksum());
  }
  EXPECT_EQ(checksums[0], checksums[1]);
}

TEST_P(Queries, SpeakTheWorldsUnits) {
  KEEL_NEEDS(QueryType::Raycast, QueryType::ShapeCast, QueryType::Overlap, QueryType::Point);
  open({.units = {.metersPerLength = 0.01F}});
  const Ids target{addOne(ball({500, 0}, 100))};
  for (const CastHit& hit : {castAll({{80, 60}, kRight, 341}).at(0),
                             sweepAll({round(50), {{40, 90}}, kRight, 341}).at(0)}) {
    EXPECT_NEAR(hit.distance, 340, 100 * kCastError);
    EXPECT_THAT(hit.point, isNear({420, 60}, 400 * kCastError));
    EXPECT_THAT(hit.normal, isNear({-0.8F, 0.6F}, 0.02F));
  }
  EXPECT_THAT(castAll({{80, 60}, kRight, 339}), IsEmpty());
  EXPECT_THAT(sweepAll({round(50), {{40, 90}}, kRight, 339}), IsEmpty());
  EXPECT_EQ(overlapping(round(51), {{350, 0}}), target);
  EXPECT_THAT(overlapping(round(49), {{350, 0}}), IsEmpty());
  EXPECT_EQ(containing({401, 0}), target);
  EXPECT_THAT(containing({399, 0}), IsEmpty());
}

}  // namespace
}  // namespace keel::conformance
