// Builds a ragdoll through the public API. Joints are given frames from the rest pose, so they do
// not depend on the pose in which it spawns.
#include "keel/ragdoll.hpp"

#include <algorithm>

#include "keel/detail/binding.hpp"
#include "math/unit_pose.hpp"
#include "support/checker.hpp"

namespace keel {
namespace {

using detail::Checker;

constexpr float kDefaultKilograms = 70;

Pose restPose(const Bone& bone) { return {bone.head, normalized(bone.rotation)}; }

JointKind kindOf(const Bone& bone, bool planar) {
  const auto* ball = bone.joint.as<SphericalJoint>();
  if (ball == nullptr) return bone.joint;
  if (planar) {
    if (!ball->coneHalfAngle) return HingeJoint{};
    return HingeJoint{.limits = Limits{-*ball->coneHalfAngle, *ball->coneHalfAngle}};
  }
  SphericalJoint alongBone = *ball;
  if (bone.tail != bone.head) alongBone.axis = normalized(bone.tail - bone.head);
  return alongBone;
}

bool checkLimits(const char* field, std::optional<Limits> range, float most, Checker& check) {
  if (!range) return true;
  const Checker::Scope scope(check, field);
  return (range->min == -kInfinity || check.number("min", range->min, {-most, most})) &&
         (range->max == kInfinity ||
          check.number("max", range->max, {std::max(range->min, -most), most}));
}

bool checkJoint(const PhysicsWorld& world, const Bone& bone, Checker& check) {
  const Checker::Scope scope(check, "joint");
  if (const auto* hinge = bone.joint.as<HingeJoint>()) {
    check.spinAxis("axis", hinge->axis);
    checkLimits("limits", hinge->limits, limits::kMaxSize, check);
  } else if (const auto* ball = bone.joint.as<SphericalJoint>()) {
    check.number("coneHalfAngle", ball->coneHalfAngle, detail::nonNegative(kPi));
    checkLimits("twist", ball->twist, kPi, check);
  } else if (bone.joint.type() != JointType::Fixed) {
    check.invalid({}, "is a {}; it must be a HingeJoint, a SphericalJoint or a FixedJoint",
                  toString(bone.joint.type()));
  }
  const JointType type = kindOf(bone, check.planar()).type();
  return check.ok() && (world.capabilities().joints.contains(type) ||
                        check.refuse(ErrorCode::Unsupported, {},
                                     "needs a {}, which the {} adapter does not support",
                                     toString(type), world.adapter().name()));
}

bool checkParent(const Bone& bone, std::size_t index, Checker& check) {
  if (!bone.parent) {
    return index == 0 || check.invalid("parent", "is omitted; only the first bone may have none");
  }
  return *bone.parent < index ||
         check.invalid("parent", "is {}; it must be an earlier bone", *bone.parent);
}

bool checkBone(const PhysicsWorld& world, const Bone& bone, std::size_t index, Checker& check) {
  const Checker::Scope scope(check, {"bones", index});
  const float toSi = world.toSiLength(1);
  return checkParent(bone, index, check) &&
         check.linear("head", bone.head, limits::kMaxCoordinate, toSi) &&
         check.linear("tail", bone.tail, limits::kMaxCoordinate, toSi) &&
         check.number("radius", bone.radius, detail::positive(limits::kMaxSize), toSi) &&
         check.rotation("rotation", bone.rotation) &&
         check.number("relativeDensity", bone.relativeDensity,
                      detail::positive(limits::kMaxFactor)) &&
         (!bone.parent || checkJoint(world, bone, check));
}

// Checks the description up front, so that a bad one is refused before it can use up an id or wake
// a sleeping body.
bool checkRagdoll(const PhysicsWorld& world, const RagdollDesc& desc, std::span<const Pose> poses,
                  Checker& check) {
  if (desc.bones.empty()) return check.invalid("bones", "is empty; it must have at least one");
  if (!poses.empty() && poses.size() != desc.bones.size()) {
    return check.invalid("poses", "has {}; it must have none, or one for each of the {} bones",
                         poses.size(), desc.bones.size());
  }
  for (std::size_t index = 0; index < desc.bones.size(); ++index) {
    if (!checkBone(world, desc.bones[index], index, check)) return false;
  }
  for (std::size_t index = 0; index < poses.size(); ++index) {
    check.pose({"poses", index}, poses[index], limits::kMaxCoordinate, world.toSiLength(1));
  }
  return check.ok() &&
         check.number("inertiaScale", desc.inertiaScale, detail::positive(limits::kMaxFactor)) &&
         check.number("mass", desc.mass, {limits::kMinMass, limits::kMaxMass}, world.toSiMass(1));
}

// The capsule's volume, or in 2D its area, times the bone's density.
double massWeightOf(const Bone& bone, bool planar) {
  const double radius = bone.radius;
  const double straight = length(bone.tail - bone.head);
  return bone.relativeDensity * (planar ? radius * (2 * straight + kPi * radius)
                                        : kPi * radius * radius * (straight + radius * 4 / 3));
}

// Returns the capsule's pose in the bone's frame. A capsule is the same both ways up, so the
// shorter rotation from +Y is used.
Pose capsulePose(const Bone& bone) {
  const Vec3 span = inverse(restPose(bone).rotation) * (bone.tail - bone.head);
  const Vec3 along = normalized(span.y < 0 ? -span : span);
  return {span / 2, normalized(Quat{along.z, 0, -along.x, 1 + along.y})};
}

Mat3 inertiaOf(Capsule capsule, float mass, float scale) {
  const float reach = capsule.halfHeight + capsule.radius;
  const float moment = scale * mass * (reach * reach / 3 + capsule.radius * capsule.radius / 4);
  return {{{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}};
}

std::string nameOf(const RagdollDesc& desc, const Bone& bone) {
  return desc.name.empty() ? bone.name : desc.name + '/' + bone.name;
}

std::vector<BodyDesc> bodiesOf(const RagdollDesc& desc, std::span<const Pose> poses, float mass,
                               bool planar) {
  double totalWeight = 0;
  for (const Bone& bone : desc.bones) totalWeight += massWeightOf(bone, planar);

  std::vector<BodyDesc> bodies;
  bodies.reserve(desc.bones.size());
  for (const Bone& bone : desc.bones) {
    const std::size_t index = bodies.size();
    const Pose pose = poses.empty() ? restPose(bone) : poses[index];
    const Capsule capsule{bone.radius, length(bone.tail - bone.head) / 2};
    const auto boneMass = static_cast<float>(mass * massWeightOf(bone, planar) / totalWeight);
    bodies.push_back({.name = nameOf(desc, bone),
                      .type = desc.type,
                      .position = pose.position,
                      .rotation = pose.rotation,
                      .mass = boneMass,
                      .inertia = inertiaOf(capsule, boneMass, desc.inertiaScale),
                      .linearDamping = desc.linearDamping,
                      .angularDamping = desc.angularDamping,
                      .ccd = desc.ccd,
                      .userData = desc.userData,
                      .colliders = {{.shape = capsule,
                                     .offset = capsulePose(bone),
                                     .material = desc.material,
                                     .filter = desc.filter,
                                     .userData = index}}});
  }
  return bodies;
}

Vec3 nearestOn(const Bone& bone, Vec3 point) {
  const Vec3 span = bone.tail - bone.head;
  if (lengthSquared(span) == 0) return bone.head;
  return bone.head +
         span * std::clamp(dot(point - bone.head, span) / lengthSquared(span), 0.0F, 1.0F);
}

// Whether two bones' capsules overlap. The test starts from the point of `a` that is nearest to the
// line of `b`, and clamps to each segment in turn.
bool overlap(const Bone& a, const Bone& b) {
  const Vec3 alongA = normalized(a.tail - a.head);
  const Vec3 alongB = normalized(b.tail - b.head);
  const Vec3 across = alongA - alongB * dot(alongA, alongB);
  const float sineSquared = lengthSquared(across);
  const float reach = sineSquared > 0 ? dot(b.head - a.head, across) / sineSquared : 0;
  const Vec3 onB = nearestOn(b, nearestOn(a, a.head + alongA * reach));
  return length(nearestOn(a, onB) - onB) < a.radius + b.radius;
}

// Whether two bones overlap at rest or in `poses`. Bones that began deep in each other would stay
// wedged, and strain their joints.
bool beginOverlapping(const RagdollDesc& desc, std::span<const Pose> poses, std::size_t a,
                      std::size_t b) {
  const auto posed = [&](std::size_t index) {
    const Bone& bone = desc.bones[index];
    const Pose fromRest = detail::unitPose(poses[index]) * inverse(restPose(bone));
    return Bone{.head = fromRest * bone.head, .tail = fromRest * bone.tail, .radius = bone.radius};
  };
  return overlap(desc.bones[a], desc.bones[b]) || (!poses.empty() && overlap(posed(a), posed(b)));
}

Result<> connectBones(PhysicsWorld& world, const RagdollDesc& desc, std::span<const Pose> poses,
                      bool planar, Ragdoll& ragdoll) {
  ragdoll.joints.resize(desc.bones.size());
  for (std::size_t index = 1; index < desc.bones.size(); ++index) {
    const Bone& bone = desc.bones[index];
    const Pose pivot{bone.head};
    const Result<Joint> joint =
        world.addJoint({.name = nameOf(desc, bone),
                        .bodyA = ragdoll.bodies[*bone.parent],
                        .bodyB = ragdoll.bodies[index],
                        .kind = kindOf(bone, planar),
                        .frames = JointFrames{inverse(restPose(desc.bones[*bone.parent])) * pivot,
                                              inverse(restPose(bone)) * pivot},
                        .userData = desc.userData});
    if (!joint) return joint.error();
    ragdoll.joints[index] = joint->id();

    for (std::size_t other = 0; other < index; ++other) {
      if (other == *bone.parent || !beginOverlapping(desc, poses, index, other)) continue;
      Result<> ignored = world.body(ragdoll.bodies[index]).ignore(ragdoll.bodies[other]);
      if (!ignored) return ignored;
    }
  }
  return {};
}

}  // namespace

Result<Ragdoll> addRagdoll(PhysicsWorld& world, const RagdollDesc& desc,
                           std::span<const Pose> poses) {
  Checker check("addRagdoll", world.options().dimension.value_or(Dimension::Three));
  check.about(desc.name);
  if (!checkRagdoll(world, desc, poses, check)) return detail::reportError(world, check.error());

  const float mass = desc.mass.value_or(world.fromSiMass(kDefaultKilograms));
  Result<std::vector<BodyId>> bodies = world.addBodies(bodiesOf(desc, poses, mass, check.planar()));
  if (!bodies) return bodies.error();
  Ragdoll ragdoll{.bodies = *std::move(bodies)};
  if (const Result<> connected = connectBones(world, desc, poses, check.planar(), ragdoll);
      !connected) {
    world.removeBodies(ragdoll.bodies);
    return connected.error();
  }
  return ragdoll;
}

std::vector<Pose> poseBones(std::span<const Bone> bones, const Pose& placement,
                            std::span<const Quat> turns) {
  std::vector<Pose> poses;
  poses.reserve(bones.size());
  for (const Bone& bone : bones) {
    const std::size_t index = poses.size();
    const bool carried = bone.parent && *bone.parent < index;
    const Pose model =
        carried ? poses[*bone.parent] * inverse(restPose(bones[*bone.parent])) : placement;
    const Quat turn = index < turns.size() ? turns[index] : Quat{};
    const Pose pose = model * Pose{bone.head, turn * restPose(bone).rotation};
    poses.push_back(detail::unitPose(pose));
  }
  return poses;
}

}  // namespace keel
