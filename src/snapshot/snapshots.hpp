// What is behind a Snapshot, and taking and restoring one.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/world.hpp"
#include "keel/snapshot.hpp"
#include "snapshot/image.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// A snapshot that a world took holds a copy of its state, and one read from bytes holds an image.
struct SnapshotData {
  State state;
  std::shared_ptr<const Configuration> origin;
  std::shared_ptr<const Image> image;

  bool hasSolverPart{};
  Vector<std::byte> solverPart;

  std::uint64_t storedBytes{};  ///< The size of the bytes that `image` was read from.

  const Configuration& configuration() const { return image ? image->options : *origin; }

  /// Returns the stored image, or builds a new one for a snapshot that a world took.
  std::shared_ptr<const Image> toImage() const {
    return image ? image : makeShared<const Image>(imageOf(state, *origin));
  }
};

struct SnapshotAccess {
  static const SnapshotData* read(const Snapshot& snapshot) { return snapshot.data_.get(); }

  /// Returns the snapshot's own buffers, or new ones if a copy shares those.
  static SnapshotData& overwrite(Snapshot& snapshot);
};

/// Copies the world's state into `data`. The world must be between two calls, and neither disposed
/// nor failed.
void captureInto(World& world, SnapshotData& data, Restore mode = Restore::Exact);

/// Returns the state of a snapshot that this world took, or null after refusing any other.
const State* requireOwnState(const World& world, const Snapshot& snapshot, Field field,
                             Checker& check);

/// Checks that the adapter, its version and the options allow `Restore::Exact`.
bool checkCanRestoreExactly(const World& world, const SnapshotData& data, Checker& check);

}  // namespace keel::detail
