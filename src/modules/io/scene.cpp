// Adds a scene to a world through the public API. Whatever a failed attempt added is removed again.
#include "keel/io/scene.hpp"

#include <fmt/format.h>

#include <utility>

#include "keel/world.hpp"
#include "modules/io/name_links.hpp"

namespace keel::io {
namespace {

using detail::NameLinks;

// The dimension and units must match, or the scene's numbers would mean something else in the
// world.
Result<> checkCompatible(const WorldOptions& scene, const WorldOptions& world) {
  if (scene.dimension && world.dimension && scene.dimension != world.dimension) {
    return Error{
        ErrorCode::Incompatible,
        fmt::format("addScene: the scene is {}D and the world is {}D",
                    static_cast<int>(*scene.dimension), static_cast<int>(*world.dimension))};
  }
  if (scene.units == world.units) return {};
  return Error{
      ErrorCode::Incompatible,
      fmt::format("addScene: the scene's units are {} m and {} kg, and the world's are {} m "
                  "and {} kg; they must be the same",
                  scene.units.metersPerLength, scene.units.kilogramsPerMass,
                  world.units.metersPerLength, world.units.kilogramsPerMass)};
}

std::vector<BodyDesc> describeBodies(const Scene& scene, const NameLinks& links,
                                     const SceneIds& ids) {
  std::vector<BodyDesc> descs;
  descs.reserve(scene.bodies.size());
  auto material = links.materials.begin();
  for (const SceneBody& body : scene.bodies) {
    BodyDesc& desc = descs.emplace_back(body.desc);
    for (const SceneCollider& collider : body.colliders) {
      ColliderDesc& linked = desc.colliders.emplace_back(collider.desc);
      const auto link = [&](MaterialRef& id) {
        if (const std::optional<std::size_t> index = *material++) id = ids.materials[*index];
      };
      link(linked.material);
      if (collider.materials.empty()) continue;
      linked.materials.assign(collider.materials.size(), {});
      for (MaterialRef& each : linked.materials) link(each);
    }
  }
  return descs;
}

std::vector<CharacterDesc> describeCharacters(const Scene& scene, const WorldOptions& world) {
  std::vector<CharacterDesc> descs = scene.characters;
  for (CharacterDesc& desc : descs) {
    if (!desc.mode && scene.options.characterMode != world.characterMode)
      desc.mode = scene.options.characterMode;
  }
  return descs;
}

BodyId bodyAt(const SceneIds& ids, std::size_t link) {
  return link < ids.bodies.size() ? ids.bodies[link] : ids.characters[link - ids.bodies.size()];
}

std::vector<JointDesc> describeJoints(const Scene& scene, const NameLinks& links,
                                      const SceneIds& ids) {
  std::vector<JointDesc> descs;
  descs.reserve(scene.joints.size());
  for (const NameLinks::JointEnds& ends : links.joints) {
    JointDesc& desc = descs.emplace_back(scene.joints[descs.size()].desc);
    if (ends.bodyA) desc.bodyA = bodyAt(ids, *ends.bodyA);
    if (ends.bodyB) desc.bodyB = bodyAt(ids, *ends.bodyB);
  }
  return descs;
}

std::vector<VehicleDesc> describeVehicles(const Scene& scene, const NameLinks& links,
                                          const SceneIds& ids) {
  std::vector<VehicleDesc> descs;
  descs.reserve(scene.vehicles.size());
  for (const std::optional<std::size_t> chassis : links.chassis) {
    VehicleDesc& desc = descs.emplace_back(scene.vehicles[descs.size()].desc);
    if (chassis) desc.chassis = bodyAt(ids, *chassis);
  }
  return descs;
}

// The world takes the descriptions one at a time, so its refusal does not say which of the list it
// was.
template <class Handle, class Desc, class Tag>
Result<> addEach(PhysicsWorld& world, Result<Handle> (PhysicsWorld::*add)(const Desc&),
                 const char* list, const std::vector<Desc>& descs, std::vector<Id<Tag>>& ids) {
  for (const Desc& desc : descs) {
    const Result<Handle> added = (world.*add)(desc);
    if (!added) {
      return Error{added.error().code,
                   fmt::format("{}[{}]: {}", list, ids.size(), added.error().message)};
    }
    ids.push_back(added->id());
  }
  return {};
}

Result<> addBodies(PhysicsWorld& world, const Scene& scene, const NameLinks& links, SceneIds& ids) {
  Result<std::vector<BodyId>> bodies = world.addBodies(describeBodies(scene, links, ids));
  if (!bodies) return bodies.error();
  ids.bodies = std::move(*bodies);
  if (Result<> added = addEach(world, &PhysicsWorld::addCharacter, "characters",
                               describeCharacters(scene, world.options()), ids.characters);
      !added) {
    return added;
  }

  for (const auto& [body, other] : links.ignoredPairs) {
    if (Result<> ignored = world.body(ids.bodies[body]).ignore(bodyAt(ids, other)); !ignored) {
      return ignored;
    }
  }
  return {};
}

// On failure `ids` holds what was added before it.
Result<> addParts(PhysicsWorld& world, const Scene& scene, const NameLinks& links, SceneIds& ids) {
  Result<> added =
      addEach(world, &PhysicsWorld::addMaterial, "materials", scene.materials, ids.materials);
  if (added) added = addBodies(world, scene, links, ids);
  if (added) {
    added = addEach(world, &PhysicsWorld::addJoint, "joints", describeJoints(scene, links, ids),
                    ids.joints);
  }
  if (added) added = addEach(world, &PhysicsWorld::addField, "fields", scene.fields, ids.fields);
  if (added) {
    added = addEach(world, &PhysicsWorld::addVehicle, "vehicles",
                    describeVehicles(scene, links, ids), ids.vehicles);
  }
  return added;
}

void removeParts(PhysicsWorld& world, SceneIds& ids) {
  for (const BodyId chassis : ids.vehicles) world.removeVehicle(chassis);
  for (; !ids.fields.empty(); ids.fields.pop_back()) world.removeField(ids.fields.back());
  for (; !ids.joints.empty(); ids.joints.pop_back()) world.removeJoint(ids.joints.back());
  if (!ids.characters.empty()) world.removeBodies(ids.characters);
  if (!ids.bodies.empty()) world.removeBodies(ids.bodies);
  for (; !ids.materials.empty(); ids.materials.pop_back()) {
    world.removeMaterial(ids.materials.back());
  }
}

}  // namespace

Result<SceneIds> addScene(PhysicsWorld& world, const Scene& scene) {
  if (const Result<> fits = checkCompatible(scene.options, world.options()); !fits) {
    return fits.error();
  }
  const Result<NameLinks> links = detail::followNames(scene);
  if (!links) return Error{links.error().code, "addScene: " + links.error().message};

  SceneIds ids;
  const Result<> added = addParts(world, scene, *links, ids);
  if (added) return ids;
  removeParts(world, ids);
  return added.error();
}

std::optional<std::size_t> findBody(const Scene& scene, std::string_view name) {
  for (std::size_t at = 0; at < scene.bodies.size(); ++at) {
    if (scene.bodies[at].desc.name == name) return at;
  }
  return std::nullopt;
}

}  // namespace keel::io
