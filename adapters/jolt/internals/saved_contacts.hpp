// Jolt's contact cache as it saves it, which is the only way to see or set it.
//
//   u8 kContactsTag
//   u32 count, and for each pair of bodies, in ascending order:
//     SavedPair, and for each of its manifolds, in ascending order:
//       SavedManifold, and a SavedPoint for each of its points
//   u32 count, and the key of each swept hit, in ascending order
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "jolt/common/capacity.hpp"
#include "jolt/internals/recorders.hpp"
#include "keel/math.hpp"

namespace keel::jolt {

inline constexpr auto kContactsTag = static_cast<std::uint8_t>(JPH::EStateRecorderState::Contacts);

struct SavedPair {
  JPH::BodyID a, b;  ///< `a` has the lower id.
  Vec3 offset;       ///< The position of `b` relative to `a` when their contacts were last found.
  Vec3 turn;         ///< The relative rotation at that time, as three components of a quaternion.
  std::uint32_t manifolds;
};

/// The impulses along a contact's two tangents, and for a whole manifold also about its normal.
#ifdef KEEL_JOLT_MANIFOLD_FRICTION
inline constexpr std::size_t kManifoldFrictions = 3, kPointFrictions = 0;
#else
inline constexpr std::size_t kManifoldFrictions = 0, kPointFrictions = 2;
#endif

struct SavedPoint {
  Vec3 onA, onB;  ///< The point relative to each body's centre of mass, in that body's frame.
  std::array<float, 1 + kPointFrictions> impulses;  ///< The first is along the normal.
};

struct SavedManifold {
  JPH::SubShapeIDPair key;
  std::uint16_t count;
  Vec3 normal;
  std::span<const std::byte> frictions, points;
};

inline SavedManifold readManifold(ByteReader& reader) {
  SavedManifold manifold{reader.get<JPH::SubShapeIDPair>(),
                         reader.get<std::uint16_t>(),
                         reader.get<Vec3>(),
                         reader.getBytes(kManifoldFrictions * sizeof(float)),
                         {}};
  manifold.points = reader.getBytes(manifold.count * sizeof(SavedPoint));
  return manifold;
}

/// Calls `visit(pair, reader)` for each pair, with a reader of its own that stands at the pair's
/// manifolds. `reader` is left at the swept hits.
template <class F>
void forEachPair(ByteReader& reader, F&& visit) {
  if (reader.get<std::uint8_t>() != kContactsTag) reader.fail();
  for (auto pairs = reader.getCount(sizeof(SavedPair)); pairs > 0 && reader.ok(); --pairs) {
    const auto pair = reader.get<SavedPair>();
    const ByteReader manifolds = reader;
    for (auto left = pair.manifolds; left > 0 && reader.ok(); --left) readManifold(reader);
    if (reader.ok()) visit(pair, manifolds);
  }
}

inline void saveContacts(const JPH::PhysicsSystem& system, detail::Vector<std::byte>& bytes) {
  VectorRecorder recorder(bytes);
  system.SaveState(recorder, JPH::EStateRecorderState::Contacts);
}

/// The system must have room for the contacts. Otherwise Jolt loses its place in the stream.
inline void restoreContacts(JPH::PhysicsSystem& system, std::span<const std::byte> contacts) {
  SpanRecorder recorder(contacts);
  system.RestoreState(recorder);
}

/// Returns the room that restoring the contacts needs. Jolt keeps all three kinds of record in
/// one pool, which it sizes without counting their keys or the ends of its blocks, so extra pairs
/// cover those.
inline ContactRoom roomForContacts(std::span<const std::byte> contacts) {
  constexpr std::uint32_t kPairsPerBlock = 64;
  ContactRoom room{.pairs = kPairsPerBlock};
  ByteReader reader(contacts);
  forEachPair(reader, [&room](const SavedPair& pair, const ByteReader& /*manifolds*/) {
    ++room.pairs;
    room.contacts += pair.manifolds;
  });
  room.pairs += room.contacts / 2 + reader.getCount(sizeof(JPH::SubShapeIDPair));
  return room;
}

/// Returns the most bytes that saving a step with this much in it takes.
inline std::size_t savedSizeOf(ContactRoom room) {
  constexpr std::size_t kManifoldBytes =
      30 + kManifoldFrictions * sizeof(float) + 4 * sizeof(SavedPoint);
  return std::size_t{room.pairs} * sizeof(SavedPair) + room.contacts * kManifoldBytes;
}

}  // namespace keel::jolt
