// Tells a game when data derived from the level, such as a navigation mesh or baked sound, is out
// of date.
#pragma once

#include <cstdint>

namespace keel {

class PhysicsWorld;

/// Returns a token for the world's current static geometry, in constant time. The stamp is never 0.
///
/// The stamp changes when a static body is moved, enabled or disabled, when a body becomes or stops
/// being static, and when a collider of one is added, removed or edited in a way that a sweep could
/// notice. No other body affects it, and neither does `shiftOrigin`.
///
/// Equal stamps mean equal geometry, across restores and between the worlds of one process: a
/// restore brings back the snapshot's stamp, and unlike `geometryRevision` no later edit gets a
/// value that was used before. Unequal stamps promise nothing, since a snapshot that was read from
/// bytes gets a new one. The values differ from run to run, so only compare them.
std::uint64_t levelStamp(const PhysicsWorld& world);

}  // namespace keel
