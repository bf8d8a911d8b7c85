// Scene files and pictures that Keel writes.
#include "conformance/play_fixture.hpp"
#include "io/scratch_file.hpp"
#include "keel/io/scene_file.hpp"
#include "keel/io/svg.hpp"

namespace keel::conformance {
namespace {

using testing::HasSubstr;

KEEL_SUITE_ON(Writing, PlayTest);

TEST_P(Writing, ABusyWorldLoadsBackToTheSameDescriptions) {
  PhysicsWorld game = playground(120);
  for (const BodyId id : game.characters()) {
    for (const BodyId other : game.characters()) {
      if (other < id) game.body(id).ignore(other, false);
    }
  }
  for (const BodyId id : game.vehicles()) {
    if (game.body(id).type() != BodyType::Dynamic) game.removeVehicle(id);
  }
  game.addVehicle({.chassis = *game.addBody(ball()), .wheels = {{{}, 1}}, .input = {.gear = -1}});
  game.removeCollider(game.addBody(ball().derivingMass())->colliders().front());
  const Character hero = *game.addCharacter(
      {.name = "hero",
       .position = {1, 2},
       .stepHeight = 0.1F,
       .mode = CharacterMode::Walking,
       .up = Vec3{1, 2},
       .facing = Vec3{-1, 0},
       .hitBoxes = {{.shape = round(0.2F), .offset = {{1, 1}}, .sensor = true}}});
  game.addJoint({.bodyA = hero, .kind = RopeJoint{3}});
  game.addBody(ball())->ignore(hero);
  const io::Scene saved = *io::sceneOf(game);
  const ScratchFile file("old");
  ASSERT_TRUE(io::writeScene(file.path(), saved));

  const io::Scene read = *io::readScene(file.path());
  EXPECT_TRUE(read.bodies == saved.bodies && read.joints == saved.joints &&
              read.materials == saved.materials && read.fields == saved.fields &&
              read.characters == saved.characters && read.vehicles == saved.vehicles);
  open(read.options);
  ASSERT_TRUE(io::addScene(*world, read));
  diagnostics.clear();
  EXPECT_EQ(*io::formatScene(*io::sceneOf(*world)), file.text());
  EXPECT_EQ(world->options().gravity, game.options().gravity);
  EXPECT_EQ(world->jointCount(), game.jointCount());
}

TEST_P(Writing, KeepsEveryBitAndLeavesOutDefaults) {
  BodyDesc desc = fixed(round(0.1F), {-0.0F, 1e-30F})
                      .with(&BodyDesc::name, "\"é\"\n{}")
                      .with(&BodyDesc::userData, UINT64_MAX - 1);
  add(desc);
  const std::string text = *io::formatScene(*io::sceneOf(*world));
  EXPECT_THAT(text, testing::Not(HasSubstr("gravityScale")));
  const BodyDesc read = io::parseScene(text)->bodies.at(0).desc;
  desc.colliders.clear();
  EXPECT_EQ(read, desc);
  EXPECT_TRUE(std::signbit(read.position.x));
}

TEST_P(Writing, NamesOnlyWhatIsReferredToAndWouldBeAmbiguous) {
  const auto named = [this](const char* name) { return add(ball().with(&BodyDesc::name, name)); };
  named("link");
  const RigidBody second = named("link");
  named("link #2");
  world->addJoint({.bodyA = second, .bodyB = named("")});
  named("");
  std::vector<std::string> names;
  const io::Scene scene = *io::sceneOf(*world);
  names.reserve(scene.bodies.size());
  for (const io::SceneBody& body : scene.bodies) names.push_back(body.desc.name);
  EXPECT_THAT(names, testing::ElementsAre("link", "link #2 #2", "link #2", "body #4", ""));
}

TEST_P(Writing, TellsApartNamesThatDifferOnlyInBytesThatAreNotUtf8) {
  world->addJoint({.bodyA = add(ball().with(&BodyDesc::name, "T\xfcr")),
                   .bodyB = add(ball().with(&BodyDesc::name, "T\xf6r"))});
  const Result<io::Scene> read = io::parseScene(*io::formatScene(*io::sceneOf(*world)));
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_NE(read->joints.at(0).bodyA, read->joints.at(0).bodyB);
}

TEST(SharedShapes, AreWrittenOnceAndReadBackSharedHoweverManyPointsThatMakes) {
  ConvexHull hull;
  for (float x = 0; x < 5000; ++x) hull.points.push_back({x, 1, 2});
  const Shape rock = hull;
  io::Scene scene{.options = {.dimension = Dimension::Three}};
  for (float count = 0; count < 1000; ++count)
    scene.bodies.push_back({.colliders = {{{.shape = rock, .scale = {1 + count, 1, 1}}}}});
  scene.bodies.back().colliders[0].desc.shape = hull;  // equal, with points of its own

  std::string text = *io::formatScene(scene);
  EXPECT_EQ(text.find("convex-hull"), text.rfind("convex-hull"));
  const io::Scene read = *io::parseScene(text);
  const auto pointsAt = [&read](std::size_t body) {
    return read.bodies.at(body).colliders.at(0).desc.shape.as<ConvexHull>();
  };
  EXPECT_TRUE(read.bodies.at(500) == scene.bodies[500]);
  EXPECT_EQ(pointsAt(0), pointsAt(999));

  // Five million points are more than a file may ask for that is not padded.
  text.erase(text.rfind('}') + 1);
  EXPECT_EQ(io::parseScene(text).error().code, ErrorCode::LimitExceeded);
  EXPECT_TRUE(io::parseScene(text, {.maxPoints = 5'000'000}));
}

TEST_P(Writing, RefusesWhatAFileCannotSayAndLeavesTheOldOne) {
  add(ball());
  io::Scene scene = *io::sceneOf(*world);
  scene.bodies[0].desc.linearDamping = kNan;
  const ScratchFile file("old");
  EXPECT_THAT(io::writeScene(file.path(), scene).error().message,
              HasSubstr("\"linearDamping\" is nan"));
  EXPECT_EQ(file.text(), "old");
  world->addCharacter({})->body().ignore(*world->addCharacter({.position = {5, 0}}));
  EXPECT_EQ(io::sceneOf(*world).error().code, ErrorCode::Unsupported);
}

TEST_P(Writing, APictureIsUprightWhereYPointsDown) {
  const auto pictureWith = [&](float up) {
    open({.gravity = Vec3{0, -kG * up}});
    add(fixed(box(0.5F, 0.5F)));
    add(fixed(box(0.5F, 0.5F), {0, 5 * up}));
    const std::string svg = io::formatSvg(*world);
    const std::size_t floor = svg.find(" d=\"M");
    const auto heightAt = [&svg](std::size_t path) {
      return std::stof(svg.substr(svg.find(' ', path + 1)));
    };
    return heightAt(floor) - heightAt(svg.find(" d=\"M", floor + 1));
  };
  EXPECT_GT(pictureWith(1), 0) << "the upper block is higher on the page";
  EXPECT_GT(pictureWith(-1), 0);
}

TEST_P(Writing, APictureHasEachBodyAndItsTrailAndNamesStayText) {
  add(ball().with(&BodyDesc::name, "</title>&\x01\xff").moving({1, 0}));
  add(ground());
  io::Trails trails;
  for (int count = 0; count < 3; ++count) {
    step();
    trails.record(*world);
  }
  const std::string svg = io::formatSvg(*world, trails);
  EXPECT_THAT(svg, HasSubstr("<title>&#60;/title&#62;&#38; \xEF\xBF\xBD</title>"));
  EXPECT_THAT(svg, testing::ContainsRegex("class=\"trail\"[^>]*d=\"M[0-9. ]*(L[0-9. ]*){3}\""));
  EXPECT_THAT(svg, testing::Not(testing::ContainsRegex("[ML ](-|nan|inf)")));
  open();
  EXPECT_THAT(io::formatSvg(*world), HasSubstr("viewBox=\"0 0 60 60\""));
}

TEST_P(Writing, ALongTrailStaysShortAndKeepsBothEnds) {
  open(kWeightless);
  const RigidBody body = add(ball().moving({1, 0}));
  io::Trails trails;
  for (int count = 0; count < 1501; ++count) {
    world->step(kDt);
    trails.record(*world);
  }
  const std::vector<Vec3>& points = trails.byBody().at(body);
  EXPECT_THAT(points.size(), testing::AllOf(testing::Gt(128U), testing::Le(257U)));
  EXPECT_EQ(points.front(), Vec3{});
  EXPECT_EQ(points.back(), body.position());
}

}  // namespace
}  // namespace keel::conformance
