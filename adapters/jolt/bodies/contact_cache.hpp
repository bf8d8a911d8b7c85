// The contacts that Jolt keeps from one step to the next, and the room that a step has for them.
//
// Jolt keeps a removed body's contacts until the next step, and would warm start a new body of the
// same id from them. Here they count as gone at once. So a save leaves them out, and their memory
// can be given back, without either changing what the next step does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "jolt/common/capacity.hpp"
#include "jolt/common/solver.hpp"
#include "keel/solver/memory.hpp"
#include "kit/support/slot_pages.hpp"
#include "kit/support/slot_set.hpp"

namespace keel::jolt {

class ContactCache final : private JPH::StateRecorderFilter {
 public:
  explicit ContactCache(JPH::PhysicsSystem& system) : system_(system) {}

  void noteRemoved(JPH::BodyID id);
  void noteAdded(JPH::BodyID id) { hasRevived_ = hasRevived_ || wasRemoved(id); }

  /// Drops what the step must not find, and returns the allocator for its temporary memory.
  JPH::TempAllocator& beginStep();

  /// Writes the contacts, as saved_contacts.hpp lays them out.
  void save(JPH::StateRecorder& recorder) const;

  /// Replaces the contacts, and first makes room for them if need be.
  void restore(std::span<const std::byte> saved);

  ContactRoom room() const { return room_; }

  /// The present room, raised to hold `wanted` as far as Jolt allows. What is raised at least
  /// doubles.
  ContactRoom roomFor(ContactRoom wanted) const;

  /// Raises the room to `roomFor(wanted)`, and keeps the contacts. It costs time only for those.
  void reserve(ContactRoom wanted);

  /// Sets the room, and loses the contacts.
  void reset(ContactRoom room);

  void makeRoom(ContactRoom wanted, std::uint32_t bodies);
  void shrinkToFit();

 private:
  bool wasRemoved(JPH::BodyID id) const {
    return removed_.contains(id.GetIndex()) &&
           removedSequences_[id.GetIndex()] == id.GetSequenceNumber();
  }
  void stash();
  void forgetRemovals();

  bool ShouldSaveContact(const JPH::BodyID& a, const JPH::BodyID& b) const override {
    return !wasRemoved(a) && !wasRemoved(b);
  }

  JPH::PhysicsSystem& system_;
  ContactRoom room_{};
  std::unique_ptr<JPH::TempAllocator> scratch_;
  detail::Vector<std::byte> stashed_;  ///< The contacts, while the cache is being replaced.

  /// The slots that have lost a body since the last step. Only the first to go from each can have
  /// contacts, and `removedSequences_` has the rest of that one's id.
  kit::SlotSet removed_;
  kit::SlotPages<std::uint8_t> removedSequences_;
  bool hasRevived_{};  ///< One of those ids is in use again.
};

}  // namespace keel::jolt
