#include "kinds/characters/bearing.hpp"

#include <algorithm>
#include <cmath>

#include "core/activity.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/colliders/kind.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {
namespace {

constexpr Vec3 kPlaneNormal{0, 0, 1};

Vec3 forwardOf(const State& state) { return state.up.x == 0 ? Vec3{1, 0} : Vec3{0, 1}; }

// Returns the shortest turn between two unit vectors, which is about `axis` if they are opposite.
Quat turnBetween(Vec3 from, Vec3 to, Vec3 axis) {
  const Vec3 halfway = from + to;
  if (lengthSquared(halfway) < 1e-8F) return {axis.x, axis.y, axis.z, 0};
  const Vec3 sine = cross(from, normalized(halfway));
  return normalized(Quat{sine.x, sine.y, sine.z, dot(from, normalized(halfway))});
}

Quat tiltFor(const World& world, const Bearing& bearing) {
  if (!bearing.up) return {};
  const State& state = world.state;
  return turnBetween(state.up, axisOf(state, bearing),
                     world.dimension == Dimension::Two ? kPlaneNormal : forwardOf(state));
}

// What a 2D character's facing does to its hit boxes, in its body's frame.
class Mount {
 public:
  Mount(const World& world, const CharacterSpec& spec, const Bearing& bearing)
      : forward_(forwardOf(world.state)),
        center_(world.state.up * (spec.halfHeight / world.si.length)) {
    if (world.dimension == Dimension::Three || !bearing.facing) return;
    const Vec3 facing = inverse(tiltFor(world, bearing)) * normalized(*bearing.facing);
    if (spec.topDown) {
      turn_ = turnBetween(forward_, facing, kPlaneNormal);
    } else {
      mirrors_ = dot(facing, forward_) < -1e-3F;
    }
  }

  ColliderDesc on(const ColliderDesc& box) const { return moved(box, turn_); }
  ColliderDesc off(const ColliderDesc& box) const { return moved(box, inverse(turn_)); }

  bool operator==(const Mount&) const = default;

 private:
  // The sums are in doubles, so that a box which is turned in every tick does not creep.
  ColliderDesc moved(ColliderDesc box, Quat turn) const {
    auto& [position, rotation] = box.offset;
    if (mirrors_) {
      const Vec3 flip = Vec3{1, 1, 1} - forward_ * 2;
      position = times(position, flip);
      box.scale = times(box.scale, flip);
      rotation.z = -rotation.z;
    }
    if (turn == Quat{}) return box;
    const double z = turn.z;
    const double w = turn.w;
    const double cosine = (w * w - z * z) / (w * w + z * z);
    const double sine = 2 * w * z / (w * w + z * z);
    const double x = double{position.x} - center_.x;
    const double y = double{position.y} - center_.y;
    position = {static_cast<float>(center_.x + cosine * x - sine * y),
                static_cast<float>(center_.y + sine * x + cosine * y)};
    rotation = normalized(turn * rotation);
    return box;
  }

  Vec3 forward_, center_;
  Quat turn_;
  bool mirrors_{};
};

std::span<const ColliderId> carriedBy(const State& state, BodyId body) {
  return state.bodies[body].colliders.span().subspan(1);
}

}  // namespace

Quat rotationFor(const World& world, const Bearing& bearing) {
  const Quat tilt = tiltFor(world, bearing);
  if (world.dimension == Dimension::Two || !bearing.facing) return tilt;
  const Up up{axisOf(world.state, bearing)};
  const Vec3 ahead = up.horizontal(normalized(*bearing.facing));
  if (lengthSquared(ahead) < 1e-8F) return tilt;
  return normalized(turnBetween(tilt * forwardOf(world.state), normalized(ahead), up.axis) * tilt);
}

