// Shapes as triangles, judged by the volume that they enclose, which is negative if inside out.
#include "keel/triangulate.hpp"

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

float volumeOf(const Shape& shape, const TriangulateOptions& options) {
  const TriangleMesh mesh = triangulate(shape, options).value();

  // From a point off the shape, a missing face changes the sum.
  const auto corner = [&mesh](std::size_t at) {
    return mesh.vertices[mesh.indices[at]] - Vec3{1, 2, 3};
  };
  double sum = 0;
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
    sum += dot(corner(at), cross(corner(at + 1), corner(at + 2))) / 6;
  }
  return static_cast<float>(sum);
}

TEST(Triangulate, EverySolidIsClosedAndFacesOutWhenScaledOrMirrored) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
  const std::vector<std::pair<Shape, float>> solids{
      {Box{{1, 2, 3}}, 48},
      {Sphere{1}, 4 * kPi / 3},
      {Capsule{1, 2}, 16 * kPi / 3},
      {Cylinder{1, 2}, 4 * kPi},
      {Cone{1, 3}, 2 * kPi},
      {ConvexHull{corners}, 1},
      {TriangleMesh{corners, {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}}, 1}};
  for (const auto& [shape, volume] : solids) {
    for (const Vec3 scale : {Vec3{2, 2, 2}, Vec3{2, -2, 2}, Vec3{-2, 2, -2}}) {
      // A radius of 2 that is short by up to 0.004 loses up to 0.6% of a ball.
      EXPECT_NEAR(volumeOf(shape, {scale, 0.002F, {0.01F}}), 8 * volume, 0.006F * 8 * volume)
          << toString(shape.type());
    }
  }
}

TEST(Triangulate, AConeMirroredInYPointsDown) {
  const TriangleMesh mesh = triangulate(Cone{1, 1}, {.scale = {1, -1, 1}}).value();
  EXPECT_THAT(std::ranges::min(mesh.vertices, {}, &Vec3::y), isNear({0, -1, 0}));
}

TEST(Triangulate, AHoleTakesTheSixTrianglesThatMeetAtIt) {
  const HeightField field{3, 3, {0, 0, 0, 0, kHole, 0, 0, 0, 0}};
  EXPECT_EQ(triangulate(field)->indices, (std::vector<std::uint32_t>{1, 5, 2, 3, 6, 7}));
}

TEST(Triangulate, RefusesWhatAWorldWould) {
  using testing::HasSubstr;
  EXPECT_THAT(triangulate(Circle{1}).error().message, HasSubstr("is 2D"));
  EXPECT_THAT(triangulate(Sphere{-1}).error().message, HasSubstr("shape.radius is -1"));
  EXPECT_THAT(triangulate(Sphere{1}, {.tolerance = 0.0F}).error().message, HasSubstr("tolerance"));
}

}  // namespace
}  // namespace keel::conformance
