// Snapshots and replays as files. Link keel::io.
//
// A file is written as FILE.partial and then renamed, so it is always either the old one or the
// whole new one. If that name is taken, as after a crash, it is FILE.partial.2 and so on. Each
// message begins with the path, and a file that cannot be read or written is an `InvalidArgument`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "keel/io/path.hpp"
#include "keel/replay.hpp"
#include "keel/result.hpp"
#include "keel/snapshot.hpp"

namespace keel::io {

namespace detail {
class Replacement;
}

/// Fails with `InvalidArgument` on an empty snapshot, and with `LimitExceeded` on one of more than
/// `Snapshot::kMaxBytes`, which could not be read back.
[[nodiscard]] Result<> writeSnapshot(const Path& file, const Snapshot& snapshot);

/// Also fails as `Snapshot::fromBytes` does.
[[nodiscard]] Result<Snapshot> readSnapshot(const Path& file);

/// Checks a replay of any length, and keeps the file open to play from, for as long as the replay
/// or a copy of it lives. A pipe cannot be read twice, so up to `Replay::kMaxBytes` of it is held
/// in memory instead. Also fails as `Replay::open` does.
[[nodiscard]] Result<Replay> readReplay(const Path& file);

/// Whether the file can be read and begins like a replay. Only the first few bytes are read.
bool isReplayFile(const Path& file);

/// The contents of a state file: either a snapshot or a replay.
struct StateFile {
  Snapshot snapshot{};
  std::optional<Replay> replay{};
};

/// Reads a snapshot file or a replay file, whichever `file` is.
[[nodiscard]] Result<StateFile> readStateFile(const Path& file);

struct FileRecorderOptions {
  std::uint32_t keyframeInterval{RecorderOptions{}.keyframeInterval};  ///< As in `RecorderOptions`.
};

/// A `Recorder` that hands each step to the operating system as it ends. If the program crashes,
/// FILE.partial plays up to its last whole step.
///
/// A write that fails, as on a full disk, ends the recording. The world's diagnostic sink is told
/// within that step, and the simulation goes on. FILE.partial is then kept, and plays likewise.
class FileRecorder {
 public:
  /// Starts recording `world` to `file`. Also fails as `Recorder::start` does.
  [[nodiscard]] static Result<FileRecorder> start(PhysicsWorld& world, const Path& file,
                                                  const FileRecorderOptions& options = {});

  FileRecorder(FileRecorder&& other) noexcept;
  FileRecorder& operator=(FileRecorder&& other) noexcept;

  /// Calls `finish`, and discards its result.
  ~FileRecorder();

  /// Returns the failure that ended the recording, if one has.
  Result<> status() const;

  /// Stops recording and puts the file in place. If any write failed, it leaves FILE as it was, and
  /// fails with a message that names the partial file. Calling it again does nothing.
  Result<> finish();

 private:
  FileRecorder(std::unique_ptr<detail::Replacement> file, Recorder recorder);

  std::unique_ptr<detail::Replacement> file_;
  Recorder recorder_;
};

}  // namespace keel::io
