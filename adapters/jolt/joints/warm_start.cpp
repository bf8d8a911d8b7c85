// Reads and writes a constraint's impulses, which Jolt exposes only through its saved state.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "../state/recorders.hpp"
#include "constraint.hpp"
#include "row_constraint.hpp"

namespace keel::jolt {
namespace {

std::size_t warmStartSize(const JPH::Constraint& constraint) {
  switch (constraint.GetSubType()) {
    case Kind::Distance: return 4;
    case Kind::Fixed: return 6;
    case Kind::Hinge:
    case Kind::Slider: return 7;
    default: return std::tuple_size_v<WarmStart>;
  }
}

// A constraint's own saved state: whether it is enabled, its warm start, and then its motors.
using SavedConstraint = std::array<std::byte, 128>;

SavedConstraint save(const JPH::Constraint& constraint) {
  SavedConstraint saved{};
  Tape<std::byte> tape(saved);
  constraint.SaveState(tape);
  return saved;
}

}  // namespace

WarmStart warmStartOf(const JPH::TwoBodyConstraint& constraint) {
  WarmStart warmStart{};
  std::memcpy(warmStart.data(), &save(constraint)[1], warmStartSize(constraint) * sizeof(float));
  return warmStart;
}

void setWarmStart(JPH::TwoBodyConstraint& constraint, const WarmStart& warmStart) {
  SavedConstraint saved = save(constraint);
  std::memcpy(&saved[1], warmStart.data(), warmStartSize(constraint) * sizeof(float));
  Tape<std::byte> tape(saved);
  constraint.RestoreState(tape);
}

void forgetImpulses(JPH::TwoBodyConstraint& constraint) {
  const bool hasDirection = constraint.GetSubType() == Kind::Distance;
  setWarmStart(constraint, hasDirection ? WarmStart{0, 0, 1, 0} : WarmStart{});
}

bool isSoundWarmStart(const JPH::TwoBodyConstraint& constraint, const WarmStart& warmStart,
                      float most) {
  const bool hasDirection = constraint.GetSubType() == Kind::Distance;
  const auto used = std::span(warmStart).first(warmStartSize(constraint));
  const auto isBounded = [most](float impulse) { return std::abs(impulse) <= most; };
  const auto isBlank = [](float unused) { return std::bit_cast<std::uint32_t>(unused) == 0; };
  constexpr float kUnitTolerance = 1e-2F;  // a length that is nearly too small for a float is rough
  return std::ranges::all_of(hasDirection ? used.first(1) : used, isBounded) &&
         std::ranges::all_of(std::span(warmStart).subspan(used.size()), isBlank) &&
         (!hasDirection || JPH::Vec3(used[1], used[2], used[3]).IsNormalized(kUnitTolerance));
}

void cancelStall(JPH::TwoBodyConstraint& constraint) {
  constexpr std::size_t kMotor = 0;  // in the warm start of both a hinge and a slider
  constexpr std::size_t kLimit = 6;
  WarmStart warmStart = warmStartOf(constraint);
  const auto cancel = [&warmStart](std::size_t motor, std::size_t limit, float sense) {
    const float push = warmStart[motor];
    const float pushBack = warmStart[limit] * sense;
    if (push * pushBack >= 0) return;
    const bool motorWins = std::abs(push) > std::abs(pushBack);
    warmStart[motor] = motorWins ? push + pushBack : 0;
    warmStart[limit] = motorWins ? 0 : (push + pushBack) * sense;
  };
  if (constraint.GetSubType() == RowConstraint::kKind) {
    cancel(kDriveRow, kDriveRow + 1, 1);
    cancel(kDriveRow, kDriveRow + 2, -1);
  } else {
    cancel(kMotor, kLimit, 1);
  }
  setWarmStart(constraint, warmStart);
}

}  // namespace keel::jolt
