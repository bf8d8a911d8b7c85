#include "parts.hpp"

#include <algorithm>
#include <set>

#include "decimals.hpp"
#include "schema/tables/edits.hpp"

namespace keel::detail::panel {
namespace {

constexpr std::string_view kAdded = "added";
constexpr std::string_view kRemoved = "removed";
constexpr std::string_view kVehicle = "vehicle";

// The parts that this fills have ids for keys.
void describeBody(PhysicsWorld& world, BodyId id, Parts& parts) {
  const RigidBody body = world.body(id);
  if (const Character character = world.character(id); character.valid()) {
    parts.characters.push_back({id, character.desc()});
  } else {
    const std::span<const ColliderId> colliders = body.colliders();
    parts.bodies.push_back({id, body.desc(), {colliders.begin(), colliders.end()}, body.mass()});
  }
  if (const Vehicle vehicle = world.vehicle(id); vehicle.valid())
    parts.vehicles.push_back(vehicle.desc());
  for (const BodyId other : body.ignoredBodies()) parts.ignoredPairs.emplace_back(id, other);
}

// Adds parts one by one, and stops at the first refusal.
class Builder {
 public:
  explicit Builder(Stage& stage) : stage_(stage), world_(stage.world) {}

  Result<Aliases> build(const Parts& parts) {
    for (const Parts::Body& body : parts.bodies) addBody(body);
    for (const auto& character : parts.characters)
      add(character.key, [&] { return world_.addCharacter(character.desc); });
    for (const Parts::ExtraCollider& collider : parts.colliders) {
      if (const BodyId body = bodyFor(collider.body))
        add(collider.key, [&] { return world_.addCollider(body, collider.desc); });
    }
    for (const auto& joint : parts.joints) addJoint(joint.key, joint.desc);
    for (const auto& field : parts.fields)
      add(field.key, [&] { return world_.addField(field.desc); });
    for (const VehicleDesc& vehicle : parts.vehicles) addVehicle(vehicle);
    if (!outcome_) return takeBack();
    for (const auto& pair : parts.ignoredPairs) {
      if (bodyFor(pair.first) && bodyFor(pair.second))
        world_.body(bodyFor(pair.first)).ignore(bodyFor(pair.second));
    }
    stage_.made.insert(stage_.made.end(), made_.begin(), made_.end());
    return std::move(added_);
  }

 private:
  // Returns null if the body is missing.
  BodyId bodyFor(BodyId key) const {
    const BodyId added = added_.idOf(world_, key);
    const BodyId id = added != key ? added : stage_.idOf(key);
    return world_.body(id).valid() ? id : BodyId{};
  }

  template <class Tag, class F>
  Id<Tag> add(Id<Tag> key, const F& make) {
    if (!outcome_) return {};
    const auto handle = make();
    if (!handle) return outcome_ = handle.error(), Id<Tag>{};
    added_.add(key, handle->id());
    made_.push_back(stage_.editOf(handle->id(), kAdded));
    return handle->id();
  }

  void addBody(const Parts::Body& body) {
    BodyDesc desc = body.desc;
    const auto hasDensity = [this](const ColliderDesc& collider) {
      const MaterialId material = collider.material;
      const auto inherited = material ? world_.material(material).desc().density : std::nullopt;
      return !collider.sensor && collider.density.value_or(inherited.value_or(1)) > 0;
    };
    if (desc.type == BodyType::Dynamic && !desc.mass && body.mass > 0 &&
        std::ranges::none_of(desc.colliders, hasDensity))
      desc.mass = body.mass;
    const BodyId id = add(body.key, [&] { return world_.addBody(desc); });
    for (std::size_t at = 0; id && at < body.colliders.size(); ++at)
      added_.add(body.colliders[at], world_.body(id).colliders()[at]);
  }

  void addJoint(JointId key, JointDesc desc) {
    const bool isToWorld = !desc.bodyB;
    desc.bodyA = bodyFor(desc.bodyA);
    desc.bodyB = bodyFor(desc.bodyB);
    if (desc.bodyA && (desc.bodyB || isToWorld)) add(key, [&] { return world_.addJoint(desc); });
  }

  void addVehicle(VehicleDesc desc) {
    desc.chassis = bodyFor(desc.chassis);
    if (!outcome_ || !desc.chassis) return;

    // A chassis must be dynamic when it gets its wheels, though not afterwards.
    const RigidBody chassis = world_.body(desc.chassis);
    const BodyDesc wanted = chassis.desc();
    BodyDesc dynamic = wanted;
    dynamic.type = BodyType::Dynamic;
    chassis.update(dynamic);
    const Result<Vehicle> vehicle = world_.addVehicle(desc);
    chassis.update(wanted);
    if (!vehicle) outcome_ = vehicle.error();
    if (vehicle) made_.push_back(stage_.editOf(vehicle->id(), kVehicle));
  }

