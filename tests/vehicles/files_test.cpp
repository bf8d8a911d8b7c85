// Vehicles in scene files.
#include "conformance/vehicle_fixture.hpp"
#include "keel/io/scene_file.hpp"

namespace keel::conformance {
namespace {

using testing::HasSubstr;

class VehicleFileTest : public VehicleTest {
 protected:
  static std::string sceneWith(const std::string& vehicle) {
    const auto shape = [](const std::string& half) {
      return planar() ? R"({"type": "rectangle", "halfExtents": [)" + half + "]}"
                      : R"({"type": "box", "halfExtents": [)" + half + ", 0.9]}";
    };
    return std::string(R"({"dimension": )") + (planar() ? "2" : "3") + R"(, "bodies": [
      {"position": [0, -1, 0], "colliders": [{"shape": )" +
           shape("500, 1") + R"(}]},
      {"name": "car", "type": "dynamic", "mass": 1400, "position": [0, 0.8, 0],
       "colliders": [{"shape": )" +
           shape("2, 0.4") + R"(}]}], "vehicles": [)" + vehicle + "]}";
  }

  static std::string refusalOf(const std::string& vehicle) {
    return io::parseScene(sceneWith(vehicle)).error().message;
  }
};

KEEL_SUITE_ON(VehicleFiles, VehicleFileTest);

TEST_P(VehicleFiles, TheLeastThatASceneCanSayDrivesOffStraight) {
  const io::Scene scene =
      *io::parseScene(sceneWith(R"({"chassis": "car", "forward": [1, 0, 0], "wheels": [
      {"position": [1.3, -0.3, 0.8], "radius": 0.33, "driven": true},
      {"position": [1.3, -0.3, -0.8], "radius": 0.33, "driven": true},
      {"position": [-1.3, -0.3, 0.8], "radius": 0.33}, {"position": [-1.3, -0.3, -0.8], "radius": 0.33}],
      "input": {"throttle": 1}})"));
  EXPECT_TRUE(io::needsOf(scene).queries.contains(QueryType::Raycast));
  chassis = world->body(io::addScene(*world, scene)->vehicles.at(0));
  drive(10);
  EXPECT_GT(chassis.position().x, 60);
  EXPECT_NEAR(chassis.position().z, 0, 0.05F);
}

TEST_P(VehicleFiles, MistakesAreNamed) {
  const std::string wheels = R"("wheels": [{"position": [0, 0, 0], "radius": 1}])";
  EXPECT_THAT(
      refusalOf(R"({"chassis": "cart", )" + wheels + "}"),
      HasSubstr(
          R"(vehicles[0].chassis is "cart"; none of the bodies has that name, and the nearest is "car")"));
  EXPECT_THAT(refusalOf(R"({"chassis": "car"})"), HasSubstr("vehicles[0].wheels is missing"));
  EXPECT_THAT(refusalOf(R"({"chassis": "car", "wheels": [{"position": [0, 0, 0]}]})"),
              HasSubstr("wheels[0].radius is missing"));
  EXPECT_THAT(refusalOf(R"({"chassis": "car", "input": {"gear": -2}, )" + wheels + "}"),
              HasSubstr("from -1"));
  EXPECT_THAT(refusalOf(R"({"chassis": "car", "input": {"steer": 1}, )" + wheels + "}"),
              HasSubstr("\"steering\""));

  const std::string one = R"({"chassis": "car", )" + wheels + "}";
  const Result<io::SceneIds> twice =
      io::addScene(*world, *io::parseScene(sceneWith(one + ", " + one)));
  EXPECT_THAT(twice.error().message, HasSubstr("vehicles[1]"));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"already has a vehicle"}));
  EXPECT_EQ(world->bodyCount() + world->vehicles().size(), 0U);
}

TEST_P(VehicleFiles, AChassisThatIsNoLongerDynamicCannotBeSaved) {
  build();
  chassis.setControlMode(BodyType::Static);
  EXPECT_THAT(io::sceneOf(*world).error().message, HasSubstr("\"car\" is not dynamic"));
}

}  // namespace
}  // namespace keel::conformance
