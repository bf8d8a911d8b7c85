// Holds the nodes that a copy-on-write container has replaced, and reuses each once no copy of the
// container has it any more.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "support/sole_owner.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

template <class Node>
class Recycler {
 public:
  using Pointer = std::shared_ptr<Node>;

  /// Keeps `node` alive, at least until the next `reclaim`. `place` is where it was.
  void hold(Pointer node, std::size_t place) { held_.push_back({std::move(node), place}); }

  /// Points `node` at a copy of its own, and holds the old one unless that is `everlasting`.
  void replaceWithCopy(Pointer& node, std::size_t place, const Pointer& everlasting) {
    Pointer copy;
    if (spares_.empty()) {
      copy = makeShared<Node>(*node);
    } else {
      copy = std::move(spares_.back());
      spares_.pop_back();
      *copy = *node;
    }
    node.swap(copy);
    if (copy != everlasting) hold(std::move(copy), place);
  }

  /// Keeps the node as a spare, after `empty(Node&)`, if nothing else has it.
  template <class Empty>
  void keepIfFree(Pointer node, Empty&& empty) {
    constexpr std::size_t kMaxSpares = 256;
    if (!isSoleOwner(node) || spares_.size() >= kMaxSpares) return;
    empty(*node);
    spares_.push_back(std::move(node));
  }

  /// Turns the held nodes that every copy has released into spares. It lets go of one that
  /// `isBack(node, place)` in the container, and leaves one that is held for long to its holder.
  template <class IsBack, class Empty>
  void reclaim(IsBack&& isBack, Empty&& empty) {
    constexpr std::uint32_t kMaxAge = 256;
    if (held_.empty()) return;
    for (Held& old : held_) {
      if (isSoleOwner(old.node) || isBack(old.node.get(), old.place) || ++old.age > kMaxAge)
        keepIfFree(std::move(old.node), empty);
    }
    std::erase_if(held_, [](const Held& old) { return !old.node; });
  }

 private:
  struct Held {
    Pointer node;
    std::size_t place{};
    std::uint32_t age{};  // How many copies of the container this entry has outlived.
  };

  Vector<Held> held_;
  Vector<Pointer> spares_;
};

}  // namespace keel::detail
