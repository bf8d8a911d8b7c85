// Recording a world, so that its simulation can be played again without the game.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keel/world.hpp"

namespace keel {

namespace detail {
class Recording;
struct ReplayData;
struct Playback;
struct PlayerAccess;
}  // namespace detail

struct RecorderOptions {
  /// Steps between the snapshots that seeking starts from. Each stores what has changed, and not
  /// the level. 0 for none but the first.
  std::uint32_t keyframeInterval{600};

  /// Gets the bytes as they are made, ending with a whole step each time. Append them to a file and
  /// flush it, and a crash loses only the step in progress. It runs inside `step`, may only read
  /// the world, and must not use the recorder. Omitted: the recorder keeps them.
  std::function<void(std::span<const std::byte>)> sink{};

  /// Instead of `sink`, for one that can fail. A failure ends the recording, and goes to the
  /// world's diagnostic sink within that step. The step itself succeeds, and the bytes that were
  /// taken before it play.
  std::function<Result<>(std::span<const std::byte>)> checkedSink{};
};

/// Records a starting snapshot, then every write, restore and step, with the hash after each step.
/// Writes from listeners are recorded like any other; those through native handles are not.
///
/// Recording changes nothing about the simulation. It ends when the recorder is stopped or
/// destroyed, or the world is disposed.
class Recorder {
 public:
  /// Fails as `PhysicsWorld::createSnapshot` does, with `InvalidState` if the world is already
  /// being recorded, with `InvalidArgument` if both sinks are set, and as `checkedSink` does.
  [[nodiscard]] static Result<Recorder> start(PhysicsWorld& world, RecorderOptions options = {});

  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// Adds the writes since the last step, and marks the replay as complete.
  void stop();
  bool recording() const;

  /// Returns the failure that ended the recording, if one has: that of `checkedSink`, or
  /// `LimitExceeded` if one step's writes or one keyframe took 4 GiB.
  Result<> status() const;

  /// The replay so far, up to its last whole step. Empty if there is a sink. Valid until the next
  /// step or `stop`.
  std::span<const std::byte> bytes() const;

 private:
  explicit Recorder(std::unique_ptr<detail::Recording> recording);

  std::unique_ptr<detail::Recording> recording_;
};

/// The recorded world just after one step, before that step's listeners ran.
struct ReplayStep {
  std::uint64_t stepCount{};  ///< The world's step count, which goes back where it was restored.
  std::uint64_t stateHash{}, geometryRevision{};
  float dt{};

  bool operator==(const ReplayStep&) const = default;
};

/// A replay's bytes, wherever they are kept, such as in a file or an archive.
struct ReplaySource {
  std::uint64_t size{};

  /// Fills `into` with the bytes from `offset` on, which are all within `size`. It is called for as
  /// long as the replay or a copy lives, on whichever thread plays it, but never on two at once.
  std::function<Result<>(std::uint64_t offset, std::span<std::byte> into)> read{};
};

/// A recording that has been opened. Immutable, and cheap to copy. What its getters return is valid
/// for as long as it or a copy holds that recording.
class Replay {
 public:
  /// The most that `io::readReplay` takes from a pipe. Files and bytes may be of any length.
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 31;

  /// Reads the source through once to check it, and keeps only the start and an index of bounded
  /// size. Players read the rest as they go.
  ///
  /// A recording that was cut short opens, with all its whole steps. Fails with `CorruptData` if
  /// the bytes are damaged, are not a replay or end within the starting snapshot, `Incompatible` if
  /// a later Keel wrote them, `InvalidArgument` without `read`, and otherwise as `read` does.
  [[nodiscard]] static Result<Replay> open(ReplaySource source);

  /// Opens a copy of the bytes, and fails as `open` does.
  [[nodiscard]] static Result<Replay> fromBytes(std::span<const std::byte> bytes);

  /// Whether the bytes begin as a replay's do, for telling one from a snapshot.
  static bool recognizes(std::span<const std::byte> bytes);

  /// A replay has no moved-from state: moving one copies it.
  Replay(const Replay&) = default;
  Replay& operator=(const Replay&) = default;
  ~Replay() = default;

