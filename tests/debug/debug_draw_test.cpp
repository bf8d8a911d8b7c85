// Debug lines lie on what they show, in the world's units.
#include "keel/debug_draw.hpp"

#include "../../scenes/car.hpp"
#include "conformance/play_fixture.hpp"

namespace keel::conformance {
namespace {

class DrawingTest : public PlayTest {
 protected:
  std::vector<DebugLine> linesOf(DebugLayer layer, DebugDrawOptions options = {}) {
    options.layers = {layer};
    std::vector<DebugLine> lines;
    debugDraw(
        *world, [&lines](const DebugLine& line) { lines.push_back(line); }, options);
    for (const DebugLine& line : lines) {
      EXPECT_EQ(line.layer, layer);
      EXPECT_TRUE(!planar() || (line.from.z == 0 && line.to.z == 0));
    }
    return lines;
  }

  Color colorOf(BodyId body, DebugLayer layer = DebugLayer::Shapes,
                const DebugDrawOptions& options = {}) {
    const std::vector<DebugLine> lines = linesOf(layer, options);
    const auto found = std::ranges::find(lines, body, &DebugLine::body);
    return found != lines.end() ? found->color : Color{};
  }

  static bool reaches(const std::vector<DebugLine>& lines, Vec3 point,
                      float tolerance = kRounding) {
    return std::ranges::any_of(
        lines, [&](const DebugLine& line) { return length(line.to - point) < tolerance; });
  }

  const DebugPalette palette{};
};

KEEL_SUITE_ON(DebugDrawing, DrawingTest);

TEST_P(DebugDrawing, EveryShapesLinesEndOnItsSurface) {
  const std::vector<Vec3> corners{{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}, {0, 2, 0}};
  const std::vector<Vec3> flat{{-1, 0}, {1, 0}, {0, 2}};
  const std::vector<Shape> shapes{Circle{1},
                                  Rectangle{{1, 2}},
                                  Polygon{flat},
                                  Polyline{flat},
                                  Chain{flat},
                                  Capsule{0.5F, 1},
                                  Sphere{1},
                                  Box{{1, 2, 3}},
                                  Cylinder{1, 2},
                                  Cone{1, 2},
                                  ConvexHull{corners},
                                  TriangleMesh{corners, {0, 2, 1, 0, 1, 3}},
                                  HeightField{3, 3, {0, 1, 0, 1, 2, 1, 0, 1, kHole}, {4, 1, 4}}};
  for (const Shape& shape : shapes) {
    if (!missing(shape.type()).empty()) continue;
    SCOPED_TRACE(toString(shape.type()));
    open({.units = {0.5F}});
    add({.position = {5, 1},
         .rotation = Quat::fromAngle(0.4F),
         .colliders = {
             {.shape = shape, .offset = {{1, 0}, Quat::fromAngle(1)}, .scale = {2, -2, 2}}}});
    const std::vector<DebugLine> lines = linesOf(DebugLayer::Shapes);
    EXPECT_GE(lines.size(), 2U);
    std::vector<OverlapHit> hits;
    for (const DebugLine& line : lines) {
      world->overlapSphere(line.to, 0.05F, hits);
      ASSERT_EQ(hits.size(), 1U) << testing::PrintToString(line.to);
      const auto isOutside = [&](Vec3 way) {
        return world->pointQuery(line.to + way * 0.1F, hits) && hits.empty();
      };
      ASSERT_TRUE(
          std::ranges::any_of(std::array<Vec3, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}}, isOutside));
    }
  }
}

TEST_P(DebugDrawing, AHullShowsItsEdgesAndNoDiagonals) {
  KEEL_NEEDS(ShapeType::ConvexHull);
  ConvexHull cube;
  for (int corner = 0; corner < 8; ++corner) {
    cube.points.push_back({static_cast<float>(corner & 1), static_cast<float>(corner >> 1 & 1),
                           static_cast<float>(corner >> 2)});
  }
  add(fixed(cube));
  EXPECT_EQ(linesOf(DebugLayer::Shapes).size(), 12U);
}

