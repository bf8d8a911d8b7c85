// The grips that move and turn the selection as one.
#include <algorithm>
#include <cmath>
#include <set>

#include "decimals.hpp"
#include "extents.hpp"
#include "grips.hpp"
#include "math/unit_pose.hpp"
#include "math/up.hpp"

namespace keel::detail::panel {
namespace {

// A move, or a turn about an axis through a pivot.
struct Displacement {
  Vec3 axis;
  Grip::Motion motion{};
  Vec3 pivot{};

  bool turns() const { return motion == Grip::Motion::About; }

  Quat turn(const Amount& amount) const {
    return turns() ? Quat::fromAxisAngle(axis, amount.by) : Quat{};
  }

  Vec3 operator()(Vec3 point, const Amount& amount) const {
    if (!turns()) return decimalSum(point, amount.shift + axis * amount.by);
    const Vec3 arm = point - pivot;
    if (arm == Vec3{} || amount.by == 0) return point;
    return withoutNoise(pivot + turn(amount) * arm, length(pivot) + 2 * length(arm));
  }

  Pose operator()(const Pose& pose, const Amount& amount) const {
    return {(*this)(pose.position, amount),
            turns() && amount.by != 0 ? normalized(turn(amount) * pose.rotation) : pose.rotation};
  }
};

Pose frameOf(PhysicsWorld& world, BodyId body) {
  return body ? unitPose(world.body(body).pose()) : Pose{};
}

void planCharacter(const Stage& stage, BodyId key, const Displacement& move, Plan& plan) {
  plan.set(stage, key, &CharacterDesc::position,
           [move](const CharacterDesc& start, const Amount& amount) {
             return move(start.position, amount);
           });
  const Vec3 up = stage.find<CharacterDesc>(key).up();
  if (!move.turns() || std::abs(dot(up, move.axis)) < 0.5F) return;
  const Vec3 unturned = normalized(stage.find<BodyDesc>(key).rotation()) * Vec3{1, 0, 0};
  plan.set(stage, key, &CharacterDesc::facing,
           [move, unturned](const CharacterDesc& start, const Amount& amount) {
             return withoutNoise(move.turn(amount) * start.facing.value_or(unturned), 1);
           });
}

void planBody(const Stage& stage, BodyId key, const Displacement& move, Plan& plan) {
  if (stage.find<CharacterDesc>(key).valid()) return planCharacter(stage, key, move, plan);
  plan.set(stage, key, &BodyDesc::position, [move](const BodyDesc& start, const Amount& amount) {
    return move(start.position, amount);
  });
  if (!move.turns()) return;
  plan.set(stage, key, &BodyDesc::rotation, [move](const BodyDesc& start, const Amount& amount) {
    return move(Pose{{}, start.rotation}, amount).rotation;
  });
}

// A joint's end on a moved body goes with that. Its end on the world follows, and so do both ends
// of a joint that is itself selected.
void planJoint(const Stage& stage, JointId key, bool isSelected, const std::set<BodyId>& moved,
               const Displacement& move, Plan& plan) {
  const JointDesc desc = stage.find<JointDesc>(key).desc();
  const bool movesA = isSelected && !moved.contains(desc.bodyA);
  const bool movesB = (isSelected || !desc.bodyB) && !moved.contains(desc.bodyB);
  const Pose a = frameOf(stage.world, desc.bodyA);
  const Pose b = frameOf(stage.world, desc.bodyB);
  const auto carry = [move](const Pose& body, const Pose& end, const Amount& amount) {
    if (amount == Amount{}) return end;
    const Pose carried = inverse(body) * move(body * end, amount);
    return Pose{withoutNoise(carried.position, length(body.position)),
                move.turns() ? normalized(carried.rotation) : end.rotation};
  };
  if (movesA || movesB) {
    plan.set(stage, key, &JointDesc::frames, [=](const JointDesc& start, const Amount& amount) {
      return JointFrames{movesA ? carry(a, start.frames->onA, amount) : start.frames->onA,
                         movesB ? carry(b, start.frames->onB, amount) : start.frames->onB};
    });
  }
  const bool movesWhole = moved.contains(desc.bodyA) && (!desc.bodyB || moved.contains(desc.bodyB));
  if (desc.kind.type() != JointType::Pulley || !(isSelected || movesWhole)) return;
  plan.set(stage, key, &JointDesc::kind, [move](const JointDesc& start, const Amount& amount) {
    PulleyJoint pulley = *start.kind.as<PulleyJoint>();
    pulley.pulleyA = move(pulley.pulleyA, amount);
    pulley.pulleyB = move(pulley.pulleyB, amount);
    return pulley;
  });
}

std::optional<Vec3> centerOf(const FieldLaw& law) {
  if (const auto* radial = law.as<RadialField>()) return radial->center;
  if (const auto* vortex = law.as<VortexField>()) return vortex->center;
  return {};
}

void planField(const Stage& stage, FieldId key, const Displacement& move, Plan& plan) {
  plan.set(stage, key, &FieldDesc::volume, [move](const FieldDesc& start, const Amount& amount) {
    std::optional<FieldVolume> volume = start.volume;
    if (volume) volume->pose = move(volume->pose, amount);
    return volume;
  });
  plan.set(stage, key, &FieldDesc::law, [move](const FieldDesc& start, const Amount& amount) {
    return visitHeld(start.law, [&](auto law) {
      if constexpr (requires { law.center; }) law.center = move(law.center, amount);
      if constexpr (requires { law.axis; }) law.axis = move.turn(amount) * law.axis;
      return FieldLaw(std::move(law));
    });
  });
}

// Each world's objects go from where they are in that world, so the level takes no simulated pose.
auto planner(const GripScene& scene, Displacement wanted) {
  return [keys = scene.keys, wanted](const Stage& stage, Plan& plan) {
    Displacement move = wanted;
    for (const auto& key : keys) {
      const std::optional<Pose> place = placeOf(stage, key);
      if (!place) continue;
      move.pivot = place->position;
      break;
    }
    std::set<BodyId> bodies;
    std::map<JointId, bool> joints;
    for (const PanelSelection key : keys) {
      if (const RigidBody body = stage.find<BodyDesc>(key.body); body.valid()) {
        bodies.insert(body);
        for (const JointId joint : body.joints()) joints.try_emplace(stage.keyOf(joint));
        planBody(stage, key.body, move, plan);
      }
      if (stage.find<JointDesc>(key.joint).valid()) joints[key.joint] = true;
      planField(stage, key.field, move, plan);
    }
    for (const auto& joint : joints)
      planJoint(stage, joint.first, joint.second, bodies, move, plan);
  };
}

}  // namespace

float GripScene::reachAt(Vec3 point) const {
  constexpr float kPixels = 70;
  return kPixels * view.pixelSizeAt(point);
}

Grip GripScene::freeGrip(const char* label, Vec3 at, Color color) const {
  const Vec3 sight = view.rayThrough(view.pixelOf(at).value_or(view.center())).direction;
  const Vec3 up = *stage.world.options().up;
  const Vec3 normal = planar ? kAxes[2] : std::abs(dot(sight, up)) > 0.2F ? up : nearestAxis(sight);
  return {label, Grip::Motion::Free, Grip::Look::Dot, at, at, normal, color};
}

JointFrames worldFramesOf(PhysicsWorld& world, const JointDesc& joint) {
  return {frameOf(world, joint.bodyA) * joint.frames->onA,
          frameOf(world, joint.bodyB) * joint.frames->onB};
}

std::optional<Pose> placeOf(const Stage& stage, PanelSelection key) {
  if (const RigidBody body = stage.find<BodyDesc>(key.body); body.valid())
    return unitPose(body.pose());
  if (const Joint joint = stage.find<JointDesc>(key.joint); joint.valid()) {
    const JointFrames frames = worldFramesOf(stage.world, joint.desc());
    return Pose{lerp(frames.onA.position, frames.onB.position, 0.5F), frames.onA.rotation};
  }
  const ForceField field = stage.find<FieldDesc>(key.field);
  if (!field.valid()) return {};
  const FieldDesc desc = field.desc();
  if (desc.volume) return desc.volume->pose;
  const std::optional<Vec3> center = centerOf(desc.law);
  return center ? std::optional(Pose{*center}) : std::nullopt;
}

Grip bodilyGrip(const GripScene& scene, Vec3 at) {
  Grip grip = scene.freeGrip("move", at, {255, 255, 255});
  grip.center = placeOf(scene.stage, scene.keys.front()).value_or(Pose{at}).position;
  grip.plan = planner(scene, {{}, Grip::Motion::Free});
  return grip;
}

void addMoveGrips(const GripScene& scene, std::vector<Grip>& grips) {
  constexpr std::array kLabels{"move x", "move y", "move z"};
  const std::optional<Pose> place = placeOf(scene.stage, scene.keys.front());
  if (!place) return;
  const Vec3 center = place->position;
  grips.push_back(bodilyGrip(scene, center));
  for (std::size_t index = 0; index < (scene.planar ? 2U : 3U); ++index) {
    const Vec3 axis = kAxes[index];
    grips.push_back({.label = kLabels[index],
                     .motion = Grip::Motion::Along,
                     .look = Grip::Look::Arrow,
                     .center = center,
                     .at = center + axis * scene.reachAt(center),
                     .axis = axis,
                     .color = kAxisColors[index],
                     .value = dot(center, axis),
                     .plan = planner(scene, {axis, Grip::Motion::Along})});
  }
}

void addTurnGrips(const GripScene& scene, std::vector<Grip>& grips) {
  constexpr std::array kLabels{"turn x", "turn y", "turn z"};
  const std::optional<Pose> place = placeOf(scene.stage, scene.keys.front());
  if (!place) return;
  const Vec3 center = place->position;
  for (std::size_t index = scene.planar ? 2 : 0; index < 3; ++index) {
    grips.push_back({.label = kLabels[index],
                     .motion = Grip::Motion::About,
                     .look = Grip::Look::Ring,
                     .center = center,
                     .at = center + kAxes[(index + 1) % 3] * scene.reachAt(center),
                     .axis = kAxes[index],
                     .color = kAxisColors[index],
                     .value = scene.planar ? place->rotation.angle() : 0,
                     .plan = planner(scene, {kAxes[index], Grip::Motion::About})});
  }
}

}  // namespace keel::detail::panel
