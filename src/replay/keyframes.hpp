// The snapshots inside a replay, stored as their changes from a base so that none repeats the
// level.
//
// The base is the last whole keyframe, and a whole keyframe is its changes from nothing. So reading
// any of them takes at most two.
#pragma once

#include <cstddef>
#include <cstdint>

#include "schema/decoder.hpp"
#include "snapshot/changes.hpp"

namespace keel::detail {

/// Writes snapshots that a world took. Finding the objects that differ visits only the pages that a
/// snapshot does not share with the base.
class KeyframeWriter {
 public:
  /// Writes a whole keyframe, and makes it the base.
  void writeWhole(const SnapshotData& data, ByteWriter& out, Catalog& catalog);

  void writeChanges(const SnapshotData& data, ByteWriter& out, Catalog& catalog);

  /// Whether the next keyframe should be whole. That is so once changes that were merely written
  /// again have cost as much as the base did, or the last changes alone cost more. Bodies that keep
  /// moving never bring it about.
  bool needsNewBase() const { return repeatedBytes_ >= baseBytes_ || lastBytes_ > baseBytes_; }

 private:
  SnapshotData base_;
  PatchBase solverBase_, lastChanges_;
  std::size_t baseBytes_{}, lastBytes_{}, repeatedBytes_{};
};

/// Reads changes to `base`, or a whole keyframe if `base` is empty. If the bytes are malformed,
/// `in` fails and the snapshot is empty.
Snapshot readKeyframe(ByteReader& in, const Definitions& definitions, const Snapshot& base = {});

}  // namespace keel::detail
