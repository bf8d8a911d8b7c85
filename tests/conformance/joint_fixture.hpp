// What the suites for joints share: the kinds that the adapter declares, and a load to hang on
// each.
#pragma once

#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {

/// On a joint's error under an ordinary load: solvers leave up to 5 mm, or 2 degrees, uncorrected.
inline constexpr float kPlay = 0.02F;
inline constexpr float kAngularPlay = 0.05F;

class JointTest : public WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    if (!world->supportsJoints()) GTEST_SKIP() << "Needs: SolverJointAccess;";
  }

  /// One of each declared kind, set to hold a few kilograms 1 m below its anchor within `kPlay`.
  std::vector<JointKind> holdingKinds() const {
    std::vector<JointKind> kinds{FixedJoint{},
                                 HingeJoint{},
                                 SliderJoint{},
                                 RopeJoint{1},
                                 SpringJoint{.restLength = 1, .stiffness = 4000, .damping = 200},
                                 SphericalJoint{},
                                 GeneralJoint{.distance = RadialLimit{}}};
    std::erase_if(kinds, [this](const JointKind& kind) { return !missing(kind.type()).empty(); });
    return kinds;
  }

  /// Hangs `load` from the point `drop` above it, on `support` or else on the world.
  static JointDesc hanging(RigidBody load, const JointKind& kind, BodyId support = {},
                           float drop = 1) {
    const Vec3 above = load.position() + Vec3{0, drop};
    const bool hasLength = kind.type() == JointType::Rope || kind.type() == JointType::Spring;
    const Vec3 onLoad = hasLength ? load.position() : above;
    if (!support) return {.bodyA = load, .kind = kind, .anchorA = onLoad, .anchorB = above};
    return {.bodyA = support, .bodyB = load, .kind = kind, .anchorA = above, .anchorB = onLoad};
  }

  /// A ball whose mass and moments are all 1, so that a force and a torque give it the same rate.
  static Sketch rotor(Vec3 position = {}) {
    return ball(position).with(&BodyDesc::inertia, Mat3{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
  }

  /// Runs `test(kind)` in a new world for each of `holdingKinds`.
  template <class F>
  void forEachKind(F&& test) {
    for (const JointKind& kind : holdingKinds()) {
      SCOPED_TRACE(toString(kind.type()));
      open();
      test(kind);
    }
  }
};

}  // namespace keel::conformance
