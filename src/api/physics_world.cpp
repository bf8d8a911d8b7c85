// The calls on a PhysicsWorld as a whole. Those on one kind of object are in that kind's folder.
#include "core/perform.hpp"
#include "keel/world.hpp"
#include "snapshot/snapshots.hpp"
#include "snapshot/state_hash.hpp"
#include "world/lifetime.hpp"
#include "world/operations.hpp"

namespace keel {

using namespace detail;

Result<PhysicsWorld> PhysicsWorld::create(std::unique_ptr<SolverAdapter> adapter,
                                          const WorldOptions& options) {
  Result<std::unique_ptr<World>> world = createWorld(std::move(adapter), options);
  if (!world) return world.error();
  return PhysicsWorld(*std::move(world));
}

PhysicsWorld::PhysicsWorld(std::unique_ptr<World> world) : world_(std::move(world)) {}

PhysicsWorld::PhysicsWorld(PhysicsWorld&& other) noexcept = default;

PhysicsWorld& PhysicsWorld::operator=(PhysicsWorld&& other) noexcept {
  if (this == &other) return *this;
  disposeWorld(worldOf(*this));
  world_ = std::move(other.world_);
  return *this;
}

PhysicsWorld::~PhysicsWorld() { disposeWorld(worldOf(*this)); }

void PhysicsWorld::dispose() {
  if (!disposed() && requireIdle(*world_, "dispose")) disposeWorld(*world_);
}

bool PhysicsWorld::disposed() const { return worldOf(*this).disposed; }

const WorldOptions& PhysicsWorld::options() const { return worldOf(*this).options; }
const SolverAdapter& PhysicsWorld::adapter() const { return *worldOf(*this).adapter; }
const Capabilities& PhysicsWorld::capabilities() const { return worldOf(*this).capabilities; }
bool PhysicsWorld::supportsJoints() const { return worldOf(*this).joints != nullptr; }
bool PhysicsWorld::supportsLiveProperties() const { return worldOf(*this).tuning != nullptr; }

Result<> PhysicsWorld::setGravity(Vec3 gravity) {
  return perform<WholeWorld>(*this, "setGravity", SetGravity{gravity});
}

Result<> PhysicsWorld::shiftOrigin(Vec3 point) {
  return perform<WholeWorld>(*this, "shiftOrigin", ShiftOrigin{point});
}

std::array<double, 3> PhysicsWorld::origin() const {
  const Origin& shift = worldOf(*this).state.origin;
  return {shift.x, shift.y, shift.z};
}

float PhysicsWorld::toSiLength(float length) const { return length * worldOf(*this).si.length; }
float PhysicsWorld::fromSiLength(float meters) const { return meters / worldOf(*this).si.length; }
float PhysicsWorld::toSiMass(float mass) const { return mass * worldOf(*this).si.mass; }
float PhysicsWorld::fromSiMass(float kilograms) const { return kilograms / worldOf(*this).si.mass; }

std::uint64_t PhysicsWorld::stepCount() const { return worldOf(*this).state.stepCount; }
double PhysicsWorld::time() const { return worldOf(*this).state.time; }
std::span<const MovedBody> PhysicsWorld::movedBodies() const { return worldOf(*this).moved; }

detail::EventRange PhysicsWorld::eventRange(detail::EventKind kind) const {
  return worldOf(*this).events.newest(kind);
}

std::span<const ContactPoint> PhysicsWorld::contactPoints(ColliderId a, ColliderId b) const {
  return worldOf(*this).events.pointsOf(lowerFirst(a, b));
}

Subscription PhysicsWorld::subscribe(detail::Callback callback) {
  if (!disposed()) return world_->dispatcher.subscribe({}, std::move(callback));
  worldOf(*this).diagnostics.report({ErrorCode::InvalidState, "on: the world is disposed"});
  return {};
}

void PhysicsWorld::collectStayEvents(bool collect) {
  if (!disposed()) world_->pollsStays = collect;
}

std::uint32_t PhysicsWorld::checksum() const { return checksumOf(worldOf(*this).state); }

void PhysicsWorld::report(const Diagnostic& diagnostic) const {
  worldOf(*this).diagnostics.send(diagnostic);
}

std::uint64_t PhysicsWorld::stateHash() const { return askStateHash(worldOf(*this)); }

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
