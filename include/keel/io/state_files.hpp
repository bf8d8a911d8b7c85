// Snapshots and replays as files. Link keel::io.
//
// A file is written as FILE.partial and then renamed, so it is always either the old one or the
// whole new one. If that name is taken, as after a crash, it is FILE.partial.2 and so on. Each
// message begins with the path, and a file that cannot be read or written is an `InvalidArgument`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "keel/replay.hpp"
#include "keel/result.hpp"
#include "keel/snapshot.hpp"

namespace keel::io {

namespace detail {
class Replacement;
}

/// Fails with `InvalidArgument` on an empty snapshot.
[[nodiscard]] Result<> writeSnapshot(const std::filesystem::path& file, const Snapshot& snapshot);

/// `readSnapshot` and `readReplay` also fail as the type's `fromBytes` does.
[[nodiscard]] Result<Snapshot> readSnapshot(const std::filesystem::path& file);
[[nodiscard]] Result<Replay> readReplay(const std::filesystem::path& file);

/// Whether the file can be read and begins like a replay. Only the first few bytes are read.
bool isReplayFile(const std::filesystem::path& file);

/// The contents of a state file: either a snapshot or a replay.
struct StateFile {
  Snapshot snapshot{};
  std::optional<Replay> replay{};
};

/// Reads a snapshot file or a replay file, whichever `file` is.
[[nodiscard]] Result<StateFile> readStateFile(const std::filesystem::path& file);

struct FileRecorderOptions {
  std::uint32_t keyframeInterval{RecorderOptions{}.keyframeInterval};  ///< As in `RecorderOptions`.
};

/// A `Recorder` that hands each step to the operating system as it ends. If the program crashes,
/// FILE.partial plays up to its last whole step.
class FileRecorder {
 public:
  /// Starts recording `world` to `file`. Also fails as `Recorder::start` does.
  [[nodiscard]] static Result<FileRecorder> start(PhysicsWorld& world,
                                                  const std::filesystem::path& file,
                                                  const FileRecorderOptions& options = {});

  FileRecorder(FileRecorder&& other) noexcept;
  FileRecorder& operator=(FileRecorder&& other) noexcept;

  /// Calls `finish`, and discards its result.
  ~FileRecorder();

  /// Stops recording and puts the file in place. Fails if any write did. Calling it again does
  /// nothing.
  Result<> finish();

 private:
  FileRecorder(std::unique_ptr<detail::Replacement> file, Recorder recorder);

  std::unique_ptr<detail::Replacement> file_;
  Recorder recorder_;
};

}  // namespace keel::io
