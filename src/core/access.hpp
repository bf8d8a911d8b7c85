// How the public classes reach a world, and the checks that calls on any kind of object share.
#pragma once

#include <type_traits>

#include "core/world.hpp"
#include "keel/detail/handle.hpp"
#include "keel/world.hpp"
#include "schema/tables/edits.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Returns a disposed world, which stands in for one that is destroyed, moved from or null.
World& absentWorld();

/// Set in an id that came from another world's handle. No world issues a serial so high.
inline constexpr std::uint64_t kForeignIdBit = std::uint64_t{1} << 63;

struct HandleAccess {
  static World& worldOf(WorldRef ref) {
    void* world = Anchor::find(ref.key_);
    return world != nullptr ? *static_cast<World*>(world) : absentWorld();
  }

  template <class IdType>
  static World& worldOf(const Handle<IdType>& handle) {
    return worldOf(handle.world_);
  }

  static World& worldOf(const PhysicsWorld& world) {
    return world.world_ ? *world.world_ : absentWorld();
  }

  static PhysicsWorld& absentOwner();

  template <class Tag>
  static bool isForeign(const World& world, IdOrHandle<Tag> ref) {
    return ref.world_.key_ != 0 && ref.world_.key_ != world.anchor.key() && ref;
  }

  template <class Public, class IdType>
  static Public make(World& world, IdType id) {
    Public handle;
    handle.world_.key_ = world.anchor.key();
    handle.id_ = id;
    return handle;
  }
};

template <class Owner>
World& worldOf(const Owner& owner) {
  return HandleAccess::worldOf(owner);
}

/// Returns the id that `ref` stands for in this world. For another world's handle that is an id
/// which names nothing, and which `require` refuses as such.
template <class Tag>
Id<Tag> idIn(const World& world, IdOrHandle<Tag> ref) {
  return Id<Tag>::fromBits(ref.bits() | (HandleAccess::isForeign(world, ref) ? kForeignIdBit : 0));
}

template <class Public, class Tag>
Public handleIn(const PhysicsWorld& owner, IdOrHandle<Tag> ref) {
  World& world = worldOf(owner);
  return HandleAccess::make<Public>(world, idIn(world, ref));
}

/// While a ReadOnlyScope exists, on any thread, the game's code may read and query the world but
/// not write to it.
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

/// Returns false after reporting that `ref` is another world's handle. A removal asks first, since
/// it passes over any other id that names nothing.
template <class Tag>
bool acceptForRemoval(const PhysicsWorld& owner, IdOrHandle<Tag> ref, const char* call,
                      Field field) {
  const World& world = worldOf(owner);
  if (world.disposed || !HandleAccess::isForeign(world, ref)) return true;
  Checker check(call);
  refuseStale(check, field, serialOf(idIn(world, ref)));
  world.diagnostics.report(check.error());
  return false;
}

/// Returns the record for an id that the game gave, or null after refusing the id.
template <class Record>
const Record* require(const Table<Record>& table, decltype(Record::id) id, Checker& check,
                      Field field) {
  const Record* record = table.find(id);
  if (record == nullptr) refuseStale(check, field, serialOf(id));
  return record;
}

// `requireBody` and `requireCollider` work as `require` does, and also make the body the subject of
// later messages.
const BodyRecord* requireBody(const World& world, BodyId id, Checker& check);
const ColliderRecord* requireCollider(const World& world, ColliderId id, Checker& check);

/// Returns the record for a getter, or null after reporting the stale id.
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

/// Refuses a field that is set, and whose row needs a feature that the adapter lacks.
template <Tabled Desc>
bool checkFeatures(const World& world, const Desc& desc, Checker& check) {
  forEachAuthored(desc, world.dimension, [&](const RowInfo& row) {
    if (row.needs)
      checkDeclared(world, world.capabilities.features.contains(*row.needs), row.key, "set", check);
  });
  return check.ok();
}

/// Checks that the solver can be queried now, and that the adapter has `declared` the query.
bool checkCanAsk(const World& world, bool declared, Checker& check);

/// Checks that the world may be written to now. `ifDisposed` is the code with which a disposed
/// world refuses. `character` is set if the write is a character's own call.
bool checkCanWrite(const World& world, Checker& check,
                   ErrorCode ifDisposed = ErrorCode::InvalidState, BodyId character = {});

/// Refuses a call that comes from the world's own listeners and callbacks.
bool checkIdle(const World& world, Checker& check);

/// `checkIdle`, for a call that returns no result, and so can only report its refusal.
bool requireIdle(World& world, const char* call);

/// Sends the call's warnings and its error, if it has one.
Result<> conclude(World& world, const Checker& check);

}  // namespace keel::detail
