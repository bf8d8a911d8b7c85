// Tile grids to geometry. No world is involved.
#include <algorithm>
#include <map>
#include <utility>

#include "conformance/fixture.hpp"
#include "keel/tiles.hpp"

namespace keel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TileGrid gridOf(std::initializer_list<std::string_view> rows) {
  TileGrid grid{.columns = static_cast<std::uint32_t>(rows.begin()->size()),
                .rows = static_cast<std::uint32_t>(rows.size())};
  for (const std::string_view row : rows) {
    for (const char tile : row) grid.solid.push_back(tile == '#' ? 7 : 0);
  }
  return grid;
}

TileGrid withBits(TileGrid grid, unsigned bits) {
  for (unsigned at = 0; at < grid.columns * grid.rows * grid.layers; ++at) {
    grid.solid.push_back(static_cast<std::uint8_t>(bits >> at & 1U));
  }
  return grid;
}

// How many times the loops go counter-clockwise around the point.
int windingAt(const std::vector<Chain>& loops, Vec3 point) {
  int winding = 0;
  for (const Chain& loop : loops) {
    Vec3 from = loop.points.back();
    for (const Vec3 to : loop.points) {
      if (to.x > point.x && (from.y < point.y) != (to.y < point.y))
        winding += to.y > from.y ? 1 : -1;
      from = to;
    }
  }
  return winding;
}

bool turnsAtEveryPoint(const Chain& loop) {
  const std::size_t count = loop.points.size();
  for (std::size_t at = 0; at < count; ++at) {
    const Vec3 in = loop.points[(at + 1) % count] - loop.points[at];
    const Vec3 out = loop.points[(at + 2) % count] - loop.points[(at + 1) % count];
    if (dot(in, out) != 0 || cross(in, out).z == 0) return false;
  }
  return true;
}

TEST(TileOutlines, HavePointsOnlyAtCorners) {
  EXPECT_THAT(outlineTiles(gridOf({"#..", "###"})).value(),
              ElementsAre(Chain{{{0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 2}, {0, 2}}}));
}

TEST(TileOutlines, GoClockwiseAroundAHole) {
  EXPECT_THAT(outlineTiles(gridOf({"###", "#.#", "###"})).value(),
              ElementsAre(Chain{{{0, 0}, {3, 0}, {3, 3}, {0, 3}}},
                          Chain{{{1, 2}, {2, 2}, {2, 1}, {1, 1}}}));
}

TEST(TileOutlines, KeepApartTilesThatMeetAtACorner) {
  EXPECT_THAT(outlineTiles(gridOf({"#.", ".#"})).value(),
              ElementsAre(Chain{{{1, 0}, {2, 0}, {2, 1}, {1, 1}}},
                          Chain{{{0, 1}, {1, 1}, {1, 2}, {0, 2}}}));
}

TEST(TileOutlines, FollowTheSizeOriginAndRowOrder) {
  TileGrid grid = gridOf({".#", ".."});
  grid.tileSize = {16, 8};
  grid.origin = {-100, 50};
  EXPECT_THAT(outlineTiles(grid).value(),
              ElementsAre(Chain{{{-84, 58}, {-68, 58}, {-68, 66}, {-84, 66}}}));
  grid.rowOrder = RowOrder::BottomUp;
  EXPECT_THAT(outlineTiles(grid).value(),
              ElementsAre(Chain{{{-84, 50}, {-68, 50}, {-68, 58}, {-84, 58}}}));
}

TEST(TileOutlines, EncloseExactlyTheSolidTilesOfEverySmallGrid) {
  for (unsigned bits = 0; bits < 1U << 12U; ++bits) {
    const TileGrid grid = withBits({.columns = 4, .rows = 3, .rowOrder = RowOrder::BottomUp}, bits);
    const std::vector<Chain> loops = outlineTiles(grid).value();
    ASSERT_TRUE(std::ranges::all_of(loops, turnsAtEveryPoint)) << bits;
    std::vector<std::uint8_t> enclosed;
    for (const float y : {0.5F, 1.5F, 2.5F}) {
      for (const float x : {0.5F, 1.5F, 2.5F, 3.5F}) {
        enclosed.push_back(static_cast<std::uint8_t>(windingAt(loops, {x, y})));
      }
    }
    ASSERT_EQ(enclosed, grid.solid);
  }
}

