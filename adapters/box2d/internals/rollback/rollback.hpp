// Exact rollback. format.hpp describes the bytes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "box2d/common/state.hpp"

namespace keel::box2d {

/// Buffers that are kept between restores only to save allocations.
struct RestoreScratch {
  std::vector<int32> subtrees;

  /// The last joint edge and contact edge of each body, by slot.
  std::vector<b2JointEdge*> lastJoints;

  std::vector<b2ContactEdge*> lastContacts;
};

class Rollback final : public SolverStateAccess {
 public:
  explicit Rollback(State& state) : state_(state) {}

  void saveState(std::vector<std::byte>& bytes) override;
  Result<> checkState(std::span<const std::byte> bytes) override;
  void restoreState(std::span<const std::byte> bytes) override;

 private:
  State& state_;
  RestoreScratch scratch_;
};

}  // namespace keel::box2d