  Error takeBack() {
    for (std::size_t left = made_.size(); left > 0; --left) {
      const auto& edit = made_[left - 1];
      if (edit.property == kVehicle) {
        world_.removeVehicle(edit.object.body);
      } else if (edit.collider) {
        world_.removeCollider(edit.collider);
      } else {
        world_.removeJoint(edit.object.joint);
        world_.removeField(edit.object.field);
        world_.removeBody(edit.object.body);
      }
    }
    return outcome_.error();
  }

  Stage& stage_;
  PhysicsWorld& world_;
  Aliases added_;
  std::vector<PanelEdit> made_;
  Result<> outcome_;
};

}  // namespace

Parts describe(const Stage& stage, const Chosen& chosen) {
  PhysicsWorld& world = stage.world;
  std::set<BodyId> bodies;
  std::set<JointId> joints;
  Parts parts;
  for (const PanelSelection object : chosen.objects) {
    if (const RigidBody body = stage.find<BodyDesc>(object.body); body.valid()) {
      bodies.insert(body);
      joints.insert(body.joints().begin(), body.joints().end());
    }
    if (const Joint joint = stage.find<JointDesc>(object.joint); joint.valid())
      joints.insert(joint);
    if (const ForceField field = stage.find<FieldDesc>(object.field); field.valid())
      parts.fields.push_back({field, field.desc()});
  }
  for (const BodyId id : bodies) describeBody(world, id, parts);
  for (const JointId id : joints) parts.joints.push_back({id, world.joint(id).desc()});
  if (const Collider collider = stage.find<ColliderDesc>(chosen.collider); collider.valid())
    parts.colliders.push_back({collider, collider.desc(), collider.body()});
  if (const Vehicle vehicle = stage.find<VehicleDesc>(chosen.vehicle); vehicle.valid())
    parts.vehicles.push_back(vehicle.desc());
  rekey(parts, [&stage](auto id) { return stage.keyOf(id); });
  return parts;
}

void shift(Parts& parts, Vec3 by) {
  if (by == Vec3{}) return;
  for (auto& body : parts.bodies) body.desc.position = decimalSum(body.desc.position, by);
  for (auto& each : parts.characters) each.desc.position = decimalSum(each.desc.position, by);
  for (auto& field : parts.fields) shiftWorldPoints(field.desc, -by);
  for (auto& joint : parts.joints) {
    shiftWorldPoints(joint.desc.kind, -by);
    if (joint.desc.frames && !joint.desc.bodyB)
      joint.desc.frames->onB.position = decimalSum(joint.desc.frames->onB.position, by);
  }
}

Result<Aliases> addParts(Stage& stage, const Parts& parts) { return Builder(stage).build(parts); }

Setter adding(const Stage& from, Parts parts) {
  return [all = std::move(parts), origin = from.world.origin()](Stage& stage) -> Result<> {
    const auto exists = [&stage](const auto& part) {
      return handleOf(stage.world, stage.idOf(part.key)).valid();
    };
    Parts missing = all;
    shift(missing, shiftBetween(origin, stage.world.origin()));
    std::erase_if(missing.bodies, exists);
    std::erase_if(missing.characters, exists);
    std::erase_if(missing.colliders, exists);
    std::erase_if(missing.joints, exists);
    std::erase_if(missing.fields, exists);
    std::erase_if(missing.vehicles, [&stage](const VehicleDesc& vehicle) {
      return stage.find<VehicleDesc>(BodyId(vehicle.chassis)).valid();
    });
    const Result<Aliases> added = addParts(stage, missing);
    if (!added) return added.error();
    added->forEach([&stage](auto key, auto id) { stage.aliases.add(key, id); });
    return {};
  };
}

Setter removing(Parts parts) {
  return [all = std::move(parts)](Stage& stage) -> Result<> {
    PhysicsWorld& world = stage.world;
    const auto remove = [&](const auto& list, auto how) {
      for (const auto& part : list) {
        const auto id = stage.idOf(part.key);
        if (!handleOf(world, id).valid()) continue;
        stage.made.push_back(stage.editOf(id, kRemoved));
        (world.*how)(id);
      }
    };
    for (const VehicleDesc& vehicle : all.vehicles) {
      const BodyId chassis = stage.idOf(BodyId(vehicle.chassis));
      if (world.removeVehicle(chassis)) stage.made.push_back(stage.editOf(chassis, kVehicle));
    }
    remove(all.fields, &PhysicsWorld::removeField);
    remove(all.joints, &PhysicsWorld::removeJoint);
    remove(all.colliders, &PhysicsWorld::removeCollider);
    remove(all.characters, &PhysicsWorld::removeBody);
    remove(all.bodies, &PhysicsWorld::removeBody);
    return {};
  };
}

}  // namespace keel::detail::panel
