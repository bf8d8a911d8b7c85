// How the public classes reach a world. Every write goes through `perform`, so the rules on when a
// world may be written to, on reporting and on recording are stated once.
#pragma once

#include <type_traits>
#include <utility>

#include "core/world.hpp"
#include "keel/detail/handle.hpp"
#include "keel/world.hpp"
#include "replay/recorded.hpp"
#include "support/checker.hpp"
#include "world/operations.hpp"

namespace keel::detail {

/// A disposed world, which stands in for the missing one of a null handle or a moved-from world.
World& absentWorld();

struct HandleAccess {
  template <class IdType>
  static World& worldOf(const Handle<IdType>& handle) {
    return handle.world_ != nullptr ? *handle.world_ : absentWorld();
  }

  static World& worldOf(const PhysicsWorld& world) {
    return world.world_ ? *world.world_ : absentWorld();
  }

  template <class Public, class IdType>
  static Public make(World& world, IdType id) {
    Public handle;
    handle.world_ = &world;
    handle.id_ = id;
    return handle;
  }
};

template <class Owner>
World& worldOf(const Owner& owner) {
  return HandleAccess::worldOf(owner);
}

/// While one lives, on any thread, the game's code may read and query the world but not write to
/// it.
class ReadOnlyScope {
 public:
  explicit ReadOnlyScope(const World& world) : readers_(world.readers) { ++readers_; }
  ReadOnlyScope(const ReadOnlyScope&) = delete;
  ReadOnlyScope& operator=(const ReadOnlyScope&) = delete;
  ~ReadOnlyScope() { --readers_; }

 private:
  std::atomic<int>& readers_;
};

bool refuseStale(Checker& check, Field field, std::uint64_t serial);

/// The record behind an id that the game gave, or null after refusing it.
template <class Record>
const Record* require(const Table<Record>& table, decltype(Record::id) id, Checker& check,
                      Field field) {
  const Record* record = table.find(id);
  if (record == nullptr) refuseStale(check, field, serialOf(id));
  return record;
}

// These also make the body the subject of later messages.
const BodyRecord* requireBody(const World& world, BodyId id, Checker& check);
const ColliderRecord* requireCollider(const World& world, ColliderId id, Checker& check);

/// For a getter: the record, or null after reporting the stale id.
template <class Record>
const Record* lookUp(const World& world, const Table<Record>& table, decltype(Record::id) id,
                     const char* call, Field field) {
  if (const Record* record = table.find(id)) return record;
  Checker check(call);
  refuseStale(check, field, serialOf(id));
  if constexpr (std::is_same_v<Record, BodyRecord>) {
    world.diagnostics.report(check.error(), id);
  } else {
    world.diagnostics.report(check.error());
  }
  return nullptr;
}

/// Refuses a call that would leave the world with `count` of something, if that is too many.
bool checkRoom(std::size_t count, std::size_t most, const char* things, Checker& check);

/// Refuses `field`, whose value is `value`, unless the adapter has `declared` it.
bool checkDeclared(const World& world, bool declared, Field field, std::string_view value,
                   Checker& check);

/// For a call that reads from the solver, and that the adapter must have `declared`.
bool checkCanAsk(const World& world, bool declared, Checker& check);

/// `ifDisposed` is the code with which a disposed world refuses.
bool checkCanWrite(const World& world, Checker& check,
                   ErrorCode ifDisposed = ErrorCode::InvalidState);

/// Refuses from the world's own listeners and callbacks.
bool checkIdle(const World& world, Checker& check);

/// Sends the call's warnings and its error, if it has one.
Result<> conclude(World& world, const Checker& check);

/// Whether the solver hears of nothing but new bodies from it, while no body is asleep.
template <auto Operation>
inline constexpr bool kOnlyAdds = false;
template <>
inline constexpr bool kOnlyAdds<addBody> = true;
template <>
inline constexpr bool kOnlyAdds<addBodies> = true;
template <>
inline constexpr bool kOnlyAdds<addMaterial> = true;
template <>
inline constexpr bool kOnlyAdds<addField> = true;

/// Runs `Operation(world, check, args...)` on the world of a handle or a PhysicsWorld. An operation
/// refuses through `check` before it changes anything, and what it returns after that is ignored.
template <auto Operation, class Owner, class... Args>
auto perform(const Owner& owner, const char* call, const Args&... args) {
  World& world = worldOf(owner);
  Checker check(call, world.dimension);
  const bool allowed = checkCanWrite(
      world, check,
      std::is_same_v<Owner, PhysicsWorld> ? ErrorCode::InvalidState : ErrorCode::StaleHandle);
  if (allowed && (!kOnlyAdds<Operation> || world.state.sleepers > 0)) world.onlyAdded = false;
  const auto record = [&] {
    const bool tookEffect = allowed && (check.ok() || world.failure);
    if (world.recording != nullptr && tookEffect)
      Recorded<Operation>::write(*world.recording, args...);
  };
  using Value = decltype(Operation(world, check, args...));
  if constexpr (std::is_void_v<Value>) {
    if (allowed) Operation(world, check, args...);
    record();
    return conclude(world, check);
  } else {
    Value value = allowed ? Operation(world, check, args...) : Value{};
    record();
    const Result<> outcome = conclude(world, check);
    return outcome ? Result<Value>(std::move(value)) : Result<Value>(outcome.error());
  }
}

/// Turns the id that an operation made into a handle.
template <class Public, class IdType>
Result<Public> withHandle(const PhysicsWorld& world, const Result<IdType>& id) {
  if (!id) return id.error();
  return HandleAccess::make<Public>(worldOf(world), *id);
}

}  // namespace keel::detail
