// The adapter's part of a snapshot. Its bytes are little-endian, with no padding:
//
//   u32 kStateFormat
//   f32 the length of the last step
//   u32 count, and for every body that is not static, by slot: BodyPose, then BodyDynamics if awake
//   u32 count, and the id of each body edited since the last step, by slot
//   u32 count, and for every joint, by slot: JointState
//   the contacts, as saved_contacts.hpp lays them out
//
// A body's id here is Jolt's. In a state from an earlier release, the contacts may name bodies that
// have gone since the last step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "jolt/internals/checkpoint.hpp"
#include "jolt/internals/recorders.hpp"
#include "jolt/joints/joints.hpp"
#include "keel/solver/state_access.hpp"

namespace keel::jolt {

/// Format 1 has the same layout, but its bounded joints could be of Jolt's own classes.
inline constexpr std::uint32_t kStateFormat = 2;

struct JointState {
  JointId id;
  WarmStart warmStart;
  JointReaction reaction;

  /// The motor's last speed, of which the core keeps no record. 0 with no motor.
  float motorVelocity;
};

static_assert(sizeof(BodyPose) == 36 && sizeof(BodyDynamics) == 52 && sizeof(JointState) == 72);

inline BodyState readBodyState(ByteReader& reader) {
  const auto pose = reader.get<BodyPose>();
  return {pose, pose.awake != 0 ? reader.get<BodyDynamics>() : BodyDynamics{}};
}

class Rollback final : public SolverStateAccess {
 public:
  Rollback(Space& space, const Bodies& bodies, Joints& joints)
      : space_(space), bodies_(bodies), joints_(joints) {}

  void saveState(std::vector<std::byte>& bytes) override;
  Result<> checkState(std::span<const std::byte> bytes) override;
  void restoreState(std::span<const std::byte> bytes) override;

 private:
  Space& space_;
  const Bodies& bodies_;
  Joints& joints_;
};

}  // namespace keel::jolt
