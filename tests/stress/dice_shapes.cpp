// The dice's shapes, and what a collider needs to go with them.
#include "stress/dice.hpp"

namespace keel::stress {

std::vector<Vec3> Dice::ring(std::size_t count) {
  const float radius = number(0.3F, 1);
  std::vector<Vec3> points;
  for (std::size_t at = 0; at < count; ++at) {
    const float angle = 2 * kPi * static_cast<float>(at) / static_cast<float>(count);
    points.push_back(Quat::fromAngle(angle) * Vec3{radius} + Vec3{number(0, 0)});
  }
  if (misbehaves()) points.push_back(oneIn(2) ? points.back() : vector(1));
  return points;
}

Shape Dice::concave() {
  if (planar()) {
    std::vector<Vec3> star = ring(6 + 2 * below(3));
    for (std::size_t at = 0; at < star.size(); at += 2) star[at] = star[at] * number(0.3F, 0.6F);
    return Polygon{star};
  }
  ConvexParts solid;
  for (const float side : {-1.0F, 1.0F}) {
    const Vec3 tip{side * number(0.3F, 0.9F), number(0.4F, 0.9F)};
    solid.parts.push_back({{{0, -0.3F, -0.3F}, {0, -0.3F, 0.3F}, {0, 0.1F, 0}, tip}});
  }
  return solid;
}

Shape Dice::solid() {
  const Vec3 size{number(0.1F, 0.9F), number(0.1F, 0.9F), number(0.1F, 0.9F)};
  if (misbehaves() && oneIn(4)) return oneIn(2) ? Shape() : planar() ? Shape(Sphere{1}) : Circle{1};
  if (oneIn(8)) return concave();
  switch (below(planar() ? 4 : 6)) {
    case 0: return planar() ? Shape(Circle{size.x}) : Sphere{size.x};
    case 1: return planar() ? Shape(Rectangle{size}) : Box{size};
    case 2: return Capsule{size.x / 2, size.y};
    case 3:
      if (planar()) return Polygon{ring(3 + below(12))};
      return ConvexHull{{{size.x}, {0, size.y}, {0, 0, size.z}, {-0.3F, -0.3F, -0.3F}}};
    case 4: return Cylinder{size.x, size.y};
    default: return Cone{size.x, size.y};
  }
}

HeightField Dice::heights() {
  HeightField field{.columns = 5, .rows = planar() ? 1U : 4U, .scale = {number(3, 9), 1, 4}};
  field.heights.resize(std::size_t{field.columns} * field.rows - (misbehaves() ? 1 : 0));
  const std::size_t odd = below(field.heights.size());
  for (float& height : field.heights) height = oneIn(12) ? kHole : static_cast<float>(below(9)) / 9;
  field.heights[odd] = number(0, 1);
  field.materials = pieceMaterials(planar() ? 4 : 12);
  return field;
}

std::vector<std::uint8_t> Dice::pieceMaterials(std::size_t pieces) {
  std::vector<std::uint8_t> indices(oneIn(2) ? 0 : pieces + (misbehaves() ? 1 : 0));
  for (std::uint8_t& index : indices)
    index = static_cast<std::uint8_t>(below(misbehaves() ? 9 : 2));
  return indices;
}

TileRegion Dice::tiles() {
  const auto upTo = [this](std::size_t count) {
    return static_cast<std::uint32_t>(below(misbehaves() ? 99 : count));
  };
  TileRegion region{upTo(6), upTo(2), 1 + upTo(3), 1 + upTo(2)};
  region.tiles.resize(oneIn(2) ? 1 : std::size_t{region.columns} * region.rows);
  for (std::uint8_t& number : region.tiles)
    number = oneIn(2) ? 0 : static_cast<std::uint8_t>(upTo(5));
  return region;
}

TileMap Dice::tileMap() {
  std::vector<std::uint8_t> numbers(misbehaves() ? 23 : 24);
  for (std::uint8_t& each : numbers) each = oneIn(2) ? 0 : static_cast<std::uint8_t>(below(5));
  return {8,
          3,
          numbers,
          {number(0.3F, 1), number(0.3F, 1), 1},
          {{},
           {.start = 0, .material = 1},
           {.oneWay = true},
           {number(0.1F, 1), number(0, 1), enumerator<TileSide>(4)}}};
}

Shape Dice::surface() {
  if (planar()) {
    if (oneIn(3)) return tileMap();
    if (oneIn(2)) return Chain{ring(3 + below(6))};
    return Polyline{{{-2, number(-1, 1)}, {number(-1, 1), 0}, {2, number(-1, 1)}},
                    pieceMaterials(2)};
  }
  if (oneIn(2)) return heights();
  return TriangleMesh{{{-2, 0, -2}, {-2, 0, 2}, {2, number(-1, 1), 2}, {number(1, 3), 0, -2}},
                      {0, 1, 2, 0, 2, misbehaves() ? 4U : 3U},
                      pieceMaterials(2)};
}

ColliderDesc Dice::colliderDesc(bool mayBeHollow) {
  const float scale = oneIn(5) ? number(0.5F, 2) : 1;
  ColliderDesc desc{
      .shape = (mayBeHollow || misbehaves()) && oneIn(3) ? surface() : solid(),
      .offset = oneIn(2) ? Pose{} : Pose{vector(0.5F), rotation()},
      .scale = {oneIn(8) ? -scale : scale, oneIn(20) ? number(0.5F, 2) : scale, scale},
      .material = oneIn(4) ? material().id() : MaterialId{},
      .friction = perhaps(4, number(0, 2)),
      .restitution = perhaps(4, number(0, 1)),
      .density = perhaps(4, number(0.2F, 5)),
      .sensor = oneIn(6),
      .filter = filter(),
      .oneWay = perhaps(12, vector(1)),
      .surfaceVelocity = oneIn(12) ? vector(2) : Vec3{},
      .userData = bits(),
      .contactHook = oneIn(8)};
  if ((isHollow(desc.shape.type()) && !oneIn(3)) || misbehaves())
    desc.materials = {MaterialId{}, material().id()};
  return desc;
}

}  // namespace keel::stress
