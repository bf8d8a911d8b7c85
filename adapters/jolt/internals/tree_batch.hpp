// New bodies on their way into one tree of the broad phase.
//
// The batch is built into a subtree much as Jolt 5.5 does it, by splitting at the middle of the
// longest side. Jolt's own call fetches each body many times from all over memory, and writes each
// bound with a memory fence, which is slow for a whole level.
#pragma once

#include <cstddef>

#include "jolt/common/solver.hpp"
#include "keel/solver/memory.hpp"
#include "keel/solver/slots.hpp"

namespace keel::jolt {

class TreeBatch {
 public:
  /// Where a body was when it was added. A later move makes the tree worse, but never wrong.
  struct alignas(16) Entry {
    JPH::Float3 center;
    JPH::BodyID id;
  };

  bool empty() const { return entries_.empty(); }

  /// All of the bodies must belong in the same tree.
  void add(const JPH::Body& body) {
    Entry& entry = entries_.emplace_back();
    body.GetWorldSpaceBounds().GetCenter().StoreFloat3(&entry.center);
    entry.id = body.GetID();
  }

  /// Puts the bodies into the broad phase, without waking them, and empties the batch. Not safe
  /// during a query.
  void insertInto(JPH::PhysicsSystem& system);

  /// Makes room for a batch of this many bodies.
  void reserve(std::size_t count) { entries_.reserve(count); }

  /// Gives back the memory of an empty batch, if it was as large as a level.
  void trim() { releaseScratch(entries_); }

 private:
  detail::Vector<Entry> entries_;
};

}  // namespace keel::jolt
