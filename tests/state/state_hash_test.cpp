// What `stateHash` and `geometryRevision` notice, and what they leave out.
#include <functional>
#include <set>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class RevisionTest : public WorldTest {
 protected:
  using Edit = std::function<void()>;

  void build() {
    open();
    floor = add(ground());
    material = *world->addMaterial({});
    body = add(crate({0, 0.5F}).with(&ColliderDesc::material, material.id()));
    collider = colliderOf(body);
    joint = *world->addJoint({.bodyA = add(ball({5, 5})), .kind = HingeJoint{}});
    field = *world->addField({});
    step(2);
  }

  std::vector<Edit> geometryEdits() {
    return {[this] {
              add(ball({9, 9}));
            },
            [this] { world->removeBody(body); },
            [this] {
              world->addCollider(floor, {.shape = round(1), .offset = {{9, 0}}});
            },
            [this] { world->removeCollider(colliderOf(floor)); },
            [this] {
              floor.teleport({1e-6F, -0.5F});
            },
            [this] { body.setEnabled(false); },
            [this] { body.setControlMode(BodyType::Static); },
            [this] { body.ignore(floor); },
            [this] { collider.setShape(round(0.5F)); },
            [this] { colliderOf(floor).setSensor(true); },
            [this] { collider.setFilter({.groups = 3}); }};
  }

  std::vector<Edit> otherEdits() {
    return {[this] { body.setMass(2.0F); },
            [this] { body.setLinearDamping(1); },
            [this] {
              body.setLinearVelocity({1e-20F, 0});
            },
            [this] {
              body.applyForce({1, 0});
            },
            [this] {
              body.applyImpulse({1, 0});
            },
            [this] { body.sleep(); },
            [this] { collider.setFriction(0.1F); },
            [this] { material.update({.restitution = 0.5F}); },
            [this] { joint.setMotor(Motor{1}); },
            [this] { field.update({.law = DragField{1}}); },
            [this] {
              world->setGravity({0, -1});
            },
            [this] { world->removeMaterial(*world->addMaterial({})); },
            [this] { step(); }};
  }

  RigidBody floor, body;
  Collider collider;
  Material material;
  Joint joint;
  ForceField field;
};

KEEL_SUITE_ON(Revisions, RevisionTest);

TEST_P(Revisions, EveryKindOfEditGivesAnotherHash) {
  build();
  std::set<std::uint64_t> seen{world->stateHash()};
  for (const std::vector<Edit>& edits : {geometryEdits(), otherEdits()}) {
    for (const Edit& edit : edits) {
      build();
      EXPECT_TRUE(seen.contains(world->stateHash()));
      edit();
      EXPECT_TRUE(seen.insert(world->stateHash()).second) << "edit " << &edit - edits.data();
    }
  }
}

TEST_P(Revisions, TheHashLeavesOutNamesAndUserData) {
  build();
  world->body(joint.desc().bodyA).setAngularVelocityZ(1);
  step(10);
  const std::uint64_t before = world->stateHash();
  const auto relabel = [](auto handle) {
    auto desc = handle.desc();
    if constexpr (requires { desc.name; }) desc.name = "renamed";
    if constexpr (requires { desc.userData; }) desc.userData = 77;
    EXPECT_TRUE(handle.update(desc));
  };
  relabel(body);
  relabel(floor);
  relabel(collider);
  relabel(material);
  relabel(joint);
  relabel(field);
  EXPECT_EQ(world->stateHash(), before);
}

TEST_P(Revisions, TheHashReadsAShapesPointsAndNotItsAddress) {
  const auto hashWith = [this](float tip) {
    open();
    const std::vector<Vec3> points{{0, 0}, {1, 0}, {0, tip}};
    add(fixed(planar() ? Shape(Polygon{points}) : Shape(TriangleMesh{points, {0, 1, 2}})));
    return world->stateHash();
  };
  EXPECT_EQ(hashWith(1), hashWith(1));
  EXPECT_NE(hashWith(1), hashWith(std::nextafter(1.0F, 2.0F)));
}

TEST_P(Revisions, ARefusedForceLeavesTheHashOfATwinWithoutIt) {
  const auto hashAfter = [this](bool tries) {
    open();
    add(ground());
    const std::array stack{add(crate({0, 0.5F})), add(crate({0, 1.5F})), add(crate({0, 2.5F}))};
    EXPECT_TRUE(!tries || invalid(stack[1].applyForce({kNan, 0})));
    step(60);
    return world->stateHash();
  };
  EXPECT_EQ(hashAfter(true), hashAfter(false));
}

TEST_P(Revisions, GeometryRevisionCountsOnlyWhatASweepCouldNotice) {
  for (const bool counts : {true, false}) {
    const std::vector<Edit> edits = counts ? geometryEdits() : otherEdits();
    for (const Edit& edit : edits) {
      build();
      const std::uint64_t before = world->geometryRevision();
      edit();
      EXPECT_EQ(world->geometryRevision() > before, counts) << "edit " << &edit - edits.data();
    }
  }
}

}  // namespace
}  // namespace keel::conformance
