#include "replay/cursor.hpp"

#include "replay/stored_step.hpp"

namespace keel::detail {

std::optional<ReplayEntry> ReplayCursor::next(Checker& check) {
  chunks_.moveTo(place_.next);
  const std::optional<Chunk> chunk = chunks_.next(check);
  if (!chunk) return {};
  ReplayEntry entry{chunk->kind, chunk->payload};
  entry.definitions.version = version_;
  if (!decode(entry)) {
    check.refuse(ErrorCode::CorruptData, {},
                 "its seals are right, but it is malformed after {} steps", place_.position);
    return {};
  }
  place_.next = chunks_.address();
  return entry;
}

std::optional<ReplayEntry> ReplayCursor::expectNext(Checker& check) {
  std::optional<ReplayEntry> entry = next(check);
  if (!entry) {
    check.refuse(ErrorCode::CorruptData, {},
                 "the replay has changed since it was opened, after {} steps", place_.position);
  }
  return entry;
}

// Returns whether the chunk is well formed, and may come here.
bool ReplayCursor::decode(ReplayEntry& entry) {
  const bool started = place_.base != ChunkAddress{};
  switch (entry.kind) {
    case ChunkKind::Definitions:
      if (!entry.definitions.read(entry.contents)) return false;
      place_.shapeCount += entry.definitions.shapes.size();
      return true;
    case ChunkKind::Keyframe:
    case ChunkKind::DeltaKeyframe:
      if (entry.kind == ChunkKind::Keyframe) place_.base = place_.next;
      place_.keyframe = place_.next;
      place_.keyframePosition = place_.position;
      return entry.kind == ChunkKind::Keyframe || (started && version_ > 1);
    case ChunkKind::Step: {
      ByteReader in(entry.contents);
      Decoder decoder(in, entry.definitions);
      if (!started || !readStep(decoder, place_.lastStep, entry.hook)) return false;
      entry.contents = in.rest();
      ++place_.position;
      return true;
    }
    case ChunkKind::End: return started;
  }
  return false;
}

}  // namespace keel::detail
