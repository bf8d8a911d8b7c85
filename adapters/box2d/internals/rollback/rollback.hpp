// Exact rollback. format.hpp describes the bytes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "box2d/common/state.hpp"
#include "box2d/internals/leaves.hpp"

namespace keel::box2d {

class Rollback final : public SolverStateAccess {
 public:
  explicit Rollback(State& state) : state_(state) {}

  void saveState(std::vector<std::byte>& bytes) override;
  Result<> checkState(std::span<const std::byte> bytes) override;
  void restoreState(std::span<const std::byte> bytes) override;

  void makeRoom(std::size_t movingColliders) { moveScratch_.reserve(movingColliders); }
  void shrinkToFit() { planar::releaseEach(moveScratch_); }

 private:
  State& state_;
  detail::Vector<LeafName> moveScratch_;
};

}  // namespace keel::box2d
