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

Snapshot readRestored(ByteReader& in, const WriteContext& context, Checker& check) {
  const Definitions& definitions = context.reader.definitions();
  bool asChanges = false;
  if (definitions.version > 1) Decoder(in, definitions)(asChanges);
  if (!asChanges) return decodeSnapshot(in, definitions);
  const Snapshot* base = context.reader.baseBefore(context.place, check);
  return base != nullptr ? readKeyframe(in, definitions, *base) : Snapshot{};
}

bool playRestore(PhysicsWorld& world, ByteReader& in, const WriteContext& context, Checker& check) {
  RestoreOptions options;
  Decoder(in, context.reader.definitions())(options);
  const Snapshot snapshot = readRestored(in, context, check);
  if (snapshot.empty()) return false;
  options.maxPoints = SIZE_MAX;
  if (!context.restoresExactly && options.mode == Restore::Exact) options.mode = Restore::Portable;
  // A refusal goes to the sink, as any other write's does.
  std::ignore = world.restoreSnapshot(snapshot, options);
  return true;
}

bool playOne(PhysicsWorld& world, ByteReader& in, const WriteContext& context, Checker& check) {
  const auto tag = in.get<std::uint8_t>();
  if (tag == kRestoreTag) return playRestore(world, in, context, check);
  Decoder decode(in, context.reader.definitions());
  return kPlayers.byTag[tag] != nullptr && kPlayers.byTag[tag](world, decode);
}

}  // namespace

void playWrites(PhysicsWorld& world, std::span<const std::byte> writes, const WriteContext& context,
                Checker& check) {
  for (ByteReader in(writes); check.ok() && !in.rest().empty();) {
    if (playOne(world, in, context, check)) continue;
    check.refuse(ErrorCode::CorruptData, {}, "the replay has a malformed write before byte {}",
                 context.place.next.offset);
  }
}

}  // namespace keel::detail
