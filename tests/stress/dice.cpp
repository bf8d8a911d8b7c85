#include "stress/dice.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace keel::stress {
namespace {

using FloatLimits = std::numeric_limits<float>;

constexpr std::array kFaults{FloatLimits::quiet_NaN(), kInfinity, -kInfinity, 0.0F, -0.0F, -1.0F};
constexpr std::array kExtremes{FloatLimits::denorm_min(),
                               1e-30F,
                               1e-20F,
                               1e-12F,
                               1e-7F,
                               1e-4F,
                               1.1e-3F,
                               0.01F,
                               100.0F,
                               1e3F,
                               1e4F,
                               1e5F,
                               1e6F,
                               1e7F,
                               1e12F,
                               1e15F,
                               1e18F,
                               1e27F,
                               FloatLimits::max()};

template <class Key>
void addNewer(std::vector<Key>& known, const std::vector<Key>& live) {
  for (const Key id : live) {
    if (known.empty() || id > known.back()) known.push_back(id);
  }
}

}  // namespace

void PastIds::note(PhysicsWorld& world) {
  auto& [bodies, colliders, joints, materials, fields] = ids_;
  addNewer(bodies, world.bodies());
  addNewer(joints, world.joints());
  addNewer(materials, world.materials());
  addNewer(fields, world.fields());
  addNewer(colliders, world.colliders());
}

// The standard fixes an engine's output, but not a distribution's.
float Dice::number(float low, float high) {
  if (!misbehaves()) return low + (high - low) * static_cast<float>(below(1001)) / 1000;
  if (temper_ == Temper::Faulty || oneIn(8)) return kFaults[below(kFaults.size())];
  const float size = kExtremes[below(kExtremes.size())];
  return oneIn(low < 0 ? 2 : 16) ? -size : size;
}

Vec3 Dice::vector(float size) {
  return {number(-size, size), number(-size, size), planar() ? number(0, 0) : number(-size, size)};
}

Vec3 Dice::spin(float size) { return planar() ? Vec3{0, 0, number(-size, size)} : vector(size); }

Vec3 Dice::place() { return {number(-7, 7), number(0, 4), planar() ? 0 : number(-1, 1)}; }

Quat Dice::rotation() {
  if (misbehaves()) return {number(-1, 1), number(-1, 1), number(-1, 1), number(-1, 1)};
  if (oneIn(3)) return {};
  const Vec3 turn = spin(3);
  return Quat::fromAxisAngle(turn, length(turn));
}

Motor Dice::motor() {
  return {number(-3, 3), perhaps(2, number(-1, 1)), oneIn(6) ? kInfinity : number(0, 40),
          perhaps(4, Softness{number(0, 200), number(0, 4)})};
}

Filter Dice::filter() {
  if (!oneIn(4)) return {};
  return {oneIn(8) ? bits() : below(4), oneIn(2) ? kAllGroups : below(4)};
}

BodyDesc Dice::bodyDesc() {
  const auto locks = [this] {
    return oneIn(8) ? AxisLocks{oneIn(2), oneIn(2), oneIn(2)} : AxisLocks{};
  };
  const float moment = number(0.1F, 2);
  BodyDesc desc{.name = oneIn(2) ? "{} %s" : "",
                .type = oneIn(2) ? BodyType::Dynamic : enumerator<BodyType>(4),
                .position = place(),
                .rotation = rotation(),
                .linearVelocity = oneIn(3) ? Vec3{} : vector(oneIn(10) ? 90 : 3),
                .angularVelocity = oneIn(2) ? Vec3{} : spin(4),
                .mass = perhaps(3, number(0.2F, 9)),
                .centerOfMass = perhaps(8, vector(0.3F)),
                .inertia = perhaps(8, Mat3{{{moment}, {0, moment}, {0, 0, moment}}}),
                .linearDamping = oneIn(2) ? 0 : number(0, 9),
                .angularDamping = oneIn(2) ? 0 : number(0, 9),
                .gravityScale = oneIn(5) ? number(-1, 2) : 1,
                .ccd = oneIn(3) ? enumerator<CcdMode>(4) : CcdMode::Automatic,
                .ccdPredictionDistance = perhaps(20, number(0, 1)),
                .lockTranslation = locks(),
                .lockRotation = locks(),
                .canSleep = !oneIn(8),
                .sleeping = oneIn(5),
                .enabled = !oneIn(12),
                .userData = bits()};
  for (std::size_t left = oneIn(4) ? below(4) : 1; left > 0; --left)
    desc.colliders.push_back(colliderDesc(desc.type != BodyType::Dynamic));
  return desc;
}