TEST_P(DebugDrawing, ColoursFollowState) {
  const RigidBody floor = add(ground());
  const RigidBody body = add(ball({0, 0.5F}));
  const RigidBody lift = add(ball({5, 5}).as(BodyType::KinematicVelocity));
  const RigidBody occupied = add(zone({0, 1}, 1));
  const RigidBody vacant = add(zone({9, 9}, 1));
  const Character walker = *world->addCharacter({.position = {-5, 0.05F}});
  EXPECT_EQ(colorOf(floor), palette.staticBody);
  EXPECT_EQ(colorOf(body), palette.awakeBody);
  EXPECT_EQ(colorOf(lift), palette.kinematicBody);
  EXPECT_EQ(colorOf(walker, DebugLayer::Characters), palette.airborneCharacter);
  EXPECT_EQ(colorOf(body, DebugLayer::Shapes, {.highlighted = body}), palette.highlight);

  walker.moveAndSlide({0, -9}, kDt);
  lift.setEnabled(false);
  runUntilAsleep(body);
  EXPECT_EQ(colorOf(body), palette.sleepingBody);
  EXPECT_EQ(colorOf(lift), palette.disabledBody);
  EXPECT_EQ(colorOf(occupied, DebugLayer::Sensors), palette.occupiedSensor);
  EXPECT_EQ(colorOf(vacant, DebugLayer::Sensors), palette.sensor);
  EXPECT_EQ(colorOf(walker, DebugLayer::Characters), palette.character);
}

TEST_P(DebugDrawing, DrawsWheelsWhereTheyAreAndMarksOneThatSlides) {
  add(ground());
  const Vehicle car = *world->addVehicle(scenes::car(add(scenes::carBody(GetParam().dimension))));
  step(2);
  const WheelState wheel = car.wheel(0);
  const Vec3 rim{0.33F, 0, planar() ? 0 : 0.11F};
  EXPECT_TRUE(reaches(linesOf(DebugLayer::Vehicles), wheel.pose * rim));
  EXPECT_TRUE(reaches(linesOf(DebugLayer::Vehicles), wheel.contact->point + Vec3{0, 0.25F}, 0.01F));

  const auto slides = [this] {
    return std::ranges::count(linesOf(DebugLayer::Vehicles), palette.slidingWheel,
                              &DebugLine::color) > 0;
  };
  EXPECT_FALSE(slides());
  car.setInput({.handbrake = 1});
  world->body(car.id()).setLinearVelocity({10, 0});
  step(2);
  EXPECT_TRUE(slides());
}

TEST_P(DebugDrawing, DrawsPulleysPitchCirclesStrutsAndRanges) {
  const RigidBody a = add(ball());
  const RigidBody b = add(ball({3, 0}));
  const auto drawn = [&](const JointKind& kind) {
    const Joint joint = join({.bodyA = a, .bodyB = b, .kind = kind});
    std::vector<DebugLine> lines = linesOf(DebugLayer::Joints);
    world->removeJoint(joint);
    return lines;
  };
  EXPECT_TRUE(reaches(drawn(PulleyJoint{{0, 5}, {3, 7}}), {3, 7}));
  EXPECT_TRUE(reaches(drawn(GearJoint{.ratio = 2}), {1, 0}, 0.01F));
  EXPECT_TRUE(reaches(drawn(WheelJoint{.limits = Limits{-2, 1}}), {3, -2}, 0.13F));
  EXPECT_TRUE(reaches(drawn(DistanceJoint{Limits{2, 8}}), {8, 0}, 0.13F));
  EXPECT_TRUE(reaches(drawn(TargetJoint{}), {3.25F, 0}));
}

TEST_P(DebugDrawing, MarksSleepersContactsCentresVelocitiesLimitsAndFields) {
  add(ground());
  runUntilAsleep(add(ball({2, 0.5F})));
  add(ball({0, 9}).moving({10, 0}).with(&BodyDesc::centerOfMass, Vec3{0.25F, 0}));
  const RigidBody door = add(ball({-5, 5}));
  world->addJoint({.bodyA = door, .kind = HingeJoint{.limits = Limits{0, kPi / 2}}});
  world->addField({.law = WindField{{0, 3}, 1}, .volume = FieldVolume{round(2), {{20, 0}}}});

  const DebugDrawOptions large{.markSize = 1.0F};
  EXPECT_TRUE(reaches(linesOf(DebugLayer::Contacts, large), {2, 1}, slop()));
  EXPECT_TRUE(reaches(linesOf(DebugLayer::CentersOfMass, large), {0.75F, 9}));
  EXPECT_TRUE(reaches(linesOf(DebugLayer::Velocities), {1.25F, 9}));
  for (const Vec3 end : {Vec3{-3.5F, 5}, Vec3{-5, 6.5F}})
    EXPECT_TRUE(reaches(linesOf(DebugLayer::Joints, large), end));
  for (const Vec3 end : {Vec3{22, 0}, Vec3{20, 3}})
    EXPECT_TRUE(reaches(linesOf(DebugLayer::Fields, large), end));
}

