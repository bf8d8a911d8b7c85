#include "modules/io/gltf/implicit_shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "modules/io/wording.hpp"

namespace keel::io::detail::gltf {
namespace {

using Type = ImplicitShape::Type;

constexpr float kInfiniteSide = 2000;  // The side of an infinite plane, in metres.
constexpr float kPlaneDepth = 1;       // The thickness behind a one-sided plane, in metres.
constexpr float kSheetDepth = 0.02F;   // The thickness of a two-sided plane, in metres.

// The tessellation of a hull that approximates a round shape, which keeps it within 1% of its
// radius on the equator.
constexpr int kSectors = 24;
constexpr int kRings = 8;

float positive(Value value, float fallback) {
  const float read = value.number().value_or(fallback);
  if (value && read <= 0) value.mustBe("above 0");
  return read;
}

// The round shapes of glTF 2.1 are larger by default than those of the extension.
void readRound(Value fields, bool inCore, Noted<ImplicitShape>& read) {
  const float coreHeight = read.value.type == Type::Cylinder ? 2 : 1;
  const float radius = inCore ? 0.5F : 0.25F;
  noteUnknownKeys(fields, "shape", {"height", "radiusTop", "radiusBottom"}, read.notes);
  read.value.height = fields["height"].nonNegative().value_or(inCore ? coreHeight : 0.5F);
  read.value.top = fields["radiusTop"].nonNegative().value_or(radius);
  read.value.bottom = fields["radiusBottom"].nonNegative().value_or(radius);
  if (read.value.top == 0 && read.value.bottom == 0)
    fields.refuse("has no radius; one of the two must be above 0");
}

Noted<ImplicitShape> readImplicitShape(Value json, bool inCore) {
  constexpr std::string_view kWords[] = {"sphere", "box", "capsule", "cylinder", "plane"};
  const std::string_view word = json.required("type").text();
  Noted<ImplicitShape> read;
  ImplicitShape& shape = read.value;
  const auto* known =
      std::ranges::find_if(kWords, [word](std::string_view one) { return sameWord(word, one); });
  if (known == std::end(kWords)) {
    note(read.notes, fmt::format("its shape has the unknown type {}, and is dropped", quote(word)));
    return read;
  }
  noteUnknownKeys(json, "shape", {"type", *known}, read.notes);
  shape.type = static_cast<Type>(known - std::begin(kWords) + 1);
  const Value fields = json[*known];
  if (shape.type == Type::Sphere) {
    noteUnknownKeys(fields, "shape", {"radius"}, read.notes);
    shape.top = shape.bottom = positive(fields["radius"], 0.5F);
  } else if (shape.type == Type::Box) {
    noteUnknownKeys(fields, "shape", {"size"}, read.notes);
    shape.size = fields["size"].vector().value_or(Vec3{1, 1, 1});
    if (std::min({shape.size.x, shape.size.y, shape.size.z}) < 0)
      fields["size"].refuse("has a negative side; each must be above 0");
  } else if (shape.type == Type::Plane) {
    noteUnknownKeys(fields, "shape", {"sizeX", "sizeZ", "doubleSided"}, read.notes);
    shape.size = {positive(fields["sizeX"], 0), 0, positive(fields["sizeZ"], 0)};
    shape.doubleSided = fields["doubleSided"].flag().value_or(false);
  } else {
    readRound(fields, inCore, read);
  }
  return read;
}

bool alike(float a, float b) { return std::abs(a - b) <= 1e-3F * std::max(a, b); }

float thickened(float half, Notes& notes) {
  if (half >= kMinWidth / 2) return half;
  note(notes, fmt::format("its shape is thinner than {} m, and is thickened to that", kMinWidth));
  return kMinWidth / 2;
}

void addRing(std::vector<Vec3>& points, float radius, float y) {
  for (int sector = 0; sector < (radius > 0 ? kSectors : 1); ++sector) {
    const float angle = 2 * kPi * static_cast<float>(sector) / kSectors;
    points.push_back(Quat::fromAxisAngle({0, 1, 0}, angle) * Vec3{radius, y, 0});
  }
}

// Adds a whole ball's points, from pole to pole. The hull keeps only those outside the other end's
// ball.
void addBall(std::vector<Vec3>& points, float radius, float y) {
  for (int ring = 0; ring <= kRings; ++ring) {
    const Vec3 rim = Quat::fromAngle(kPi * static_cast<float>(ring) / kRings) * Vec3{0, -radius, 0};
    addRing(points, ring % kRings == 0 ? 0 : rim.x, y + rim.y);
  }
}

std::vector<Vec3> pointsOf(const ImplicitShape& shape) {
  std::vector<Vec3> points;
  if (shape.type == Type::Box) {
    for (int corner = 0; corner < 8; ++corner) {
      const auto side = [corner](int bit) { return (corner & bit) != 0 ? 0.5F : -0.5F; };
      points.push_back(times(shape.size, {side(1), side(2), side(4)}));
    }
    return points;
  }
  const auto addEnd = shape.type == Type::Cylinder ? addRing : addBall;
  addEnd(points, shape.bottom, -shape.height / 2);
  if (shape.type != Type::Sphere) addEnd(points, shape.top, shape.height / 2);
  return points;
}

ColliderDesc slabOf(const ImplicitShape& plane, const Placement& node, Vec3 scale, Notes& notes) {
  const auto halfSide = [&notes](float side, float factor) {
    return side > 0 ? thickened(side * factor / 2, notes) : kInfiniteSide / 2;
  };
  const float depth = plane.doubleSided ? kSheetDepth : kPlaneDepth;
  const Vec3 half{halfSide(plane.size.x, scale.x), depth / 2, halfSide(plane.size.z, scale.z)};
  note(notes,
       fmt::format("its plane is imported as a box of {:g} by {:g} m, {:g} m deep{}", 2 * half.x,
                   2 * half.z, depth, node.sheared() ? ", without its shear" : ""));
  return {.shape = Box{half}, .offset = {{0, plane.doubleSided ? 0 : -half.y, 0}}};
}

// Returns the Keel primitive that matches the scaled shape, or an empty shape if there is none.
ColliderDesc primitiveOf(const ImplicitShape& shape, Vec3 scale, Notes& notes) {
  if (shape.type == Type::Box) {
    const Vec3 half = times(shape.size, scale) / 2;
    return {.shape = Box{
                {thickened(half.x, notes), thickened(half.y, notes), thickened(half.z, notes)}}};
  }
  const bool flatEnds = shape.type == Type::Cylinder;
  const bool cone = flatEnds && std::min(shape.top, shape.bottom) == 0;
  if (!alike(scale.x, scale.z) || (!flatEnds && !alike(scale.x, scale.y)) ||
      (!cone && !alike(shape.top, shape.bottom))) {
    return {};
  }
  const float radius = thickened(std::max(shape.top, shape.bottom) * scale.x, notes);
  const float halfHeight = shape.height * scale.y / 2;
  if (shape.type == Type::Sphere) return {.shape = Sphere{radius}};
  if (shape.type == Type::Capsule) return {.shape = Capsule{radius, halfHeight}};
  if (!cone) return {.shape = Cylinder{radius, thickened(halfHeight, notes)}};
  return {.shape = Cone{radius, thickened(halfHeight, notes)},
          .offset = {.rotation = shape.top == 0 ? Quat{} : Quat{1, 0, 0, 0}}};
}

}  // namespace

std::vector<Noted<ImplicitShape>> readImplicitShapes(Value root) {
  const Value extended = root["extensions"]["KHR_implicit_shapes"]["shapes"];
  std::vector<Noted<ImplicitShape>> shapes;
  for (const Value shape : (extended ? extended : root["shapes"]).elements())
    shapes.push_back(readImplicitShape(shape, !extended));
  return shapes;
}

ColliderDesc colliderOf(const ImplicitShape& shape, const Placement& node, Notes& notes) {
  if (shape.type == Type::Unknown) return {};
  const Vec3 scale = times(node.scale(), node.signs());  // Mirroring does not matter.
  if (shape.type == Type::Plane) return slabOf(shape, node, scale, notes);
  if (!node.sheared()) {
    ColliderDesc primitive = primitiveOf(shape, scale, notes);
    if (primitive.shape.type() != ShapeType::Empty) return primitive;
  }

  std::vector<Vec3> points = pointsOf(shape);
  for (Vec3& point : points) point = node.stretch * times(point, node.signs());
  if (shape.type != Type::Box) {
    note(notes, fmt::format("its round shape is {}, and is imported as a convex hull",
                            alike(shape.top, shape.bottom) ? "stretched unevenly" : "tapered"));
  }
  return {.shape = solidHull(std::move(points), notes)};
}

ConvexHull solidHull(std::vector<Vec3> points, Notes& notes) {
  // A point needs all three rounds, a line two and a sheet one.
  for (int round = 0; round < 3; ++round) {
    const Thinness thinnest = thinnessOf(points);
    if (thinnest.width >= 0.9F * kMinWidth) break;
    const Vec3 half = thinnest.across * thickened(0, notes);
    const std::size_t count = points.size();
    for (std::size_t at = 0; at < count; ++at) {
      points.push_back(points[at] + half);
      points[at] -= half;
    }
  }
  return {std::move(points)};
}

}  // namespace keel::io::detail::gltf