std::vector<ColliderDesc> mountHitBoxes(World& world, const CharacterSpec& spec,
                                        const Bearing& bearing, std::span<const ColliderDesc> boxes,
                                        Checker& check) {
  const Mount mount(world, spec, bearing);
  const auto isHitBox = [&](const ColliderDesc& box) {
    const std::shared_ptr<const ColliderSpec> made = makeSpec(world, box, check);
    return made && checkFits(world, *made, BodyType::KinematicPosition, check);
  };
  std::vector<ColliderDesc> mounted;
  for (const ColliderDesc& box : boxes) {
    const Checker::Scope scope(check, Field("hitBoxes", mounted.size()));
    if (!isHitBox(box)) return {};
    mounted.push_back(mount.on(box));
    if (mounted.back() != box && !isHitBox(mounted.back())) return {};
  }
  return mounted;
}

std::vector<ColliderDesc> hitBoxesOf(const World& world, const CharacterRecord& character) {
  const Mount mount(world, *character.spec, character.bearing);
  std::vector<ColliderDesc> boxes;
  for (const ColliderId id : carriedBy(world.state, character.body))
    boxes.push_back(mount.off(world.state.colliders[id].authored()));
  return boxes;
}

void replaceHitBoxes(World& world, Checker& check, BodyId body,
                     std::span<const ColliderDesc> mounted) {
  const std::span carried = carriedBy(world.state, body);
  const Vector<ColliderId> ids(carried.begin(), carried.end());
  const std::size_t kept = std::min(ids.size(), mounted.size());
  for (std::size_t index = 0; index < kept; ++index)
    editCollider(world, check, ids[index], mounted[index]);
  if (world.rehearsed) return;  // the world's indexes of colliders are those of the present
  for (const ColliderDesc& box : mounted.subspan(kept)) addCollider(world, check, body, box);
  if (kept < ids.size()) removeColliders(world, check, std::span(ids).subspan(kept));
}

void turnBody(World& world, const Checker& call, const CharacterRecord& character,
              const Bearing& bearing, float pivot) {
  State& state = world.state;
  const BodyRecord& body = state.bodies[character.body];
  const Vec3 axis = axisOf(state, bearing);
  const Vec3 shift = (axisOf(state, character.bearing) - axis) * pivot;
  const Pose pose{state.motionOf(body).pose.position + shift, rotationFor(world, bearing)};

  Gait gait = character.gait();
  GroundState& standing = gait.groundState;
  const ColliderRecord* ground = state.colliders.find(standing.ground);
  if (ground != nullptr && !character.spec->topDown &&
      dot(standing.groundPlane, axis) >= character.spec->minGroundNormalUp) {
    standing.toPoint -= shift;
    standing.anchor += inverse(state.motionOf(state.bodies[ground->body]).frame().rotation) * shift;
  } else if (standing.ground) {
    standing = {};
  }
  if (body.settings->enabled) {
    if (shift != Vec3{}) tickMoveOf(state, body);
    place(world, call, character.body, pose);
  } else {
    writePose(world, editMotion(state, character.body),
              {pose.position / world.si.length, pose.rotation});
  }
  storeGait(state, character, gait);
  Characters::editTable(state).edit(character.id).bearing = bearing;
}

void TurnCharacter::run(World& world, Checker& check) const {
  const CharacterRecord* found = requireCharacter(world, id, check);
  if (found == nullptr || (up && !check.direction("up", *up)) ||
      (facing && !check.direction("direction", *facing)))
    return;
  const CharacterRecord character = *found;
  Bearing bearing = character.bearing;
  if (up) bearing.up = flatLinear(*up, world.dimension);
  if (facing) bearing.facing = flatLinear(*facing, world.dimension);
  if (sameBits(bearing, character.bearing)) return;

  const Mount before(world, *character.spec, character.bearing);
  const Mount after(world, *character.spec, bearing);
  if (before != after) {
    for (const ColliderId box : carriedBy(world.state, id))
      editCollider(world, check, box, after.on(before.off(world.state.colliders[box].authored())));
  }
  const float cosine = dot(axisOf(world.state, bearing), axisOf(world.state, character.bearing));
  turnBody(world, check, character, bearing,
           character.spec->halfHeight * std::clamp(1 - cosine, 0.0F, 1.0F));
}

}  // namespace keel::detail
