#include "kinds/characters/hit_boxes.hpp"

#include <algorithm>

#include "kinds/characters/bearing.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/colliders/kind.hpp"

namespace keel::detail {
namespace {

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

void turnHitBoxes(World& world, Checker& check, const CharacterRecord& character,
                  const Bearing& bearing) {
  const Mount before(world, *character.spec, character.bearing);
  const Mount after(world, *character.spec, bearing);
  if (before == after) return;
  for (const ColliderId box : carriedBy(world.state, character.body))
    editCollider(world, check, box, after.on(before.off(world.state.colliders[box].authored())));
}

}  // namespace keel::detail
