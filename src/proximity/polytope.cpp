// A 2D difference is treated as a prism that is too deep for its ends to be nearest.
#include "proximity/polytope.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <utility>

namespace keel::detail {
namespace {

class Polytope {
 public:
  explicit Polytope(const ConvexPair& pair)
      : pair_(pair),
        size_(length(pair.a.bounds().halfExtents()) + length(pair.b.bounds().halfExtents())),
        tolerance_(1e-8 * size_) {}

  NearestFace search(std::span<const ConvexPair::Corner> start) {
    for (const ConvexPair::Corner& corner : start) corners_[cornerCount_++] = corner.point;
    if (!makeSolid()) return best_;
    inside_ = (corners_[0] + corners_[1] + corners_[2] + corners_[3]) * 0.25;
    for (Index at = 0; at < 4; ++at) addFace(at, (at + 1) % 4, (at + 2) % 4);
    while (faceCount_ > 0 && cornerCount_ < kMostCorners) {
      const Face nearest =
          *std::ranges::min_element(std::span(faces_).first(faceCount_), {}, &Face::height);
      const Precise corner = probe(nearest.normal);
      if (best_.height - nearest.height <= tolerance_ || !expandTo(corner)) break;
    }
    return best_;
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index kMostCorners = 192;

  struct Face {
    std::array<Index, 3> corners;
    Precise normal;
    double height;
  };

  // Returns the farthest point along a unit direction, and notes the plane through it.
  Precise probe(const Precise& direction) {
    Precise point = pair_.support(direction).point;
    if (pair_.planar) point.z = direction.z < 0 ? -4 * size_ : 4 * size_;
    const Precise normal = pair_.planar ? unitOf({direction.x, direction.y, 0}) : direction;
    if (normal != Precise{} && normal.dot(point) < best_.height)
      best_ = {normal, normal.dot(point)};
    return point;
  }

  // Adds corners until there are four. Returns false if the origin turns out to be on the surface.
  bool makeSolid() {
    while (cornerCount_ < 4) {
      const Precise edge = corners_[cornerCount_ - 1] - corners_[0];
      Precise direction = unitOf(edge.cross(corners_[cornerCount_ / 2] - corners_[0]));
      if (cornerCount_ < 3 || direction == Precise{}) {
        const bool isAlongZ = std::abs(edge.z) > std::abs(edge.x) + std::abs(edge.y);
        direction = unitOf(edge.cross(isAlongZ ? Precise{1, 0, 0} : Precise{0, 0, 1}));
      }
      if (direction == Precise{}) direction = {0, -1, 0};
      corners_[cornerCount_++] = probe(direction);
      probe(-direction);
      if (best_.height <= tolerance_) return false;
    }
    return true;
  }

  void addFace(Index a, Index b, Index c) {
    Precise normal = unitOf((corners_[b] - corners_[a]).cross(corners_[c] - corners_[a]));
    if (normal.dot(corners_[a] - inside_) < 0) {
      normal = -normal;
      std::swap(b, c);
    }
    const double height =
        normal != Precise{} ? normal.dot(corners_[a]) : std::numeric_limits<double>::infinity();
    faces_[faceCount_++] = {{a, b, c}, normal, height};
  }

  // Replaces the faces that the point sees with a fan from their rim. Returns false if it sees
  // none, or there is no room.
  bool expandTo(const Precise& point) {
    std::size_t rimCount = 0;
    for (std::size_t at = 0; at < faceCount_;) {
      const Face face = faces_[at];
      if (face.normal.dot(point) - face.height <= tolerance_ / 100) {
        ++at;
        continue;
      }
      faces_[at] = faces_[--faceCount_];
      for (std::size_t side = 0; side < 3; ++side) {
        const std::array edge{face.corners[side], face.corners[(side + 1) % 3]};
        const std::span found = std::span(rim_).first(rimCount);
        if (const auto twin = std::ranges::find(found, std::array{edge[1], edge[0]});
            twin != found.end()) {
          *twin = rim_[--rimCount];
        } else {
          if (rimCount == rim_.size()) return false;
          rim_[rimCount++] = edge;
        }
      }
    }
    if (rimCount == 0 || faceCount_ + rimCount > faces_.size()) return false;
    corners_[cornerCount_] = point;
    for (const auto& [from, to] : std::span(rim_).first(rimCount)) addFace(from, to, cornerCount_);
    ++cornerCount_;
    return true;
  }

  const ConvexPair& pair_;
  double size_, tolerance_;
  NearestFace best_{{0, -1, 0}, std::numeric_limits<double>::infinity()};
  Precise inside_;
  std::array<Precise, kMostCorners> corners_{};
  std::array<Face, std::size_t{2} * kMostCorners> faces_{};
  std::array<std::array<Index, 2>, kMostCorners> rim_{};
  Index cornerCount_{};
  std::size_t faceCount_{};
};

}  // namespace

NearestFace findNearestFace(const ConvexPair& pair, std::span<const ConvexPair::Corner> start) {
  return Polytope(pair).search(start);
}

}  // namespace keel::detail
