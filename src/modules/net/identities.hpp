// Names for bodies and colliders that survive being simulated again.
//
// Ids follow the order of creation, so a spawn gets another when a rollback puts someone else's
// before it. Each spawn therefore gets an identity, which passes to the spawn that is most like it
// in the new simulation. What was there in frame 0 has its id for an identity.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "keel/world.hpp"

namespace keel::net::detail {

/// The newest ids that had been seen when a frame began.
struct NewestIds {
  BodyId body{};
  ColliderId collider{};
};

/// The identity of every object that came and went within one frame, and so was never scanned.
inline constexpr std::uint64_t kFleeting = std::uint64_t{1} << 63;

template <class AnId>
class IdentityMap {
 public:
  /// Returns 0 for an object that was never added.
  std::uint64_t find(AnId id) const {
    const auto found = std::ranges::lower_bound(recent_, id, {}, &Entry::id);
    if (found != recent_.end() && found->id == id) return found->identity;
    return slotOf(id) < settled_.size() && settled_[slotOf(id)].id == id
               ? settled_[slotOf(id)].identity
               : 0;
  }

  void add(AnId id, std::uint64_t identity, std::uint64_t frame) {
    recent_.insert(std::ranges::lower_bound(recent_, id, {}, &Entry::id), {id, identity, frame});
  }

  void forgetFrom(std::uint64_t frame) {
    std::erase_if(recent_, [frame](const Entry& entry) { return entry.frame >= frame; });
  }

  /// Each entry replaces that of the last object in its slot, which no event will name again.
  void settleBefore(std::uint64_t frame) {
    std::erase_if(recent_, [&](const Entry& entry) {
      if (entry.frame >= frame) return false;
      if (entry.identity == kFleeting) return true;
      if (slotOf(entry.id) >= settled_.size())
        settled_.resize(2 * std::size_t{slotOf(entry.id)} + 1);
      settled_[slotOf(entry.id)] = entry;
      return true;
    });
  }

 private:
  struct Entry {
    AnId id{};
    std::uint64_t identity{}, frame{};
  };

  std::vector<Entry> recent_;   // in ascending id
  std::vector<Entry> settled_;  // by slot
};

class Identities {
 public:
  Identities(const PhysicsWorld& world, std::uint64_t tolerance)
      : world_(world), tolerance_(tolerance) {}

  /// Forgets every spawn, and takes all that the world has now for the level.
  void reset(std::uint64_t frame);

  /// Notes the objects that were made since the last call.
  void scan();

  /// Gives identities to all of the present frame's objects. Call it once, before `endFrame`.
  void nameSpawns();
  void endFrame();

  void rollBack(std::uint64_t frame, NewestIds newest);

  /// `reached` is the first frame that has never been simulated.
  void settle(std::uint64_t confirmed, std::uint64_t reached);

  NewestIds newest() const { return newest_; }

  // These two are for the keys of the present frame's events.
  std::uint64_t of(BodyId id);
  std::uint64_t of(ColliderId id);

  /// Returns the id's bits for a body that has no identity of its own.
  std::uint64_t known(BodyId id) const;

 private:
  struct Spawn {
    BodyId id{};
    std::uint64_t identity{}, frame{}, userData{};
    BodyType type{};
    std::size_t colliders{};
    Vec3 position{}, velocity{};
  };

  struct NewCollider {
    ColliderId id{};
    BodyId body{};
    std::uint64_t place{};  // among that body's colliders
  };

  Vec3 birthplaceOf(const RigidBodyView& body) const;
  float unlikeness(const Spawn& fresh, const Spawn& undone) const;
  void match(std::span<Spawn> fresh);

  template <class AnId>
  std::uint64_t lookUp(IdentityMap<AnId>& map, AnId id, AnId newestBefore);

  const PhysicsWorld& world_;
  std::uint64_t tolerance_;
  std::uint64_t frame_{}, lastIdentity_{kFleeting};
  NewestIds newest_, beforeFrame_;
  IdentityMap<BodyId> bodies_;
  IdentityMap<ColliderId> colliders_;
  std::vector<Spawn> unnamed_;
  std::vector<NewCollider> unnamedColliders_;
  std::vector<Spawn> spawns_;     // those that a rollback could undo
  std::vector<Spawn> unmatched_;  // those that one has undone, and that may yet come again
  std::vector<BodyId> newBodies_;
  std::vector<ColliderId> newColliders_;
};

}  // namespace keel::net::detail
