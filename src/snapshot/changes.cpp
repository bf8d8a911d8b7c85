#include "snapshot/changes.hpp"

#include <utility>

#include "schema/change_decoder.hpp"
#include "schema/change_encoder.hpp"

namespace keel::detail {
namespace {

template <class K>
Vector<decltype(K::Record::id)> suspectsBetween(const State& base, const State& state) {
  using Record = typename K::Record;
  Vector<decltype(Record::id)> suspects;
  K::table(state).forEachDifference(K::table(base), [&](const Record* now, const Record* then) {
    if (now != nullptr) suspects.push_back(now->id);
    if (then != nullptr) suspects.push_back(then->id);
  });
  K::listSavedBeyondRecord(base, suspects);
  K::listSavedBeyondRecord(state, suspects);
  sortUnique(suspects);
  return suspects;
}

template <class K>
void addSuspects(const State& base, const State& state, Section<K>& then, Section<K>& now) {
  for (const auto id : suspectsBetween<K>(base, state)) {
    if (const auto* record = K::table(base).find(id))
      then.objects.push_back(K::save(base, *record));
    if (const auto* record = K::table(state).find(id))
      now.objects.push_back(K::save(state, *record));
  }
}

}  // namespace

ImagePair imagesToCompare(const SnapshotData* base, const SnapshotData& data) {
  if (base == nullptr) return {makeShared<const Image>(), data.toImage()};
  if (base->image || data.image) return {base->toImage(), data.toImage()};
  const auto then = makeShared<Image>(outlineOf(base->state, *base->origin));
  const auto now = makeShared<Image>(outlineOf(data.state, *data.origin));
  AllKinds::forEach(
      [&](auto kind) { addSuspects(base->state, data.state, then->of(kind), now->of(kind)); });
  return {then, now, base->origin == data.origin};
}

void writeChanges(const ImagePair& images, const PatchBase& solverBase, const SnapshotData& data,
                  ByteWriter& out, Catalog& catalog) {
  const Image& now = *images.now;
  Encoder(out, &catalog)(images.sharesOptions ? std::nullopt : std::optional(now.options),
                         now.stateHash, data.hasSolverPart);
  ChangeEncoder encode(out, catalog, now.options.units.metersPerLength);
  encode.put(images.then->globals, now.globals);
  AllKinds::forEach([&]<class K>(K kind) {
    const Section<K>& then = images.then->of(kind);
    encode.putList<typename K::Saved>(then.objects, now.of(kind).objects, true);
    encode.put(then.ids, now.of(kind).ids);
    encode.put(then.extraState, now.of(kind).extraState);
  });
  if (data.hasSolverPart) solverBase.writePatch(data.solverPart, out);
}

Snapshot readChanges(ByteReader& in, const Definitions& definitions, const Snapshot& base) {
  const SnapshotData& then = base.empty() ? defaultOf<SnapshotData>() : *SnapshotAccess::read(base);
  const auto image = makeShared<Image>(base.empty() ? Image{}
                                       : then.image ? *then.image
                                                    : imageOf(then.state, *then.origin));
  Snapshot snapshot;
  SnapshotData& data = SnapshotAccess::overwrite(snapshot);
  std::optional<Configuration> options;
  Decoder(in, definitions)(options, image->stateHash, data.hasSolverPart);
  if (options) image->options = *std::move(options);
  ChangeDecoder decode(in, definitions, image->options.units.metersPerLength);
  decode.apply(image->globals);
  AllKinds::forEach([&]<class K>(K kind) {
    if (K::kSince > definitions.version) return;
    decode.apply(image->of(kind).objects);
    decode.apply(image->of(kind).ids);
    decode.apply(image->of(kind).extraState);
  });
  if (data.hasSolverPart) data.solverPart = applyPatch(then.solverPart, in);
  data.image = image;
  return in.ok() ? std::move(snapshot) : Snapshot{};
}

}  // namespace keel::detail
