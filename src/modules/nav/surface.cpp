#include "surface.hpp"

#include <algorithm>

namespace keel::nav::detail {
namespace {

using Indices = std::vector<std::uint32_t>;

// Splits a ring of corners along the diagonal from its first to the one at `end`. The ring keeps
// the later corners, and the earlier ones are returned.
Indices splitRing(Indices& ring, std::size_t end) {
  const auto at = ring.begin() + static_cast<std::ptrdiff_t>(end);
  Indices part(ring.begin(), at + 1);
  ring.erase(ring.begin() + 1, at);
  return part;
}

void startRingAt(Indices& ring, std::size_t first) {
  std::rotate(ring.begin(), ring.begin() + static_cast<std::ptrdiff_t>(first), ring.end());
}

// Returns the diagonal that leaves the smaller part largest. Corners may be in line, and this keeps
// each part from being flat.
std::pair<std::size_t, std::size_t> evenestDiagonal(const std::vector<Vec3>& points) {
  const auto wedge = [&points](std::size_t apex, std::size_t at) {
    return turn(planOf(points[at - 1] - points[apex]), planOf(points[at] - points[apex]));
  };
  float whole = 0;
  for (std::size_t at = 2; at < points.size(); ++at) whole += wedge(0, at);

  std::pair<std::size_t, std::size_t> best{0, 2};
  float bestArea = -kInfinity;
  for (std::size_t first = 0; first + 2 < points.size(); ++first) {
    float area = 0;
    for (std::size_t last = first + 2; last < points.size() - (first == 0 ? 1 : 0); ++last) {
      area += wedge(first, last);
      if (std::min(area, whole - area) <= bestArea) continue;
      bestArea = std::min(area, whole - area);
      best = {first, last};
    }
  }
  return best;
}

}  // namespace

std::optional<Face> Cutter::cut(Face& face, const HalfPlane& plane) {
  mend(face);
  Indices& ring = face.corners;
  const auto beyond = [&](std::uint32_t corner) { return plane.beyond(planOf(vertices_[corner])); };
  const auto [inmost, outmost] = std::ranges::minmax_element(ring, {}, beyond);
  if (beyond(*inmost) >= -kCutTolerance || beyond(*outmost) <= kCutTolerance) return std::nullopt;

  // With the ring begun inside, the corners that are beyond follow one another.
  startRingAt(ring, static_cast<std::size_t>(inmost - ring.begin()));
  const auto isBeyond = [&](std::uint32_t corner) { return beyond(corner) > kCutTolerance; };
  const auto first = std::ranges::find_if(ring, isBeyond);
  const auto end = std::find_if_not(first, ring.end(), isBeyond);
  const auto crossing = [&](std::uint32_t in, std::uint32_t out) {
    if (beyond(in) >= -kCutTolerance) return in;
    return divideEdge(in, out, beyond(in) / (beyond(in) - beyond(out)));
  };
  const std::uint32_t before = *(first - 1);
  const std::uint32_t after = end == ring.end() ? ring.front() : *end;
  const std::uint32_t entry = crossing(before, *first);
  const std::uint32_t exit = crossing(after, *(end - 1));

  Face part{{entry}, face.cost};
  part.corners.insert(part.corners.end(), first, end);
  part.corners.push_back(exit);
  auto gap = ring.erase(first, end);
  if (exit != after) gap = ring.insert(gap, exit);
  if (entry != before) ring.insert(gap, entry);
  return part;
}

std::uint32_t Cutter::divideEdge(std::uint32_t from, std::uint32_t to, float fraction) {
  const auto middle = static_cast<std::uint32_t>(vertices_.size());
  vertices_.push_back(vertices_[from] + (vertices_[to] - vertices_[from]) * fraction);
  middles_[edgeKey(to, from)] = middles_[edgeKey(from, to)] = middle;
  return middle;
}

void Cutter::mend(Face& face) const {
  Indices& ring = face.corners;
  for (std::size_t at = 0; at < ring.size();) {
    const auto middle = middles_.find(edgeKey(ring[at], ring[(at + 1) % ring.size()]));
    if (middle == middles_.end()) {
      ++at;
    } else {
      ring.insert(ring.begin() + static_cast<std::ptrdiff_t>(at) + 1, middle->second);
    }
  }
}

void limitCorners(Surface& surface, std::size_t most) {
  std::vector<Vec3> points;
  for (std::size_t at = 0; at < surface.faces.size(); ++at) {
    while (surface.faces[at].corners.size() > most) {
      Face& face = surface.faces[at];
      surface.pointsOf(face, points);
      const auto [first, last] = evenestDiagonal(points);
      startRingAt(face.corners, first);
      Face part{splitRing(face.corners, last - first), face.cost};
      surface.faces.push_back(std::move(part));
    }
  }
}

}  // namespace keel::nav::detail
