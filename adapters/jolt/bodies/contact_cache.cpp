#include "jolt/bodies/contact_cache.hpp"

#include <algorithm>

#include "jolt/internals/resizing.hpp"
#include "jolt/internals/saved_contacts.hpp"

namespace keel::jolt {

void ContactCache::noteRemoved(JPH::BodyID id) {
  if (removed_.insert(id.GetIndex()))
    removedSequences_.make(id.GetIndex()) = id.GetSequenceNumber();
}

void ContactCache::forgetRemovals() {
  removed_.clear();
  hasRevived_ = false;
}

JPH::TempAllocator& ContactCache::beginStep() {
  if (hasRevived_) {
    stash();
    restore(stashed_);
  }
  forgetRemovals();
  return *scratch_;
}

void ContactCache::save(JPH::StateRecorder& recorder) const {
  system_.SaveState(recorder, JPH::EStateRecorderState::Contacts,
                    removed_.size() > 0 ? this : nullptr);
}

void ContactCache::stash() {
  VectorRecorder recorder(stashed_);
  save(recorder);
}

void ContactCache::restore(std::span<const std::byte> saved) {
  if (const ContactRoom needed = roomFor(roomForContacts(saved)); needed != room_) reset(needed);
  restoreContacts(system_, saved);
  forgetRemovals();
}

ContactRoom ContactCache::roomFor(ContactRoom wanted) const {
  const auto raise = [&](std::uint32_t ContactRoom::*field) {
    if (wanted.*field <= room_.*field) return room_.*field;
    return std::min(std::max(wanted.*field, 2 * room_.*field), kLastRoom.*field);
  };
  return {raise(&ContactRoom::pairs), raise(&ContactRoom::contacts)};
}

void ContactCache::reserve(ContactRoom wanted) {
  const ContactRoom larger = roomFor(wanted);
  if (larger == room_) return;
  stash();
  reset(larger);
  restore(stashed_);
}

void ContactCache::reset(ContactRoom room) {
  // Jolt 5.5 takes about 870 bytes in each step for every contact that it has room for, but touches
  // only those that it uses. Its plain allocator aborts when it runs short.
  constexpr std::size_t kFixedBytes = std::size_t{256} << 10;
  constexpr std::size_t kBytesPerContact = 960;
  constexpr std::uint32_t kMostBytes = 1U << 30;
  if (room.contacts != room_.contacts) {
    scratch_.reset();
    scratch_ = std::make_unique<JPH::TempAllocatorImplWithMallocFallback>(
        capped(kFixedBytes + kBytesPerContact * room.contacts, kMostBytes));
  }
  resetContacts(system_, room);
  room_ = room;
}

void ContactCache::makeRoom(ContactRoom wanted, std::uint32_t bodies) {
  reserve(wanted);
  stashed_.reserve(savedSizeOf(wanted));
  removed_.reserve(bodies);
  removedSequences_.reserve(bodies);
}

void ContactCache::shrinkToFit() {
  stash();
  reset(kFirstRoom);
  restore(stashed_);
  release(stashed_, removed_, removedSequences_);
}

}  // namespace keel::jolt
