// Where an edit has moved the points of a polyline, so that an adapter rebuilds only that part.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "keel/solver/records.hpp"

namespace keel::planar {

/// The segments from `first` up to `end`, which may be none.
struct SegmentRange {
  std::size_t first{}, end{};

  bool contains(std::size_t segment) const { return segment >= first && segment < end; }
};

/// Returns the segments that `change` moves, with the one on either side, whose ghost vertex moves.
/// Returns nothing unless all that it does is to move points of the polyline `before`.
inline std::optional<SegmentRange> bentSegments(const Shape& before, const ColliderChange& change) {
  const auto* oldLine = before.as<Polyline>();
  if (!change.onlyPointsDiffer || oldLine == nullptr) return std::nullopt;
  const std::span<const Vec3> old = oldLine->points;
  const std::span<const Vec3> now = change.added.front().shape.geometry.as<Polyline>()->points;
  if (old.size() != now.size()) return std::nullopt;

  // A zero's sign counts, so that the result is that of building the polyline afresh.
  const auto isSame = [&](std::size_t at) {
    return std::bit_cast<std::array<std::uint32_t, 3>>(old[at]) ==
           std::bit_cast<std::array<std::uint32_t, 3>>(now[at]);
  };
  std::size_t first = 0;
  while (first < old.size() && isSame(first)) ++first;
  if (first == old.size()) return SegmentRange{};
  std::size_t last = old.size() - 1;
  while (isSame(last)) --last;
  return SegmentRange{first - std::min<std::size_t>(first, 2), std::min(last + 2, old.size() - 1)};
}

}  // namespace keel::planar
