// The grips that drag one side of a body, a character or a field's volume. The opposite side stays.
#include <algorithm>

#include "decimals.hpp"
#include "extents.hpp"
#include "grips.hpp"
#include "math/up.hpp"

namespace keel::detail::panel {
namespace {

struct Stretch {
  Vec3 side;  ///< A coordinate axis of the object's own frame, or its opposite.
  float size{};

  float factor(const Amount& amount) const { return decimalSum(size, amount.by) / size; }

  /// Returns how far the origin must move, in the object's frame, for the opposite side to stay.
  Vec3 drift(const Bounds& extent, const Amount& amount) const {
    const float opposite = std::min(dot(extent.low, side), dot(extent.high, side));
    return withoutNoise(side * (opposite - opposite * factor(amount)), 2 * opposite);
  }
};

std::optional<Bounds> ownExtentOf(const Stage& stage, PanelSelection key) {
  if (const RigidBody body = stage.find<BodyDesc>(key.body); body.valid())
    return extentOf(stage.world, body);
  const ForceField field = stage.find<FieldDesc>(key.field);
  const std::optional<FieldVolume> volume = field.valid() ? field.desc().volume : std::nullopt;
  return volume ? std::optional(extentOf(volume->shape)) : std::nullopt;
}

// A character's feet stay where they are.
void stretchCharacter(const Stage& stage, BodyId key, const Stretch& stretch, Plan& plan) {
  const RigidBody body = stage.find<BodyDesc>(key);
  const ColliderDesc own = stage.world.collider(body.colliders().front()).desc();
  const auto shapeFor = [own, stretch](const Amount& amount) {
    return stretched(own, stretch.side, stretch.factor(amount)).shape;
  };
  if (stage.find<CharacterDesc>(key).desc().shape) {
    return plan.set(stage, key, &CharacterDesc::shape,
                    [shapeFor](const CharacterDesc&, const Amount& by) { return shapeFor(by); });
  }
  const Vec3 half = extentOf(own.shape).halfExtents();
  const bool isUpright = nearestAxis(inverse(own.offset.rotation) * stretch.side).y != 0;
  plan.set(stage, key, isUpright ? &CharacterDesc::height : &CharacterDesc::radius,
           [=](const CharacterDesc& /*start*/, const Amount& amount) {
             const float factor = stretch.factor(amount);
             return withoutNoise(isUpright ? 2 * std::max(half.y * factor, half.x)
                                           : std::min(half.x * factor, half.y),
                                 0);
           });
}

template <class Value>
void stretchCollider(const Stage& stage, ColliderId key, Value ColliderDesc::*field,
                     const Stretch& stretch, Plan& plan) {
  plan.set(stage, key, field, [=](const ColliderDesc& start, const Amount& amount) {
    return stretched(start, stretch.side, stretch.factor(amount)).*field;
  });
}

// The body's joints stay where they are in the world, and its wheels keep their places on it.
void stretchBody(const Stage& stage, BodyId key, const Bounds& extent, const Stretch& stretch,
                 Plan& plan) {
  const RigidBody body = stage.find<BodyDesc>(key);
  plan.set(stage, key, &BodyDesc::position, [=](const BodyDesc& start, const Amount& amount) {
    return decimalSum(start.position, start.rotation * stretch.drift(extent, amount));
  });
  for (const ColliderId id : body.colliders()) {
    stretchCollider(stage, stage.keyOf(id), &ColliderDesc::shape, stretch, plan);
    stretchCollider(stage, stage.keyOf(id), &ColliderDesc::scale, stretch, plan);
    stretchCollider(stage, stage.keyOf(id), &ColliderDesc::offset, stretch, plan);
  }
  plan.set(stage, key, &VehicleDesc::wheels, [=](const VehicleDesc& start, const Amount& amount) {
    std::vector<WheelDesc> wheels = start.wheels;
    for (WheelDesc& wheel : wheels)
      wheel.position = stretched(wheel.position, stretch.side, stretch.factor(amount));
    return wheels;
  });
}

void keepAnchors(const Stage& stage, const std::map<BodyId, Bounds>& extents,
                 const Stretch& stretch, Plan& plan) {
  std::map<JointId, std::array<std::optional<Bounds>, 2>> joints;
  for (const auto& body : extents) {
    for (const JointId id : stage.world.body(body.first).joints())
      joints[id][stage.world.joint(id).desc().bodyA == body.first ? 0 : 1] = body.second;
  }
  for (const auto& joint : joints) {
    plan.set(
        stage, stage.keyOf(joint.first), &JointDesc::frames,
        [stretch, ends = joint.second](const JointDesc& start, const Amount& amount) {
          const auto kept = [&](Pose end, const std::optional<Bounds>& extent) {
            if (extent) end.position = decimalSum(end.position, -stretch.drift(*extent, amount));
            return end;
          };
          return JointFrames{kept(start.frames->onA, ends[0]), kept(start.frames->onB, ends[1])};
        });
  }
}

void stretchField(const Stage& stage, FieldId key, const Bounds& extent, const Stretch& stretch,
                  Plan& plan) {
  plan.set(stage, key, &FieldDesc::volume, [=](const FieldDesc& start, const Amount& amount) {
    FieldVolume volume = *start.volume;
    volume.shape = stretched({volume.shape}, stretch.side, stretch.factor(amount)).shape;
    volume.pose.position =
        decimalSum(volume.pose.position, volume.pose.rotation * stretch.drift(extent, amount));
    return volume;
  });
}

void planStretch(const Stage& stage, std::span<const PanelSelection> keys, const Stretch& stretch,
                 Plan& plan) {
  std::map<BodyId, Bounds> bodies;
  for (const PanelSelection key : keys) {
    const std::optional<Bounds> extent = ownExtentOf(stage, key);
    if (!extent) continue;
    if (key.field) {
      stretchField(stage, key.field, *extent, stretch, plan);
    } else if (stage.find<CharacterDesc>(key.body).valid()) {
      stretchCharacter(stage, key.body, stretch, plan);
    } else {
      stretchBody(stage, key.body, *extent, stretch, plan);
      bodies[stage.idOf(key.body)] = *extent;
    }
  }
  keepAnchors(stage, bodies, stretch, plan);
}

}  // namespace

void addResizeGrips(const GripScene& scene, std::vector<Grip>& grips) {
  constexpr std::array kLabels{"resize +x", "resize -x", "resize +y",
                               "resize -y", "resize +z", "resize -z"};
  const std::optional<Bounds> extent = ownExtentOf(scene.stage, scene.keys.front());
  if (!extent) return;
  const Pose place = *placeOf(scene.stage, scene.keys.front());
  for (std::size_t index = 0; index < (scene.planar ? 4U : 6U); ++index) {
    const Vec3 side = index % 2 == 0 ? kAxes[index / 2] : -kAxes[index / 2];
    const float half = dot(extent->halfExtents(), kAxes[index / 2]);
    if (half <= 0) continue;
    const Vec3 at = place * (extent->center() + side * half);
    grips.push_back(
        {.label = kLabels[index],
         .motion = Grip::Motion::Along,
         .look = Grip::Look::Square,
         .center = at,
         .at = at,
         .axis = place.rotation * side,
         .color = kAxisColors[index / 2],
         .value = 2 * half,
         .least = std::min(2 * half, scene.stage.world.fromSiLength(0.02F)),
         .plan = [keys = scene.keys, stretch = Stretch{side, 2 * half}](
                     const Stage& stage, Plan& plan) { planStretch(stage, keys, stretch, plan); }});
  }
}

}  // namespace keel::detail::panel
