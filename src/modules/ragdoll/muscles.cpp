// Drives a ragdoll's joints towards a pose, through the public API. All that a muscle remembers is
// its joint's motor, so muscles are saved, rolled back and recorded with the joints.
#include <algorithm>
#include <cmath>

#include "keel/detail/binding.hpp"
#include "keel/ragdoll.hpp"
#include "support/checker.hpp"

namespace keel {
namespace {

// At full strength a muscle is a critically damped spring of this natural frequency, in radians a
// second, and stiff enough besides to sag by only `kSag` under its limb. It pulls no harder than it
// would at `kFullEffort`. Those two are in radians.
constexpr float kMuscleRate = 60;
constexpr float kSag = 0.02F;
constexpr float kFullEffort = 0.08F;

// A target that moves faster than this, in radians a second, has been cut to and not animated.
constexpr float kFastestLimb = 40;

struct MuscleGains {
  Softness softness;
  float maxEffort;
};

class MuscleDriver {
 public:
  MuscleDriver(PhysicsWorld& world, const Ragdoll& ragdoll, std::span<const Pose> poses, float dt)
      : world_(world), ragdoll_(ragdoll), poses_(poses), dt_(dt) {}

  Result<> drive(std::size_t bone, float strength) const {
    const Joint joint = world_.joint(ragdoll_.joints[bone]);
    if (!joint.valid()) return {};
    const JointDesc desc = joint.desc();
    const auto parent = std::ranges::find(ragdoll_.bodies, BodyId{desc.bodyA});
    if (parent == ragdoll_.bodies.end()) return {};
    const Quat above = poses_[static_cast<std::size_t>(parent - ragdoll_.bodies.begin())].rotation;
    const Quat target = normalized(inverse(normalized(above) * desc.frames->onA.rotation) *
                                   normalized(poses_[bone].rotation) * desc.frames->onB.rotation);
    const MuscleGains gains = gainsOf(bone, strength);
    if (const auto* hinge = desc.kind.as<HingeJoint>()) {
      return joint.setMotor(strength > 0 ? std::optional(bend(joint, *hinge, target, gains))
                                         : std::nullopt);
    }
    const auto* ball = desc.kind.as<SphericalJoint>();
    if (ball == nullptr) return {};
    if (strength == 0) return joint.setSphericalMotor(std::nullopt);
    const Vec3 velocity =
        ball->motor ? rotationBetween(ball->motor->targetRotation, target) / dt_ : Vec3{};
    return joint.setSphericalMotor(
        SphericalMotor{target, length(velocity) < kFastestLimb ? velocity : Vec3{}, gains.maxEffort,
                       gains.softness});
  }

 private:
  Motor bend(const Joint& joint, const HingeJoint& hinge, Quat target,
             const MuscleGains& gains) const {
    const Limits range = hinge.limits.value_or(Limits{-kInfinity, kInfinity});
    const bool isNarrow = range.max - range.min < 2 * kPi;
    const float near = isNarrow ? (range.min + range.max) / 2 : joint.position();
    const float turned = dot(rotationBetween({}, target), normalized(hinge.axis));
    const float angle = std::clamp(turned + 2 * kPi * std::round((near - turned) / (2 * kPi)),
                                   range.min, range.max);
    const float last = hinge.motor ? hinge.motor->targetPosition.value_or(angle) : angle;
    const float speed = (angle - last) / dt_;
    return {std::abs(speed) < kFastestLimb ? speed : 0, angle, gains.maxEffort, gains.softness};
  }

  // What a muscle has to move and to lift, about its joint.
  struct Limb {
    float moment{}, leverage{};
  };

  // Adds a bone and those that hang from it, as if they were stretched out, so that a muscle's
  // gains do not depend on the pose. `distance` is from the muscle's joint to the bone's head.
  void addToLimb(std::size_t bone, float distance, Limb& limb) const {
    const RigidBody body = world_.body(ragdoll_.bodies[bone]);
    const Mat3 inertia = body.inertia();
    const Pose capsule =
        body.colliders().empty() ? Pose{} : world_.collider(body.colliders().front()).desc().offset;
    const float arm = distance + length(capsule.position);
    limb.moment += inertia.m[2][2] + body.mass() * arm * arm;
    limb.leverage += body.mass() * arm;
    for (const JointId id : body.joints()) {
      const auto joints = std::span(ragdoll_.joints).subspan(bone + 1);
      const auto child = std::ranges::find(joints, id);
      if (child == joints.end()) continue;
      addToLimb(bone + 1 + static_cast<std::size_t>(child - joints.begin()),
                distance + length(world_.joint(id).desc().frames->onA.position), limb);
    }
  }

  MuscleGains gainsOf(std::size_t bone, float strength) const {
    Limb limb;
    addToLimb(bone, 0, limb);
    const float stiffness = strength * (limb.moment * kMuscleRate * kMuscleRate +
                                        limb.leverage * length(*world_.options().gravity) / kSag);
    return {{stiffness, 2 * std::sqrt(stiffness * limb.moment)}, stiffness * kFullEffort};
  }

  PhysicsWorld& world_;
  const Ragdoll& ragdoll_;
  std::span<const Pose> poses_;
  float dt_;
};

bool checkMuscles(const PhysicsWorld& world, const Ragdoll& ragdoll, std::span<const Pose> poses,
                  const Muscles& muscles, detail::Checker& check) {
  constexpr detail::Range kStrength = detail::nonNegative(100);
  const std::size_t bones = ragdoll.bodies.size();
  const auto hasOneEach = [&](const char* field, std::size_t count) {
    return count == bones ||
           check.invalid(field, "has {}; it must have one for each of the {} bones", count, bones);
  };
  if (bones == 0 || !world.body(ragdoll.bodies[0]).valid())
    return check.refuse(ErrorCode::StaleHandle, "ragdoll", "is not in this world");
  if (!world.capabilities().queries.contains(QueryType::Overlap)) {
    return check.refuse(ErrorCode::Unsupported, {}, "the {} adapter does not support muscles",
                        world.adapter().name());
  }
  if (!hasOneEach("ragdoll.joints", ragdoll.joints.size()) || !hasOneEach("poses", poses.size()) ||
      (!muscles.boneStrengths.empty() &&
       !hasOneEach("boneStrengths", muscles.boneStrengths.size())))
    return false;
  for (std::size_t bone = 0; bone < bones; ++bone) {
    check.pose({"poses", bone}, poses[bone], limits::kMaxCoordinate, world.toSiLength(1));
    if (!muscles.boneStrengths.empty())
      check.number({"boneStrengths", bone}, muscles.boneStrengths[bone], kStrength);
  }
  return check.ok() && check.number("strength", muscles.strength, kStrength);
}

}  // namespace

Result<> driveRagdoll(PhysicsWorld& world, const Ragdoll& ragdoll, std::span<const Pose> poses,
                      float dt, const Muscles& muscles) {
  detail::Checker check("driveRagdoll", world.options().dimension.value_or(Dimension::Three));
  if (!checkMuscles(world, ragdoll, poses, muscles, check) ||
      !check.number("dt", dt, {limits::kMinStep, limits::kMaxStep}))
    return detail::reportError(world, check.error());

  const MuscleDriver driver(world, ragdoll, poses, dt);
  for (std::size_t bone = 1; bone < ragdoll.bodies.size(); ++bone) {
    const float own = muscles.boneStrengths.empty() ? 1 : muscles.boneStrengths[bone];
    if (Result<> driven = driver.drive(bone, muscles.strength * own); !driven) return driven;
  }
  return {};
}

}  // namespace keel
