#include "replay/writes.hpp"

#include <array>
#include <tuple>

#include "core/perform.hpp"
#include "snapshot/snapshot_codec.hpp"
#include "world/operations.hpp"

namespace keel::detail {
namespace {

using Play = bool (*)(PhysicsWorld& world, Decoder& decode);

template <class K, class Operation>
bool play(PhysicsWorld& world, Decoder& decode) {
  Operation operation;
  if (!decode(operation)) return false;
  perform<K>(world, "ReplayPlayer", operation);
  return true;
}

struct Players {
  template <class K, class... Operations>
  constexpr void add(std::tuple<Operations...>* /*listed*/) {
    ((byTag[Schema<Operations>::kTag] = play<K, Operations>, ++uses[Schema<Operations>::kTag]),
     ...);
  }

  std::array<Play, 256> byTag{};
  std::array<int, 256> uses{};
};

template <class... Kinds>
constexpr Players playersOf(KindList<Kinds...> /*list*/) {
  Players players;
  players.add<WholeWorld>(static_cast<WholeWorld::Operations*>(nullptr));
  (players.add<Kinds>(static_cast<typename Kinds::Operations*>(nullptr)), ...);
  return players;
}

constexpr Players kPlayers = playersOf(AllKinds{});
static_assert(std::ranges::max(kPlayers.uses) == 1 && kPlayers.uses[kRestoreTag] == 0,
              "each operation must have a tag of its own");

bool playRestore(PhysicsWorld& world, ByteReader& in, const Definitions& definitions, bool exact) {
  RestoreOptions options;
  Decoder(in, definitions)(options);
  const Snapshot snapshot = decodeSnapshot(in, definitions);
  options.maxPoints = SIZE_MAX;
  if (!exact) options.mode = Restore::Portable;
  // A refusal goes to the sink, as any other write's does.
  if (in.ok()) std::ignore = world.restoreSnapshot(snapshot, options);
  return in.ok();
}

bool playOne(PhysicsWorld& world, ByteReader& in, const Definitions& definitions, bool exact) {
  const auto tag = in.get<std::uint8_t>();
  if (tag == kRestoreTag) return playRestore(world, in, definitions, exact);
  Decoder decode(in, definitions);
  return kPlayers.byTag[tag] != nullptr && kPlayers.byTag[tag](world, decode);
}

}  // namespace

bool playWrites(PhysicsWorld& world, std::span<const std::byte> writes,
                const Definitions& definitions, bool exact) {
  ByteReader in(writes);
  while (!in.rest().empty()) {
    if (!playOne(world, in, definitions, exact)) return false;
  }
  return true;
}

}  // namespace keel::detail
