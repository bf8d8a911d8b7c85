#include "replay/replay_reader.hpp"

#include <utility>

namespace keel::detail {

ReplayReader::ReplayReader(const ReplayData& data)
    : data_(data),
      cursor_(data.cursorAt(data.places.first())),
      shapes_(data),
      definitions_(data.definitions) {
  definitions_.findLaterShape = [this](std::uint32_t index) { return shapes_.find(index); };
}

std::optional<ReplayEntry> ReplayReader::readWrites(ReplayPlace& place, Checker& check) {
  shapes_.trim();
  cursor_.moveTo(place);
  while (std::optional<ReplayEntry> entry = cursor_.expectNext(check)) {
    shapes_.add(*entry, cursor_.place());
    if (entry->kind != ChunkKind::Step && entry->kind != ChunkKind::End) continue;
    place = cursor_.place();
    return entry;
  }
  return {};
}

std::optional<ReplayPlace> ReplayReader::placeAt(std::size_t position, Checker& check) const {
  ReplayCursor cursor = data_.cursorAt(data_.places.lastUpTo(&ReplayPlace::position, position));
  for (;;) {
    const ReplayPlace place = cursor.place();
    const std::optional<ReplayEntry> entry =
        place.position < data_.length ? cursor.expectNext(check) : cursor.next(check);
    if (!check.ok()) return {};
    if (!entry || entry->kind == ChunkKind::End || cursor.place().position > position) return place;
  }
}

Snapshot ReplayReader::keyframeBefore(const ReplayPlace& place, Checker& check) {
  shapes_.trim();
  const Snapshot* base = baseBefore(place, check);
  if (base == nullptr) return {};
  return place.keyframe == place.base ? *base : keyframeAt(place.keyframe, *base, check);
}

const Snapshot* ReplayReader::baseBefore(const ReplayPlace& place, Checker& check) {
  if (place.base == data_.places.first().base) return &data_.start;
  if (place.base != baseAddress_ || base_.empty()) {
    base_ = {};  // so that two are never held at once
    base_ = keyframeAt(place.base, {}, check);
    baseAddress_ = place.base;
  }
  return base_.empty() ? nullptr : &base_;
}

Snapshot ReplayReader::keyframeAt(ChunkAddress address, const Snapshot& base,
                                  Checker& check) const {
  ChunkReader chunks(data_.bytes);
  chunks.moveTo(address);
  if (const std::optional<Chunk> chunk = chunks.next(check)) {
    ByteReader in(chunk->payload);
    Snapshot keyframe = readKeyframe(in, definitions_, base);
    if (in.finished()) return keyframe;
  }
  check.refuse(ErrorCode::CorruptData, {}, "the replay has a malformed keyframe at byte {}",
               address.offset);
  return {};
}

}  // namespace keel::detail
