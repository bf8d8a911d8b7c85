#include "kinds/characters/bearing.hpp"

#include <algorithm>
#include <cmath>

#include "core/activity.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/hit_boxes.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/move.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {

Vec3 forwardOf(const State& state) { return state.up.x == 0 ? Vec3{1, 0} : Vec3{0, 1}; }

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

Quat rotationFor(const World& world, const Bearing& bearing) {
  const Quat tilt = tiltFor(world, bearing);
  if (world.dimension == Dimension::Two || !bearing.facing) return tilt;
  const Up up{axisOf(world.state, bearing)};
  const Vec3 ahead = up.horizontal(normalized(*bearing.facing));
  if (lengthSquared(ahead) < 1e-8F) return tilt;
  return normalized(turnBetween(tilt * forwardOf(world.state), normalized(ahead), up.axis) * tilt);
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

  turnHitBoxes(world, check, character, bearing);
  const float cosine = dot(axisOf(world.state, bearing), axisOf(world.state, character.bearing));
  turnBody(world, check, character, bearing,
           character.spec->halfHeight * std::clamp(1 - cosine, 0.0F, 1.0F));
}

}  // namespace keel::detail