  const Snapshot& start() const;

  /// How many steps it has.
  std::size_t length() const;

  /// Calls `visit` with each step in order, until that returns false. It keeps none of them. Fails
  /// as the source does, and with `CorruptData` if the bytes have changed since they were opened.
  Result<> forEachStep(const std::function<bool(const ReplayStep&)>& visit) const;

  /// Every step, or as many as can still be read. The first call reads them all, and keeps 32 bytes
  /// for each. Playing does not need that, and nor do `length` and `forEachStep`.
  std::span<const ReplayStep> steps() const;

  /// False if the recording was never stopped, as after a crash.
  bool complete() const;

  /// Whether an earlier release of Keel recorded it. Results change between releases, so such a
  /// replay plays, but its hashes are not checked.
  bool fromEarlierRelease() const;

  /// The names of the game's own functions that it used, which playing it needs.
  std::span<const std::string> contactHooks() const;
  std::span<const std::string> fieldLaws() const;

 private:
  friend class ReplayPlayer;

  explicit Replay(std::shared_ptr<const detail::ReplayData> data);

  std::shared_ptr<const detail::ReplayData> data_;
};

struct ReplayOptions {
  AdapterFactory makeAdapter{};

  /// The hooks and laws must include those that the replay names.
  std::vector<ContactHook> contactHooks{};
  std::map<std::string, FieldFunction> fieldLaws{};

  /// `threads` and `onDiagnostic` are as in `WorldOptions`. The other options come from the replay.
  int threads{1};
  std::function<void(const Diagnostic&)> onDiagnostic{};
};

/// A step after which the player's world was not what the recorded one was.
struct Divergence {
  std::size_t position{};     ///< The player's position after that step.
  std::uint64_t stepCount{};  ///< The recorded world's step count.
  std::uint64_t recordedHash{}, playedHash{};

  bool operator==(const Divergence&) const = default;
};

/// Plays a replay in a world of its own, and checks each step's hash.
class ReplayPlayer {
 public:
  /// Fails with `InvalidArgument` without `makeAdapter`, with `Incompatible` if a hook or law that
  /// the replay names is not in `options`, and otherwise as creating the world and restoring the
  /// starting snapshot do. Warns with `Incompatible` of a replay from an earlier release.
  [[nodiscard]] static Result<ReplayPlayer> create(const Replay& replay, ReplayOptions options);

  /// A player that was moved from may only be assigned to or destroyed.
  ReplayPlayer(ReplayPlayer&& other) noexcept;
  ReplayPlayer& operator=(ReplayPlayer&& other) noexcept;
  ~ReplayPlayer();

  const Replay& replay() const;

  /// Returns the player's world, to read, query and listen to; a write makes it diverge. On an
  /// adapter without exact restore, going back replaces it with a new world.
  PhysicsWorld& world();

  /// Whether playback can be expected to match the recording. It cannot for a replay from an
  /// earlier release, on another adapter or solver version, nor on an adapter without exact restore
  /// if the recording began after the first step.
  bool exact() const;

  /// How many of the replay's steps have been played. The writes that follow the last are made as
  /// soon as it has been.
  std::size_t position() const;
  bool atEnd() const;

  /// Makes the next step's writes, and takes it. Fails with `InvalidState` at the end,
  /// `CorruptData` on a malformed write or if the replay's bytes have changed, and otherwise as the
  /// replay's source and `PhysicsWorld::step` do.
  Result<> step();

  /// Goes to `position`, from the nearest keyframe. Fails with `InvalidArgument` past the end, and
  /// otherwise as `step` does.
  Result<> seek(std::size_t position);

  /// Plays from the start until a step differs, and stays there. Empty if none does, or if
  /// the replay is from an earlier release. Fails as `step` does.
  [[nodiscard]] Result<std::optional<Divergence>> verify();

  /// Returns the first divergence since the world was last restored from the replay.
  const std::optional<Divergence>& divergence() const;

 private:
  friend struct detail::PlayerAccess;
  explicit ReplayPlayer(std::unique_ptr<detail::Playback> playback);

  std::unique_ptr<detail::Playback> playback_;
};

}  // namespace keel
