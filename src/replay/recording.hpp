// What is behind a Recorder. The world points to it for as long as it records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/journal.hpp"
#include "keel/replay.hpp"
#include "replay/chunks.hpp"
#include "replay/keyframes.hpp"

namespace keel::detail {

class Recording final : public Journal, public HookedObject {
 public:
  /// Writes the start. If `status` then fails, the recording is already finished.
  Recording(World& world, RecorderOptions options);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() { finish(); }

  void addRestore(const SnapshotData& data, const RestoreOptions& options) override;
  void addStep(float dt) override;
  void finish() override;

  bool finished() const { return world_ == nullptr; }
  const Result<>& status() const { return status_; }
  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  void addKeyframe();
  void addChunk(ChunkKind kind, std::span<const std::byte> payload);
  void flush(World& world);
  void releaseSpareMemory();
  World& leaveWorld();
  Error describeFailure(const World& world) const;

  World* world_;
  RecorderOptions options_;
  Result<> status_;
  std::vector<std::byte> bytes_, payload_;
  ChunkWriter chunks_{bytes_};
  KeyframeWriter keyframes_;
  ReplayStep lastStep_;
  std::uint64_t steps_{};
};

}  // namespace keel::detail
