// What an adapter declares is coherent, and what it leaves out is refused rather than faked.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"
#include "conformance/specimens.hpp"

namespace keel::conformance {
namespace {

class DeclarationTest : public WorldTest {
 protected:
  template <class Capability>
  bool has(Capability capability) const {
    return missing(capability).empty();
  }

  // The call must succeed if `declared`, and otherwise be refused in words that name `what`.
  template <class T>
  testing::AssertionResult acceptedIf(bool declared, const Result<T>& result,
                                      std::string_view what) {
    if (!declared) return refused(result, ErrorCode::Unsupported, {what}) << ": " << what;
    return testing::AssertionResult(result.ok()) << result.error().message;
  }

  testing::AssertionResult silentIf(bool declared, std::string_view what) {
    return (declared ? testing::AssertionResult(diagnostics.empty()) : warned({what})) << what;
  }

  // Those of this test's dimension.
  static std::vector<ShapeType> shapeTypes() {
    using enum ShapeType;
    if (planar()) return {Circle, Rectangle, Polygon, Polyline, Chain, Capsule};
    return {Capsule, Sphere, Box, Cylinder, Cone, ConvexHull, TriangleMesh, HeightField};
  }
};

KEEL_SUITE_ON(Declarations, DeclarationTest);

TEST_P(Declarations, AnAdapterHasALowerCaseNameAndAVersionBeforeItIsUsed) {
  const std::unique_ptr<SolverAdapter> unused = makeAdapter();
  const std::string_view name = unused->name();
  EXPECT_FALSE(name.empty());
  EXPECT_EQ(name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ "), std::string_view::npos) << name;
  EXPECT_FALSE(unused->version().empty());
  EXPECT_EQ(world->adapter().name(), name);
  EXPECT_TRUE(capabilities() == withCoreJoints(unused->capabilities()));
}

// Otherwise the kit would skip that shape's tests, and say nothing.
TEST_P(Declarations, TheKitKnowsWhichDimensionEachShapeBelongsTo) {
  std::vector<Shape> shapes{TileMap{1, 1, {1}},
                            ConvexParts{{*specimen(ShapeType::ConvexHull).as<ConvexHull>()}}};
  for (const bool flat : {true, false}) {
    for (const ShapeType type : typesIn(capabilities().shapes, flat))
      shapes.push_back(specimen(type));
  }
  for (const Shape& shape : shapes)
    EXPECT_EQ(world->addBody(fixed(shape)).ok(), has(shape.type())) << toString(shape.type());
  diagnostics.clear();
}

TEST_P(Declarations, BallsAndStaticBoxesAreTheLeastThatAnAdapterHas) {
  EXPECT_TRUE(capabilities().dynamicShapes.contains(round(1).type()));
  EXPECT_TRUE(capabilities().shapes.contains(round(1).type()));
  EXPECT_TRUE(capabilities().shapes.contains(box(1, 1).type()));
  EXPECT_TRUE(capabilities().ccdModes.contains(CcdMode::Disabled));
}

TEST_P(Declarations, WhatIsDeclaredHasTheMixInThatServesIt) {
  std::unique_ptr<SolverAdapter> adapter = makeAdapter();
  SolverAdapter& solver = *adapter;
  const PhysicsWorld own = *PhysicsWorld::create(
      std::move(adapter), {.dimension = GetParam().dimension, .determinism = Determinism::Off});
  const Capabilities& can = solver.capabilities();
  EXPECT_TRUE(can.joints.empty() || solver.jointAccess() != nullptr) << "joints";
  EXPECT_TRUE(!can.features.contains(Feature::JointReactions) || !can.joints.empty())
      << "Feature::JointReactions";
  EXPECT_TRUE(!can.features.contains(Feature::ExactRestore) || solver.stateAccess() != nullptr)
      << "Feature::ExactRestore";
  EXPECT_EQ(own.supportsLiveProperties(), solver.tuningAccess() != nullptr);
}

TEST_P(Declarations, OnlyDeclaredDimensionsAndDeterminismTiersMakeAWorld) {
  for (const Dimension dimension : {Dimension::Two, Dimension::Three}) {
    EXPECT_TRUE(acceptedIf(capabilities().dimensions.contains(dimension),
                           tryCreate({.dimension = dimension}), "dimension"));
  }
  for (const Determinism tier : {Determinism::SamePlatform, Determinism::CrossPlatform}) {
    EXPECT_TRUE(acceptedIf(tier <= capabilities().determinism, tryCreate({.determinism = tier}),
                           "determinism"));
  }
}

TEST_P(Declarations, OnlyDeclaredShapesAreAccepted) {
  for (const ShapeType type : shapeTypes()) {
    const std::string_view name = toString(type);
    const bool canStand = capabilities().shapes.contains(type);
    const bool canMove = capabilities().dynamicShapes.contains(type);
    EXPECT_TRUE(acceptedIf(canStand, world->addBody(fixed(specimen(type))), name));
    EXPECT_TRUE(!canMove || (canStand && !isHollow(type)))
        << "dynamicShapes has " << name << ", so it must be solid and in shapes too";
    if (isHollow(type)) continue;
    EXPECT_TRUE(acceptedIf(canMove, world->addBody(dynamic(specimen(type))), name));
    if (!has(QueryType::Overlap)) continue;
    std::vector<OverlapHit> hits;
    EXPECT_TRUE(acceptedIf(canMove, world->overlapShape(specimen(type), {}, hits), name));
  }
}

TEST_P(Declarations, OnlyDeclaredFeaturesAndCcdModesAreAccepted) {
  const struct {
    const char* field;
    bool declared;
    Sketch desc;
  } requests[] = {
      {"sensor", has(Need::Sensors), zone({}, 1)},
      {"ccd", has(CcdMode::Swept), ball().with(&BodyDesc::ccd, CcdMode::Swept)},
      {"ccd", has(CcdMode::Speculative), ball().with(&BodyDesc::ccd, CcdMode::Speculative)},
      {"lockTranslation", has(Feature::AxisLocks),
       ball().with(&BodyDesc::lockTranslation, {.x = true})},
      {"lockRotation", has(Feature::AxisLocks), ball().with(&BodyDesc::lockRotation, {.z = true})},
      {"oneWay", has(Feature::ContactEditing), ground().with(&ColliderDesc::oneWay, Vec3{0, 1})},
      {"contactHook", has(Feature::ContactEditing),
       ground().with(&ColliderDesc::contactHook, true)},
      {"surfaceVelocity", has(Feature::SurfaceVelocity),
       ground().with(&ColliderDesc::surfaceVelocity, {1, 0})},
  };
  for (const auto& request : requests) {
    EXPECT_TRUE(acceptedIf(request.declared, world->addBody(request.desc), request.field));
  }
  EXPECT_TRUE(acceptedIf(has(Feature::Sleep), add(ball()).sleep(), "sleep"));
}

TEST_P(Declarations, OnlyDeclaredQueriesAreAnswered) {
  std::vector<CastHit> casts;
  std::vector<OverlapHit> overlaps;
  EXPECT_TRUE(acceptedIf(has(QueryType::Raycast), world->raycastAll({.direction = {1, 0}}, casts),
                         "raycastAll"));
  EXPECT_TRUE(acceptedIf(has(QueryType::ShapeCast),
                         world->shapeCastAll({.shape = round(1), .direction = {1, 0}}, casts),
                         "shapeCastAll"));
  EXPECT_TRUE(
      acceptedIf(has(QueryType::Overlap), world->overlapSphere({}, 1, overlaps), "overlapSphere"));
  EXPECT_TRUE(acceptedIf(has(QueryType::Point), world->pointQuery({}, overlaps), "pointQuery"));
}

TEST_P(Declarations, OnlyDeclaredJointsAreAcceptedAndOnlyMeasuredOnesBreak) {
  const JointKind kinds[] = {FixedJoint{},          HingeJoint{},     SliderJoint{}, RopeJoint{2},
                             SpringJoint{1, 10, 1}, SphericalJoint{}, GeneralJoint{}};
  for (const JointKind& kind : kinds) {
    if ((kind.as<SphericalJoint>() != nullptr || kind.as<GeneralJoint>() != nullptr) && planar())
      continue;
    const Result<Joint> joint = world->addJoint({.bodyA = add(ball()), .kind = kind});
    EXPECT_TRUE(acceptedIf(has(kind.type()), joint, toString(kind.type())));
    if (!joint) continue;
    JointDesc fragile = joint->desc();
    fragile.breakForce = 10;
    EXPECT_TRUE(acceptedIf(has(Feature::JointReactions), joint->update(fragile), "breakForce"));
  }
}

TEST_P(Declarations, AnOptionWarnsUnlessItIsDeclared) {
  const struct {
    const char* field;
    bool declared;
    WorldOptions options;
  } requests[] = {
      // Odd values, because an adapter's own default asks for nothing.
      {"linearThreshold",
       has(Tuning::SleepLinearThreshold),
       {.sleeping = {.linearThreshold = 0.37F}}},
      {"angularThreshold",
       has(Tuning::SleepAngularThreshold),
       {.sleeping = {.angularThreshold = 0.37F}}},
      {"seconds", has(Tuning::SleepSeconds), {.sleeping = {.seconds = 3.7F}}},
      {"bounceThreshold", has(Tuning::BounceThreshold), {.bounceThreshold = 3.7F}},
      {"solverIterations", has(Tuning::SolverIterations), {.solverIterations = 37}},
      {"threads", has(Feature::Threads), {.threads = 2}},
  };
  for (const auto& request : requests) {
    open(request.options);
    EXPECT_TRUE(silentIf(request.declared, request.field));
  }
}

TEST_P(Declarations, ALiveEditWarnsUnlessItIsDeclared) {
  const RigidBody body = add(ball().with(&BodyDesc::ccdPredictionDistance, 0.1F));
  EXPECT_THAT(diagnostics, testing::IsEmpty()) << "the core applies this value on any adapter";
  body.setGravityScale(2);
  step();
  EXPECT_TRUE(silentIf(has(Need::LiveProperties), "gravityScale"));
}

TEST_P(Declarations, TheSmallestDeclaredFeatureSimulates) {
  const float size = capabilities().limits.smallestFeature;
  add(fixed(box(size, size), {0, -5}));
  const RigidBody speck = add(ball({}, size));
  diagnostics.clear();  // So small a moving collider may draw a warning.
  run(0.5F);
  EXPECT_THAT(speck.linearVelocity(), isNear({0, -kG / 2}));
}

}  // namespace
}  // namespace keel::conformance
