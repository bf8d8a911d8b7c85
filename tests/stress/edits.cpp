#include "stress/edits.hpp"

#include "keel/ragdoll.hpp"
#include "keel/terrain.hpp"

namespace keel::stress {
namespace {

// The arguments come as a tuple, whose braces roll them in the same order under any compiler.

template <auto Member, class Handle, class... Arguments>
Outcome call(const Handle& handle, const std::tuple<Arguments...>& arguments) {
  return std::apply([&](const auto&... each) { return Outcome((handle.*Member)(each...)); },
                    arguments);
}

Wake anyWake(Dice& dice) { return dice.oneIn(3) ? Wake::No : Wake::Yes; }
RigidBody dynamicBody(Dice& dice) { return dice.body(BodyType::Dynamic); }

template <class Roll>
auto several(Dice& dice, Roll roll) {
  std::vector<decltype(roll())> items;
  for (std::size_t left = dice.below(4); left > 0; --left) items.push_back(roll());
  return items;
}

/// Takes some fields from a new description, and leaves the rest as they are.
template <class Handle, class Desc, class... Fields>
Outcome update(Dice& dice, Handle handle, const Desc& other, Fields Desc::*... fields) {
  Desc desc = handle.desc();
  ((dice.oneIn(3) ? void(desc.*fields = other.*fields) : void()), ...);
  return handle.update(desc);
}

Outcome updateBody(Dice& dice) {
  using D = BodyDesc;
  const RigidBody body = dice.body();
  return update(dice, body, dice.bodyDesc(), &D::name, &D::type, &D::position, &D::rotation,
                &D::linearVelocity, &D::angularVelocity, &D::mass, &D::centerOfMass, &D::inertia,
                &D::linearDamping, &D::gravityScale, &D::ccd, &D::lockTranslation, &D::lockRotation,
                &D::canSleep, &D::sleeping, &D::enabled);
}

Outcome updateWholeBody(Dice& dice) {
  const RigidBody body = dice.body();
  const BodyDesc other = dice.bodyDesc();
  BodyDesc desc = body.desc();
  if (dice.oneIn(2)) desc.type = other.type;
  if (dice.oneIn(2)) desc.mass = other.mass;
  desc.colliders = other.colliders;
  return body.updateWithColliders(desc);
}

Outcome updateCollider(Dice& dice) {
  using D = ColliderDesc;
  const Collider collider = dice.collider();
  return update(dice, collider, dice.colliderDesc(true), &D::shape, &D::offset, &D::scale,
                &D::material, &D::friction, &D::density, &D::sensor, &D::filter, &D::oneWay,
                &D::surfaceVelocity, &D::contactHook, &D::materials);
}

Outcome updateJoint(Dice& dice) {
  using D = JointDesc;
  const Joint joint = dice.joint();
  const JointDesc other = dice.jointDesc();
  if (dice.oneIn(3)) return joint.update(other);
  return update(dice, joint, other, &D::bodyB, &D::kind, &D::collide, &D::breakForce);
}

Outcome updateVehicle(Dice& dice) {
  using D = VehicleDesc;
  const Vehicle vehicle = dice.vehicle();
  return update(dice, vehicle, dice.vehicleDesc(), &D::wheels, &D::suspension, &D::tire, &D::engine,
                &D::gearbox, &D::differentials, &D::aids, &D::tracked, &D::balances, &D::input);
}

Outcome updateCharacter(Dice& dice) {
  using D = CharacterDesc;
  const Character character = dice.character();
  return update(dice, character, dice.characterDesc(), &D::position, &D::radius, &D::height,
                &D::shape, &D::stepHeight, &D::skinWidth, &D::mass, &D::filter, &D::mode, &D::up,
                &D::facing, &D::hitBoxes);
}

Outcome setControlMode(Dice& dice) {
  const RigidBody body = dice.body();
  const auto type = dice.enumerator<BodyType>(4);
  if (!dice.oneIn(4)) return body.setControlMode(type);
  const Pose pose = body.pose();
  return body.setControlMode(
      type, {Pose{pose.position + dice.vector(0.1F)}, pose, dice.number(0.01F, 0.1F)});
}

Outcome setKinematicTarget(Dice& dice) {
  const RigidBody body = dice.body(BodyType::KinematicPosition);
  return body.setKinematicTarget(
      {body.position() + dice.vector(0.2F), dice.oneIn(4) ? dice.rotation() : body.rotation()});
}

Outcome moveCharacter(Dice& dice) {
  const Character character = dice.character();
  const Vec3 velocity = dice.vector(8) - Vec3{0, 3};
  const float dt = dice.number(0.01F, 0.1F);
  return character.moveAndSlide(velocity, dt, {dice.oneIn(8), !dice.oneIn(8)});
}

// The state may be another character's, which is as valid as any that a server could send.
Outcome restoreCharacter(Dice& dice) {
  const Character character = dice.character();
  const Character other = dice.character();
  return character.restoreState(other.valid() ? other.saveState() : std::vector<std::byte>());
}

Outcome addColliders(Dice& dice) {
  const BodyId body = dice.body();
  return dice.world().addColliders(body, several(dice, [&] { return dice.colliderDesc(); }));
}

Outcome addCollider(Dice& dice) {
  const BodyId body = dice.body();
  return dice.world().addCollider(body, dice.colliderDesc(true));
}

Outcome addLimb(Dice& dice) {
  const Vec3 elbow{0, dice.number(0.3F, 1)};
  const RagdollDesc limb{.bones = {{.tail = elbow, .radius = dice.number(0.05F, 0.2F)},
                                   {.parent = 0,
                                    .head = elbow,
                                    .tail = elbow + dice.vector(1),
                                    .radius = 0.1F,
                                    .joint = SphericalJoint{.coneHalfAngle = dice.number(0.1F, 2)},
                                    .relativeDensity = dice.number(0.5F, 2)}},
                         .mass = dice.number(1, 9),
                         .inertiaScale = dice.number(1, 5)};
  const Result<Ragdoll> added = addRagdoll(dice.world(), limb, poseBones(limb.bones, dice.pose()));
  if (added && dice.oneIn(2)) {
    const std::vector<Pose> bent = poseBones(limb.bones, {}, std::array{Quat{}, dice.rotation()});
    driveRagdoll(dice.world(), *added, bent, 1.0F / 60, {dice.number(0, 2)});
  }
  return added.ok();
}

Outcome addGround(Dice& dice) {
  const TerrainDesc desc{.name = "terrain",
                         .position = dice.place() - Vec3{0, 2},
                         .heightField = dice.heights(),
                         .hulls = several(dice, [&] { return dice.colliderDesc(); })};
  return addTerrain(dice.world(), desc).ok();
}

Outcome editGround(Dice& dice) {
  PhysicsWorld& world = dice.world();
  BodyId ground = dice.body();
  for (const BodyId id : world.bodies()) {
    if (world.body(id).name() == "terrain") ground = id;
  }
  if (dice.oneIn(4))
    return setTerrainHulls(world, ground, several(dice, [&] { return dice.colliderDesc(); })).ok();
  if (dice.oneIn(4))
    return paintTerrain(world, ground, dice.pieceMaterials(dice.planar() ? 4 : 12)).ok();
  const TerrainRegion region{.column = static_cast<std::uint32_t>(dice.below(6)),
                             .heights = {dice.oneIn(3) ? kHole : dice.number(0, 1)}};
  return editTerrain(world, ground, region).ok();
}

// In 2D it adds a map if there is none. In 3D it is refused.
Outcome editTiles(Dice& dice) {
  PhysicsWorld& world = dice.world();
  Collider map = dice.collider();
  for (const ColliderId id : world.colliders()) {
    if (world.collider(id).desc().shape.type() == ShapeType::TileMap) map = world.collider(id);
  }
  if (!dice.planar() || map.desc().shape.type() == ShapeType::TileMap)
    return map.setTiles(dice.tiles());
  return world.addBody({.position = {-3, 2}, .colliders = {{.shape = dice.tileMap()}}}).ok();
}

// Swept bodies that spin, and that meet each other and whatever is there within a step or two.
Outcome addSalvo(Dice& dice) {
  const Vec3 target = dice.place();
  std::vector<BodyDesc> salvo;
  for (std::size_t left = 2 + dice.below(3); left > 0; --left) {
    const Vec3 from = dice.vector(1.5F);
    salvo.push_back({.type = BodyType::Dynamic,
                     .position = target + from,
                     .rotation = dice.rotation(),
                     .linearVelocity = from * -dice.number(20, 60),
                     .angularVelocity = dice.spin(25),
                     .ccd = dice.oneIn(2) ? dice.enumerator<CcdMode>(4) : CcdMode::Swept,
                     .colliders = {{.shape = dice.solid(), .scale = {0.3F, 0.3F, 0.3F}}}});
  }
  return dice.world().addBodies(salvo).ok();
}

// A heavy load that swings from light links, one of which may break under it.
Outcome addLoadedChain(Dice& dice) {
  PhysicsWorld& world = dice.world();
  Vec3 top = dice.place();
  BodyId above;
  for (std::size_t left = 2 + dice.below(4); left > 0; --left, top.y -= 0.3F) {
    const Result<RigidBody> link =
        world.addBody({.type = BodyType::Dynamic,
                       .position = top - Vec3{0, 0.15F},
                       .linearVelocity = dice.vector(3),
                       .mass = left == 1 ? dice.number(50, 400) : 1.0F,
                       .colliders = {{.shape = dice.solid(), .scale = {0.2F, 0.2F, 0.2F}}}});
    if (!link) return static_cast<bool>(above);
    const float breakForce = dice.oneIn(4) ? dice.number(500, 8000) : kInfinity;
    if (!world.addJoint({.bodyA = link->id(),
                         .bodyB = std::exchange(above, link->id()),
                         .kind = HingeJoint{},
                         .anchor = top,
                         .breakForce = breakForce}))
      break;
  }
  return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses.
#define KEEL_EDIT(name, ...)                                \
  Edit {                                                    \
    name, [](Dice& dice) -> Outcome { return __VA_ARGS__; } \
  }
#define KEEL_ON_WORLD(member, ...) KEEL_EDIT(#member, dice.world().member(__VA_ARGS__))
#define KEEL_ON(handle, member, ...)                                        \
  Edit {                                                                    \
#member, [](Dice& dice) {                                                 \
      auto object = handle;                                                   \
      return call<&decltype(object)::member>(object, std::tuple{__VA_ARGS__}); \
    } \
  }
// NOLINTEND(bugprone-macro-parentheses)

const Edit kEdits[] = {
    KEEL_ON_WORLD(addBody, dice.bodyDesc()),
    KEEL_ON_WORLD(addBody, dice.bodyDesc()),
    KEEL_ON_WORLD(addBody, dice.bodyDesc()),
    KEEL_ON_WORLD(addBodies, several(dice, [&] { return dice.bodyDesc(); })),
    KEEL_ON_WORLD(addJoint, dice.jointDesc()),
    KEEL_ON_WORLD(addJoint, dice.jointDesc()),
    KEEL_ON_WORLD(addJoint, dice.jointDesc()),
    KEEL_ON_WORLD(addMaterial, dice.materialDesc()),
    KEEL_ON_WORLD(addField, dice.fieldDesc()),
    KEEL_ON_WORLD(addCharacter, dice.characterDesc()),
    KEEL_ON_WORLD(addVehicle, dice.vehicleDesc()),
    KEEL_ON_WORLD(addVehicle, dice.vehicleDesc()),
    KEEL_ON_WORLD(removeVehicle, dice.vehicle()),
    KEEL_ON_WORLD(removeBody, dice.body()),
    KEEL_ON_WORLD(removeBody, dice.body()),
    KEEL_ON_WORLD(removeCollider, dice.collider()),
    KEEL_ON_WORLD(removeJoint, dice.joint()),
    KEEL_ON_WORLD(removeMaterial, dice.material()),
    KEEL_ON_WORLD(removeField, dice.field()),
    KEEL_ON_WORLD(setGravity, dice.vector(2) - Vec3{0, 9}),
    KEEL_ON_WORLD(shiftOrigin, dice.vector(0.5F)),
    KEEL_EDIT("removeBodies",
              dice.world().removeBodies(several(dice, [&] { return dice.body().id(); })) > 0),
    KEEL_EDIT("removeColliders", dice.world().removeColliders(
                                     several(dice, [&] { return dice.collider().id(); })) > 0),
    {"addCollider", addCollider},
    {"addColliders", addColliders},
    {"addSalvo", addSalvo},
    {"addSalvo", addSalvo},
    {"addLoadedChain", addLoadedChain},
    {"addRagdoll", addLimb},
    {"addTerrain", addGround},
    {"editTerrain", editGround},
    {"setTiles", editTiles},
    {"setTiles", editTiles},

    {"RigidBody::update", updateBody},
    {"RigidBody::update", updateBody},
    {"RigidBody::updateWithColliders", updateWholeBody},
    {"setControlMode", setControlMode},
    {"setKinematicTarget", setKinematicTarget},
    KEEL_ON(dynamicBody(dice), applyForce, dice.vector(40)),
    KEEL_ON(dynamicBody(dice), applyForceAtPoint, dice.vector(9), dice.place()),
    KEEL_ON(dynamicBody(dice), applyImpulse, dice.vector(2)),
    KEEL_ON(dynamicBody(dice), applyImpulseAtPoint, dice.vector(0.2F), dice.place()),
    KEEL_ON(dynamicBody(dice), applyTorque, dice.spin(3)),
    KEEL_ON(dynamicBody(dice), applyAngularImpulse, dice.spin(0.3F)),
    KEEL_ON(dynamicBody(dice), setLinearVelocity, dice.vector(4), anyWake(dice)),
    KEEL_ON(dynamicBody(dice), setAngularVelocity, dice.spin(4), anyWake(dice)),
    KEEL_ON(dynamicBody(dice), setMass, dice.perhaps(2, dice.number(0.2F, 9)), anyWake(dice)),
    KEEL_ON(dynamicBody(dice), setLinearDamping, dice.number(0, 9)),
    KEEL_ON(dynamicBody(dice), setAngularDamping, dice.number(0, 9)),
    KEEL_ON(dynamicBody(dice), setGravityScale, dice.number(-1, 2), anyWake(dice)),
    KEEL_ON(dynamicBody(dice), setCcd, dice.enumerator<CcdMode>(4)),
    KEEL_EDIT("wake", dynamicBody(dice).wake()),
    KEEL_EDIT("sleep", dynamicBody(dice).sleep()),
    KEEL_ON(dice.body(), teleport, dice.place(), dice.perhaps(2, dice.rotation()), anyWake(dice)),
    KEEL_ON(dice.body(), setEnabled, dice.oneIn(2)),
    KEEL_ON(dice.body(), ignore, dice.body().id(), !dice.oneIn(4)),

    {"Collider::update", updateCollider},
    KEEL_ON(dice.collider(), setShape, dice.solid()),
    KEEL_ON(dice.collider(), setFriction, dice.perhaps(2, dice.number(0, 2))),
    KEEL_ON(dice.collider(), setRestitution, dice.perhaps(2, dice.number(0, 1))),
    KEEL_ON(dice.collider(), setDensity, dice.perhaps(2, dice.number(0, 5))),
    KEEL_ON(dice.collider(), setSensor, dice.oneIn(2)),
    KEEL_ON(dice.collider(), setFilter, dice.filter()),
    KEEL_ON(dice.collider(), setSurfaceVelocity, dice.vector(2)),

    {"Joint::update", updateJoint},
    KEEL_ON(dice.joint(), setLimits, dice.perhaps(2, dice.limits())),
    KEEL_ON(dice.joint(), setMotor, dice.perhaps(2, dice.motor())),
    KEEL_ON(dice.joint(), setSphericalMotor, dice.perhaps(2, dice.sphericalMotor())),
    KEEL_ON(dice.joint(), setSteering, dice.planar() ? dice.number(0, 0) : dice.number(-1, 1)),
    KEEL_ON(dice.joint(), setTarget, dice.place(), dice.perhaps(2, dice.rotation())),
    {"Vehicle::update", updateVehicle},
    KEEL_ON(dice.vehicle(), setInput, dice.vehicleInput()),
    KEEL_EDIT("Material::update", dice.material().update(dice.materialDesc())),
    KEEL_EDIT("ForceField::update", dice.field().update(dice.fieldDesc())),

    {"Character::update", updateCharacter},
    {"restoreState", restoreCharacter},
    {"moveAndSlide", moveCharacter},
    {"moveAndSlide", moveCharacter},
    {"moveAndSlide", moveCharacter},
    KEEL_EDIT("setUp", dice.character().setUp(dice.vector(1))),
    KEEL_EDIT("setFacing", dice.character().setFacing(dice.vector(1))),
    KEEL_EDIT("setKnockback", dice.character().setKnockback(dice.vector(10))),
    KEEL_EDIT("Character::teleport", dice.character().teleport(dice.place())),
};

#undef KEEL_ON
#undef KEEL_ON_WORLD
#undef KEEL_EDIT

}  // namespace

std::span<const Edit> edits() { return kEdits; }

}  // namespace keel::stress
