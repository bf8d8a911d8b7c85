// The interface through which a world reports its writes, restores and steps to a recorder.
// src/replay has the one implementation.
#pragma once

#include <cstddef>
#include <vector>

#include "keel/snapshot.hpp"
#include "schema/encoder.hpp"

namespace keel::detail {

class Journal {
 public:
  template <class Operation>
  void addWrite(const Operation& operation) {
    ByteWriter out(writes_, writes_.size());
    Encoder(out, &catalog_)(Schema<Operation>::kTag, operation);
  }

  virtual void addRestore(const SnapshotData& data, const RestoreOptions& options) = 0;
  virtual void addStep(float dt) = 0;
  virtual void finish() = 0;

 protected:
  ~Journal() = default;

  std::vector<std::byte> writes_;  // since the last step
  Catalog catalog_;
};

}  // namespace keel::detail
