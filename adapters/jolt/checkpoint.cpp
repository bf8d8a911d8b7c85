#include "checkpoint.hpp"

#include <cstring>

namespace keel::jolt {

void Recording::WriteBytes(const void* data, std::size_t count) {
  if (size_ + count > buffer_.size()) buffer_.resize(2 * (size_ + count));
  std::memcpy(buffer_.data() + size_, data, count);
  size_ += count;
}

void Recording::ReadBytes(void* data, std::size_t count) {
  if (cursor_ + count <= size_) {
    std::memcpy(data, buffer_.data() + cursor_, count);
  } else {
    std::memset(data, 0, count);
  }
  cursor_ += count;
}

void BodyStates::clear() {
  ids_.clear();
  recording_.clear();
}

void BodyStates::add(const JPH::PhysicsSystem& system, const JPH::Body& body) {
  ids_.push_back(body.GetID());
  system.SaveBodyState(body, recording_);
}

void BodyStates::restore(JPH::PhysicsSystem& system) {
  recording_.rewind();
  for (const JPH::BodyID id : ids_) {
    system.RestoreBodyState(*system.GetBodyLockInterfaceNoLock().TryGetBody(id), recording_);
  }
}

void Checkpoint::saveGlobals(const JPH::PhysicsSystem& system) {
  globals_.clear();
  system.SaveState(globals_, JPH::EStateRecorderState::Global);
}

void Checkpoint::saveObjects(const JPH::PhysicsSystem& system, std::span<const JPH::BodyID> moving,
                             std::span<JPH::Body* const> all) {
  contacts_.clear();
  system.SaveState(contacts_, JPH::EStateRecorderState::Contacts);

  bodies_.clear();
  for (const JPH::BodyID id : moving) {
    bodies_.add(system, *system.GetBodyLockInterfaceNoLock().TryGetBody(id));
  }

  // Jolt 5.5 leaves this flag out of a body's state, though it decides the next step's contacts.
  edited_.clear();
  for (const JPH::Body* body : all) {
    if (body->IsCollisionCacheInvalid()) edited_.push_back(body->GetID());
  }
}

bool Checkpoint::restore(JPH::PhysicsSystem& system) {
  bodies_.restore(system);
  for (const JPH::BodyID id : edited_) system.GetBodyInterfaceNoLock().InvalidateContactCache(id);

  globals_.rewind();
  contacts_.rewind();
  return system.RestoreState(globals_) && system.RestoreState(contacts_);
}

}  // namespace keel::jolt
