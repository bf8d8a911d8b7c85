#include "jolt/internals/warm_start.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "jolt/internals/recorders.hpp"
#include "kit/joints/rows.hpp"

namespace keel::jolt {
namespace {

/// The floats that a class of constraint saves first.
struct WarmStartLayout {
  std::size_t size{};
  std::size_t motor{};       ///< The index of the motor's impulse.
  std::size_t firstLimit{};  ///< The index of the limit's impulse, or 0 for a class with no motor.
  bool hasUpperLimit{};      ///< An upper limit follows it, with an impulse of the opposite sense.
};

WarmStartLayout layoutOf(const Constraint& constraint) {
  constexpr std::size_t kAll = std::tuple_size_v<WarmStart>;
  switch (constraint.kind) {
    case ConstraintKind::Fixed: return {6};
    case ConstraintKind::Hinge:
    case ConstraintKind::Slider: return {7, 0, 6};
    case ConstraintKind::Distance: return {4};
    case ConstraintKind::SwingTwist: return {kAll};
    case ConstraintKind::Rows: return {kAll, kit::kMotorRow, kit::kMotorRow + 1, true};
  }
  return {};
}

// A constraint's own saved state: whether it is enabled, its warm start, and then its motors.
using SavedConstraint = std::array<std::byte, 128>;

SavedConstraint save(const Constraint& constraint) {
  SavedConstraint saved{};
  SpanRecorder<std::byte> recorder(saved);
  constraint->SaveState(recorder);
  return saved;
}

}  // namespace

WarmStart warmStartOf(const Constraint& constraint) {
  WarmStart warmStart{};
  std::memcpy(warmStart.data(), &save(constraint)[1], layoutOf(constraint).size * sizeof(float));
  return warmStart;
}

void setWarmStart(const Constraint& constraint, const WarmStart& warmStart) {
  SavedConstraint saved = save(constraint);
  std::memcpy(&saved[1], warmStart.data(), layoutOf(constraint).size * sizeof(float));
  SpanRecorder<std::byte> recorder(saved);
  constraint->RestoreState(recorder);
}

void forgetImpulses(const Constraint& constraint) {
  const bool hasDirection = constraint.kind == ConstraintKind::Distance;
  setWarmStart(constraint, hasDirection ? WarmStart{0, 0, 1, 0} : WarmStart{});
}

bool isValidWarmStart(const Constraint& constraint, const WarmStart& warmStart, float most) {
  const bool hasDirection = constraint.kind == ConstraintKind::Distance;
  const auto used = std::span(warmStart).first(layoutOf(constraint).size);
  const auto isBounded = [most](float impulse) { return std::abs(impulse) <= most; };
  const auto isBlank = [](float unused) { return std::bit_cast<std::uint32_t>(unused) == 0; };
  constexpr float kUnitTolerance = 1e-2F;  // a length that is nearly too small for a float is rough
  return std::ranges::all_of(hasDirection ? used.first(1) : used, isBounded) &&
         std::ranges::all_of(std::span(warmStart).subspan(used.size()), isBlank) &&
         (!hasDirection || JPH::Vec3(used[1], used[2], used[3]).IsNormalized(kUnitTolerance));
}

void cancelStall(const Constraint& constraint) {
  const WarmStartLayout layout = layoutOf(constraint);
  WarmStart warmStart = warmStartOf(constraint);
  const auto cancel = [&warmStart](std::size_t motor, std::size_t limit, float sense) {
    const float push = warmStart[motor];
    const float pushBack = warmStart[limit] * sense;
    if (push * pushBack >= 0) return;
    const bool motorWins = std::abs(push) > std::abs(pushBack);
    warmStart[motor] = motorWins ? push + pushBack : 0;
    warmStart[limit] = motorWins ? 0 : (push + pushBack) * sense;
  };
  if (layout.firstLimit != 0) cancel(layout.motor, layout.firstLimit, 1);
  if (layout.hasUpperLimit) cancel(layout.motor, layout.firstLimit + 1, -1);
  setWarmStart(constraint, warmStart);
}

}  // namespace keel::jolt