TEST_P(DebugDrawing, MarksAGeneralJointsLimitsOnTheirOwnAxes) {
  KEEL_NEEDS(JointType::General);
  world->addJoint({.bodyA = add(ball()),
                   .kind = GeneralJoint{.linear = {{{}, {Limits{-2, 3}}, {Limits{-5, 6}}}},
                                        .distance = RadialLimit{Axis::Z, {0, 7}}}});
  for (const Vec3 end :
       {Vec3{0, -2, 0.5F}, Vec3{0, 3}, Vec3{0.5F, 0, -5}, Vec3{0, 0, 6}, Vec3{7, 0}})
    EXPECT_TRUE(reaches(linesOf(DebugLayer::Joints, {.markSize = 1.0F}), end));
}

TEST_P(DebugDrawing, AViewBoxLeavesOutWhatIsBeyondIt) {
  const RigidBody seen = add(crate());
  add(crate({9, 0}));
  const std::vector<DebugLine> lines =
      linesOf(DebugLayer::Shapes, {.view = Aabb{{0.25F, -1, -1}, {1, 1, 1}}});
  EXPECT_EQ(lines.size(), planar() ? 3U : 8U);
  for (const DebugLine& line : lines) EXPECT_EQ(line.body, seen.id());
}

TEST_P(DebugDrawing, NeitherDrawingNorTimingChangesTheSimulation) {
  PhysicsWorld plain = playground();
  PhysicsWorld watched = playground();
  watched.collectTimings(true);
  DebugDrawOptions everything;
  for (const DebugLayer layer :
       {DebugLayer::Contacts, DebugLayer::CentersOfMass, DebugLayer::Velocities})
    everything.layers.insert(layer);
  for (std::uint64_t frame = 0; frame < 90; ++frame) {
    for (PhysicsWorld* each : {&plain, &watched}) playInput(*each, frame);
    float sum = 0;
    debugDraw(
        watched, [&sum](const DebugLine& line) { sum += length(line.to - line.from); }, everything);
    ASSERT_TRUE(std::isfinite(sum));
    ASSERT_TRUE(playFrame(watched, frame + 100) == playFrame(plain, frame + 100));
  }
}

TEST_P(DebugDrawing, RefusesBadOptionsAndWritesFromTheSink) {
  const RigidBody body = add(crate());
  debugDraw(*world, {});
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"sink"}));
  EXPECT_TRUE(linesOf(DebugLayer::Shapes, {.markSize = kNan}).empty());
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"markSize"}));
  debugDraw(*world, [&](const DebugLine&) {
    EXPECT_TRUE(refused(body.teleport({1, 0}), ErrorCode::InvalidState));
  });
}

TEST_P(DebugDrawing, StatisticsCountAndTimeOnlyWhenAsked) {
  add(ground());
  add(zone({0, 1}, 1));
  runUntilAsleep(add(ball({0, 0.5F})));
  world->addJoint({.bodyA = add(ball({5, 5}))});
  const Statistics counts = world->statistics();
  EXPECT_THAT((std::array{counts.bodies, counts.colliders, counts.joints, counts.awakeBodies,
                          counts.sleepingBodies, counts.contacts, counts.triggers}),
              testing::ElementsAre(4, 4, 1, 1, 1, 1, 1));
  EXPECT_EQ(counts.lastStep.total(), 0);

  world->collectTimings(true);
  step();
  const StepTimes times = world->statistics().lastStep;
  EXPECT_TRUE(times.solver() > 0 && times.keel() > 0);
  EXPECT_DOUBLE_EQ(times.total(), times.solver() + times.keel() + times[StepPhase::Listeners]);
  world->collectTimings(false);
  step();
  EXPECT_EQ(world->statistics().lastStep.total(), 0);
}

}  // namespace
}  // namespace keel::conformance
