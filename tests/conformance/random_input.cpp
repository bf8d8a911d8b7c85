#include "conformance/random_input.hpp"

#include <array>
#include <random>

namespace keel::conformance {
namespace {

class Player {
 public:
  Player(PhysicsWorld& world, std::uint64_t seed)
      : world_(world), can_(world.capabilities()), random_(seed) {}

  void build() {
    const Shape slab = planar() ? Shape(Rectangle{{12, 0.5F}}) : Shape(Box{{12, 0.5F, 12}});
    world_.addBody({.name = "floor", .position = {0, -0.5F}, .colliders = {{.shape = slab}}});
    world_.addMaterial({.name = "rubber", .restitution = 0.6F});
    for (const float y : {0.5F, 1.5F, 2.5F}) {
      world_.addBody({.type = BodyType::Dynamic,
                      .position = {-8, y},
                      .sleeping = true,
                      .colliders = {{.shape = cube(0.5F)}}});
    }
    for (int count = 0; count < 16; ++count) spawn();
    BodyId above;
    for (const float x : {5.0F, 6.0F, 7.0F}) {
      const BodyId link = *world_.addBody(
          {.type = BodyType::Dynamic, .position = {x, 5}, .colliders = {{.shape = ball(0.3F)}}});
      world_.addJoint(
          {.bodyA = link, .bodyB = above, .kind = HingeJoint{}, .anchor = Vec3{x - 0.5F, 5}});
      above = link;
    }
    world_.addBody({.position = {0, 1}, .colliders = {{.shape = ball(2), .sensor = true}}});
    world_.addBody({.type = BodyType::KinematicPosition,
                    .position = {3, 0.5F},
                    .colliders = {{.shape = cube(0.6F)}}});
    for (const float x : {-6.5F, -2.0F, 3.0F}) world_.addCharacter({.position = {x, 1.2F}});
  }

  void play() {
    constexpr std::array kEdits{&Player::spawn,     &Player::spawn,         &Player::shoot,
                                &Player::remove,    &Player::shove,         &Player::shove,
                                &Player::move,      &Player::tune,          &Player::convert,
                                &Player::rest,      &Player::attach,        &Player::reshape,
                                &Player::join,      &Player::editJoint,     &Player::editField,
                                &Player::editWorld, &Player::editCharacter, &Player::editVehicle};
    for (std::size_t left = below(4); left > 0; --left) (this->*kEdits[below(kEdits.size())])();
    for (const BodyId id : world_.characters()) steer(world_.character(id));
  }

 private:
  // The standard fixes an engine's output, but not a distribution's, nor the order of a call's
  // arguments. So no call here has two that are rolled.
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(random_() % count); }
  bool oneIn(std::size_t count) { return below(count) == 0; }
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(below(1000)) / 1000;
  }
  Vec3 around(float size) {
    return {between(-size, size), between(-size, size), planar() ? 0 : between(-size, size) / 4};
  }
  Vec3 place() { return Vec3{0, 4.5F} + around(4); }

  Wake anyWake() { return oneIn(2) ? Wake::Yes : Wake::No; }

  bool planar() const { return world_.options().dimension == Dimension::Two; }
  Shape ball(float radius) const {
    return planar() ? Shape(Circle{radius}) : Shape(Sphere{radius});
  }
  Shape cube(float half) const {
    const Shape shape = planar() ? Shape(Rectangle{{half, half}}) : Shape(Box{{half, half, half}});
    return can_.dynamicShapes.contains(shape.type()) ? shape : ball(half);
  }

  Shape anyShape() {
    const float size = between(0.2F, 0.7F);
    const std::vector<Vec3> corners{{-size, 0}, {size, 0}, {0, size}};
    switch (below(5)) {
      case 0: return ball(size);
      case 1: return Capsule{size / 2, size};
      case 2:
        return planar() ? Shape(Polygon{corners})
                        : Shape(ConvexHull{{corners[0], corners[1], corners[2], {0, 0, size}}});
      default: return cube(size);
    }
  }

