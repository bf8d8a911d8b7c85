// The calls on a PhysicsWorld as a whole. Those on one kind of object are in that kind's folder.
#include "core/perform.hpp"
#include "keel/world.hpp"
#include "snapshot/snapshots.hpp"
#include "snapshot/state_hash.hpp"
#include "step/step.hpp"
#include "world/cooking.hpp"
#include "world/game_code.hpp"
#include "world/lifetime.hpp"
#include "world/operations.hpp"

namespace keel {

using detail::WholeWorld;
using detail::worldOf;

namespace {

bool isIdle(detail::World& world, const char* call) {
  detail::Checker check(call);
  detail::checkIdle(world, check);
  return detail::conclude(world, check).ok();
}

}  // namespace

Result<PhysicsWorld> PhysicsWorld::create(std::unique_ptr<SolverAdapter> adapter,
                                          const WorldOptions& options) {
  Result<std::unique_ptr<detail::World>> world = detail::createWorld(std::move(adapter), options);
  if (!world) return world.error();
  return PhysicsWorld(*std::move(world));
}

PhysicsWorld::PhysicsWorld(std::unique_ptr<detail::World> world) : world_(std::move(world)) {}

PhysicsWorld::PhysicsWorld(PhysicsWorld&& other) noexcept = default;

PhysicsWorld& PhysicsWorld::operator=(PhysicsWorld&& other) noexcept {
  if (this == &other) return *this;
  detail::disposeWorld(worldOf(*this));
  world_ = std::move(other.world_);
  return *this;
}

PhysicsWorld::~PhysicsWorld() { detail::disposeWorld(worldOf(*this)); }

void PhysicsWorld::dispose() {
  if (!disposed() && isIdle(*world_, "dispose")) detail::disposeWorld(*world_);
}

bool PhysicsWorld::disposed() const { return worldOf(*this).disposed; }

const WorldOptions& PhysicsWorld::options() const { return worldOf(*this).options; }
const SolverAdapter& PhysicsWorld::adapter() const { return *worldOf(*this).adapter; }
const Capabilities& PhysicsWorld::capabilities() const { return worldOf(*this).capabilities; }
bool PhysicsWorld::supportsJoints() const { return worldOf(*this).joints != nullptr; }
bool PhysicsWorld::supportsLiveProperties() const { return worldOf(*this).tuning != nullptr; }

Result<> PhysicsWorld::setGravity(Vec3 gravity) {
  return perform<WholeWorld>(*this, "setGravity", detail::SetGravity{gravity});
}

Result<> PhysicsWorld::shiftOrigin(Vec3 point) {
  return perform<WholeWorld>(*this, "shiftOrigin", detail::ShiftOrigin{point});
}

std::array<double, 3> PhysicsWorld::origin() const {
  const detail::Origin& shift = worldOf(*this).state.origin;
  return {shift.x, shift.y, shift.z};
}

Result<> PhysicsWorld::cookShape(const Shape& shape, Vec3 scale) const {
  return detail::cookShape(worldOf(*this), shape, scale);
}

float PhysicsWorld::toSiLength(float length) const { return length * worldOf(*this).si.length; }
float PhysicsWorld::fromSiLength(float meters) const { return meters / worldOf(*this).si.length; }
float PhysicsWorld::toSiMass(float mass) const { return mass * worldOf(*this).si.mass; }
float PhysicsWorld::fromSiMass(float kilograms) const { return kilograms / worldOf(*this).si.mass; }

Result<> PhysicsWorld::registerFieldLaw(std::string_view name, FieldFunction law) {
  return detail::registerFieldLaw(worldOf(*this), name, std::move(law));
}

Result<> PhysicsWorld::setContactHook(ContactHook hook) {
  return detail::setContactHook(worldOf(*this), std::move(hook));
}

Result<> PhysicsWorld::step(float dt) { return detail::step(worldOf(*this), dt); }
std::uint64_t PhysicsWorld::stepCount() const { return worldOf(*this).state.stepCount; }
double PhysicsWorld::time() const { return worldOf(*this).state.time; }
std::span<const MovedBody> PhysicsWorld::movedBodies() const { return worldOf(*this).moved; }

detail::EventRange PhysicsWorld::eventRange(detail::EventKind kind) const {
  return worldOf(*this).events.newest(kind);
}

std::span<const ContactPoint> PhysicsWorld::contactPoints(ColliderId a, ColliderId b) const {
  return worldOf(*this).events.pointsOf(detail::lowerFirst(a, b));
}

Subscription PhysicsWorld::subscribe(detail::Callback callback) {
  if (!disposed()) return world_->dispatcher.subscribe({}, std::move(callback));
  worldOf(*this).diagnostics.report({ErrorCode::InvalidState, "on: the world is disposed"});
  return {};
}

void PhysicsWorld::collectStayEvents(bool collect) {
  if (!disposed()) world_->pollsStays = collect;
}

void PhysicsWorld::dispatchEvents() {
  if (!disposed() && isIdle(*world_, "dispatchEvents")) detail::dispatchEvents(*world_);
}

std::uint32_t PhysicsWorld::checksum() const { return detail::checksumOf(worldOf(*this).state); }

void PhysicsWorld::report(const Diagnostic& diagnostic) const {
  worldOf(*this).diagnostics.send(diagnostic);
}

std::uint64_t PhysicsWorld::stateHash() const { return detail::askStateHash(worldOf(*this)); }

std::uint64_t PhysicsWorld::geometryRevision() const {
  return worldOf(*this).state.geometryRevision;
}

Result<Snapshot> PhysicsWorld::createSnapshot() const {
  Snapshot snapshot;
  const Result<> captured = detail::captureSnapshot(worldOf(*this), snapshot, "createSnapshot");
  if (!captured) return captured.error();
  return snapshot;
}

Result<> PhysicsWorld::captureSnapshot(Snapshot& reused) const {
  return detail::captureSnapshot(worldOf(*this), reused, "captureSnapshot");
}

Result<RestoreReport> PhysicsWorld::restoreSnapshot(const Snapshot& snapshot,
                                                    const RestoreOptions& options) {
  return detail::restoreSnapshot(worldOf(*this), snapshot, options);
}

SolverAdapter::~SolverAdapter() = default;

}  // namespace keel
