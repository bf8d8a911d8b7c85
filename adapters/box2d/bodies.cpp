// Box2D changes a body's mass, velocity and sleep as side effects of other calls. Each edit here
// puts back whatever the core did not ask to change.
#include "box2d/bodies.hpp"

#include <algorithm>
#include <cmath>

#include "box2d/fixtures.hpp"
#include "box2d/internals/access.hpp"
#include "box2d/locks.hpp"
#include "box2d/sleep.hpp"

namespace keel::box2d {
namespace {

// Box2D 2.4.1 never wraps an angle, and at 1e5 rad a slow spin is lost to rounding. Up to this
// angle, a float still resolves a microradian.
constexpr float kMaxAngle = 4 * kPi;

b2BodyType toBodyType(BodyType type) {
  if (type == BodyType::Static) return b2_staticBody;
  return type == BodyType::Dynamic ? b2_dynamicBody : b2_kinematicBody;
}

b2BodyDef definitionOf(const SolverBody& record) {
  b2BodyDef def;
  def.type = toBodyType(record.type);
  def.position = toB2(record.pose.position);
  def.angle = record.pose.rotation.angle();
  def.linearDamping = record.linearDamping;
  def.angularDamping = record.angularDamping;
  def.gravityScale = record.gravityScale;
  def.fixedRotation = record.lockRotation.z;
  def.bullet = record.ccd == CcdMode::Swept;
  def.awake = false;
  def.userData.pointer = slotOf(record.id);
  return def;
}

// Box2D counts the bytes of its tree in 32 bits.
Result<> checkRoom(const State& state, std::size_t moreLeaves) {
  constexpr std::size_t kMostLeaves = 8'000'000;
  if (static_cast<std::size_t>(state.world.GetProxyCount()) + moreLeaves <= kMostLeaves) return {};
  return Error{ErrorCode::LimitExceeded,
               "Box2D holds at most 8000000 pieces; a capsule is 3, and an outline's segment 2"};
}

}  // namespace

void Bodies::reserve(std::size_t bodySlots, std::size_t colliderSlots) {
  reserveSlots(state_.bodies, bodySlots);
  reserveSlots(state_.colliders, colliderSlots);
}

Result<> Bodies::createBodies(std::span<const SolverBody> records) {
  std::size_t leaves = 0;
  for (const SolverBody& record : records) leaves += mostLeavesOf(record.colliders);
  if (Result<> room = checkRoom(state_, leaves); !room) return room;
  for (const SolverBody& record : records) create(record);

  // A level that is loaded first has nothing to touch, and what comes later will find it.
  if (state_.movableCount == 0) forgetMoves(state_.world);
  return {};
}

void Bodies::create(const SolverBody& record) {
  const b2BodyDef def = definitionOf(record);
  b2Body& body = *state_.world.CreateBody(&def);

  slotFor(state_.bodies, record.id) = {.body = &body,
                                       .id = record.id,
                                       .ccd = static_cast<std::uint8_t>(record.ccd),
                                       .canSleep = record.canSleep && state_.settings.sleepEnabled,
                                       .lockX = record.lockTranslation.x,
                                       .lockY = record.lockTranslation.y};

  for (const SolverCollider& collider : record.colliders) {
    addCollider(state_, body, collider, cornerScratch_);
  }
  if (def.type != b2_staticBody) {
    ++state_.movableCount;
    applyMass(body, record.mass, {0, 0});
    if (def.type == b2_dynamicBody && !record.sleeping) wake(state_, body);
    setVelocity(record.id, record.linearVelocity, record.angularVelocity);
  }
  contacts_.markEdited(body);
}

void Bodies::destroyBodies(std::span<const BodyId> ids) {
  const SkipMoveSearch skip(state_.world);
  for (const BodyId id : ids) {
    BodySlot& slot = state_.bodies[slotOf(id)];
    b2Body& body = *slot.body;
    const bool movable = body.GetType() != b2_staticBody;
    for (b2Fixture* piece = body.GetFixtureList(); piece != nullptr; piece = piece->GetNext()) {
      state_.colliders[slotOf(*piece)] = {};
    }
    state_.world.DestroyBody(&body);
    AwakeList::remove(state_, slotOf(id));
    EditedList::remove(state_, slotOf(id));
    if (movable) --state_.movableCount;
    slot = {};
  }
  contacts_.undoWakes();
}

Result<> Bodies::changeColliders(const ColliderChange& change) {
  if (Result<> room = checkRoom(state_, mostLeavesOf(change.added)); !room) return room;
  b2Body& body = bodyOf(change.body);
  const b2Vec2 velocity = body.GetLinearVelocity();
  if (!change.removed.empty()) removeColliders(body, change.removed);
  for (const SolverCollider& collider : change.added) {
    addCollider(state_, body, collider, cornerScratch_);
  }
  applyMass(body, change.mass, velocity);
  contacts_.markEdited(body);
  return {};
}

void Bodies::removeColliders(b2Body& body, std::span<const ColliderId> ids) {
  const SkipMoveSearch skip(state_.world);
  for (const ColliderId id : ids) {
    ColliderSlot& collider = state_.colliders[slotOf(id)];
    collider.forEachFixture([&body](b2Fixture& piece) { body.DestroyFixture(&piece); });
    collider = {};
  }
  contacts_.undoWakes();
}

// In Box2D 2.4.1, destroying a fixture resets the mass, and moving the centre shifts the velocity.
void Bodies::applyMass(b2Body& body, const MassProperties& mass, b2Vec2 velocity) {
  if (body.GetType() != b2_dynamicBody) return;
  setMass(body, mass.mass, toB2(mass.center), mass.moments.z);
  body.SetLinearVelocity(velocity);
  anchorLocks(state_, state_.bodies[slotOf(body)]);
}

bool Bodies::areFinite() const {
  return std::ranges::all_of(state_.awake, [this](std::uint32_t index) {
    const b2Body& body = *state_.bodies[index].body;
    return isWithin(body.GetWorldCenter(), kMaxPosition) &&
           isWithin(body.GetAngle(), kMaxPosition) &&
           isWithin(body.GetLinearVelocity(), kMaxMagnitude) &&
           isWithin(body.GetAngularVelocity(), kMaxMagnitude);
  });
}

void Bodies::publish(float dt, detail::Vector<BodyMotion>& moved) {
  bool anyReady = false;
  for (const std::uint32_t index : state_.awake) {
    BodySlot& slot = state_.bodies[index];
    b2Body& body = *slot.body;
    if (slot.lock != nullptr) enforceLocks(slot);
    if (std::abs(body.GetAngle()) > kMaxAngle) {
      body.SetTransform(b2Vec2(body.GetPosition()),
                        static_cast<float>(std::remainder(body.GetAngle(), kTurn)));
    }
    if (updateSleepTimer(state_.settings, slot, dt)) anyReady = true;
    moved.push_back(motionOf(slot));
  }
  if (anyReady) sleepRestingIslands(state_, dt, moved, islandScratch_);
}

void Bodies::setPose(BodyId id, const Pose& pose) {
  b2Body& body = bodyOf(id);
  body.SetTransform(toB2(pose.position), pose.rotation.angle());
  anchorLocks(state_, state_.bodies[slotOf(id)]);
  contacts_.markEdited(body);
}

void Bodies::setVelocity(BodyId id, Vec3 linear, Vec3 angular) {
  b2Body& body = bodyOf(id);
  const bool moves = linear != Vec3{} || angular.z != 0;
  if (moves && !state_.bodies[slotOf(id)].awake()) wake(state_, body);
  body.SetLinearVelocity(toB2(linear));
  body.SetAngularVelocity(angular.z);
}

void Bodies::applyForce(BodyId id, Vec3 force, Vec3 torque) {
  b2Body& body = bodyOf(id);
  body.ApplyForceToCenter(toB2(force), false);
  body.ApplyTorque(torque.z, false);
  state_.forcesApplied = true;
}

void Bodies::setSleeping(BodyId id, bool sleeping) {
  b2Body& body = bodyOf(id);
  if (sleeping) {
    putToSleep(state_, body);
    contacts_.markEdited(body);
  } else {
    wake(state_, body);
  }
}

SolverBodyState Bodies::readBody(BodyId id) const {
  const b2Body& body = bodyOf(id);
  return {.motion = motionOf(state_.bodies[slotOf(id)]),
          .mass = body.GetMass(),
          .centerOfMass = toVec3(body.GetWorldCenter()),
          .ccd = static_cast<CcdMode>(state_.bodies[slotOf(id)].ccd)};
}

void Bodies::setMassProperties(BodyId id, const MassProperties& mass) {
  b2Body& body = bodyOf(id);
  applyMass(body, mass, body.GetLinearVelocity());
}

void Bodies::setDamping(BodyId id, float linear, float angular) {
  bodyOf(id).SetLinearDamping(linear);
  bodyOf(id).SetAngularDamping(angular);
}

void Bodies::setGravityScale(BodyId id, float scale) { bodyOf(id).SetGravityScale(scale); }

void Bodies::setCcd(BodyId id, CcdMode mode, std::optional<float> /*predictionDistance*/) {
  state_.bodies[slotOf(id)].ccd = static_cast<std::uint8_t>(mode);
  bodyOf(id).SetBullet(mode == CcdMode::Swept);
}

void Bodies::setColliderMaterial(ColliderId collider, const SolverMaterial& /*material*/) {
  const ColliderSlot& slot = state_.colliders[slotOf(collider)];
  slot.forEachFixture([](b2Fixture& piece) { setFlag(piece, kSurfaceEveryStep); });
  contacts_.markEdited(slot.body());
}

void Bodies::setColliderFilter(ColliderId collider, bool /*sensor*/, Filter /*filter*/) {
  const ColliderSlot& slot = state_.colliders[slotOf(collider)];
  slot.forEachFixture([](b2Fixture& piece) { piece.Refilter(); });
  contacts_.markEdited(slot.body());
}

}  // namespace keel::box2d
