// Distances between shapes, found the slow way and with none of Keel's geometry: every piece
// against every other, and each two by trying directions for the widest gap between them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "keel/keel.hpp"
#include "keel/triangulate.hpp"

namespace keel::brute {

/// The hull of some points, of circles about Y through others, and grown by a radius.
struct Lump {
  std::vector<Vec3> points{};
  float radius{};
  std::vector<Vec3> rims{};  ///< Each has its radius in `x`.
  Pose pose{};

  float reach(Vec3 direction) const {
    const Vec3 local = inverse(pose.rotation) * direction;
    float most = -kInfinity;
    for (const Vec3 point : points) most = std::max(most, dot(point, local));
    for (const Vec3 rim : rims)
      most = std::max(most, rim.y * local.y + rim.x * std::hypot(local.x, local.z));
    return most + radius + dot(pose.position, direction);
  }
};

struct Sample {
  Shape shape;
  std::vector<Lump> lumps;

  std::string name() const {
    return std::string(toString(shape.type())) + (lumps.size() > 1 ? "s" : "");
  }
};

/// Returns evenly spread directions.
inline std::vector<Vec3> directions(bool planar, int count) {
  std::vector<Vec3> all;
  for (int at = 0; at < count; ++at) {
    const float share = (static_cast<float>(at) + 0.5F) / static_cast<float>(count);
    const float z = planar ? 0 : 2 * share - 1;
    const float angle = planar ? 2 * kPi * share : 2.3999632F * static_cast<float>(at);
    all.push_back(
        {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z});
  }
  return all;
}

inline float gapAlong(const Lump& a, const Lump& b, Vec3 way) {
  return -a.reach(way) - b.reach(-way);
}

/// Returns the widest gap that small turns of the direction lead to.
inline float widestGapFrom(const Lump& a, const Lump& b, Vec3 best, const std::vector<Vec3>& ways) {
  float widest = gapAlong(a, b, best);
  float step = 0.3F;
  for (std::size_t round = 0; round < 900; ++round, step *= 0.99F) {
    const Vec3 way = normalized(best + ways[round * 37 % ways.size()] * step);
    if (const float gap = gapAlong(a, b, way); gap > widest) {
      widest = gap;
      best = way;
    }
  }
  return widest;
}

/// Returns the distance, or minus the depth. It can only be too low. Lumps that nearly touch are
/// parted by so few directions that the search begins from several.
inline float gapBetween(const Lump& a, const Lump& b, bool planar) {
  static const std::array kWays{directions(false, 200), directions(true, 90)};
  const std::vector<Vec3>& ways = kWays[planar ? 1 : 0];
  std::vector<std::pair<float, Vec3>> starts;
  starts.reserve(ways.size());
  for (const Vec3 way : ways) starts.emplace_back(-gapAlong(a, b, way), way);
  std::ranges::sort(starts, {}, &std::pair<float, Vec3>::first);
  float widest = widestGapFrom(a, b, starts[0].second, ways);
  for (std::size_t at = 1; at < 24 && widest < -1e-3F && widest > -0.1F; ++at)
    widest = std::max(widest, widestGapFrom(a, b, starts[at].second, ways));
  return widest;
}

inline float gapBetween(const Sample& a, const Pose& atA, const Sample& b, const Pose& atB,
                        bool planar) {
  float least = kInfinity;
  for (Lump first : a.lumps) {
    first.pose = atA;
    for (Lump second : b.lumps) {
      second.pose = atB;
      const Vec3 apart = atB * second.points.front() - atA * first.points.front();
      if (gapAlong(first, second, normalized(apart)) < least)
        least = std::min(least, gapBetween(first, second, planar));
    }
  }
  return least;
}

inline Lump boxLump(Vec3 low, Vec3 high) {
  Lump lump;
  for (const float z : {low.z, high.z}) {
    for (const float x : {low.x, high.x})
      lump.points.insert(lump.points.end(), {{x, low.y, z}, {x, high.y, z}});
  }
  return lump;
}

inline std::vector<Lump> segmentsOf(const std::vector<Vec3>& points) {
  std::vector<Lump> lumps;
  for (std::size_t at = 1; at < points.size(); ++at)
    lumps.push_back({{points[at - 1], points[at]}});
  return lumps;
}

/// Returns a shape of every kind, each about a metre across.
inline std::vector<Sample> samples(bool planar) {
  const Sample capsule{Capsule{0.2F, 0.5F}, {{{{0, -0.5F}, {0, 0.5F}}, 0.2F}}};
  if (planar) {
    const std::vector<Vec3> wedge{{-0.5F, -0.3F}, {0.7F, -0.2F}, {0.1F, 0.6F}};
    const std::vector<Vec3> zigzag{{-1, 0},      {-0.5F, 0.4F}, {0, -0.2F},
                                   {0.3F, 0.1F}, {0.6F, -0.3F}, {1, 0.5F}};
    return {capsule,
            {Circle{0.4F}, {{{{}}, 0.4F}}},
            {Rectangle{{0.6F, 0.3F}}, {boxLump({-0.6F, -0.3F}, {0.6F, 0.3F})}},
            {Polygon{wedge}, {{wedge}}},
            {Polygon{{{-0.5F, -0.5F}, {1, -0.5F}, {1, 0}, {0, 0}, {0, 1}, {-0.5F, 1}}},
             {boxLump({-0.5F, -0.5F}, {1, 0}), boxLump({-0.5F, -0.5F}, {0, 1})}},
            {Polyline{zigzag}, segmentsOf(zigzag)},
            {Chain{wedge}, segmentsOf({wedge[0], wedge[1], wedge[2], wedge[0]})},
            {TileMap{3, 2, {0, 2, 0, 0, 1, 1}, {0.5F, 0.4F}, {{}, {0, 1}}},
             segmentsOf({{0.5F, -0.8F},
                         {1.5F, -0.8F},
                         {1.5F, -0.4F},
                         {1, -0.4F},
                         {1, 0},
                         {0.5F, -0.4F},
                         {0.5F, -0.8F}})}};
  }
  const std::vector<Vec3> gem{
      {0.6F, 0, 0}, {-0.4F, 0.3F, 0.1F}, {0, -0.5F, 0.3F}, {0, 0.1F, -0.6F}, {0.1F, 0.4F, 0.5F}};
  const std::array legs{boxLump({-0.5F, -0.5F, -0.3F}, {1, 0, 0.3F}),
                        boxLump({-0.5F, 0, -0.3F}, {0, 1, 0.3F})};
  const HeightField field{3, 3, {0, 0.3F, kHole, -0.2F, 0.1F, 0.4F, 0.2F, 0, -0.3F}, {2, 1, 2}};
  const TriangleMesh mesh = triangulate(field).value();
  std::vector<Lump> triangles;
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
    triangles.push_back({{mesh.vertices[mesh.indices[at]], mesh.vertices[mesh.indices[at + 1]],
                          mesh.vertices[mesh.indices[at + 2]]}});
  }
  return {capsule,
          {Sphere{0.4F}, {{{{}}, 0.4F}}},
          {Box{{0.6F, 0.3F, 0.4F}}, {boxLump({-0.6F, -0.3F, -0.4F}, {0.6F, 0.3F, 0.4F})}},
          {Cylinder{0.4F, 0.5F}, {{{{}}, 0, {{0.4F, -0.5F}, {0.4F, 0.5F}}}}},
          {Cone{0.5F, 0.4F}, {{{{0, 0.4F}}, 0, {{0.5F, -0.4F}}}}},
          {ConvexHull{gem}, {{gem}}},
          {ConvexParts{{{legs[0].points}, {legs[1].points}}}, {legs[0], legs[1]}},
          {mesh, triangles},
          {field, triangles}};
}

}  // namespace keel::brute
