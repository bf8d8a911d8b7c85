#include "replay/keyframes.hpp"

#include <algorithm>
#include <utility>

#include "snapshot/snapshot_codec.hpp"

namespace keel::detail {
namespace {

/// How one kind's objects differ from the base's. Both lists are in ascending id.
template <class K>
struct ObjectChanges {
  Vector<decltype(K::Record::id)> removed{};
  Vector<typename K::Saved> changed{};  ///< New objects too.
};

template <class K>
ObjectChanges<K> changesBetween(const State& base, const State& state) {
  using Record = typename K::Record;
  Vector<decltype(Record::id)> suspects;
  K::table(state).forEachDifference(K::table(base), [&](const Record* now, const Record* then) {
    if (now != nullptr) suspects.push_back(now->id);
    if (then != nullptr) suspects.push_back(then->id);
  });
  K::listSavedBeyondRecord(base, suspects);
  K::listSavedBeyondRecord(state, suspects);
  sortUnique(suspects);

  ObjectChanges<K> changes;
  for (const auto id : suspects) {
    const Record* then = K::table(base).find(id);
    const Record* now = K::table(state).find(id);
    if (now == nullptr) {
      if (then != nullptr) changes.removed.push_back(id);
      continue;
    }
    typename K::Saved saved = K::save(state, *now);
    if (then == nullptr || !sameBits(saved, K::save(base, *then)))
      changes.changed.push_back(std::move(saved));
  }
  return changes;
}

// Lists that are out of order give a wrong result, which a restore then checks like any input.
template <class K>
Vector<typename K::Saved> withChanges(const Vector<typename K::Saved>& base,
                                      ObjectChanges<K> changes) {
  if (base.empty()) return std::move(changes.changed);
  Vector<typename K::Saved> objects;
  objects.reserve(base.size() + changes.changed.size());
  auto removed = changes.removed.begin();
  auto changed = changes.changed.begin();
  for (const auto& old : base) {
    bool isReplaced = false;
    for (; changed != changes.changed.end() && changed->id <= old.id; ++changed) {
      isReplaced = changed->id == old.id;
      objects.push_back(std::move(*changed));
    }
    if (removed != changes.removed.end() && *removed == old.id) {
      ++removed;
    } else if (!isReplaced) {
      objects.push_back(old);
    }
  }
  std::move(changed, changes.changed.end(), std::back_inserter(objects));
  return objects;
}

std::vector<std::byte> outlineBytes(const SnapshotData& data, Catalog& catalog) {
  std::vector<std::byte> bytes;
  {
    ByteWriter out(bytes);
    encodeSnapshot(outlineOf(data.state, *data.origin), data, out, catalog);
  }
  return bytes;
}

void writeObjects(const State& base, const State& state, ByteWriter& out, Catalog& catalog) {
  AllKinds::forEach([&]<class K>(K /*kind*/) {
    const ObjectChanges<K> changes = changesBetween<K>(base, state);
    Encoder(out, &catalog)(changes.removed, changes.changed);
  });
}

}  // namespace

void KeyframeWriter::writeWhole(const SnapshotData& data, ByteWriter& out, Catalog& catalog) {
  const std::size_t start = out.size();
  const std::vector<std::byte> outline = outlineBytes(data, catalog);
  PatchBase().writePatch(outline, out);
  writeObjects(State{}, data.state, out, catalog);
  base_ = data.state;
  baseOutline_ = PatchBase(outline);
  baseBytes_ = out.size() - start;
  lastChanges_ = {};
  lastBytes_ = repeatedBytes_ = 0;
}

void KeyframeWriter::writeChanges(const SnapshotData& data, ByteWriter& out, Catalog& catalog) {
  const std::size_t start = out.size();
  baseOutline_.writePatch(outlineBytes(data, catalog), out);
  writeObjects(base_, data.state, out, catalog);
  const std::span<const std::byte> changes = out.written().subspan(start);

  // Whatever a patch to the last changes would save was written again.
  std::vector<std::byte> patch;
  ByteWriter patchOut(patch);
  lastChanges_.writePatch(changes, patchOut);
  repeatedBytes_ += changes.size() - std::min(changes.size(), patchOut.size());
  lastChanges_ = PatchBase(changes);
  lastBytes_ = changes.size();
}

Keyframe readKeyframe(ByteReader& in, const Definitions& definitions, const Keyframe& base) {
  if (definitions.version == 1) return {decodeSnapshot(in, definitions)};

  Keyframe keyframe{.outline = applyPatch(base.outline, in)};
  SnapshotData& data = SnapshotAccess::overwrite(keyframe.snapshot);
  const auto image = makeShared<Image>();
  ByteReader outline(keyframe.outline);
  if (!decodeSnapshot(outline, definitions, *image, data) || !outline.finished()) in.fail();

  const SnapshotData* baseData = SnapshotAccess::read(base.snapshot);
  const Image& before = baseData != nullptr ? *baseData->image : defaultOf<Image>();
  AllKinds::forEach([&]<class K>(K kind) {
    ObjectChanges<K> changes;
    if (K::kSince <= definitions.version)
      Decoder(in, definitions)(changes.removed, changes.changed);
    image->of(kind).objects = withChanges(before.of(kind).objects, std::move(changes));
  });
  data.image = image;
  return in.ok() ? std::move(keyframe) : Keyframe{};
}

}  // namespace keel::detail
