// Listing all that differs between two worlds whose objects need not have the same ids.
#include <functional>
#include <map>

#include "conformance/fixture.hpp"
#include "keel/difference.hpp"

namespace keel::conformance {
namespace {

class DifferenceListTest : public WorldTest {
 protected:
  struct Variant {
    std::size_t lampAt{SIZE_MAX};  // The lamp is added before the object with this index.
    std::string lampName{"lamp"};
    std::function<void(std::vector<BodyDesc>&)> edit{};
    WorldOptions options{};
  };

  // Names that are unique, shared and missing, and every way of referring to an object.
  Snapshot levelWith(const Variant& variant) {
    open(variant.options);
    if (variant.lampAt != SIZE_MAX) world->addMaterial({.name = "brass"}).value();
    const MaterialId wood = world->addMaterial({.name = "wood"})->id();
    std::vector<BodyDesc> descs;
    for (const char* name : {"door", "", "crate", "", "crate", "frame"}) {
      BodyDesc& desc = descs.emplace_back(ball({3 * static_cast<float>(descs.size()), 0}));
      desc.name = name;
      desc.colliders[0].material = wood;
    }
    if (variant.edit) variant.edit(descs);
    std::map<std::string, RigidBody> named;
    for (std::size_t at = 0; at < descs.size(); ++at) {
      if (at == variant.lampAt) {
        BodyDesc lamp = fixed(round(1), {0, 50});
        lamp.name = variant.lampName;
        add(lamp);
      }
      named[descs[at].name] = add(descs[at]);
    }
    named["door"].ignore(named["frame"]);
    join({.bodyA = named["door"],
          .bodyB = named["frame"],
          .kind = RopeJoint{100},
          .frames = JointFrames{}});
    return *world->createSnapshot();
  }