TEST(TileMeshes, AreClosedAndHoldTheVolumeOfEverySmallGrid) {
  for (unsigned bits = 0; bits < 1U << 8U; ++bits) {
    const TileGrid grid = withBits(
        {.columns = 2, .rows = 2, .tileSize = {1, 2, 3}, .origin = {4, 5, 6}, .layers = 2}, bits);
    const TriangleMesh mesh = meshTiles(grid).value();
    float sixVolumes = 0;
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
      const std::uint32_t* corner = &mesh.indices[at];
      sixVolumes += dot(mesh.vertices.at(corner[0]),
                        cross(mesh.vertices.at(corner[1]), mesh.vertices.at(corner[2])));
      for (int side = 0; side < 3; ++side) {
        const std::uint32_t from = corner[side];
        const std::uint32_t to = corner[(side + 1) % 3];
        edges[std::minmax(from, to)] += from < to ? 1 : -1;
      }
    }
    ASSERT_EQ(sixVolumes, static_cast<float>(36 * std::ranges::count(grid.solid, 1))) << bits;
    for (const auto& edge : edges) ASSERT_EQ(edge.second, 0) << bits;
  }
}

TEST(TileMeshes, HaveNoFaceBetweenSolidTilesAndStackLayersAlongZ) {
  const TriangleMesh mesh = meshTiles({1, 1, {0, 1, 1}, {1, 1, 2}, {}, {}, 3}).value();
  EXPECT_EQ(mesh.indices.size(), 10U * 6);
  EXPECT_EQ(mesh.vertices.size(), 12U);
  EXPECT_EQ(std::ranges::min(mesh.vertices, {}, &Vec3::z).z, 2);
  EXPECT_EQ(std::ranges::max(mesh.vertices, {}, &Vec3::z).z, 6);
}

TEST(TileGrids, WithNothingSolidGiveNothing) {
  EXPECT_THAT(outlineTiles({}).value(), testing::IsEmpty());
  EXPECT_THAT(outlineTiles(gridOf({"..", ".."})).value(), testing::IsEmpty());
  EXPECT_EQ(meshTiles(gridOf({".."})).value(), TriangleMesh{});
}

TEST(TileGrids, AreRefusedWithTheFieldAndTheRule) {
  const auto refusal = [](const TileGrid& grid, ErrorCode code = ErrorCode::InvalidArgument) {
    const Error error = outlineTiles(grid).error();
    EXPECT_EQ(error.code, code) << error.message;
    return error.message;
  };
  EXPECT_EQ(refusal({2, 2, {1}}),
            "outlineTiles: solid holds 1; it must hold columns * rows, which is 4");
  EXPECT_THAT(refusal({1, 1, {1}, {1, 0}}), HasSubstr("tileSize.y is 0; it must be above 0"));
  EXPECT_THAT(refusal({1, 1, {1}, {1, 1}, {conformance::kNan}}), HasSubstr("origin.x is nan"));
  EXPECT_THAT(refusal({1, 1, {1}, {1, 1}, {0, 0, 1}}), HasSubstr("origin"));
  EXPECT_THAT(refusal({.layers = 2}), HasSubstr("layers is 2"));
  EXPECT_THAT(refusal({65536, 65536}, ErrorCode::LimitExceeded), HasSubstr("4294967296 tiles"));
  EXPECT_THAT(refusal({1, 1, {1}, {1, 1}, {limits::kMaxTileReach}}, ErrorCode::LimitExceeded),
              HasSubstr("100001 tiles from zero"));
  EXPECT_TRUE(outlineTiles({1, 1, {1}, {1, 1}, {limits::kMaxTileReach - 1}}));
  EXPECT_THAT(meshTiles({1, 1, {1}, {1, 1}}).error().message, HasSubstr("tileSize.z is 0"));
}

}  // namespace
}  // namespace keel
