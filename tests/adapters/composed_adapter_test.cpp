// The defaults that `ComposedAdapter` gives an adapter with only the parts that it must have.
#include "keel/solver/composed_adapter.hpp"

#include <gtest/gtest.h>

namespace keel {
namespace {

struct LeastParts {
  struct Bodies final : SolverBodyAccess {
    Result<> createBodies(std::span<const SolverBody> records) {
      count += records.size();
      return {};
    }
    void destroyBodies(std::span<const BodyId> ids) { count -= ids.size(); }
    static Result<> changeColliders(const ColliderChange& /*change*/) { return {}; }
    void setPose(BodyId /*body*/, const Pose& /*pose*/) override {}
    void setVelocity(BodyId /*body*/, Vec3 /*linear*/, Vec3 /*angular*/) override {}
    void applyForce(BodyId /*body*/, Vec3 /*force*/, Vec3 /*torque*/) override {}
    SolverBodyState readBody(BodyId /*body*/) const override { return {}; }

    std::size_t count{};
  };

  struct Contacts {
    static void describeContact(std::size_t /*index*/, ContactPhase /*phase*/,
                                std::vector<ContactPoint>& points) {
      points.emplace_back();
    }
  };

  LeastParts(const SolverSettings& /*settings*/, const ContactRules& /*rules*/) {}

  Bodies bodies;
  Contacts contacts;
};

struct LeastAdapter final : ComposedAdapter<LeastParts> {
  LeastAdapter() : ComposedAdapter("least", "1.0", {.dimensions = {Dimension::Two}}) {}
  void setGravity(Vec3 /*gravity*/) override {}
  Result<> step(float /*dt*/, StepOutput& /*output*/) override { return {}; }
};

struct NoContacts final : ContactRules {
  bool shouldCollide(ColliderId /*a*/, ColliderId /*b*/) const override { return false; }
  ContactResponse surface(ColliderId /*a*/, ColliderId /*b*/) const override { return {}; }
  ContactResponse resolve(const ContactSite& /*site*/) const override { return {}; }
};

TEST(ComposedAdapterDefaults, OptionalPartsMayBeLeftOut) {
  const NoContacts rules;
  LeastAdapter adapter;
  ASSERT_TRUE(adapter.initialize({}, rules));
  EXPECT_EQ(adapter.tuningAccess(), nullptr);
  EXPECT_EQ(adapter.jointAccess(), nullptr);
  EXPECT_EQ(adapter.stateAccess(), nullptr);

  adapter.reserve(2, 0);
  ASSERT_TRUE(adapter.createBodies(std::vector<SolverBody>(2)));
  EXPECT_EQ(LeastAdapter::partsOf(adapter)->bodies.count, 2U);
}

TEST(ComposedAdapterDefaults, PartsExistOnlyFromInitializeToDispose) {
  const NoContacts rules;
  LeastAdapter adapter;
  EXPECT_EQ(LeastAdapter::partsOf(adapter), nullptr);
  ASSERT_TRUE(adapter.initialize({}, rules));
  EXPECT_EQ(&LeastAdapter::partsOf(adapter)->bodies, &adapter.bodyAccess());
  EXPECT_EQ(adapter.native(&rules), nullptr);

  adapter.dispose();
  EXPECT_EQ(LeastAdapter::partsOf(adapter), nullptr);
  EXPECT_EQ(adapter.name(), "least");
  EXPECT_TRUE(adapter.capabilities().dimensions.contains(Dimension::Two));
}

}  // namespace
}  // namespace keel
