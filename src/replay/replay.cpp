// Reading a replay. Every seal is checked at once; writes and keyframes are decoded when played.
#include <algorithm>
#include <map>

#include "replay/chunks.hpp"
#include "replay/replay_data.hpp"
#include "replay/writes.hpp"
#include "snapshot/snapshot_codec.hpp"

namespace keel {
namespace detail {
namespace {

class Indexer {
 public:
  explicit Indexer(ReplayData& data) : data_(data) {}

  /// Returns whether the chunk is well formed, and may come here.
  bool add(const Chunk& chunk) {
    const bool started = !data_.keyframes.empty();
    if (data_.complete) return false;
    switch (chunk.kind) {
      case ChunkKind::Definitions: return data_.definitions.read(chunk.payload);
      case ChunkKind::Keyframe: return addKeyframe(chunk.payload);
      case ChunkKind::Step: return started && addStep(chunk.payload);
      case ChunkKind::End:
        data_.lastWrites = chunk.payload;
        data_.complete = true;
        return started;
    }
    return false;
  }

 private:
  bool addKeyframe(std::span<const std::byte> contents) {
    data_.keyframes.push_back({data_.steps.size(), contents});
    if (data_.keyframes.size() == 1) data_.start = data_.read(data_.keyframes.front());
    return !data_.start.empty();
  }

  bool addStep(std::span<const std::byte> payload) {
    ByteReader in(payload);
    ReplayStep& result = data_.results.emplace_back();
    std::string hook;
    Decoder(in, data_.definitions)(result, hook);
    ReplayData::Step& step = data_.steps.emplace_back(ReplayData::Step{in.rest()});
    if (hook.empty()) return in.ok();
    const auto [entry, isNew] = hooks_.try_emplace(hook, hooks_.size());
    if (isNew) data_.hooks.push_back(hook);
    step.hook = entry->second;
    return in.ok();
  }

  ReplayData& data_;
  std::map<std::string, std::size_t> hooks_;
};

}  // namespace

Snapshot ReplayData::read(const Keyframe& keyframe) const {
  ByteReader in(keyframe.contents);
  Snapshot snapshot = decodeSnapshot(in, definitions);
  return in.finished() ? snapshot : Snapshot{};
}

}  // namespace detail

Result<Replay> Replay::fromBytes(std::span<const std::byte> bytes) {
  detail::Checker check("Replay::fromBytes");
  if (!checkKindOfFile(bytes, detail::kReplayMagic, kMaxBytes, check)) return check.error();
  auto data = std::make_shared<detail::ReplayData>();
  data->bytes.assign(bytes.begin(), bytes.end());

  detail::ChunkReader chunks(data->bytes, check);
  data->definitions.version = chunks.version();
  detail::Indexer indexer(*data);
  while (const std::optional<detail::Chunk> chunk = chunks.next()) {
    if (indexer.add(*chunk)) continue;
    check.refuse(ErrorCode::CorruptData, {},
                 "its seals are right, but it is malformed after {} steps", data->steps.size());
  }
  if (data->start.empty()) {
    check.refuse(ErrorCode::CorruptData, {},
                 "it is truncated, at {} bytes, within its starting snapshot", bytes.size());
  } else if (data->complete && !chunks.atEnd()) {
    check.refuse(ErrorCode::CorruptData, {}, "it is too long: there are bytes after its end");
  }
  if (!check.ok()) return check.error();
  return Replay(std::move(data));
}

bool Replay::recognizes(std::span<const std::byte> bytes) {
  const auto magic = std::as_bytes(std::span(detail::kReplayMagic));
  return bytes.size() >= magic.size() && std::ranges::equal(bytes.first(magic.size()), magic);
}

Replay::Replay(std::shared_ptr<const detail::ReplayData> data) : data_(std::move(data)) {}

const Snapshot& Replay::start() const { return data_->start; }
std::span<const ReplayStep> Replay::steps() const { return data_->results; }
bool Replay::complete() const { return data_->complete; }
bool Replay::fromEarlierRelease() const {
  return data_->definitions.version < detail::kFormatVersion;
}
std::span<const std::string> Replay::contactHooks() const { return data_->hooks; }
std::span<const std::string> Replay::fieldLaws() const { return data_->definitions.laws; }

}  // namespace keel
