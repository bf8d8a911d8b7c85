// Among many fields that move, come, go and roll back, each body feels just those that it is in.
#include <random>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class ManyFieldsTest : public WorldTest {
 protected:
  float within(float most) { return most * static_cast<float>(random_() % 2001) / 1000 - most; }
  Vec3 anywhere() { return {within(40), within(40)}; }

  FieldDesc anyField() {
    const Shape shape = random_() % 2 == 0 ? round(5 + within(4)) : box(8 + within(7), 2);
    return {.law = UniformField{{2 + within(1), within(1)}},
            .volume = FieldVolume{shape, {anywhere(), Quat::fromAngle(within(3))}},
            .wakesSleepers = true,
            .enabled = random_() % 8 != 0};
  }

  // The sum of the fields at a point, by a look at every one.
  Vec3 pushAt(Vec3 point) const {
    Vec3 sum;
    for (const FieldId id : world->fields()) {
      const FieldDesc field = world->field(id).desc();
      const Vec3 local = inverse(field.volume->pose) * point;
      const Shape& shape = field.volume->shape;
      const auto* circle = shape.as<Circle>();
      const auto* sphere = shape.as<Sphere>();
      bool inside = length(local) <= (circle != nullptr   ? circle->radius
                                      : sphere != nullptr ? sphere->radius
                                                          : -1);
      if (circle == nullptr && sphere == nullptr) {
        const float wide =
            planar() ? shape.as<Rectangle>()->halfExtents.x : shape.as<Box>()->halfExtents.x;
        inside = std::abs(local.x) <= wide && std::abs(local.y) <= 2;
      }
      if (inside && field.enabled) sum += field.law.as<UniformField>()->value;
    }
    return sum;
  }

 private:
  std::mt19937 random_{7};
};

KEEL_SUITE_ON(ManyFields, ManyFieldsTest);

TEST_P(ManyFields, WakeAndPushExactlyTheBodiesWhoseCentresAreInThem) {
  open(kWeightless);
  for (int index = 0; index < 100; ++index) {
    const Vec3 center = index % 2 == 0 ? Vec3{} : Vec3{within(6), within(6)};
    add(ball(anywhere(), 0.1F)
            .asleep()
            .with(&BodyDesc::centerOfMass, center)
            .with(&ColliderDesc::filter, {.mask = 0}));
  }
  step();
  const Snapshot saved = *world->createSnapshot();
  std::array<int, 2> counts{};
  for (int round = 0; round < 24; ++round) {
    if (round % 8 == 7) world->restoreSnapshot(saved, {Restore::Portable}).value();
    if (round % 8 == 7) log = {};
    if (round % 8 == 4) world->shiftOrigin({within(9), within(9)});
    for (int added = 0; added < 3; ++added) addField(anyField());
    const std::vector<FieldId> fields = world->fields();
    world->field(fields[fields.size() / 2]).update(anyField());
    world->removeField(fields.front());

    std::vector<std::tuple<RigidBody, Vec3, bool>> expected;
    for (const BodyId id : world->bodies()) {
      const RigidBody body = world->body(id);
      const Vec3 push = pushAt(body.centerOfMass());
      expected.emplace_back(body, body.linearVelocity() + push * kDt,
                            body.sleeping() && push == Vec3{});
      ++counts[push == Vec3{} ? 0 : 1];
    }
    step();
    for (const auto& [body, velocity, asleep] : expected) {
      ASSERT_EQ(body.sleeping(), asleep) << round;
      ASSERT_THAT(body.linearVelocity(), isNear(velocity)) << round;
    }
  }
  EXPECT_GT(std::min(counts[0], counts[1]), 100);
}

}  // namespace
}  // namespace keel::conformance
