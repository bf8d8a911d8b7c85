#include "replay/keyframes.hpp"

#include <algorithm>

#include "snapshot/snapshot_codec.hpp"

namespace keel::detail {

void KeyframeWriter::writeWhole(const SnapshotData& data, ByteWriter& out, Catalog& catalog) {
  const std::size_t start = out.size();
  detail::writeChanges(imagesToCompare(nullptr, data), {}, data, out, catalog);
  base_.state = data.state;
  base_.origin = data.origin;
  solverBase_ = PatchBase(data.solverPart);
  baseBytes_ = out.size() - start;
  lastChanges_ = {};
  lastBytes_ = repeatedBytes_ = 0;
}

void KeyframeWriter::writeChanges(const SnapshotData& data, ByteWriter& out, Catalog& catalog) {
  const std::size_t start = out.size();
  detail::writeChanges(imagesToCompare(&base_, data), solverBase_, data, out, catalog);
  const std::span<const std::byte> changes = out.written().subspan(start);

  // Whatever a patch to the last changes would save was written again.
  std::vector<std::byte> patch;
  ByteWriter patchOut(patch);
  lastChanges_.writePatch(changes, patchOut);
  repeatedBytes_ += changes.size() - std::min(changes.size(), patchOut.size());
  lastChanges_ = PatchBase(changes);
  lastBytes_ = changes.size();
}

Snapshot readKeyframe(ByteReader& in, const Definitions& definitions, const Snapshot& base) {
  return definitions.version == 1 ? decodeSnapshot(in, definitions)
                                  : readChanges(in, definitions, base);
}

}  // namespace keel::detail
