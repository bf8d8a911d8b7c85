// The bounds that a number is checked against.
#pragma once

namespace keel::detail {

/// The values that a number may take, in SI units. Both ends are included, unless `aboveLow` is
/// set.
struct Range {
  float low{}, high{};
  bool aboveLow{};
};

constexpr Range positive(float high) { return {0, high, true}; }
constexpr Range nonNegative(float high) { return {0, high}; }
constexpr Range within(float magnitude) { return {-magnitude, magnitude}; }

}  // namespace keel::detail
