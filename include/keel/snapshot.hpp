// A world at one moment, to roll back to, save or send.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "keel/ids.hpp"
#include "keel/limits.hpp"
#include "keel/options.hpp"
#include "keel/result.hpp"

namespace keel {

namespace detail {
struct SnapshotData;
struct SnapshotAccess;
}  // namespace detail

/// Where a body is and how it moves, as `RigidBody`'s getters of the same names say.
struct SavedMotion {
  Pose pose{};
  Vec3 linearVelocity{}, angularVelocity{};

  bool operator==(const SavedMotion&) const = default;
};

/// Everything that shapes a world's future, apart from listeners and the game's own functions. It
/// has a portable part, which is Keel's, and a solver part, which is the adapter's.
///
/// A snapshot shares what nobody has edited with its world and with other snapshots, and a copy
/// shares everything. It may outlive its world, and be read on any thread while that world steps.
class Snapshot {
 public:
  /// `fromBytes` refuses more than this, unread.
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

  /// Whether nothing was captured into it. The getters of an empty one return neutral values.
  bool empty() const { return data_ == nullptr; }

  /// The step count and the state hash are the world's at the moment of capture.
  std::uint64_t stepCount() const;
  std::uint64_t stateHash() const;

  /// The adapter's name and version are valid until this snapshot is destroyed, assigned to or
  /// captured into.
  std::string_view adapterName() const;
  std::string_view adapterVersion() const;

  /// Returns the options that affect the simulation. A world that is made with them, on the same
  /// adapter, can restore this exactly.
  WorldOptions options() const;

  /// These read one object without a restore, as for a plot or a trail. `positionOf` is
  /// `Joint::position`. Each returns nothing if the object is not in the snapshot, or if the
  /// snapshot was read from bytes, which only a restore checks.
  std::optional<SavedMotion> motionOf(BodyId body) const;
  std::optional<float> positionOf(JointId joint) const;

  /// Returns about how many bytes this snapshot holds that `other` does not share, for keeping a
  /// history within a budget. Shapes, names and descriptions, which it shares with its world, are
  /// not counted.
  std::size_t memoryBeyond(const Snapshot& other) const;

  /// Returns the snapshot as self-contained, versioned bytes with a checksum. It costs time in the
  /// size of the whole world.
  std::vector<std::byte> toBytes() const;

  /// Fails with `CorruptData` if the bytes are cut short, damaged or not a snapshot, `Incompatible`
  /// if a later Keel wrote them, and `LimitExceeded` past `kMaxBytes`. What they say is checked by
  /// the world that restores them.
  [[nodiscard]] static Result<Snapshot> fromBytes(std::span<const std::byte> bytes);

  /// Returns only what differs from `base`, such as the level as it was loaded, or the last
  /// snapshot that a client acknowledged. An empty base leaves nothing out, and then any will do to
  /// read it. For the fewest bytes, capture with `Restore::Portable`.
  ///
  /// Between two snapshots that one world took, it costs time for what is awake or was edited, and
  /// for the pairs that touch. Otherwise it costs time for every object.
  std::vector<std::byte> toDelta(const Snapshot& base) const;

  /// Returns the snapshot that `toDelta` was called on. `base` may have names and user data of its
  /// own, and keeps those that the delta does not change. Fails with `Incompatible` if it differs
  /// from the delta's base in anything else, and otherwise as `fromBytes` does.
  [[nodiscard]] static Result<Snapshot> fromDelta(std::span<const std::byte> bytes,
                                                  const Snapshot& base);

  /// Returns the step count of the base that a delta needs. Fails as `fromBytes` does.
  [[nodiscard]] static Result<std::uint64_t> baseStepOf(std::span<const std::byte> delta);

 private:
  friend struct detail::SnapshotAccess;

  std::shared_ptr<detail::SnapshotData> data_;
};

enum class Restore {
  /// Continues bit for bit, events included. It needs `Feature::ExactRestore`, and the same
  /// adapter, solver version and options. It never falls back.
  Exact,

  /// Leaves out the solver part, so it works on any adapter with the same dimension and units. The
  /// solver starts afresh, and goes on closely but not exactly as the saved one would have.
  Portable,

  /// Works as `Portable` does, but leaves in the solver each body that is already as the snapshot
  /// has it, such as the level. For a client that applies a server's snapshots. How the world goes
  /// on then depends a little on what it held before.
  Incremental,
};

struct RestoreOptions {
  Restore mode{Restore::Exact};

  /// True: a spawn that is made again gets the id that it had, so the game must drop every
  /// discarded id. False, for editors: no id is ever issued twice.
  bool rewindIds{true};

  /// A snapshot stores each shape once, so a small one can ask for a vast world. One that was read
  /// from bytes is refused with `LimitExceeded` if its colliders have more points than this,
  /// counting a 2D outline for each collider and a hull for each scale. By default that is 16 for
  /// each of its bytes, and at least 4 million, which whatever `toBytes` made is within.
  std::size_t maxPoints{limits::kInProportion};
};

/// What a restore changed, in ascending id. Valid until the next restore.
struct RestoreReport {
  std::span<const BodyId> revived{};    ///< Bodies in the snapshot, and not in the world before.
  std::span<const BodyId> discarded{};  ///< Bodies in the world before, and not in the snapshot.
  std::span<const BodyId> moved{};      ///< Bodies in both, at different poses.
  std::span<const JointId> revivedJoints{}, discardedJoints{};
};

}  // namespace keel
