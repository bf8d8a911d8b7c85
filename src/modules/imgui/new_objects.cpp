#include "new_objects.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "decimals.hpp"
#include "extents.hpp"
#include "math/up.hpp"

namespace keel::detail::panel {
namespace {

template <class Key>
Key unusedKey(std::size_t index = 0) {
  return Key::fromBits(~std::uint64_t{index});
}

// Sizes are given in metres and with +Y up, and this turns them into the world's.
struct Measures {
  explicit Measures(const PhysicsWorld& world)
      : planar(world.options().dimension == Dimension::Two),
        meter(world.fromSiLength(1)),
        upright(turnFromY(*world.options().up)) {}

  Vec3 operator()(Vec3 meters) const {
    return withoutNoise(upright * Vec3{meters.x, meters.y, planar ? 0 : meters.z} * meter,
                        2 * length(meters) * meter);
  }

  Shape box(Vec3 half) const {
    const Vec3 own = absolute((*this)(half));
    return planar ? Shape(Rectangle{own}) : Shape(Box{own});
  }

  Shape ball() const { return planar ? Shape(Circle{meter / 2}) : Shape(Sphere{meter / 2}); }

  bool planar;
  float meter;
  Quat upright;
};

auto newBody(const char* name, BodyType type, const ColliderDesc& collider) {
  return [=](const Site& site) {
    return partsOf({.name = name, .type = type, .position = site.place, .colliders = {collider}});
  };
}

auto newField(const char* name, const FieldLaw& law, FieldEffect effect, const Shape& shape) {
  return [=](const Site& site) {
    return Parts{
        .fields = {{unusedKey<FieldId>(), {name, law, effect, FieldVolume{shape, {site.place}}}}}};
  };
}

// The wheels go under the corners of the chassis.
VehicleDesc vehicleUnder(BodyId chassis, const Bounds& extent, const Measures& measures) {
  const Vec3 half = absolute(inverse(measures.upright) * extent.halfExtents());
  const float radius = withoutNoise(std::max(half.x, half.z) / 5, 0);
  VehicleDesc desc{.chassis = chassis};
  for (const float end : {0.7F, -0.7F}) {
    for (const float side : {-0.9F, 0.9F}) {
      if (measures.planar && side < 0) continue;
      const bool isAlongX = measures.planar || half.x >= half.z;
      const Vec3 corner{half.x * (isAlongX ? end : side), -half.y,
                        measures.planar ? 0 : half.z * (isAlongX ? side : end)};
      desc.wheels.push_back(
          {withoutNoise(extent.center() + measures.upright * corner, length(half)), radius});
    }
  }
  return desc;
}

Parts newCar(const Site& site) {
  const Measures measures(site.stage.world);
  const Shape shape = measures.box({2, 0.25F, 0.9F});
  Parts parts = partsOf({.name = "car",
                         .type = BodyType::Dynamic,
                         .position = decimalSum(site.place, measures({0, 0.5F})),
                         .mass = site.stage.world.fromSiMass(1200),
                         .colliders = {{shape}}});
  parts.vehicles = {vehicleUnder(parts.bodies.front().key, extentOf(shape), measures)};
  return parts;
}

Parts newWheels(const Site& site) {
  const RigidBody body = site.stage.find<BodyDesc>(site.keys.front());
  if (!body.valid()) return {};
  return {.vehicles = {vehicleUnder(site.keys.front(), extentOf(site.stage.world, body),
                                    Measures(site.stage.world))}};
}

// One body is joined to the world. A joint with a length runs between the bodies' origins, and any
// other is halfway between them.
Parts newJoint(const Site& site, const char* name, JointKind kind) {
  const Measures measures(site.stage.world);
  const BodyId other = site.keys.size() > 1 ? site.keys[1] : BodyId{};
  const RigidBody a = site.stage.find<BodyDesc>(site.keys[0]);
  const RigidBody b = site.stage.find<BodyDesc>(other);
  if (!a.valid() || (other && !b.valid())) return {};
  JointDesc desc{.name = name, .bodyA = site.keys[0], .bodyB = other};
  const Vec3 end = other ? b.position() : decimalSum(a.position(), measures({0, 2}));
  const float span = std::max(shortestNear(length(end - a.position()), 1e-4 * measures.meter),
                              measures.meter / 10);
  const float mass = a.type() == BodyType::Dynamic || !other ? a.mass() : b.mass();
  if (kind.type() == JointType::Rope) kind = RopeJoint{span};
  if (kind.type() == JointType::Spring) kind = SpringJoint{span, 40 * mass, 2 * mass};
  if (kind.type() == JointType::Rope || kind.type() == JointType::Spring) {
    desc.anchorB = end;
  } else {
    desc.anchor = other ? lerp(a.position(), end, 0.5F) : a.position();
  }
  desc.kind = kind;
  return {.joints = {{unusedKey<JointId>(), desc}}};
}

void addJointChoices(PhysicsWorld& world, std::span<const BodyId> bodies,
                     std::vector<NewObject>& all) {
  const auto isDynamic = [&world](BodyId id) { return world.body(id).type() == BodyType::Dynamic; };
  const bool canJoin = bodies.size() <= 2 && std::ranges::any_of(bodies, isDynamic);
  const auto add = [&](const char* label, const char* name, const JointKind& kind) {
    if (!world.capabilities().joints.contains(kind.type())) return;
    all.push_back({label, canJoin ? "" : "Select one or two bodies, of which one is dynamic.",
                   [name, kind](const Site& site) { return newJoint(site, name, kind); }});
  };
  add("Hinge joint", "hinge", HingeJoint{});
  add("Slider joint", "slider", SliderJoint{});
  add("Fixed joint", "weld", FixedJoint{});
  add("Rope joint", "rope", RopeJoint{});
  add("Spring joint", "spring", SpringJoint{});
  if (world.options().dimension == Dimension::Three)
    add("Spherical joint", "socket", SphericalJoint{});
}

// Moves a joint's ends on bodies that were not copied, so that they meet the copies.
void shiftOuterEnds(const Stage& stage, JointDesc& joint, const std::set<BodyId>& copied, Vec3 by) {
  if (!copied.contains(joint.bodyA) && !copied.contains(joint.bodyB)) return;
  const auto carry = [&](BodyId key, Pose& end) {
    if (!key || copied.contains(key)) return;
    const Quat turn = normalized(stage.find<BodyDesc>(key).rotation());
    end.position = decimalSum(end.position, inverse(turn) * by);
  };
  carry(joint.bodyA, joint.frames->onA);
  carry(joint.bodyB, joint.frames->onB);
}

}  // namespace

Parts partsOf(BodyDesc body) {
  std::vector<ColliderId> colliders;
  while (colliders.size() < body.colliders.size())
    colliders.push_back(unusedKey<ColliderId>(colliders.size()));
  return {.bodies = {{unusedKey<BodyId>(), std::move(body), std::move(colliders)}}};
}

std::vector<NewObject> newObjectsFor(PhysicsWorld& world, std::span<const BodyId> bodies) {
  const Measures measures(world);
  const Shape cube = measures.box({0.5F, 0.5F, 0.5F});
  const Shape room = measures.box({2, 1, 2});
  const bool isOnBody = bodies.size() == 1 && !world.character(bodies.front()).valid();
  const bool isChassis = isOnBody && world.body(bodies.front()).type() == BodyType::Dynamic &&
                         !world.vehicle(bodies.front()).valid();
  const auto newCharacter = [measures](const Site& site) {
    const Vec3 feet = decimalSum(site.place, measures({0, -0.5F}));
    return Parts{.characters = {{unusedKey<BodyId>(), {"character", feet}}}};
  };
  const auto newCollider = [cube](const Site& site) {
    return Parts{.colliders = {{unusedKey<ColliderId>(), {cube}, site.keys.front()}}};
  };
  std::vector<NewObject> all{
      {"Box", "", newBody("box", BodyType::Dynamic, {cube})},
      {"Ball", "", newBody("ball", BodyType::Dynamic, {measures.ball()})},
      {"Static block", "", newBody("block", BodyType::Static, {measures.box({2, 0.5F, 2})})},
      {"Sensor", "", newBody("sensor", BodyType::Static, {.shape = cube, .sensor = true})},
      {"Character", "", newCharacter},
      {"Car", "", newCar},
      {"Field", "",
       newField("field", UniformField{measures({0, 15})}, FieldEffect::Acceleration, room)},
      {"Water", "", newField("water", WaterField{}, FieldEffect::Force, room)},
      {"Collider", isOnBody ? "" : "Select one body.", newCollider},
      {"Wheels", isChassis ? "" : "Select one dynamic body that has none.", newWheels}};
  addJointChoices(world, bodies, all);
  return all;
}

Parts copiesOf(const Stage& stage, const Chosen& chosen, Vec3 by) {
  Parts parts = describe(stage, chosen);
  std::set<BodyId> copied;
  for (const auto& body : parts.bodies) copied.insert(body.key);
  for (const auto& character : parts.characters) copied.insert(character.key);
  if (!copied.empty() || !parts.fields.empty()) shift(parts, by);

  const auto isDynamic = [&stage](BodyId key) {
    return key && stage.find<BodyDesc>(key).type() == BodyType::Dynamic;
  };
  std::erase_if(parts.joints, [&](const auto& joint) {
    const auto isLeftBehind = [&](BodyId key) { return !copied.contains(key) && isDynamic(key); };
    return std::ranges::count(chosen.objects, PanelSelection{.joint = joint.key}) == 0 &&
           (isLeftBehind(joint.desc.bodyA) || isLeftBehind(joint.desc.bodyB));
  });
  for (auto& joint : parts.joints) shiftOuterEnds(stage, joint.desc, copied, by);
  return parts;
}

}  // namespace keel::detail::panel