MaterialDesc Dice::materialDesc() {
  return {.friction = number(0, 2),
          .restitution = number(0, 1),
          .density = perhaps(2, number(0.2F, 5)),
          .frictionCombine = perhaps(2, enumerator<Combine>(5)),
          .restitutionCombine = perhaps(2, enumerator<Combine>(5)),
          .rollingFriction = perhaps(8, number(0, 1)),
          .spinningFriction = perhaps(8, number(0, 1))};
}

GeneralJoint Dice::generalJoint() {
  const auto softness = [this] { return perhaps(3, Softness{number(1, 200), number(0, 4)}); };
  const auto anyAxis = [&] {
    if (oneIn(2)) return JointAxis{.limits = perhaps(2, Limits{})};
    return JointAxis{limits(), softness(),
                     perhaps(2, Drive{number(-1, 1), number(-1, 1), number(0, 30), number(0, 4),
                                      number(1, 30), enumerator<DriveMode>(2)})};
  };
  const auto radial = [&]() -> std::optional<RadialLimit> {
    if (!oneIn(3)) return {};
    return RadialLimit{perhaps(2, enumerator<Axis>(3)), {0, number(0, 2)}, softness()};
  };
  return {{anyAxis(), anyAxis(), anyAxis()}, {anyAxis(), anyAxis(), anyAxis()}, radial(), radial()};
}

JointKind Dice::jointKind() {
  switch (below(planar() && tame() ? 10 : 12)) {
    case 0: return FixedJoint{};
    case 1: return HingeJoint{spin(1), perhaps(2, limits()), perhaps(2, motor())};
    case 2: return SliderJoint{vector(1), perhaps(2, limits()), perhaps(2, motor())};
    case 3: return RopeJoint{number(0.5F, 6)};
    case 4: return SpringJoint{number(0, 4), number(0, 50), number(0, 3)};
    case 5:
      return WheelJoint{vector(1),
                        spin(1),
                        perhaps(2, limits()),
                        number(0, 5),
                        number(0, 1),
                        perhaps(2, Motor{number(-9, 9), {}, number(0, 50)}),
                        planar() ? number(0, 0) : number(-1, 1)};
    case 6: return DistanceJoint{perhaps(2, Limits{number(0, 2), number(2, 5)})};
    case 7:
      return TargetJoint{number(0.5F, 8), number(0, 2), oneIn(2) ? number(0, 90) : kInfinity,
                         oneIn(2)};
    case 8:
      return GearJoint{spin(1), spin(1), number(-4, 4),
                       perhaps(3, Rack{vector(1), number(0.1F, 1)})};
    case 9: return PulleyJoint{place(), place(), number(0.5F, 3), perhaps(3, number(5, 30))};
    case 10:
      return SphericalJoint{vector(1), perhaps(2, number(0, 3)), perhaps(2, limits()),
                            perhaps(2, sphericalMotor())};
    default: return generalJoint();
  }
}

JointDesc Dice::jointDesc() {
  const RigidBody first = body(BodyType::Dynamic);
  JointDesc desc{.bodyA = first,
                 .bodyB = oneIn(3) ? BodyId{} : body().id(),
                 .kind = jointKind(),
                 .collide = oneIn(2),
                 .breakForce = oneIn(2) ? number(2, 80) : kInfinity,
                 .breakTorque = oneIn(4) ? number(2, 80) : kInfinity,
                 .userData = bits()};
  switch (below(6)) {
    case 0: break;
    case 1: desc.anchorB = place(); break;
    case 2: desc.frames = JointFrames{{vector(1), rotation()}, {vector(1), rotation()}}; break;
    default: desc.anchor = first.position() + vector(0.5F);
  }
  return desc;
}

FieldDesc Dice::fieldDesc() {
  const auto anyLaw = [this]() -> FieldLaw {
    switch (below(9)) {
      case 0: return UniformField{vector(5)};
      case 1: return DragField{number(0, 3)};
      case 2: return WindField{vector(3), number(0, 1)};
      case 3: return RadialField{place(), number(-5, 5), perhaps(2, number(0.2F, 1))};
      case 4: return VortexField{place(), spin(1), number(-5, 5), perhaps(2, number(0.2F, 1))};
      case 5: return TurbulenceField{number(0, 3), number(0.5F, 3), number(0, 3), bits()};
      case 6:
      case 7: return WaterField{perhaps(2, number(0.5F, 3)), vector(2), number(0, 2), number(0, 2)};
      default: return CustomField{misbehaves() ? "unknown" : "swirl"};
    }
  };
  const auto anyVolume = [this]() -> Shape {
    const Vec3 size{number(1, 4), number(1, 4), 2};
    if (oneIn(2)) return planar() ? Shape(Circle{size.x}) : Sphere{size.x};
    return planar() ? Shape(Rectangle{size}) : Box{size};
  };
  return {.law = anyLaw(),
          .effect = enumerator<FieldEffect>(2),
          .volume = perhaps(2, FieldVolume{anyVolume(), pose(), number(0, 1)}),
          .mask = filter().mask,
          .wakesSleepers = oneIn(5),
          .enabled = !oneIn(6)};
}