  template <class Key>
  Key anyOf(const std::vector<Key>& ids, std::size_t spared = 0) {
    return ids.size() > spared ? ids[spared + below(ids.size() - spared)] : Key{};
  }

  RigidBody anyBody() { return world_.body(anyOf(world_.bodies(), 1)); }  // never the floor

  Collider anyCollider() {
    const std::span<const ColliderId> ids = anyBody().colliders();
    return world_.collider(anyOf(std::vector(ids.begin(), ids.end())));
  }

  void spawn() {
    world_.addBody(
        {.name = "loose",
         .type = oneIn(8) ? BodyType::Static : BodyType::Dynamic,
         .position = place(),
         .rotation = Quat::fromAngle(between(-3, 3)),
         .linearVelocity = around(3),
         .userData = random_(),
         .colliders = {{.shape = anyShape(),
                        .material = oneIn(3) ? anyOf(world_.materials()) : MaterialId{}}}});
  }

  void shoot() {
    world_.addBody({.type = BodyType::Dynamic,
                    .position = {11, between(0.5F, 3)},
                    .linearVelocity = {-80, between(-9, 0)},
                    .ccd = CcdMode::Swept,
                    .colliders = {{.shape = ball(0.1F), .density = 20}}});
  }

  void remove() {
    if (oneIn(4)) {
      world_.removeCollider(anyCollider());
    } else {
      world_.removeBody(anyBody());
    }
  }

  void shove() {
    const RigidBody body = anyBody();
    switch (below(4)) {
      case 0: body.applyForce(around(40)); break;
      case 1: body.applyImpulseAtPoint(around(1), body.position() + Vec3{0.2F}); break;
      case 2: body.applyTorque({0, 0, between(-3, 3)}); break;
      default: {
        const Wake wake = anyWake();
        body.setLinearVelocity(around(3), wake);
      }
    }
  }

  void move() {
    const RigidBody moved = anyBody();
    const Wake wake = anyWake();
    moved.teleport(place(), {}, wake);
    for (const BodyId id : world_.bodies()) {
      const RigidBody body = world_.body(id);
      if (body.type() == BodyType::KinematicPosition)
        body.setKinematicTarget({body.position() + around(0.1F)});
    }
  }

  void tune() {
    const RigidBody body = anyBody();
    BodyDesc desc = body.desc();
    switch (below(7)) {
      case 0: desc.mass = between(0.5F, 5); break;
      case 1: desc.linearDamping = between(0, 3); break;
      case 2: desc.gravityScale = between(0, 2); break;
      case 3: desc.ccd = oneIn(2) ? CcdMode::Swept : CcdMode::Disabled; break;
      case 4: desc.centerOfMass = around(0.1F); break;
      case 5: desc.lockRotation.z = oneIn(2); break;
      default: desc.lockTranslation.x = oneIn(2);
    }
    body.update(desc);
  }

  void convert() {
    if (oneIn(2)) {
      anyBody().setEnabled(!oneIn(3));
    } else {
      anyBody().setControlMode(oneIn(2) ? BodyType::Dynamic : static_cast<BodyType>(below(4)));
    }
  }

  void rest() {
    const RigidBody body = anyBody();
    oneIn(3) ? body.wake() : body.sleep();
  }

  void attach() {
    const RigidBody body = anyBody();
    world_.addCollider(body, {.shape = anyShape(), .offset = {around(0.5F)}, .sensor = oneIn(2)});
  }

  void reshape() {
    const Collider collider = anyCollider();
    ColliderDesc desc = collider.desc();
    switch (below(7)) {
      case 0: desc.shape = anyShape(); break;
      case 1: desc.friction = between(0, 1); break;
      case 2: desc.sensor = !desc.sensor; break;
      case 3:
        desc.filter.groups = 1 + below(3);
        desc.filter.mask = 1 + 2 * below(2);
        break;
      case 4: desc.oneWay = Vec3{0, 1}; break;
      case 5: desc.surfaceVelocity = {between(-2, 2)}; break;
      default: desc.density = between(0.5F, 3);
    }
    collider.update(desc);
  }

