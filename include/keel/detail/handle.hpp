// What every handle is made of. Nothing in keel::detail is part of the API.
#pragma once

#include <cstdint>

namespace keel {
class PhysicsWorld;
}

namespace keel::detail {

struct World;
struct HandleAccess;

/// Names a world without owning it. It follows the world's moves, and once the world is destroyed
/// or assigned over, it gives a disposed one.
class WorldRef {
 public:
  WorldRef() = default;
  explicit WorldRef(const PhysicsWorld& world);

  PhysicsWorld& operator*() const;
  PhysicsWorld* operator->() const { return &**this; }

  bool operator==(const WorldRef&) const = default;

 private:
  friend struct HandleAccess;

  std::uint64_t key_{};
};

/// A world and an id. Like a pointer it owns nothing, and its methods are const.
template <class IdType>
class Handle {
 public:
  IdType id() const { return id_; }
  operator IdType() const { return id_; }

  bool operator==(const Handle&) const = default;

 private:
  friend struct HandleAccess;

  // Found only by argument-dependent lookup, so that it is no part of a handle's own interface.
  friend WorldRef worldRefOf(const Handle& handle) { return handle.world_; }

  WorldRef world_{};
  IdType id_{};
};

}  // namespace keel::detail
