// Box2D changes a body's mass, velocity and sleep as side effects of other calls. Each edit here
// puts back whatever the core did not ask to change.
#include "box2d/bodies.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "box2d/fixtures.hpp"
#include "box2d/internals/access.hpp"
#include "box2d/internals/bend.hpp"
#include "box2d/internals/contact_list.hpp"
#include "box2d/internals/leaves.hpp"
#include "box2d/internals/memory.hpp"
#include "box2d/internals/tile_fixtures.hpp"
#include "box2d/locks.hpp"
#include "box2d/sleep.hpp"
#include "kit/planar/slot_table.hpp"

namespace keel::box2d {
namespace {

// Box2D 2.4.1 never wraps an angle, and at 1e5 rad a slow spin is lost to rounding. Up to this
// angle, a float still resolves a microradian.
constexpr float kMaxAngle = 4 * kPi;

b2BodyType toBodyType(BodyType type) {
  if (type == BodyType::Static) return b2_staticBody;
  return type == BodyType::Dynamic ? b2_dynamicBody : b2_kinematicBody;
}

// A static body is not saved, so its bits must follow from its pose. A solve adds zero to its
// position and angle, which would turn -0 into 0.
b2Position placeOf(const Pose& pose, b2BodyType type) {
  const b2Position place{toB2(pose.position), pose.rotation.angle()};
  return type == b2_staticBody ? b2Position{place.c + b2Vec2(0, 0), place.a + 0.0F} : place;
}

b2BodyDef definitionOf(const SolverBody& record) {
  b2BodyDef def;
  def.type = toBodyType(record.type);
  const b2Position place = placeOf(record.pose, def.type);
  def.position = place.c;
  def.angle = place.a;
  def.linearDamping = record.linearDamping;
  def.angularDamping = record.angularDamping;
  def.gravityScale = record.gravityScale;
  def.fixedRotation = record.lockRotation.z;
  def.bullet = record.ccd == CcdMode::Swept;
  def.awake = false;
  def.userData.pointer = slotOf(record.id);
  return def;
}

std::size_t leafCount(const State& state) {
  return static_cast<std::size_t>(state.world.GetProxyCount());
}

Result<> checkRoom(const State& state, std::size_t moreLeaves) {
  if (leafCount(state) + moreLeaves <= kMostLeaves) return {};
  return Error{ErrorCode::LimitExceeded,
               "Box2D holds at most 8000000 pieces; a capsule is 3, an outline's segment 2, "
               "and a tile's edge 1"};
}

}  // namespace

void Bodies::makeRoom(const Capacity& capacity) {
  constexpr std::size_t kUsualCorners = 64;
  const std::size_t movable = planar::movableBodiesOf(capacity);
  state_.bodies.reserve(capacity.bodies);
  state_.colliders.reserve(capacity.colliders);
  state_.awake.reserve(movable);
  state_.edited.reserve(capacity.bodies);
  islandScratch_.reserve(movable);
  cornerScratch_.reserve(kUsualCorners);
  reserveLeaves(state_.world, capacity.colliders);
}

void Bodies::shrinkToFit() {
  state_.bodies.shrinkToFit();
  state_.colliders.shrinkToFit();
  planar::shrinkEach(state_.awake, state_.edited);
  planar::releaseEach(islandScratch_, cornerScratch_);
}

Result<> Bodies::createBodies(std::span<const SolverBody> records) {
  std::size_t leaves = 0;
  for (const SolverBody& record : records) leaves += mostLeavesOf(record.colliders);
  if (Result<> room = checkRoom(state_, leaves); !room) return room;

  // Loading a level leaves room in the tree for what is spawned in it.
  if (!records.empty() && records.back().type == BodyType::Static)
    reserveLeaves(state_.world, leafCount(state_) + leaves);
  for (const SolverBody& record : records) create(record);

  // A level that is loaded first has nothing to touch, and what comes later will find it.
  if (state_.movableCount == 0) forgetMoves(state_.world);
  return {};
}

void Bodies::create(const SolverBody& record) {
  const b2BodyDef def = definitionOf(record);
  b2Body& body = *state_.world.CreateBody(&def);

  state_.bodies.make(slotOf(record.id)) = {
      .body = &body,
      .id = record.id,
      .ccd = static_cast<std::uint8_t>(record.ccd),
      .canSleep = record.canSleep && state_.settings.sleepEnabled,
      .lockX = record.lockTranslation.x,
      .lockY = record.lockTranslation.y};

  for (const SolverCollider& collider : record.colliders) {
    addCollider(state_, body, collider, cornerScratch_);
  }
  if (def.type == b2_staticBody) {
    listAsStatic(state_, body);
  } else {
    ++state_.movableCount;
    applyMass(body, record.mass, {0, 0});
    if (def.type == b2_dynamicBody && !record.sleeping) wake(state_, body);
    setVelocity(record.id, record.linearVelocity, record.angularVelocity);
  }
  markEdited(state_, body);
}

void Bodies::destroyBodies(std::span<const BodyId> ids) {
  const SkipMoveSearch skip(state_.world);
  for (const BodyId id : ids) {
    BodySlot& slot = state_.bodies[slotOf(id)];
    b2Body& body = *slot.body;
    const bool movable = body.GetType() != b2_staticBody;
    for (b2Fixture* piece = body.GetFixtureList(); piece != nullptr; piece = piece->GetNext()) {
      destroyTileEdges(state_, slotOf(*piece));
      state_.colliders[slotOf(*piece)] = {};
    }
    activateContacts(state_, body);
    state_.world.DestroyBody(&body);
    AwakeList::remove(state_, slotOf(id));
    EditedList::remove(state_, slotOf(id));
    if (movable) --state_.movableCount;
    slot = {};
  }
  contacts_.undoWakes();
}

Result<> Bodies::changeTiles(const SolverCollider& collider) {
  ColliderSlot& slot = state_.colliders[slotOf(collider.id)];
  TileEdgeChanges changes;
  findTileEdgeChanges(slot.shape.as<TileMap>(), *collider.shape.geometry.as<TileMap>(), changes);
  if (Result<> room = checkRoom(state_, changes.added.size()); !room) return room;
  changeTileEdges(state_, slotOf(collider.id), changes);
  slot.shape = collider.shape.geometry;
  contacts_.undoWakes();
  markEdited(state_, slot.body());
  return {};
}

Result<> Bodies::changeColliders(const ColliderChange& change) {
  if (change.onlyPointsDiffer && change.added.front().shape.geometry.type() == ShapeType::TileMap)
    return changeTiles(change.added.front());
  if (bendInPlace(state_, change)) {
    contacts_.undoWakes();
    markEdited(state_, bodyOf(change.body));
    return {};
  }
  if (Result<> room = checkRoom(state_, mostLeavesOf(change.added)); !room) return room;
  b2Body& body = bodyOf(change.body);
  const b2Vec2 velocity = body.GetLinearVelocity();
  if (!change.removed.empty()) removeColliders(body, change.removed);
  for (const SolverCollider& collider : change.added) {
    addCollider(state_, body, collider, cornerScratch_);
  }
  applyMass(body, change.mass, velocity);
  markEdited(state_, body);
  return {};
}

void Bodies::removeColliders(b2Body& body, std::span<const ColliderId> ids) {
  std::size_t fixtures = 0;
  for (const ColliderId id : ids) {
    destroyTileEdges(state_, slotOf(id));
    fixtures += std::exchange(state_.colliders[slotOf(id)], {}).fixtureCount;
  }
  destroyOrphanedFixtures(state_, body, fixtures);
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
  const b2Position place = placeOf(pose, body.GetType());
  body.SetTransform(place.c, place.a);
  if (body.GetType() == b2_staticBody) refitStaticLeaves(body);
  refitTileEdges(state_, body);
  anchorLocks(state_, state_.bodies[slotOf(id)]);
  markEdited(state_, body);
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
}

void Bodies::setSleeping(BodyId id, bool sleeping) {
  b2Body& body = bodyOf(id);
  if (sleeping) {
    putToSleep(state_, body);
    markEdited(state_, body);
    putIdleBearersToSleep(state_, body);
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
  for (b2ContactEdge* edge = slot.body().GetContactList(); edge != nullptr; edge = edge->next) {
    b2Contact& contact = *edge->contact;
    if (slotOf(*contact.GetFixtureA()) == slotOf(collider) ||
        slotOf(*contact.GetFixtureB()) == slotOf(collider))
      askEveryStep(contact);
  }
  markEdited(state_, slot.body());
}

void Bodies::setColliderFilter(ColliderId collider, bool /*sensor*/, Filter /*filter*/) {
  const ColliderSlot& slot = state_.colliders[slotOf(collider)];
  slot.forEachFixture([](b2Fixture& piece) { piece.Refilter(); });
  if (slot.shape.type() == ShapeType::TileMap)
    state_.tileMaps.at(slotOf(collider)).forEach([](b2Fixture* edge) { edge->Refilter(); });
  markEdited(state_, slot.body());
}

}  // namespace keel::box2d
