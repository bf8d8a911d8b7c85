// What the copies of a Shape with points share.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <variant>
#include <vector>

#include "keel/shapes.hpp"
#include "keel/solver/shape_cache.hpp"

namespace keel::detail {

/// A 128-bit hash of a geometry's bits.
using Digest = std::array<std::uint64_t, 2>;

struct SharedGeometry {
  using Geometry = std::variant<Polygon, Polyline, Chain, ConvexHull, TriangleMesh, HeightField>;

  struct Cooked {
    CookedKey key;
    std::shared_ptr<const void> form;
  };

  template <class Authored>
  SharedGeometry(std::in_place_t /*tag*/, Authored authored) : geometry(std::move(authored)) {}

  const Geometry geometry;
  mutable std::mutex mutex;            // guards `cooked`
  mutable std::vector<Cooked> cooked;  // Ordered from most to least recently used.
  mutable std::once_flag digested;
  mutable Digest digest{};
};

struct ShapeAccess {
  /// Returns the shared data, or null for a shape without points.
  static const SharedGeometry* shared(const Shape& shape) { return shape.shared_.get(); }

  /// Whether another Shape shares this one's points.
  static bool hasCopies(const Shape& shape) { return shape.shared_.use_count() > 1; }
};

}  // namespace keel::detail