  Motor anyMotor() {
    return {between(-2, 2), oneIn(2) ? std::optional(between(-1, 1)) : std::nullopt,
            between(1, 30)};
  }

  GeneralJoint anyGeneralJoint() {
    const auto anySoftness = [this] {
      return oneIn(3) ? std::optional(Softness{between(1, 200), 2}) : std::nullopt;
    };
    GeneralJoint joint;
    for (auto* axes : {&joint.linear, &joint.angular}) {
      for (JointAxis& axis : *axes) {
        if (oneIn(2)) axis.limits = oneIn(2) ? Limits{} : Limits{-0.5F, between(0, 1)};
        axis.softness = anySoftness();
        if (!oneIn(3)) continue;
        axis.drive = Drive{between(-1, 1), between(-1, 1),
                           between(0, 30), 2,
                           between(1, 30), oneIn(2) ? DriveMode::Force : DriveMode::Acceleration};
      }
    }
    for (auto* radial : {&joint.distance, &joint.swing}) {
      if (!oneIn(3)) continue;
      *radial = RadialLimit{oneIn(2) ? std::optional(Axis::Z) : std::nullopt,
                            {0, oneIn(2) ? 0 : between(0, 2)},
                            anySoftness()};
    }
    return joint;
  }

  void join() {
    const std::array<JointKind, 15> kinds{
        FixedJoint{},
        HingeJoint{.motor = anyMotor()},
        HingeJoint{.limits = Limits{-1, between(0, 9)}},
        SliderJoint{.limits = Limits{-1, 1}},
        RopeJoint{between(2, 6)},
        SpringJoint{2, between(1, 30), 1},
        SphericalJoint{.coneHalfAngle = 1},
        anyGeneralJoint(),
        WheelJoint{.motor = Motor{between(-5, 5), {}, 5}},
        DistanceJoint{Limits{1, between(1, 3)}},
        TargetJoint{.frequency = 1, .maxForce = between(5, 50)},
        GearJoint{.ratio = between(1, 3)},
        PulleyJoint{{-1, 8}, {1, 8}},
        HingeJoint{.motor = Motor{.targetPosition = 1.0F, .softness = Softness{9, 1}}},
        SphericalJoint{.motor = SphericalMotor{Quat::fromAngle(between(-1, 1)), {}, 9}}};
    const RigidBody body = anyBody();
    world_.addJoint({.bodyA = body,
                     .bodyB = oneIn(3) ? BodyId{} : anyBody().id(),
                     .kind = kinds[below(kinds.size())],
                     .anchor = body.position() + around(0.5F),
                     .collide = oneIn(2),
                     .breakForce = oneIn(2) ? between(2, 40) : kInfinity});
  }

  void editJoint() {
    const Joint joint = world_.joint(anyOf(world_.joints()));
    if (JointDesc desc = joint.desc(); desc.kind.type() == JointType::General && !oneIn(3)) {
      desc.kind = anyGeneralJoint();
      joint.update(desc);
      return;
    }
    if (joint.desc().kind.type() == JointType::Target && joint.setTarget(place())) return;
    switch (below(3)) {
      case 0: world_.removeJoint(joint); break;
      case 1: joint.setMotor(anyMotor()); break;
      default: joint.setLimits(oneIn(2) ? std::optional(Limits{between(-2, 0), 1}) : std::nullopt);
    }
  }

