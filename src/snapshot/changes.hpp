// A snapshot as its changes from another, for deltas and for the keyframes of a replay.
#pragma once

#include <memory>

#include "keel/solver/bytes.hpp"
#include "snapshot/byte_patch.hpp"
#include "snapshot/snapshots.hpp"

namespace keel::detail {

class Catalog;
struct Definitions;

/// Two images that hold at least the objects in which two snapshots differ.
struct ImagePair {
  std::shared_ptr<const Image> then, now;
  bool sharesOptions{};  ///< The reader's base is sure to have the options of `now`.
};

/// `base` may be null, for changes from nothing. If a world took both snapshots, this visits only
/// the pages that they do not share.
ImagePair imagesToCompare(const SnapshotData* base, const SnapshotData& data);

/// `solverBase` indexes the base's solver part.
void writeChanges(const ImagePair& images, const PatchBase& solverBase, const SnapshotData& data,
                  ByteWriter& out, Catalog& catalog);

/// Returns the snapshot that the changes make of `base`, which may be empty. If the bytes are
/// malformed, `in` fails and the snapshot is empty.
Snapshot readChanges(ByteReader& in, const Definitions& definitions, const Snapshot& base);

}  // namespace keel::detail
