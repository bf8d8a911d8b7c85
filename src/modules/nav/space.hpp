// The spaces in which navigation works.
//
//   World space  The game's, which moves when the origin is shifted.
//   Fixed space  World space before any shift, in doubles.
//   Mesh space   Recast's and Detour's: up is +Y, a cell is `kCell` wide, and the level is centred.
//   Tile space   Mesh space counted in cells, with X and Z from the corner of one tile.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>

#include "keel/nav/nav_mesh.hpp"
#include "math/bounds.hpp"
#include "math/up.hpp"

namespace keel::nav::detail {

using keel::detail::Bounds;
using keel::detail::boundsOf;
using keel::detail::grown;

using FixedPoint = std::array<double, 3>;

inline FixedPoint toFixed(Vec3 point, const FixedPoint& origin) {
  return {origin[0] + point.x, origin[1] + point.y, origin[2] + point.z};
}

inline Vec3 fromFixed(const FixedPoint& point, const FixedPoint& origin) {
  const auto axis = [&](std::size_t at) { return static_cast<float>(point[at] - origin[at]); };
  return {axis(0), axis(1), axis(2)};
}

/// The side of a cell in mesh space. Recast and Detour have tolerances that suit about this size,
/// whatever the world's units are, and with a power of two neighbouring tiles meet exactly.
inline constexpr float kCell = 0.125F;
inline constexpr float kTileSide = kCell * kTileCells;

/// The rotation that takes the world's up to +Y. It only swaps and negates, so it is exact.
class Upright {
 public:
  Upright() = default;
  explicit Upright(Vec3 up)
      : x_(keel::detail::nearestAxis(keel::detail::turnFromY(up) * Vec3{1, 0, 0})),
        y_(up),
        z_(cross(x_, y_)) {}

  Vec3 up() const { return y_; }
  Vec3 apply(Vec3 v) const { return {dot(v, x_), dot(v, y_), dot(v, z_)}; }
  Vec3 undo(Vec3 v) const { return x_ * v.x + y_ * v.y + z_ * v.z; }

 private:
  Vec3 x_{1, 0, 0}, y_{0, 1, 0}, z_{0, 0, 1};
};

struct MeshSpace {
  Upright upright;
  FixedPoint anchor{};  ///< The origin of mesh space.
  double scale{1};

  float length(float inWorld) const { return bounded(inWorld * scale); }
  float worldLength(float inMesh) const { return static_cast<float>(inMesh / scale); }

  Vec3 vector(Vec3 inWorld) const {
    return upright.apply({length(inWorld.x), length(inWorld.y), length(inWorld.z)});
  }

  Vec3 worldVector(Vec3 inMesh) const {
    return upright.undo({worldLength(inMesh.x), worldLength(inMesh.y), worldLength(inMesh.z)});
  }

  Vec3 fromFixed(const FixedPoint& point) const {
    const auto axis = [&](std::size_t at) { return bounded((point[at] - anchor[at]) * scale); };
    return upright.apply({axis(0), axis(1), axis(2)});
  }

  FixedPoint toFixed(Vec3 point) const {
    const Vec3 v = upright.undo(point);
    return {anchor[0] + v.x / scale, anchor[1] + v.y / scale, anchor[2] + v.z / scale};
  }

  Vec3 fromWorld(Vec3 point, const FixedPoint& origin) const {
    return fromFixed(detail::toFixed(point, origin));
  }

  Vec3 toWorld(Vec3 point, const FixedPoint& origin) const {
    return detail::fromFixed(toFixed(point), origin);
  }

  /// Clamps to a value that is far beyond any level, and small enough to square.
  static float bounded(double value) { return static_cast<float>(std::clamp(value, -1e18, 1e18)); }
};

/// A tile's place, in multiples of `kTileSide`. Tiles are ordered row by row.
struct TileKey {
  int z{}, x{};

  Vec3 corner() const { return Vec3{static_cast<float>(x), 0, static_cast<float>(z)} * kTileSide; }
  Vec3 toTile(Vec3 inMesh) const { return (inMesh - corner()) / kCell; }
  Vec3 toMesh(Vec3 inTile) const { return corner() + inTile * kCell; }

  bool operator==(const TileKey&) const = default;
  bool operator<(const TileKey& other) const { return z != other.z ? z < other.z : x < other.x; }
};

/// Returns the tile that holds a point in mesh space. Beyond any level, it is clamped.
inline TileKey tileAt(Vec3 point) {
  const auto index = [](float place) {
    constexpr auto kFar = static_cast<float>(kMaxTileSpan);
    return static_cast<int>(std::floor(std::clamp(place / kTileSide, -kFar, kFar)));
  };
  return {index(point.z), index(point.x)};
}

/// A rectangle of tiles, with both ends included.
struct TileRange {
  static TileRange of(const Bounds& bounds) { return {tileAt(bounds.low), tileAt(bounds.high)}; }

  bool empty() const { return first.x > last.x || first.z > last.z; }

  bool contains(TileKey key) const {
    return key.x >= first.x && key.x <= last.x && key.z >= first.z && key.z <= last.z;
  }

  TileRange within(const TileRange& other) const {
    return {{std::max(first.z, other.first.z), std::max(first.x, other.first.x)},
            {std::min(last.z, other.last.z), std::min(last.x, other.last.x)}};
  }

  TileKey first{}, last{};
};

/// The steps to the four sides of a cell or tile, numbered as Recast and Detour number them.
inline constexpr std::array kSideX{-1, 0, 1, 0};
inline constexpr std::array kSideZ{0, 1, 0, -1};

}  // namespace keel::nav::detail
