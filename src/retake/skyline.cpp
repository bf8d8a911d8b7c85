#include "retake/skyline.hpp"

#include <algorithm>
#include <cmath>

namespace keel::detail {
namespace {

double dotOver(const double* a, const double* b, std::size_t from, std::size_t to) {
  double even = 0;
  double odd = 0;
  for (; from + 1 < to; from += 2) {
    even += a[from] * b[from];
    odd += a[from + 1] * b[from + 1];
  }
  return even + odd + (from < to ? a[from] * b[from] : 0);
}

}  // namespace

bool Skyline::shape(std::span<const std::size_t> firstBlocks, std::size_t blockSize,
                    std::size_t mostWork) {
  rows_.clear();
  std::size_t size = 0;
  work_ = 0;
  for (std::size_t row = 0; row < firstBlocks.size() * blockSize; ++row) {
    const std::size_t first = firstBlocks[row / blockSize] * blockSize;
    rows_.push_back({first, size - first});
    size += row + 1 - first;
    work_ += (row - first) * (row - first) / 2;
    if (work_ > mostWork) return false;
  }
  values_.resize(size);
  return true;
}

void Skyline::setZero() { std::ranges::fill(values_, 0.0); }

// The diagonal is left inverted. Where rounding has eaten a pivot, a small one stands in.
void Skyline::factor() {
  constexpr double kLeastPivot = 1e-15;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    double* row = (*this)[index];
    const std::size_t first = rows_[index].first;
    for (std::size_t column = first; column < index; ++column) {
      const double* above = (*this)[column];
      const std::size_t from = std::max(first, rows_[column].first);
      row[column] = (row[column] - dotOver(row, above, from, column)) * above[column];
    }
    const double pivot = row[index] - dotOver(row, row, first, index);
    row[index] = 1 / std::sqrt(std::max(pivot, kLeastPivot * row[index]));
  }
}

void Skyline::solve(std::span<double> vector) {
  factor();
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const double* row = (*this)[index];
    vector[index] =
        (vector[index] - dotOver(row, vector.data(), rows_[index].first, index)) * row[index];
  }
  for (std::size_t index = rows_.size(); index-- > 0;) {
    const double* row = (*this)[index];
    vector[index] *= row[index];
    for (std::size_t column = rows_[index].first; column < index; ++column)
      vector[column] -= row[column] * vector[index];
  }
}

}  // namespace keel::detail