CharacterDesc Dice::characterDesc() {
  const bool capsule = !oneIn(3);
  return {.position = place(),
          .radius = capsule ? perhaps(2, number(0.2F, 0.5F)) : std::nullopt,
          .height = capsule ? perhaps(2, number(1, 2)) : std::nullopt,
          .shape = capsule ? std::nullopt : std::optional(solid()),
          .slopeLimit = number(0, 1.4F),
          .stepHeight = perhaps(2, number(0, 0.4F)),
          .skinWidth = perhaps(2, number(0.005F, 0.05F)),
          .groundSnap = perhaps(2, number(0, 0.5F)),
          .mass = perhaps(2, number(0, 5)),
          .maxPushForce = perhaps(2, number(0, 50)),
          .ridePlatforms = !oneIn(4),
          .filter = filter(),
          .mode = perhaps(4, oneIn(2) ? CharacterMode::Walking : CharacterMode::TopDown),
          .crushForce = perhaps(2, number(0, 100)),
          .up = perhaps(4, vector(1)),
          .facing = perhaps(2, vector(1)),
          .hitBoxes = oneIn(3) ? std::vector{colliderDesc()} : std::vector<ColliderDesc>{}};
}

SphericalMotor Dice::sphericalMotor() {
  return {rotation(), spin(0.5F), oneIn(2) ? number(0, 50) : kInfinity,
          perhaps(2, Softness{number(1, 200), number(0, 4)})};
}

VehicleInput Dice::vehicleInput() {
  return {oneIn(3) ? 0 : number(-1, 1), oneIn(3) ? number(0, 1) : 0, oneIn(5) ? number(0, 1) : 0,
          number(-1, 1), perhaps(3, static_cast<int>(below(tame() ? 4 : 12)) - 1)};
}

VehicleDesc Dice::vehicleDesc() {
  const auto curve = [this] {
    if (!oneIn(4)) return std::vector<CurvePoint>{};
    return std::vector<CurvePoint>{{number(0, 0.3F), number(0.1F, 1)},
                                   {number(0.4F, 2), number(0, 1)}};
  };
  const auto suspension = [this] {
    return Suspension{perhaps(2, number(0.5F, 4)), number(0, 1.5F), perhaps(2, number(0, 0.5F)),
                      number(0, 2)};
  };
  const auto tire = [&] { return Tire{number(0, 2), curve(), curve(), number(0, 0.1F)}; };
  VehicleDesc desc{
      .chassis = body(BodyType::Dynamic),
      .forward = perhaps(4, vector(1)),
      .up = perhaps(8, vector(1)),
      .suspension = suspension(),
      .tire = tire(),
      .engine = {perhaps(4, number(0, 5)), curve(), number(0, 1000), number(2000, 9000),
                 number(0, 1)},
      .gearbox = {oneIn(4) ? std::vector{number(2, 4), number(0.5F, 1.5F)} : std::vector<float>{},
                  number(1, 4), perhaps(4, number(2, 9)), number(0, 0.5F)},
      .differentials = {oneIn(3) ? 1 : number(0, 1), number(0, 1)},
      .aids = {!oneIn(3), !oneIn(3), !oneIn(3), !oneIn(3)},
      .maxSteeringAngle = number(0, 1.5F),
      .steeringSeconds = number(0, 0.5F),
      .tracked = oneIn(5),
      .balances = perhaps(4, oneIn(2)),
      .input = vehicleInput()};
  for (std::size_t index = 0, count = 1 + below(6); index < count; ++index) {
    const Vec3 corner{index % 2 == 0 ? 0.7F : -0.7F, -0.6F,
                      index < 2   ? 0.0F
                      : index < 4 ? 0.6F
                                  : -0.6F};
    desc.wheels.push_back({corner + vector(0.05F), number(0.1F, 0.6F), perhaps(4, oneIn(2)),
                           perhaps(4, oneIn(2)), perhaps(4, oneIn(2)), number(0.5F, 2),
                           perhaps(4, number(0.05F, 0.5F)), perhaps(4, number(0, 9)),
                           perhaps(4, number(0.001F, 0.1F)), perhaps(6, suspension()),
                           perhaps(6, tire())});
  }
  return desc;
}

RigidBody Dice::body(BodyType type) {
  std::vector<BodyId> ids = world_.bodies();
  std::erase_if(ids, [&](BodyId id) { return world_.body(id).type() != type; });
  return ids.empty() || oneIn(8) ? body() : world_.body(pick(ids));
}

Collider Dice::collider() {
  const std::span<const ColliderId> own = body().colliders();
  return world_.collider(pick(std::vector(own.begin(), own.end())));
}

}  // namespace keel::stress
