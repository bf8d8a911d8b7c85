// What every handle is made of. Nothing in keel::detail is part of the API.
#pragma once

namespace keel::detail {

struct World;
struct HandleAccess;

/// A world pointer and an id. Like a pointer it owns nothing, and its methods are const. It stays
/// usable when its PhysicsWorld is moved or disposed, but not once that is destroyed.
template <class IdType>
class Handle {
 public:
  IdType id() const { return id_; }
  operator IdType() const { return id_; }

  bool operator==(const Handle&) const = default;

 private:
  friend struct HandleAccess;

  World* world_{};
  IdType id_{};
};

}  // namespace keel::detail
