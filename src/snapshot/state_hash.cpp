#include "snapshot/state_hash.hpp"

#include <array>
#include <bit>

#include "core/access.hpp"
#include "kinds/list.hpp"
#include "support/hash_bits.hpp"

namespace keel::detail {

void rehashTables(World& world) {
  AllKinds::forEach([&world]<class K>(K /*kind*/) {
    K::editTable(world.state).rehash([&world](const typename K::Record& record) -> std::uint64_t {
      ByteWriter out(world.scratch.hashed);
      Encoder encode(out, nullptr);
      if constexpr (requires { K::encodeForHash(encode, record); }) {
        K::encodeForHash(encode, record);
      } else {
        encode(K::save(world.state, record));
      }
      return XXH3_64bits(out.written().data(), out.size());
    });
  });
}

// Whatever came after version 1 counts only once it is used, so an older snapshot keeps its hash.
std::uint64_t hashOf(const State& state) {
  std::array<std::uint64_t, 6> tables{};  // of the kinds that version 1 had
  StateSums sums;
  std::size_t index = 0;
  AllKinds::forEach([&]<class K>(K /*kind*/) {
    const auto& table = K::table(state);
    if constexpr (K::kSince == 1) {
      tables.at(index) = table.hash();
    } else if (table.serial() > 0) {
      sums.newer += mixed(index, table.hash());
    }
    K::hashExtraState(state, sums);
    ++index;
  });
  const std::uint64_t parts[]{tables[0],
                              tables[1],
                              tables[2],
                              tables[3],
                              tables[4],
                              tables[5],
                              sums.contacts,
                              sums.triggers,
                              sums.active,
                              sums.commands,
                              sums.tickMoves,
                              sums.edited,
                              sums.removedColliders,
                              sums.fallen,
                              sums.brokenJoints,
                              hashBits(state.gravity),
                              hashBits(state.gameGravity),
                              hashBits(state.origin),
                              state.stepCount,
                              std::bit_cast<std::uint64_t>(state.time),
                              std::bit_cast<std::uint32_t>(state.lastDt)};
  if (state.up != Globals{}.up || state.characterMode != Globals{}.characterMode)
    sums.newer += mixed(hashBits(state.up), static_cast<std::uint64_t>(state.characterMode));
  return hashBits(parts) + sums.newer;
}

}  // namespace keel::detail

std::uint64_t keel::PhysicsWorld::stateHash() const {
  detail::World& world = detail::worldOf(*this);
  if (world.activity == detail::Activity::Solving) {
    world.diagnostics.report(
        {ErrorCode::InvalidState,
         "stateHash: it cannot be called from a contact hook or a field's law"});
    return 0;
  }
  if (!world.disposed) rehashTables(world);
  return hashOf(world.state);
}
