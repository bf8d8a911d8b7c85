#include "jolt/internals/warm_start.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "jolt/internals/recorders.hpp"

namespace keel::jolt {
namespace {

// Returns how many floats of a warm start the class of constraint saves.
std::size_t sizeOf(const Constraint& constraint) {
  switch (constraint.kind) {
    case ConstraintKind::Fixed: return 6;
    case ConstraintKind::Hinge:
    case ConstraintKind::Slider: return 7;
    case ConstraintKind::Distance: return 4;
    case ConstraintKind::SwingTwist:
    case ConstraintKind::Rows: break;
  }
  return std::tuple_size_v<WarmStart>;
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
  std::memcpy(warmStart.data(), &save(constraint)[1], sizeOf(constraint) * sizeof(float));
  return warmStart;
}

void setWarmStart(const Constraint& constraint, const WarmStart& warmStart) {
  SavedConstraint saved = save(constraint);
  std::memcpy(&saved[1], warmStart.data(), sizeOf(constraint) * sizeof(float));
  SpanRecorder<std::byte> recorder(saved);
  constraint->RestoreState(recorder);
}

void forgetImpulses(const Constraint& constraint) {
  const bool hasDirection = constraint.kind == ConstraintKind::Distance;
  setWarmStart(constraint, hasDirection ? WarmStart{0, 0, 1, 0} : WarmStart{});
}

bool isValidWarmStart(const Constraint& constraint, const WarmStart& warmStart, float most) {
  const bool hasDirection = constraint.kind == ConstraintKind::Distance;
  const auto used = std::span(warmStart).first(sizeOf(constraint));
  const auto isBounded = [most](float impulse) { return std::abs(impulse) <= most; };
  const auto isBlank = [](float unused) { return std::bit_cast<std::uint32_t>(unused) == 0; };
  constexpr float kUnitTolerance = 1e-2F;  // a length that is nearly too small for a float is rough
  return std::ranges::all_of(hasDirection ? used.first(1) : used, isBounded) &&
         std::ranges::all_of(std::span(warmStart).subspan(used.size()), isBlank) &&
         (!hasDirection || JPH::Vec3(used[1], used[2], used[3]).IsNormalized(kUnitTolerance));
}

}  // namespace keel::jolt
