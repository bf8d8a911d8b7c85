// The state that Jolt carries from one step to the next, as bytes.
//
// Restored into a system that holds the same bodies under the same ids, it continues bit for bit,
// whatever that system's capacities and thread count. Jolt saves no shapes or properties, and does
// not check the bytes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "solver.hpp"

namespace keel::jolt {

/// Jolt's own recorder is a string stream. This one is flat, and keeps its memory.
class Recording final : public JPH::StateRecorder {
 public:
  void clear() { size_ = 0; }
  void rewind() { cursor_ = 0; }
  std::span<const std::byte> bytes() const { return {buffer_.data(), size_}; }

  void WriteBytes(const void* data, std::size_t count) override;
  void ReadBytes(void* data, std::size_t count) override;
  bool IsEOF() const override { return cursor_ > size_; }
  bool IsFailed() const override { return cursor_ > size_; }

 private:
  std::vector<std::byte> buffer_;
  std::size_t size_{}, cursor_{};
};

/// The poses, velocities, forces and sleep state of some bodies.
class BodyStates {
 public:
  void clear();
  void add(const JPH::PhysicsSystem& system, const JPH::Body& body);
  void restore(JPH::PhysicsSystem& system);
  std::span<const JPH::BodyID> ids() const { return ids_; }

 private:
  std::vector<JPH::BodyID> ids_;
  Recording recording_;
};

/// It is saved in two parts because a step overwrites the first as it starts, and the second only
/// once it has found its contacts.
class Checkpoint {
 public:
  /// Gravity, and the length of the last step.
  void saveGlobals(const JPH::PhysicsSystem& system);

  /// The contacts, the state of `moving`, and which of `all` must not reuse their contacts.
  void saveObjects(const JPH::PhysicsSystem& system, std::span<const JPH::BodyID> moving,
                   std::span<JPH::Body* const> all);

  /// False if the system has no room for the contacts.
  bool restore(JPH::PhysicsSystem& system);

 private:
  Recording globals_, contacts_;
  BodyStates bodies_;
  std::vector<JPH::BodyID> edited_;
};

}  // namespace keel::jolt