  static std::vector<std::string> lines(const Snapshot& a, const Snapshot& b,
                                        const DifferenceOptions& options = {}) {
    std::vector<std::string> all;
    for (const Difference& each : listDifferences(a, b, options))
      all.push_back(each.object + "|" + each.field + "|" + each.first + "|" + each.second);
    return all;
  }
};

KEEL_SUITE_ON(DifferenceLists, DifferenceListTest);

TEST_P(DifferenceLists, AnObjectThatIsAddedAnywhereIsAllThatIsListed) {
  KEEL_NEEDS(JointType::Rope);
  const Snapshot plain = levelWith({});
  for (const std::string name : {"lamp", "crate", ""}) {
    for (std::size_t at = 0; at < 6; ++at) {
      const Snapshot lit = levelWith({.lampAt = at, .lampName = name});
      std::string lamp = name.empty() ? "body #" : "body \"" + name + "\" (#";
      lamp.append(std::to_string(at + 1)).append(name.empty() ? "" : ")");
      EXPECT_THAT(lines(plain, lit), testing::ElementsAre("material \"brass\" (#1)||absent|present",
                                                          lamp + "||absent|present"));
      EXPECT_THAT(lines(lit, plain), testing::ElementsAre(testing::_, lamp + "||present|absent"));
    }
  }
}

TEST_P(DifferenceLists, TheOrderOfNamedObjectsDoesNotCountAndARenameIsOneLine) {
  KEEL_NEEDS(JointType::Rope);
  const Snapshot plain = levelWith({});
  EXPECT_THAT(lines(plain, levelWith({.edit = [](auto& all) { std::swap(all[0], all[5]); }})),
              testing::IsEmpty());
  EXPECT_THAT(lines(plain, levelWith({.edit = [](auto& all) { all[2].name = "chest"; }})),
              testing::ElementsAre(R"(body "crate" (#3)|name|"crate"|"chest")"));
}

TEST_P(DifferenceLists, EveryEditIsListedOnceInTheWorldsUnits) {
  KEEL_NEEDS(JointType::Rope);
  const WorldOptions decimeters{.gravity = Vec3{0, -981}, .units = {.metersPerLength = 0.1F}};
  const Snapshot plain = levelWith({.options = decimeters});
  Variant edited{.edit =
                     [](std::vector<BodyDesc>& all) {
                       all[1].position = {3.5F, 0.25F};
                       all[4].colliders[0].material = {};
                       all[5].colliders[0].shape = round(0.75F);
                     },
                 .options = decimeters};
  edited.options.gravity->y = -980;
  const Snapshot other = levelWith(edited);
  const std::string material =
      R"(collider #5 of body "crate" (#5)|material|material "wood" (#1)|null)";
  EXPECT_THAT(
      lines(plain, other),
      testing::ElementsAre("body #2|position.x|3|3.5", "body #2|position.y|0|0.25", material,
                           R"(collider #6 of body "frame" (#6)|shape.radius|0.5|0.75)",
                           "world|gravity.y|-981|-980"));
  EXPECT_EQ(lines(plain, other, {0.25F}).size(), 3U);
  EXPECT_THAT(lines(plain, other, {1.0F}), testing::ElementsAre(material));
}

TEST_P(DifferenceLists, AToleranceHoldsUpToItsValueAtAnySize) {
  for (const float at : {0.0F, 1.0F, 100.0F}) {
    for (const float gap : {0.001F, 0.1F, 2.0F}) {
      const auto worldAt = [&](float x, float angle) {
        open();
        BodyDesc desc = ball({x, 0});
        desc.rotation = Quat::fromAngle(angle);
        add(desc);
        return *world->createSnapshot();
      };
      const Snapshot first = worldAt(at, 3);
      EXPECT_THAT(lines(first, worldAt(at + gap, 3 + gap), {gap}), testing::IsEmpty());
      for (const Snapshot& second :
           {worldAt(at + gap, 3), worldAt(at, 3 + gap), worldAt(at, 3 + gap - 2 * kPi)}) {
        EXPECT_THAT(lines(first, second, {1.05F * gap}), testing::IsEmpty());
        EXPECT_EQ(lines(first, second, {0.95F * gap}).size(), 1U);
      }
    }
  }
}

TEST_P(DifferenceLists, UnnamedObjectsFindTheirTwinsInAnyOrder) {
  const auto rowOf = [&](int first, int last) {
    open();
    for (int x = first; x != last; x += first < last ? 1 : -1)
      add(fixed(round(0.4F), {static_cast<float>(x), 0}));
    return *world->createSnapshot();
  };
  const Snapshot row = rowOf(0, 100);
  EXPECT_THAT(lines(row, rowOf(99, -1)), testing::IsEmpty());
  EXPECT_THAT(
      lines(row, rowOf(-70, 100)),
      testing::AllOf(testing::SizeIs(70), testing::Each(testing::EndsWith("absent|present"))));
}

TEST_P(DifferenceLists, VehiclesArePairedByChassisAndTheirControlsAreListed) {
  const auto yardOf = [&](std::initializer_list<const char*> names, VehicleInput ofVan) {
    open();
    for (const std::string name : names) {
      BodyDesc chassis = ball();
      chassis.name = name;
      EXPECT_TRUE(world->addVehicle(
          {.chassis = add(chassis),
           .wheels = {{.position = {1, 0}, .radius = 0.3F}, {.position = {-1, 0}, .radius = 0.3F}},
           .input = name == "van" ? ofVan : VehicleInput{}}));
    }
    return *world->createSnapshot();
  };
  const Snapshot parked = yardOf({"car", "van"}, {});
  EXPECT_THAT(lines(parked, yardOf({"van", "car"}, {.throttle = 1, .brake = 0.5F}), {0.1F}),
              testing::ElementsAre(R"(the vehicle on body "van" (#2)|input.throttle|0|1)",
                                   R"(the vehicle on body "van" (#2)|input.brake|0|0.5)"));
}

TEST_P(DifferenceLists, WorkingStateCountsOnlyInAnExactComparison) {
  const RigidBody stone = add(ball());
  const Snapshot calm = *world->createSnapshot();
  stone.applyForce({1, 0});
  const Snapshot pushed = *world->createSnapshot();
  ASSERT_TRUE(firstDifference(calm, pushed));
  EXPECT_THAT(listDifferences(calm, pushed), testing::ElementsAre(firstDifference(calm, pushed)));
  EXPECT_THAT(lines(calm, pushed, {0.0F}), testing::IsEmpty());
  EXPECT_THAT(lines(calm, calm), testing::IsEmpty());
}

}  // namespace
}  // namespace keel::conformance
