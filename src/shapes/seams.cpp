// A face is hidden near a point if, from each of a few spots on it round that point, a step
// outwards leads into another part. So a face that is partly covered is judged where it is touched.
#include "shapes/seams.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "keel/solver/shape_cache.hpp"
#include "shapes/hull.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {
namespace {

constexpr char kPlanesOwner{};
constexpr float kOneFace = 0.99999F;  // a cosine

struct FacePlane {
  Vec3 normal;
  float offset;

  float heightOf(Vec3 point) const { return dot(normal, point) - offset; }
};

struct PartPlanes {
  Bounds bounds;
  std::vector<FacePlane> planes;

  bool holds(Vec3 point, float margin) const {
    return overlaps(grown(bounds, margin), {point, point}) &&
           std::ranges::all_of(
               planes, [&](const FacePlane& plane) { return plane.heightOf(point) <= margin; });
  }
};

PartPlanes planesOfPart(const Shape& part) {
  const auto* polygon = part.as<Polygon>();
  const std::vector<Vec3>& points =
      polygon != nullptr ? polygon->points : part.as<ConvexHull>()->points;
  PartPlanes found{boundsOf(points), {}};
  const auto add = [&found](Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = toFloats(unitOf(areaNormal(a, b, c)));
    if (normal != Vec3{}) found.planes.push_back({normal, dot(normal, a)});
  };
  if (polygon == nullptr) {
    for (const auto& [a, b, c] : buildHull(points).triangles) add(points[a], points[b], points[c]);
    return found;
  }
  for (std::size_t at = 0; at < points.size(); ++at)
    add(points[at], points[(at + 1) % points.size()], points[at] + Vec3{0, 0, 1});
  return found;
}

// The parts that are near a point. Any beyond the first few are left out.
struct PartsNear {
  std::span<const PartPlanes* const> all() const { return std::span(parts).first(count); }

  bool covers(const PartPlanes& own, const FacePlane& face, Vec3 spot) const {
    return std::ranges::any_of(all(), [&](const PartPlanes* other) {
      return other != &own && other->holds(spot + face.normal * (4 * grain), 2 * grain);
    });
  }

  bool hides(const PartPlanes& own, const FacePlane& face) const {
    const Vec3 middle = point - face.normal * face.heightOf(point);
    const Vec3 first = acrossOf(face.normal) * (1.5F * reach);
    const Vec3 second = planar ? Vec3{} : cross(face.normal, first);
    bool isSampled = false;
    for (const float a : {-1.0F, 0.0F, 1.0F}) {
      for (const float b : {-1.0F, 0.0F, 1.0F}) {
        const Vec3 spot = middle + first * a + second * b;
        if (!own.holds(spot, grain)) continue;
        if (!covers(own, face, spot)) return false;
        isSampled = true;
      }
    }
    return isSampled || covers(own, face, middle);
  }

  Vec3 point;
  float reach, grain;
  bool planar;
  std::array<const PartPlanes*, 16> parts{};
  std::size_t count{};
};

}  // namespace

FacesNear::FacesNear(const PreparedShape& solid, Vec3 point) {
  constexpr float kBlur =
      0.02F;  // metres by which a solver's skin and rounding may move its points
  const Shape& geometry = solid.solver.geometry;
  const auto parts = cooked<std::vector<PartPlanes>>(geometry, {&kPlanesOwner}, [&geometry] {
    auto made = std::make_shared<std::vector<PartPlanes>>();
    for (const Shape& part : convexPartsOf(geometry)) made->push_back(planesOfPart(part));
    return made;
  });
  const float reach = std::min(kBlur, solid.thickness);
  PartsNear found{point, reach, reach / 200 + static_cast<float>(roundingNoise(point)),
                  geometry.type() == ShapeType::Polygon};
  for (const PartPlanes& part : *parts) {
    if (found.count < found.parts.size() && part.holds(point, reach))
      found.parts[found.count++] = &part;
  }
  if (found.count < 2) return;
  for (const PartPlanes* part : found.all()) {
    for (const FacePlane& face : part->planes) {
      if (face.heightOf(point) < -reach) continue;
      if (found.hides(*part, face)) {
        anyHidden_ = true;
      } else {
        addExposed(face.normal);
      }
    }
  }
}

void FacesNear::addExposed(Vec3 normal) {
  const auto isSame = [normal](Vec3 other) { return dot(normal, other) > kOneFace; };
  if (count_ < exposed_.size() && std::ranges::none_of(exposed(), isSame))
    exposed_[count_++] = normal;
}

// Finds the nearest blend with no negative share, by improving one share at a time.
bool FacesNear::isOnSeam(Vec3 normal) const {
  constexpr float kAboutADegree = 0.02F;
  constexpr int kRounds = 64;
  if (!anyHidden_) return false;
  std::array<float, std::tuple_size_v<decltype(exposed_)>> shares{};
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t at = 0; at < count_; ++at) {
      const float more = std::max(dot(normal, exposed_[at]), -shares[at]);
      shares[at] += more;
      normal -= exposed_[at] * more;
    }
    if (lengthSquared(normal) < kAboutADegree * kAboutADegree) return false;
  }
  return true;
}

}  // namespace keel::detail
