// Ragdolls: a capsule for each bone of a skeleton, held together by limited joints.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keel/world.hpp"

namespace keel {

/// One bone in the skeleton's rest pose, in the model's space and the world's units.
struct Bone {
  std::string name{};
  std::optional<std::size_t> parent{};  ///< Index of an earlier bone. Only the first has none.

  /// The centres of the capsule's two ends. The bone turns about `head`, which is its body's
  /// origin.
  Vec3 head{}, tail{};
  float radius{};

  /// The joint to the parent: a `HingeJoint`, a `SphericalJoint` or a `FixedJoint`. Limits are
  /// measured from the rest pose, and a hinge's axis is in the model's space. A spherical joint's
  /// axis is always the bone, and in 2D it becomes a hinge that swings by `coneHalfAngle` each way.
  JointKind joint{};

  /// The rest rotation of the bone's own frame. Pass your skeleton's, and the bodies' poses can be
  /// used as bone poses unchanged.
  Quat rotation{};

  float relativeDensity{1};  ///< Density relative to the other bones.

  bool operator==(const Bone&) const = default;
};

struct RagdollDesc {
  std::string name{};  ///< Bodies and joints are named `name/bone`.
  std::vector<Bone> bones{};

  /// `KinematicPosition` makes a ragdoll that an animation drives. Its joints are inactive until it
  /// is dynamic.
  BodyType type{BodyType::Dynamic};

  /// The total mass, divided among the bones by volume and `relativeDensity`. Omitted: 70 kg.
  std::optional<float> mass{};

  /// The damping of every bone. Angular damping stands in for flesh: without it, limbs roll and
  /// rock for a long time.
  float linearDamping{0.1F}, angularDamping{2};

  /// Each bone's inertia about every axis is this multiple of a same-sized rod's end-over-end
  /// inertia. With the true inertia of a thin limb, joints jitter and keep the ragdoll awake.
  float inertiaScale{4};

  MaterialRef material{};
  Filter filter{};
  CcdMode ccd{CcdMode::Automatic};
  /// Given to every body and joint. A collider's user data is its bone's index.
  std::uint64_t userData{};

  bool operator==(const RagdollDesc&) const = default;
};

/// Ordinary bodies and joints, by bone. `world.removeBodies(ragdoll.bodies)` removes it all.
struct Ragdoll {
  std::vector<BodyId> bodies{};
  std::vector<JointId> joints{};  ///< Each bone's joint to its parent, so the first is null.
};

/// Adds a ragdoll with its bones at `poses`, in world space, or in its rest pose if `poses` is
/// empty. Bones pass through each other if they are jointed, or overlap at rest or in `poses`.
///
/// The call adds all or nothing. It fails with `InvalidArgument` on a bad value, and with
/// `Unsupported` if the adapter lacks capsules or a kind of joint.
Result<Ragdoll> addRagdoll(PhysicsWorld& world, const RagdollDesc& desc,
                           std::span<const Pose> poses = {});

/// How hard a ragdoll's muscles work. At 1 a bone follows an animation closely and bears a
/// figure's weight, at about 0.05 it barely lifts its own, and at 0 it is limp.
struct Muscles {
  float strength{1};

  /// A further factor for each bone, on the joint to its parent. Empty: 1 for every bone.
  std::span<const float> boneStrengths{};
};

/// Sets the motors of a dynamic ragdoll's joints, to pull it towards `poses` in the next step,
/// which is to be `dt` long. Call it before each step of an animation. The motors stay as they are
/// set.
///
/// Muscles act between bones, so only the poses' rotations relative to each other count, and
/// nothing holds the first bone. A bone whose joint has broken, or is fixed, is left alone.
///
/// Fails and changes nothing with `InvalidArgument` on a bad value, with `StaleHandle` if the first
/// bone was removed, and with `Unsupported` if the adapter lacks the overlap query.
Result<> driveRagdoll(PhysicsWorld& world, const Ragdoll& ragdoll, std::span<const Pose> poses,
                      float dt, const Muscles& muscles = {});

/// Each bone's pose when the model stands at `placement`, and each bone is turned from rest by its
/// entry of `turns`, carrying its children. A turn is about the bone's head, on the axes that the
/// model has at rest. Bones past the end of `turns` are not turned.
std::vector<Pose> poseBones(std::span<const Bone> bones, const Pose& placement,
                            std::span<const Quat> turns = {});

}  // namespace keel
