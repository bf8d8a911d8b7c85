// The solver's part of a snapshot, for a solver that can continue from one bit for bit.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "keel/result.hpp"

namespace keel {

/// An optional mix-in that goes with `Feature::ExactRestore`.
///
/// The core saves what it told the adapter. To restore, it first makes the adapter's objects match
/// that, through the ordinary calls: the same bodies, colliders and joints under the same ids, with
/// the same records, the same gravity, and static bodies at the same poses. They may have been made
/// in any order and with any history, in this adapter or a fresh one with the same settings. The
/// bytes hold all the rest: the motion and sleep of every other body, contacts, warm starts, the
/// speed last given to each motor, and any order that matters. <keel/solver/bytes.hpp> helps.
///
/// A body may be made with a tuning value that was still waiting for the next step when the bytes
/// were saved. That write is then sent again.
class SolverStateAccess {
 public:
  /// Replaces `bytes`, keeping its capacity. This may be called between any two other calls, and
  /// changes nothing about the future. The bytes are little-endian and hold no address, so they
  /// work in another process, and saving straight after a restore gives the ones that were
  /// restored.
  virtual void saveState(std::vector<std::byte>& bytes) = 0;

  /// Checks bytes from outside the process, once the objects match. Any bytes that pass must be
  /// safe to restore and to step: check every count, index, id and number. Fails with
  /// `CorruptData`, or with `Incompatible` for another version of the adapter's format, and changes
  /// nothing.
  virtual Result<> checkState(std::span<const std::byte> bytes) = 0;

  /// Restores bytes that were saved in this process or have passed `checkState`. From here the
  /// solver goes on exactly as the one that saved them.
  virtual void restoreState(std::span<const std::byte> bytes) = 0;

 protected:
  ~SolverStateAccess() = default;
};

}  // namespace keel