  void editField() {
    const std::array<FieldLaw, 3> laws{WindField{around(3), 0.2F},
                                       RadialField{place(), between(-5, 5)},
                                       TurbulenceField{.amplitude = 2, .seed = random_()}};
    const FieldDesc desc{.law = laws[below(laws.size())],
                         .volume = FieldVolume{ball(3), {place()}},
                         .wakesSleepers = oneIn(4)};
    const FieldId field = anyOf(world_.fields());
    switch (below(3)) {
      case 0: world_.addField(desc); break;
      case 1: world_.field(field).update(desc); break;
      default: world_.removeField(field);
    }
  }

  void editVehicle() {
    const VehicleInput input{between(-1, 1), oneIn(4) ? 1.0F : 0.0F, 0, between(-1, 1)};
    const Vehicle vehicle = world_.vehicle(anyOf(world_.vehicles()));
    if (vehicle.valid() && oneIn(12)) {
      world_.removeVehicle(vehicle);
    } else if (vehicle.valid() && !oneIn(4)) {
      vehicle.setInput(input);
    } else {
      VehicleDesc cart{.chassis = anyBody(), .input = input};
      for (const float x : {0.6F, -0.6F}) {
        for (const float z : {0.5F, -0.5F}) cart.wheels.push_back({{x, -0.5F, z}, 0.3F});
      }
      world_.addVehicle(cart);
    }
  }

  void editWorld() {
    const RigidBody body = anyBody();
    switch (below(7)) {
      case 4: world_.shiftOrigin(around(0.5F)); break;
      case 0: world_.setGravity({between(-1, 1), between(-12, -8)}); break;
      case 1: world_.addMaterial({.friction = between(0, 1)}); break;
      case 2: world_.removeMaterial(anyOf(world_.materials())); break;
      case 3:
        world_.material(anyOf(world_.materials()))
            .update({.friction = between(0, 1), .density = between(1, 2)});
        break;
      default: {
        const bool ignored = !oneIn(4);
        body.ignore(anyBody(), ignored);
      }
    }
  }

  void editCharacter() {
    const Character character = world_.character(anyOf(world_.characters()));
    CharacterDesc desc = character.desc();
    switch (below(6)) {
      case 0:
        world_.addCharacter({.position = place(),
                             .shape = oneIn(2) ? std::optional(anyShape()) : std::nullopt,
                             .mass = between(0, 5)});
        break;
      case 1: character.teleport(place()); break;
      case 2: character.setKnockback(around(5)); break;
      case 3: character.setFacing({oneIn(2) ? 1.0F : -1.0F, 0}); break;
      default:
        desc.height = oneIn(2) ? 1 : 1.8F;
        desc.maxPushForce = between(0, 50);
        character.update(desc);
    }
  }

  // The game keeps nothing of its own, so a heading comes from the time and a fall from the body.
  void steer(Character character) {
    const bool heads = (world_.stepCount() / 40 + serialOf(character.id())) % 2 == 0;
    Vec3 velocity = Vec3{heads ? 3.0F : -3.0F, 0} + around(1);
    velocity.y = character.grounded() ? -1 : character.body().linearVelocity().y - kG * kDt;
    if (character.grounded() && oneIn(20)) velocity.y = 5;
    if (character.position().y < -5) character.teleport(place());
    const std::size_t moves = oneIn(4) ? below(4) : 1;
    for (std::size_t done = 0; done < moves; ++done) {
      character.moveAndSlide(velocity, kDt / static_cast<float>(moves),
                             {.dropThroughOneWay = oneIn(10), .snapToGround = !oneIn(10)});
    }
  }

  PhysicsWorld& world_;
  const Capabilities& can_;
  std::mt19937_64 random_;
};

}  // namespace

WorldOptions playOptions(Dimension dimension) {
  return {
      .dimension = dimension, .destroyBelowHeight = -5, .onDiagnostic = [](const Diagnostic&) {}};
}

void buildPlayground(PhysicsWorld& world) { Player(world, 1).build(); }

void playInput(PhysicsWorld& world, std::uint64_t seed) { Player(world, seed).play(); }

}  // namespace keel::conformance
