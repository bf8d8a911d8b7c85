// A figure 1.8 m tall with its feet at the origin. It lies in XY, so it serves both dimensions.
#pragma once

#include <keel/portable_math.hpp>
#include <keel/ragdoll.hpp>
#include <span>
#include <string>
#include <vector>

namespace keel::scenes {

/// `meter` is a metre in the world's units.
inline RagdollDesc humanoid(float meter = 1) {
  RagdollDesc figure{.name = "humanoid"};
  const auto bone = [&](const std::string& name, std::optional<std::size_t> parent, Vec3 head,
                        Vec3 tail, float radius, const JointKind& joint) {
    figure.bones.push_back({name, parent, head * meter, tail * meter, radius * meter, joint});
    return figure.bones.size() - 1;
  };
  const auto ball = [](float cone, float twist) {
    return SphericalJoint{.coneHalfAngle = cone, .twist = Limits{-twist, twist}};
  };

  const auto pelvis = bone("pelvis", {}, {0, 0.98F}, {0, 1.08F}, 0.13F, {});
  const auto chest = bone("chest", pelvis, {0, 1.2F}, {0, 1.38F}, 0.14F, ball(0.5F, 0.4F));
  bone("head", chest, {0, 1.6F}, {0, 1.7F}, 0.1F, ball(0.6F, 0.7F));
  for (const float x : {-1.0F, 1.0F}) {
    const std::string side = x < 0 ? "right " : "left ";
    const auto arm =
        bone(side + "arm", chest, {0.2F * x, 1.44F}, {0.48F * x, 1.44F}, 0.055F, ball(1.4F, 0.7F));
    bone(side + "forearm", arm, {0.48F * x, 1.44F}, {0.8F * x, 1.44F}, 0.05F,
         HingeJoint{.axis = {0, 0, x}, .limits = Limits{0, 2.2F}});
    const auto thigh =
        bone(side + "thigh", pelvis, {0.1F * x, 0.9F}, {0.1F * x, 0.5F}, 0.08F, ball(1.0F, 0.4F));
    bone(side + "shin", thigh, {0.1F * x, 0.5F}, {0.1F * x, 0.06F}, 0.06F,
         HingeJoint{.axis = {0, 0, -x}, .limits = Limits{0, 2.2F}});
  }
  return figure;
}

/// Returns the turns of the humanoid's bones, for `poseBones`, in a brisk walk of one stride a
/// second. Its knees bend in XY, so each thigh lifts outwards to keep the shins apart.
inline std::vector<Quat> walk(std::span<const Bone> bones, float seconds, bool planar) {
  std::vector<Quat> turns;
  for (const Bone& bone : bones) {
    const float side = bone.head.x < 0 ? -1.0F : 1.0F;
    const float phase = 2 * kPi * seconds + (side < 0 ? kPi : 0);
    const auto swing = [&](Vec3 axis, float angle) {
      return Quat::fromAxisAngle(planar ? Vec3{0, 0, 1} : axis, angle * portable::sin(phase));
    };
    if (const auto* hinge = bone.joint.as<HingeJoint>()) {
      turns.push_back(Quat::fromAxisAngle(hinge->axis, 0.6F + 0.5F * portable::cos(phase)));
    } else if (bone.head.x == 0) {
      turns.push_back(swing({1, 0, 0}, bone.parent ? 0.1F : 0));
    } else if (bone.tail.y == bone.head.y) {
      turns.push_back(swing({0, 1, 0}, 0.5F));
    } else {
      turns.push_back(Quat::fromAngle(side * (0.45F + 0.35F * portable::cos(phase))) *
                      swing({1, 0, 0}, planar ? 0 : 0.5F));
    }
  }
  return turns;
}

}  // namespace keel::scenes
