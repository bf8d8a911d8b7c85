// A symmetric positive definite matrix, of which each row is stored from its first non-zero to the
// diagonal. Cholesky's factor fills in nothing outside that, so a chain is solved in linear time.
#pragma once

#include <cstddef>
#include <span>

#include "support/vectors.hpp"

namespace keel::detail {

class Skyline {
 public:
  /// Lays out a matrix of square blocks. `firstBlocks` has the first block of each row of them.
  /// Returns false, and lays out nothing, if it would take over `mostWork` products to factor.
  bool shape(std::span<const std::size_t> firstBlocks, std::size_t blockSize, std::size_t mostWork);

  /// About how many products a solve takes.
  std::size_t work() const { return work_; }

  void setZero();

  /// Returns a row, indexed by column. Only its stored part may be used.
  double* operator[](std::size_t row) { return values_.data() + rows_[row].origin; }

  /// Replaces `vector` with the solution for it, and destroys the matrix.
  void solve(std::span<double> vector);

 private:
  struct Row {
    std::size_t first;   // its first column
    std::size_t origin;  // where its column 0 would be
  };

  void factor();

  Vector<Row> rows_;
  Vector<double> values_;
  std::size_t work_{};
};

}  // namespace keel::detail
