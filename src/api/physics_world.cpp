// The calls that read a PhysicsWorld as a whole, or write to it. Its other calls are defined in the
// folder that does the work.
#include "core/perform.hpp"
#include "keel/world.hpp"
#include "world/operations.hpp"

namespace keel {

using namespace detail;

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

std::span<const ContactPoint> PhysicsWorld::contactPoints(ColliderRef a, ColliderRef b) const {
  const World& world = worldOf(*this);
  return world.events.pointsOf(lowerFirst(idIn(world, a), idIn(world, b)));
}

Subscription PhysicsWorld::subscribe(detail::Callback callback) {
  if (!disposed()) return world_->dispatcher.subscribe({}, std::move(callback));
  worldOf(*this).diagnostics.report({ErrorCode::InvalidState, "on: the world is disposed"});
  return {};
}

void PhysicsWorld::collectStayEvents(bool collect) {
  if (!disposed()) world_->pollsStays = collect;
}

void PhysicsWorld::report(const Diagnostic& diagnostic) const {
  worldOf(*this).diagnostics.send(diagnostic);
}

std::uint64_t PhysicsWorld::geometryRevision() const {
  return worldOf(*this).state.geometryRevision;
}

SolverAdapter::~SolverAdapter() = default;

}  // namespace keel
