// What the copies of a Shape with points share.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "keel/shapes.hpp"
#include "keel/solver/shape_cache.hpp"

namespace keel::detail {

/// A 128-bit hash of a geometry's bits.
using Digest = std::array<std::uint64_t, 2>;

struct SharedGeometry {
  using Geometry = std::variant<Polygon, Polyline, Chain, ConvexHull, TriangleMesh, HeightField,
                                ConvexParts, TileMap>;

  struct Cooked {
    CookedKey key;
    std::shared_ptr<const void> form;
  };

  /// A solver's form that came with the shape's bytes, until an adapter takes it.
  struct Stored {
    std::string adapter, version;
    StoredForm form;
  };

  template <class Authored>
  SharedGeometry(std::in_place_t /*tag*/, Authored authored, std::vector<Shape> convexParts = {})
      : geometry(std::move(authored)), parts(std::move(convexParts)) {}

  const Geometry geometry;
  const std::vector<Shape> parts;  // see `convexPartsOf`
  mutable std::mutex mutex;        // guards `stored` and `cooked`
  mutable std::unique_ptr<Stored> stored;
  mutable std::vector<Cooked> cooked;  // Ordered from most to least recently used.
  mutable std::once_flag digested;
  mutable Digest digest{};
};

struct ShapeAccess {
  /// Returns the shared data, or null for a shape without points.
  static const SharedGeometry* shared(const Shape& shape) { return shape.shared_.get(); }

  /// Makes the canonical form of a concave solid.
  template <class Geometry>
  static Shape concave(Geometry whole, std::vector<Shape> parts) {
    Shape shape;
    shape.type_ = kShapeType<Geometry>;
    shape.shared_ =
        std::make_shared<const SharedGeometry>(std::in_place, std::move(whole), std::move(parts));
    return shape;
  }

  /// Whether another Shape shares this one's points.
  static bool hasCopies(const Shape& shape) { return shape.shared_.use_count() > 1; }
};

}  // namespace keel::detail
