#include "core/access.hpp"

#include "core/inert_adapter.hpp"

namespace keel::detail {
namespace {

bool checkSolverUsable(const World& world, Checker& check, ErrorCode ifDisposed) {
  if (world.disposed) {
    return check.refuse(ifDisposed, {}, "{}",
                        &world == &absentWorld()
                            ? "the handle is null, or the world was destroyed or moved from"
                            : "the world is disposed");
  }
  if (world.failure) {
    return check.refuse(ErrorCode::SolverFailed, {}, "the solver failed earlier: {}",
                        world.failure->message);
  }
  if (world.activity == Activity::Solving) {
    return check.refuse(ErrorCode::InvalidState, {},
                        "it cannot be called from a contact hook or a field's law");
  }
  return true;
}

}  // namespace

World& absentWorld() {
  // Never destroyed, because handles and worlds with static storage may outlive it. So it is
  // not from the game's allocator either.
  static World* const world = [] {
    auto* absent = ::new World;
    absent->adapter = std::make_unique<InertAdapter>();
    absent->disposed = true;
    return absent;
  }();
  return *world;
}

PhysicsWorld& HandleAccess::absentOwner() {
  static auto* const owner = new PhysicsWorld(nullptr);
  return *owner;
}

WorldRef::WorldRef(const PhysicsWorld& world) : key_(worldOf(world).anchor.key()) {}

PhysicsWorld& WorldRef::operator*() const {
  PhysicsWorld* owner = worldOf(*this).owner;
  return owner != nullptr ? *owner : HandleAccess::absentOwner();
}

bool refuseStale(Checker& check, Field field, std::uint64_t serial) {
  if (serial >= kForeignIdBit >> kSlotBits) {
    return check.refuse(ErrorCode::StaleHandle, field,
                        "is another world's handle; it must be this world's, or an id");
  }
  if (serial == 0) {
    return check.refuse(ErrorCode::StaleHandle, field, "is null; it must name one that exists");
  }
  return check.refuse(
      ErrorCode::StaleHandle, field,
      "is #{}, which was removed or is another world's; it must name one that exists", serial);
}

const BodyRecord* requireBody(const World& world, BodyId id, Checker& check) {
  check.about({}, id);
  const BodyRecord* body = require(world.state.bodies, id, check, "body");
  if (body != nullptr) check.about(body->label(), id);
  return body;
}

const ColliderRecord* requireCollider(const World& world, ColliderId id, Checker& check) {
  const ColliderRecord* collider = require(world.state.colliders, id, check, "collider");
  if (collider != nullptr) check.about(world.state.bodies[collider->body].label(), collider->body);
  return collider;
}

bool checkRoom(std::size_t count, std::size_t most, const char* things, Checker& check) {
  return count <= most ||
         check.refuse(ErrorCode::LimitExceeded, {}, "the world would have {} {}; it can hold {}",
                      count, things, most);
}

bool checkDeclared(const World& world, bool declared, Field field, std::string_view value,
                   Checker& check) {
  return declared ||
         check.refuse(ErrorCode::Unsupported, field, "is {}, which the {} adapter does not support",
                      value, world.adapter->name());
}

bool checkCanAsk(const World& world, bool declared, Checker& check) {
  return checkSolverUsable(world, check, ErrorCode::InvalidState) &&
         (declared || check.refuse(ErrorCode::Unsupported, {}, "the {} adapter does not support it",
                                   world.adapter->name()));
}

bool checkCanWrite(const World& world, Checker& check, ErrorCode ifDisposed, BodyId character) {
  if (!checkSolverUsable(world, check, ifDisposed)) return false;
  if (world.rehearsed && character != world.rehearsed) {
    return check.refuse(ErrorCode::InvalidState, {},
                        "only the character's own calls may write during Character::replay");
  }
  return (!world.diagnostics.inSink() && world.readers == 0) ||
         check.refuse(ErrorCode::InvalidState, {},
                      "the world cannot change from onDiagnostic, a query's predicate or a sink");
}

bool checkIdle(const World& world, Checker& check) {
  return (world.activity == Activity::Idle && !world.diagnostics.inSink() && world.readers == 0) ||
         check.refuse(ErrorCode::InvalidState, {},
                      "it cannot be called from this world's own listener or callback");
}

bool requireIdle(World& world, const char* call) {
  Checker check(call);
  checkIdle(world, check);
  return conclude(world, check).ok();
}

Result<> conclude(World& world, const Checker& check) {
  if (world.activity != Activity::Solving) world.diagnostics.flush();
  if (check.ok()) return {};
  world.diagnostics.report(check.error(), check.body());
  return check.error();
}

}  // namespace keel::detail
