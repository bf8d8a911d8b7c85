// Reads a world back as a scene, in which things refer to each other by name.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "keel/io/scene.hpp"
#include "keel/world.hpp"
#include "math/up.hpp"
#include "modules/io/unique_names.hpp"

namespace keel::io {
namespace {

using detail::UniqueNames;

void addColliders(SceneBody& body, UniqueNames<MaterialId>& materials) {
  const auto nameOf = [&materials](MaterialRef material) {
    return material ? materials.referTo(material, serialOf(material)) : "";
  };
  for (const ColliderDesc& desc : std::exchange(body.desc.colliders, {})) {
    SceneCollider& collider = body.colliders.emplace_back(SceneCollider{desc});
    collider.material = nameOf(std::exchange(collider.desc.material, {}));
    for (const MaterialRef material : std::exchange(collider.desc.materials, {}))
      collider.materials.push_back(nameOf(material));
  }
}

// A dynamic body that an edit left with nothing to derive a mass from keeps its last. A new one
// would be refused.
BodyDesc loadableDesc(const PhysicsWorld& world, RigidBodyView body) {
  BodyDesc desc = body.desc();
  const auto hasMass = [&world](const ColliderDesc& collider) {
    const std::optional<float> inherited =
        collider.material ? world.material(collider.material).desc().density : std::nullopt;
    return !collider.sensor && collider.density.value_or(inherited.value_or(1)) > 0;
  };
  if (desc.type == BodyType::Dynamic && !desc.mass && std::ranges::none_of(desc.colliders, hasMass))
    desc.mass = body.mass();
  return desc;
}

Result<> checkCharacter(const PhysicsWorld& world, BodyId id, const CharacterDesc& desc) {
  const auto refuse = [&desc](const char* what) {
    return Error{
        ErrorCode::Unsupported,
        fmt::format("sceneOf: the character \"{}\" {}, which a scene cannot say", desc.name, what)};
  };
  const auto isCharacter = [&world](BodyId other) { return world.character(other).valid(); };
  if (std::ranges::any_of(world.body(id).ignoredBodies(), isCharacter))
    return refuse("ignores another");
  if (std::ranges::any_of(desc.hitBoxes, [](const ColliderDesc& box) {
        return box.material || !box.materials.empty();
      }))
    return refuse("has a hit box with a material");
  return {};
}

}  // namespace

Result<Scene> sceneOf(const PhysicsWorld& world) {
  Scene scene{.options = world.options()};
  scene.options.jobs = nullptr;
  scene.options.onDiagnostic = {};
  if (scene.options.destroyBelowHeight)
    *scene.options.destroyBelowHeight -=
        static_cast<float>(keel::detail::coordinateOn(*scene.options.up, world.origin()));

  // The lists are reserved first, since the names point into them.
  UniqueNames<MaterialId> materials("material");
  scene.materials.reserve(world.materials().size());
  for (const MaterialId id : world.materials())
    materials.add(id, scene.materials.emplace_back(world.material(id).desc()).name);
  UniqueNames<BodyId> bodies("body");
  std::vector<BodyId> ids;
  scene.bodies.reserve(world.bodyCount());
  scene.characters.reserve(world.characters().size());
  for (const BodyId id : world.bodies()) {
    if (const CharacterView character = world.character(id); character.valid()) {
      bodies.add(id, scene.characters.emplace_back(character.desc()).name);
      if (const Result<> fits = checkCharacter(world, id, scene.characters.back()); !fits)
        return fits.error();
    } else {
      bodies.add(
          ids.emplace_back(id),
          scene.bodies.emplace_back(SceneBody{loadableDesc(world, world.body(id))}).desc.name);
    }
  }

  for (std::size_t at = 0; at < ids.size(); ++at) {
    addColliders(scene.bodies[at], materials);
    for (const BodyId other : world.body(ids[at]).ignoredBodies()) {
      if (other < ids[at] || world.character(other).valid())
        scene.bodies[at].ignores.push_back(bodies.referTo(other, serialOf(other)));
    }
  }
  for (const JointId id : world.joints()) {
    SceneJoint& joint = scene.joints.emplace_back(SceneJoint{world.joint(id).desc()});
    const BodyRef a = std::exchange(joint.desc.bodyA, {});
    const BodyRef b = std::exchange(joint.desc.bodyB, {});
    joint.bodyA = bodies.referTo(a, serialOf(a));
    if (b) joint.bodyB = bodies.referTo(b, serialOf(b));
  }
  for (const FieldId id : world.fields()) scene.fields.push_back(world.field(id).desc());
  for (const BodyId id : world.vehicles()) {
    if (world.body(id).type() != BodyType::Dynamic) {
      return Error{
          ErrorCode::Unsupported,
          fmt::format("sceneOf: the chassis \"{}\" is not dynamic, which a scene cannot say",
                      world.body(id).name())};
    }
    scene.vehicles.push_back({world.vehicle(id).desc(), bodies.referTo(id, serialOf(id))});
    scene.vehicles.back().desc.chassis = {};
  }
  return scene;
}

}  // namespace keel::io
