// The walkable surface of one tile, as convex faces in tile space, and the cutting of those faces.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "planar.hpp"

namespace keel::nav::detail {

/// A vertex that is within this many cells of a cut counts as on it.
inline constexpr float kCutTolerance = 0.02F;

struct Face {
  std::vector<std::uint32_t> corners{};  ///< Counter-clockwise from above.
  float cost{1};
};

/// Two faces are neighbours if they have an edge in common, by the indices of its vertices.
struct Surface {
  void pointsOf(const Face& face, std::vector<Vec3>& out) const {
    out.clear();
    for (const std::uint32_t corner : face.corners) out.push_back(vertices[corner]);
  }

  std::vector<Vec3> vertices{};
  std::vector<Face> faces{};
};

constexpr std::uint64_t edgeKey(std::uint32_t from, std::uint32_t to) {
  return std::uint64_t{from} << 32 | to;
}

/// Cuts faces while keeping them joined. A cut that ends on an edge puts a vertex there, which the
/// face beyond that edge must take too: `mend` each face after the last cut.
class Cutter {
 public:
  explicit Cutter(std::vector<Vec3>& vertices) : vertices_(vertices) {}

  /// Cuts off and returns the part of a face that is beyond a half plane. If the whole face is on
  /// one side, it is left as it is.
  std::optional<Face> cut(Face& face, const HalfPlane& plane);

  /// Gives a face the vertices that cuts have put on its edges.
  void mend(Face& face) const;

 private:
  std::uint32_t divideEdge(std::uint32_t from, std::uint32_t to, float fraction);

  std::vector<Vec3>& vertices_;
  std::unordered_map<std::uint64_t, std::uint32_t> middles_;  // The vertex that divides an edge.
};

/// Divides faces along diagonals, until none has more than `most` corners.
void limitCorners(Surface& surface, std::size_t most);

}  // namespace keel::nav::detail
