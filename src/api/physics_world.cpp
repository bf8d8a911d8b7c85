// PhysicsWorld: a thin front for the parts in src/world.
#include "core/access.hpp"
#include "keel/world.hpp"
#include "kinds/bodies/walks.hpp"
#include "snapshot/snapshots.hpp"
#include "snapshot/state_hash.hpp"
#include "step/step.hpp"
#include "world/cooking.hpp"
#include "world/game_code.hpp"
#include "world/lifetime.hpp"
#include "world/operations.hpp"

namespace keel {

using detail::HandleAccess;
using detail::perform;
using detail::withHandle;
using detail::worldOf;

namespace {

// Teardown may remove things blindly, even from a world that is already disposed.
template <auto Operation, class Ids>
auto remove(const PhysicsWorld& world, const char* call, const Ids& ids) {
  using Count = decltype(perform<Operation>(world, call, ids).value());
  if (world.disposed()) return Count{};

  // The game may pass a body's own list, which the removal frees before it is recorded.
  if constexpr (requires { ids.data(); }) {
    if (worldOf(world).recording != nullptr) {
      const auto removed = perform<Operation>(world, call, std::vector(ids.begin(), ids.end()));
      return removed ? *removed : Count{};
    }
  }
  const auto removed = perform<Operation>(world, call, ids);
  return removed ? *removed : Count{};
}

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
  return perform<detail::setGravity>(*this, "setGravity", gravity);
}

Result<> PhysicsWorld::shiftOrigin(Vec3 point) {
  return perform<detail::shiftOrigin>(*this, "shiftOrigin", point);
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

Result<Material> PhysicsWorld::addMaterial(const MaterialDesc& desc) {
  return withHandle<Material>(*this, perform<detail::addMaterial>(*this, "addMaterial", desc));
}

Result<RigidBody> PhysicsWorld::addBody(const BodyDesc& desc) {
  return withHandle<RigidBody>(*this, perform<detail::addBody>(*this, "addBody", desc));
}

Result<std::vector<BodyId>> PhysicsWorld::addBodies(std::span<const BodyDesc> descs) {
  return perform<detail::addBodies>(*this, "addBodies", descs);
}

Result<Collider> PhysicsWorld::addCollider(BodyId body, const ColliderDesc& desc) {
  return withHandle<Collider>(*this,
                              perform<detail::addCollider>(*this, "addCollider", body, desc));
}

Result<std::vector<ColliderId>> PhysicsWorld::addColliders(BodyId body,
                                                           std::span<const ColliderDesc> descs) {
  return perform<detail::addColliders>(*this, "addColliders", body, descs);
}

Result<Joint> PhysicsWorld::addJoint(const JointDesc& desc) {
  return withHandle<Joint>(*this, perform<detail::addJoint>(*this, "addJoint", desc));
}

Result<Character> PhysicsWorld::addCharacter(const CharacterDesc& desc) {
  return withHandle<Character>(*this, perform<detail::addCharacter>(*this, "addCharacter", desc));
}

Result<ForceField> PhysicsWorld::addField(const FieldDesc& desc) {
  return withHandle<ForceField>(*this, perform<detail::addField>(*this, "addField", desc));
}

bool PhysicsWorld::removeBody(BodyId body) {
  return remove<detail::removeBodies>(*this, "removeBody", std::span<const BodyId>(&body, 1)) > 0;
}

std::size_t PhysicsWorld::removeBodies(std::span<const BodyId> bodies) {
  return remove<detail::removeBodies>(*this, "removeBodies", bodies);
}

bool PhysicsWorld::removeCollider(ColliderId collider) {
  return remove<detail::removeColliders>(*this, "removeCollider",
                                         std::span<const ColliderId>(&collider, 1)) > 0;
}

std::size_t PhysicsWorld::removeColliders(std::span<const ColliderId> colliders) {
  return remove<detail::removeColliders>(*this, "removeColliders", colliders);
}

bool PhysicsWorld::removeMaterial(MaterialId material) {
  return remove<detail::removeMaterial>(*this, "removeMaterial", material);
}

bool PhysicsWorld::removeJoint(JointId joint) {
  return remove<detail::removeJoint>(*this, "removeJoint", joint);
}

bool PhysicsWorld::removeField(FieldId field) {
  return remove<detail::removeField>(*this, "removeField", field);
}

Result<> PhysicsWorld::registerFieldLaw(std::string_view name, FieldFunction law) {
  return detail::registerFieldLaw(worldOf(*this), name, std::move(law));
}

Result<> PhysicsWorld::setContactHook(ContactHook hook) {
  return detail::setContactHook(worldOf(*this), std::move(hook));
}

Joint PhysicsWorld::joint(JointId id) { return HandleAccess::make<Joint>(worldOf(*this), id); }

ForceField PhysicsWorld::field(FieldId id) {
  return HandleAccess::make<ForceField>(worldOf(*this), id);
}

Character PhysicsWorld::character(BodyId id) {
  return HandleAccess::make<Character>(worldOf(*this), id);
}

RigidBody PhysicsWorld::body(BodyId id) {
  return HandleAccess::make<RigidBody>(worldOf(*this), id);
}

Collider PhysicsWorld::collider(ColliderId id) {
  return HandleAccess::make<Collider>(worldOf(*this), id);
}

Material PhysicsWorld::material(MaterialId id) {
  return HandleAccess::make<Material>(worldOf(*this), id);
}

std::size_t PhysicsWorld::bodyCount() const { return worldOf(*this).state.bodies.size(); }
std::size_t PhysicsWorld::colliderCount() const { return worldOf(*this).state.colliders.size(); }
std::size_t PhysicsWorld::jointCount() const { return worldOf(*this).state.joints.size(); }
std::vector<JointId> PhysicsWorld::joints() const { return worldOf(*this).state.joints.ids(); }
std::vector<FieldId> PhysicsWorld::fields() const { return worldOf(*this).state.fields.ids(); }
std::vector<BodyId> PhysicsWorld::bodies() const { return worldOf(*this).state.bodies.ids(); }

std::vector<ColliderId> PhysicsWorld::colliders() const {
  return worldOf(*this).state.colliders.ids();
}

std::vector<MaterialId> PhysicsWorld::materials() const {
  return worldOf(*this).state.materials.ids();
}

std::vector<BodyId> PhysicsWorld::characters() const {
  std::vector<BodyId> bodies;
  worldOf(*this).state.characters.forEach(
      [&bodies](const detail::CharacterRecord& character) { bodies.push_back(character.body); });
  return bodies;
}

void PhysicsWorld::walkDynamicBodies(bool asleep, void* visitor, BodyVisitor call) {
  if (!disposed()) detail::walkDynamicBodies(*world_, asleep, visitor, call);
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
