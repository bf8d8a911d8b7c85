// What an adapter declares is coherent, and what it leaves out is refused rather than faked.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(Declarations);

TEST_P(Declarations, AnAdapterHasALowerCaseNameAndAVersionBeforeItIsUsed) {
  const std::unique_ptr<SolverAdapter> unused = makeAdapter();
  const std::string_view name = unused->name();
  EXPECT_FALSE(name.empty());
  EXPECT_EQ(name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ "), std::string_view::npos) << name;
  EXPECT_FALSE(unused->version().empty());
  EXPECT_EQ(world->adapter().name(), name);
  EXPECT_TRUE(capabilities() == unused->capabilities());
}

TEST_P(Declarations, BallsAndStaticBoxesAreTheLeastThatAnAdapterHas) {
  EXPECT_TRUE(capabilities().dynamicShapes.contains(round(1).type()));
  EXPECT_TRUE(capabilities().shapes.contains(round(1).type()));
  EXPECT_TRUE(capabilities().shapes.contains(box(1, 1).type()));
  EXPECT_TRUE(capabilities().ccdModes.contains(CcdMode::Disabled));
}

TEST_P(Declarations, ExactlyWhatIsDeclaredIsAccepted) {
  const EnumSet<Feature> features = capabilities().features;
  const std::pair<Sketch, bool> requests[] = {
      {crate(), missing(Need::Crates).empty()},
      {zone({}, 1), missing(Need::Sensors).empty()},
      {ball().with(&BodyDesc::ccd, CcdMode::Swept), missing(CcdMode::Swept).empty()},
      {ball().with(&BodyDesc::ccd, CcdMode::Speculative), missing(CcdMode::Speculative).empty()},
      {ball().with(&BodyDesc::lockRotation, {.z = true}), features.contains(Feature::AxisLocks)},
      {ground().with(&ColliderDesc::oneWay, Vec3{0, 1}),
       features.contains(Feature::ContactEditing)},
      {ground().with(&ColliderDesc::surfaceVelocity, {1, 0}),
       features.contains(Feature::SurfaceVelocity)},
  };
  for (const auto& request : requests) {
    const Result<RigidBody> result = world->addBody(request.first);
    EXPECT_TRUE(request.second ? testing::AssertionResult(result.ok())
                               : refused(result, ErrorCode::Unsupported))
        << "request " << &request - requests;
  }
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
