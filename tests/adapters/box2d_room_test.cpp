// Making room in either Box2D adapter, and giving it back.
#include <vector>

#include "conformance/fixture.hpp"
#include "keel/box2d.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

/// An adapter with no core above it, so that only its own memory is counted.
class Box2dRoom : public testing::Test, private ContactRules {
 protected:
  Box2dRoom() {
    adapter->initialize({Dimension::Two, {0, -10}, true, 0.05F, 0.05F, 0.1F, 1, 4}, *this);
    add(0, BodyType::Static, floor_, {0, -1});
    output.moved.reserve(kMany);
    output.touching.reserve(4 * kMany);
  }

  static constexpr std::uint32_t kMany = 2000;

  template <class AnyId>
  static AnyId idAt(std::uint32_t slot) {
    return AnyId::fromBits(std::uint64_t{slot + 1} << kSlotBits | slot);
  }

  void add(std::uint32_t slot, BodyType type, const Shape& shape, Vec3 position) {
    const SolverCollider collider{.id = idAt<ColliderId>(slot), .shape = {shape}};
    SolverBody body{.id = idAt<BodyId>(slot), .type = type, .pose = {position}};
    body.mass = {.mass = 1, .moments = {0, 0, 0.2F}};
    body.canSleep = true;
    body.colliders = {&collider, 1};
    adapter->createBodies({&body, 1});
  }

  void addCrate(std::uint32_t slot) {
    add(slot, BodyType::Dynamic, crate_, {1.5F * static_cast<float>(slot), 0.5F});
  }

  void step() {
    output.moved.clear();
    output.touching.clear();
    adapter->step(kDt, output);
  }

  std::unique_ptr<SolverAdapter> adapter{makeBox2dAdapter()};
  StepOutput output;

 private:
  bool shouldCollide(ColliderId /*a*/, ColliderId /*b*/) const override { return true; }
  ContactResponse surface(ColliderId /*a*/, ColliderId /*b*/) const override { return {}; }
  ContactResponse resolve(const ContactSite& /*site*/) const override { return {}; }

  Shape floor_{Rectangle{{4000, 1}}}, crate_{Rectangle{{0.5F, 0.5F}}};
};

TEST_F(Box2dRoom, SpawningIntoRoomThatWasMadeAllocatesNothing) {
  constexpr std::uint32_t kRoom = 300;
  adapter->makeRoom({kRoom, kRoom, 0, 1, 4 * std::size_t{kRoom}});
  std::size_t mostTouching = 0;
  EXPECT_EQ(allocationsIn([&] {
              for (std::uint32_t slot = 1; slot < kRoom; ++slot) {
                addCrate(slot);
                if (slot % 10 == 0) step();
                mostTouching = std::max(mostTouching, output.touching.size());
              }
            }),
            0U);
  EXPECT_GE(mostTouching, 10U);
}

TEST_F(Box2dRoom, ShrinkingGivesBackWhatRemovedBodiesTook) {
  const std::size_t before = memoryInUse().keel;
  std::vector<BodyId> removed;
  for (std::uint32_t slot = 1; slot <= kMany; ++slot) {
    addCrate(slot);
    if (slot < kMany) removed.push_back(idAt<BodyId>(slot));
  }
  step();
  adapter->destroyBodies(removed);
  step();
  const std::size_t grown = memoryInUse().keel - before;
  adapter->shrinkToFit();
  EXPECT_LT(memoryInUse().keel - before, grown / 10);

  // The survivor is in the last slot, and still rests on the floor.
  addCrate(1);
  for (int done = 0; done < 20; ++done) step();
  for (const std::uint32_t slot : {1U, kMany}) {
    const Pose pose = adapter->bodyAccess().readBody(idAt<BodyId>(slot)).motion.pose;
    EXPECT_NEAR(pose.position.y, 0.5F, 0.02F);
  }
}

// Bodies go while they are new, asleep and pushed, so that every list still names them.
TEST(Box2dRoomTwins, MakingRoomAndGivingItBackChangeNoResult) {
  const auto play = [](bool managesRoom) {
    PhysicsWorld game = *PhysicsWorld::create(makeBox2dAdapter());
    game.addBody({.position = {0, -1}, .colliders = {{.shape = Rectangle{{900, 1}}}}});
    const auto crateAt = [&game](Vec3 place, bool asleep) {
      const RigidBody body = *game.addBody({.type = BodyType::Dynamic,
                                            .position = place,
                                            .colliders = {{.shape = Rectangle{{0.5F, 0.5F}}}}});
      if (asleep) {
        body.sleep();
      } else {
        body.applyForce({5, 0});
      }
      return body.id();
    };
    std::vector<BodyId> passing;
    std::vector<std::uint64_t> hashes;
    for (int frame = 0; frame < 60; ++frame) {
      if (frame % 3 == 0)
        crateAt({0.3F * static_cast<float>(frame % 7), 0.5F + 0.4F * static_cast<float>(frame)},
                false);
      for (int i = 0; frame % 20 == 0 && i < 300; ++i)
        passing.push_back(crateAt({10 + 2 * static_cast<float>(i), 0.5F}, i % 2 == 0));
      if (frame % 20 == frame / 20) game.removeBodies(std::exchange(passing, {}));
      if (managesRoom) game.shrinkToFit();
      if (managesRoom && frame % 7 == 0) game.reserve({.bodies = 500, .joints = 10});
      game.step(0.05F);
      hashes.push_back(game.stateHash());
    }
    return hashes;
  };
  EXPECT_EQ(play(true), play(false));
}

}  // namespace
}  // namespace keel::conformance
