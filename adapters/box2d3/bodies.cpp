#include "box2d3/bodies.hpp"

#include <algorithm>
#include <cmath>

#include "box2d3/internals/assertions.hpp"
#include "box2d3/locks.hpp"
#include "box2d3/manifold.hpp"
#include "box2d3/shapes.hpp"
#include "box2d3/surfaces.hpp"
#include "box2d3/tiles.hpp"

namespace keel::box2d3 {
namespace {

b2BodyType typeOf(const SolverBody& record) {
  if (record.type == BodyType::Static) return b2_staticBody;
  return record.type == BodyType::Dynamic ? b2_dynamicBody : b2_kinematicBody;
}

// Returns the `degree`th root of a number of at least 1, by bisection, since `std::pow` differs
// between platforms.
double rootOf(double number, int degree) {
  double low = 1;
  double high = 1 + (number - 1) / degree;
  while (high - low > 1e-15 * high && high - low > 1e-8 * (high - 1)) {
    const double middle = (low + high) / 2;
    double power = 1;
    for (int left = degree; left > 0 && power <= number; --left) power *= middle;
    (power > number ? high : low) = middle;
  }
  return high;
}

// This fills the motion in place. Copying one that has just been built stalls the processor.
void readMotion(const BodySlot& body, b2Transform at, BodyMotion& motion) {
  motion.body = body.id;
  motion.pose = toPose(at);
  motion.linearVelocity = toVec3(b2Body_GetLinearVelocity(body.body));
  motion.angularVelocity.z = b2Body_GetAngularVelocity(body.body);
}

}  // namespace

void Bodies::makeRoom(const Capacity& capacity) {
  planar::reserveEach(planar::movableBodiesOf(capacity), pendingForces_, appliedForces_);
}

void Bodies::shrinkToFit() { planar::shrinkEach(pendingForces_, appliedForces_); }

void Bodies::clear() {
  pendingForces_.clear();
  appliedForces_.clear();
  runaways_.clear();
}

Result<> Bodies::createBodies(std::span<const SolverBody> records) {
  const Tolerance tolerance;
  for (const SolverBody& record : records) create(record);
  return {};
}

void Bodies::create(const SolverBody& record) {
  const b2Transform at = toTransform(record.pose);
  b2BodyDef def = b2DefaultBodyDef();
  def.type = typeOf(record);
  def.position = at.p;
  def.rotation = at.q;
  def.gravityScale = record.gravityScale;
  def.isAwake = def.type == b2_dynamicBody && !record.sleeping;
  def.userData = toUserData(slotOf(record.id));

  const bool asleep = def.type != b2_staticBody && !def.isAwake;
  BodySlot& body = state_.bodies.make(slotOf(record.id));
  body = {.body = b2CreateBody(state_.world.id(), &def),
          .id = record.id,
          .type = def.type,
          .gravityScale = record.gravityScale,
          .canSleep = record.canSleep && state_.settings.sleepEnabled,
          .lockX = record.lockTranslation.x,
          .lockY = record.lockTranslation.y,
          .lockTurn = record.lockRotation.z,
          .asleep = asleep,
          .last = at,
          .pairsDropped = asleep};
  for (const SolverCollider& collider : record.colliders)
    addCollider(state_, slotOf(record.id), collider);
  if (def.type == b2_staticBody) return;

  ++state_.movableCount;
  if (def.type == b2_dynamicBody) {
    setMassProperties(body.id, record.mass);
    if (record.linearDamping > 0 || record.angularDamping > 0)
      setDamping(record.id, record.linearDamping, record.angularDamping);
    setCcd(record.id, record.ccd, {});
    sleep_.noteEdit(body);
  }
  setVelocity(record.id, record.linearVelocity, record.angularVelocity);
}

// Box2D searches its list of moved shapes from the front for each that it destroys, and fills the
// gap with the last. New bodies are in that list in order, so after the first of them, going
// backwards finds each at once.
void Bodies::destroyBodies(std::span<const BodyId> ids) {
  if (ids.empty()) return;
  destroy(ids.front());
  for (std::size_t i = ids.size() - 1; i > 0; --i) destroy(ids[i]);
}

void Bodies::destroy(BodyId id) {
  BodySlot& body = slot(id);
  sleep_.noteEditAround(body);
  forgetColliders(state_, body.body);
  b2DestroyBody(body.body);
  DampedList::remove(state_, slotOf(id));
  if (body.type != b2_staticBody) --state_.movableCount;
  body = {};
}

void Bodies::changeTiles(const SolverCollider& collider) {
  ColliderSlot& map = state_.colliders[slotOf(collider.id)];
  TileEdgeChanges changes;
  findTileEdgeChanges(map.shape.as<TileMap>(), *collider.shape.geometry.as<TileMap>(), changes);
  const TileShapes& shapes = state_.tileMaps.at(slotOf(collider.id));
  std::size_t last = SIZE_MAX;
  for (const std::uint32_t piece : changes.removed) {
    const std::size_t bucket = shapes.edges.bucketOf(piece);
    if (std::exchange(last, bucket) != bucket) sleep_.noteEditOfContacts(shapes.buckets[bucket]);
  }
  changeTileEdges(state_, map, changes);
  map.shape = collider.shape.geometry;
}

Result<> Bodies::changeColliders(const ColliderChange& change) {
  const Tolerance tolerance;
  if (change.onlyPointsDiffer && change.added.front().shape.geometry.type() == ShapeType::TileMap) {
    changeTiles(change.added.front());
    return {};
  }
  BodySlot& body = slot(change.body);
  if (!change.removed.empty()) sleep_.noteEditAround(body);
  if (!bendInPlace(state_, change)) {
    for (const ColliderId id : change.removed) removeCollider(state_, state_.colliders[slotOf(id)]);
    for (const SolverCollider& collider : change.added)
      addCollider(state_, slotOf(change.body), collider);
  }
  if (body.type == b2_dynamicBody) setMassProperties(body.id, change.mass);
  sleep_.noteEdit(body);
  return {};
}

void Bodies::beginStep(float dt) {
  if (std::exchange(state_.dt, dt) != dt) {
    for (const std::uint32_t index : state_.damped) applyDamping(state_.bodies[index]);
  }
  runaways_.beginStep();
  for (const PendingForce& applied : appliedForces_) {
    if (BodySlot* body = state_.bodies.findAt(applied.slot)) body->force = {};
  }
  for (const PendingForce& pending : pendingForces_) {
    state_.bodies[pending.slot].force += pending.force;
    apply(pending);
  }
  appliedForces_.swap(pendingForces_);
  pendingForces_.clear();
}

// Box2D damps in each sub-step. The rates set here add up to a division by `1 + damping * dt` over
// the whole step.
void Bodies::applyDamping(const BodySlot& body) const {
  const auto perSubStep = [dt = double{state_.dt}, count = state_.settings.iterations](float rate) {
    if (rate == 0 || dt == 0) return 0.0F;
    return static_cast<float>((rootOf(1 + rate * dt, count) - 1) * count / dt);
  };
  b2Body_SetLinearDamping(body.body, perSubStep(body.linearDamping));
  b2Body_SetAngularDamping(body.body, perSubStep(body.angularDamping));
}

void Bodies::publish(StepOutput& output) {
  detail::Vector<BodyMotion>& moved = output.moved;
  const b2BodyEvents events = b2World_GetBodyEvents(state_.world.id());
  for (const b2BodyMoveEvent& move : spanOf(events.moveEvents, events.moveCount)) {
    BodySlot& body = state_.bodies[toSlot(move.userData)];
    if (body.pairsDropped) contacts_.noteAwake(toSlot(move.userData));
    const bool locked = body.lock.index1 != 0;
    if (locked) enforceLocks(body);

    body.movedIndex = static_cast<std::uint32_t>(moved.size());
    if (!body.frozen) body.solvedDt = state_.dt;
    const b2Transform at = locked ? b2Body_GetTransform(body.body) : move.transform;
    readMotion(body, at, moved.emplace_back());
    if (runaways_.check(body, moved.back())) {
      readMotion(body, body.last, moved.back());
      if (body.type == b2_dynamicBody) output.putBack.push_back(body.id);
    } else {
      body.last = at;
    }
    sleep_.noteMotion(body, moved.back());
  }
}

void Bodies::setPose(BodyId id, const Pose& pose) {
  const Tolerance tolerance;
  BodySlot& body = slot(id);
  const b2Transform at = toTransform(pose);
  b2Body_SetTransform(body.body, at.p, at.q);
  state_.forEachTileBody(slotOf(id),
                         [&at](b2BodyId tiles) { b2Body_SetTransform(tiles, at.p, at.q); });
  body.last = at;
  anchorLocks(state_, body);
  sleep_.noteEdit(body);
}

void Bodies::setVelocity(BodyId id, Vec3 linear, Vec3 angular) {
  BodySlot& body = slot(id);
  if (body.asleep && (linear != Vec3{} || angular.z != 0)) Sleep::wake(body);
  body.givenVelocity = toB2(linear);
  body.givenSpin = angular.z;
  b2Body_SetLinearVelocity(body.body, toB2(linear));
  b2Body_SetAngularVelocity(body.body, angular.z);
}

void Bodies::applyForce(BodyId id, Vec3 force, Vec3 torque) {
  const b2BodyId body = slot(id).body;
  pendingForces_.push_back(
      {body, toSlot(b2Body_GetUserData(body)), toB2(force), fromSquareMetres(torque.z)});
}

// Box2D spreads a force over its sub-steps. With a force that is sampled once a step, an orbit
// would then gain energy. So a body in free flight takes it all at the start, as on other solvers,
// and its weight too, so that the two can balance. Contacts and joints need the even load.
void Bodies::apply(const PendingForce& pending) const {
  const b2BodyId body = pending.body;
  const auto rests = [this](const b2ContactData& contact) {
    const b2Vec2 apart = b2Body_GetLinearVelocity(b2Shape_GetBody(contact.shapeIdB)) -
                         b2Body_GetLinearVelocity(b2Shape_GetBody(contact.shapeIdA));
    return touches(contact.manifold) && std::abs(b2Dot(apart, contact.manifold.normal)) <
                                            fromMetres(state_.settings.bounceThreshold);
  };
  if (b2Body_GetJointCount(body) > 0 || std::ranges::any_of(state_.contactsOf(body), rests)) {
    b2Body_ApplyForceToCenter(body, pending.force, false);
    b2Body_ApplyTorque(body, pending.torque, false);
    return;
  }
  const b2Vec2 weight =
      b2Body_GetMass(body) * b2Body_GetGravityScale(body) * b2World_GetGravity(state_.world.id());
  b2Body_ApplyLinearImpulseToCenter(body, state_.dt * (pending.force + weight), false);
  b2Body_ApplyForceToCenter(body, -weight, false);
  b2Body_ApplyAngularImpulse(body, state_.dt * pending.torque, false);
}

void Bodies::setSleeping(BodyId id, bool sleeping) {
  if (sleeping) {
    sleep_.stop(slot(id));
  } else {
    Sleep::wake(slot(id));
  }
}

SolverBodyState Bodies::readBody(BodyId id) const {
  const BodySlot& body = slot(id);
  SolverBodyState held{.mass = body.mass.mass,
                       .centerOfMass = toVec3(b2Body_GetWorldCenterOfMass(body.body)),
                       .ccd = body.ccd};
  readMotion(body, b2Body_GetTransform(body.body), held.motion);
  held.motion.sleeping = body.asleep && body.type == b2_dynamicBody;
  return held;
}

void Bodies::setMassProperties(BodyId id, const MassProperties& mass) {
  BodySlot& body = slot(id);
  body.mass = {mass.mass, toB2(mass.center), fromSquareMetres(mass.moments.z)};
  applyMass(body);
  anchorLocks(state_, body);
  sleep_.noteEdit(body);  // the body's contacts keep copies of its mass and centre
}

void Bodies::setDamping(BodyId id, float linear, float angular) {
  BodySlot& body = slot(id);
  body.linearDamping = linear;
  body.angularDamping = angular;
  applyDamping(body);
  if (linear > 0 || angular > 0) {
    DampedList::add(state_, slotOf(id));
  } else {
    DampedList::remove(state_, slotOf(id));
  }
}

void Bodies::setGravityScale(BodyId id, float scale) {
  slot(id).gravityScale = scale;
  applyGravityScale(slot(id));
}

void Bodies::setCcd(BodyId id, CcdMode mode, std::optional<float> /*predictionDistance*/) {
  slot(id).ccd = mode;
}

void Bodies::setColliderMaterial(ColliderId collider, const SolverMaterial& material) {
  const Tolerance tolerance;
  const ColliderSlot& edited = state_.colliders[slotOf(collider)];
  const bool hollow = isHollow(edited.shape.type());
  const bool asks = hollow || material.needsResolve;
  const bool asked = hollow || b2Shape_ArePreSolveEventsEnabled(edited.firstPiece);
  if (edited.shape.type() == ShapeType::TileMap)
    state_.tileMaps.at(slotOf(collider)).material = toSurface(material);
  state_.forEachPiece(edited, [&](b2ShapeId shape) {
    b2Shape_SetSurfaceMaterial(shape, toSurface(material));
    b2Shape_EnablePreSolveEvents(shape, asks);
  });
  if (asked == asks) return;

  // A contact reads the pre-solve flag only when the contact is made.
  sleep_.noteEditAround(ownerOf(edited));
  renewContacts(state_, edited);
}

void Bodies::setColliderFilter(ColliderId collider, bool sensor, Filter filter) {
  const Tolerance tolerance;
  const ColliderSlot& edited = state_.colliders[slotOf(collider)];
  sleep_.noteEditAround(ownerOf(edited));
  setFilter(state_, edited, sensor, filter);
}

}  // namespace keel::box2d3
