#include "replay/writes.hpp"

#include <tuple>

#include "core/access.hpp"
#include "replay/recording.hpp"
#include "schema/decoder.hpp"
#include "snapshot/snapshot_codec.hpp"
#include "world/operations.hpp"
#include "world/record_members.hpp"

// Replays store these numbers, so each is for ever, and so are that operation's parameters.
#define KEEL_OPERATIONS(X)  \
  X(32, shiftOrigin)        \
  X(1, setGravity)          \
  X(2, addMaterial)         \
  X(3, updateMaterial)      \
  X(4, removeMaterial)      \
  X(5, addBody)             \
  X(6, addBodies)           \
  X(7, removeBodies)        \
  X(8, addCollider)         \
  X(9, addColliders)        \
  X(10, removeColliders)    \
  X(11, updateCollider)     \
  X(12, updateBody)         \
  X(13, configureBody)      \
  X(14, setControlMode)     \
  X(15, ignoreBody)         \
  X(16, teleport)           \
  X(17, setVelocity)        \
  X(18, push)               \
  X(19, commandSleep)       \
  X(20, setKinematicTarget) \
  X(21, addJoint)           \
  X(22, updateJoint)        \
  X(23, removeJoint)        \
  X(24, addField)           \
  X(25, updateField)        \
  X(26, removeField)        \
  X(27, addCharacter)       \
  X(28, updateCharacter)    \
  X(29, teleportCharacter)  \
  X(30, moveCharacter)

namespace keel::detail {
namespace {

constexpr std::uint8_t kRestore = 0;

template <auto Operation>
constexpr std::uint8_t kNumberOf = kRestore;

#define KEEL_NUMBER(number, operation) \
  template <>                          \
  constexpr std::uint8_t kNumberOf<operation> = number;
KEEL_OPERATIONS(KEEL_NUMBER)

// What holds an argument once it has been read.
template <class T>
struct Stored {
  using Type = T;
};

template <class T>
struct Stored<std::span<const T>> {
  using Type = std::vector<T>;
};

template <auto Operation, class Value, class... Args>
bool play(PhysicsWorld& world, Decoder& decode, const char* call,
          Value (* /*operation*/)(World&, Checker&, Args...)) {
  std::tuple<typename Stored<std::remove_cvref_t<Args>>::Type...> args;
  if (!std::apply(decode, args)) return false;
  std::apply([&](const auto&... values) { perform<Operation>(world, call, values...); }, args);
  return true;
}

bool playRestore(PhysicsWorld& world, ByteReader& in, const Definitions& definitions, bool exact) {
  RestoreOptions options{.maxPoints = SIZE_MAX};
  Decoder(in, definitions)(options.mode, options.rewindIds);
  const Snapshot snapshot = decodeSnapshot(in, definitions);
  if (!exact) options.mode = Restore::Portable;
  if (in.ok()) restoreSnapshot(worldOf(world), snapshot, options);
  return in.ok();
}

bool playOne(PhysicsWorld& world, ByteReader& in, const Definitions& definitions, bool exact) {
  Decoder decode(in, definitions);
  switch (in.get<std::uint8_t>()) {
    case kRestore: return playRestore(world, in, definitions, exact);
#define KEEL_CASE(number, operation) \
  case number: return play<operation>(world, decode, #operation, operation);
      KEEL_OPERATIONS(KEEL_CASE)
    default: return false;
  }
}

}  // namespace

template <class Value, class... Args, Value (*Operation)(World&, Checker&, Args...)>
void Recorded<Operation>::write(Recording& recording, Args... args) {
  ByteWriter out(recording.writes, recording.writes.size());
  Encoder(out, &recording.catalog)(kNumberOf<Operation>, args...);
}

#define KEEL_INSTANTIATE(number, operation) template struct Recorded<operation>;
KEEL_OPERATIONS(KEEL_INSTANTIATE)

void recordRestore(Recording& recording, const SnapshotData& data, const RestoreOptions& options) {
  ByteWriter out(recording.writes, recording.writes.size());
  Encoder(out, nullptr)(kRestore, options.mode, options.rewindIds);
  encodeSnapshot(data, out, recording.catalog);
}

bool playWrites(PhysicsWorld& world, std::span<const std::byte> writes,
                const Definitions& definitions, bool exact) {
  ByteReader in(writes);
  while (!in.rest().empty()) {
    if (!playOne(world, in, definitions, exact)) return false;
  }
  return true;
}

}  // namespace keel::detail
