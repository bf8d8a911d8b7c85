// The warnings about values that are allowed, but that a solver will handle badly or not at all.
#pragma once

#include <cmath>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

void warn(World& world, const Checker& call, ErrorCode code, Field field, std::string_view text);

/// Returns whether a position is beyond 10 km on any axis. Positions in this file are in metres.
inline bool isFar(Vec3 position) {
  constexpr float kFar = 10'000;
  return std::abs(position.x) > kFar || std::abs(position.y) > kFar || std::abs(position.z) > kFar;
}

void warnIfFar(World& world, const Checker& call, Vec3 position);

void warnIfOddSize(World& world, const Checker& call, const BodyRecord& body,
                   const ColliderSpec& spec);

/// Warns, once for a world, if the adapter cannot apply a tuning value that the game has set.
void warnIfUnapplied(World& world, const Checker& call, Tuning value, const char* field);

/// Warns, once for each body and field, that an adapter without live tuning may ignore an edit.
void warnNotLive(World& world, const Checker& call, const char* field);

}  // namespace keel::detail
