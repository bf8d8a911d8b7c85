// Finds the surface of a tile grid. All the work is on integers, and only `pointAt` converts a
// corner to a point, so that a shared corner is bit-identical everywhere.
#include "keel/tiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "support/checker.hpp"
#include "support/vectors.hpp"

namespace keel {
namespace {

using detail::Checker;

// A tile, or its corner with the least X, Y and Z. Y counts upwards.
using Cell = std::array<int, 3>;

Cell operator+(const Cell& a, const Cell& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

bool contains(const TileGrid& grid, const Cell& tile) {
  const auto within = [](int at, std::uint32_t count) {
    return at >= 0 && static_cast<std::uint32_t>(at) < count;
  };
  return within(tile[0], grid.columns) && within(tile[1], grid.rows) &&
         within(tile[2], grid.layers);
}

std::size_t indexOf(const TileGrid& grid, const Cell& tile) {
  const auto up = static_cast<std::size_t>(tile[1]);
  const std::size_t row = grid.rowOrder == RowOrder::BottomUp ? up : grid.rows - 1 - up;
  return (static_cast<std::size_t>(tile[2]) * grid.rows + row) * grid.columns +
         static_cast<std::size_t>(tile[0]);
}

bool isSolid(const TileGrid& grid, const Cell& tile) {
  return contains(grid, tile) && grid.solid[indexOf(grid, tile)] != 0;
}

Vec3 pointAt(const TileGrid& grid, const Cell& corner) {
  const auto along = [](double origin, double size, int tiles) {
    return static_cast<float>(tiles == 0 ? origin : origin + size * tiles);
  };
  return {along(grid.origin.x, grid.tileSize.x, corner[0]),
          along(grid.origin.y, grid.tileSize.y, corner[1]),
          along(grid.origin.z, grid.tileSize.z, corner[2])};
}

template <class F>
void forEachSolidTile(const TileGrid& grid, const F& visit) {
  if (grid.solid.empty()) return;
  for (int z = 0; z < static_cast<int>(grid.layers); ++z) {
    for (int y = 0; y < static_cast<int>(grid.rows); ++y) {
      for (int x = 0; x < static_cast<int>(grid.columns); ++x) {
        if (isSolid(grid, {x, y, z})) visit(Cell{x, y, z});
      }
    }
  }
}

bool checkCounts(const TileGrid& grid, Checker& check) {
  const double tiles = static_cast<double>(grid.columns) * grid.rows * grid.layers;
  if (check.planar() && grid.layers != 1) {
    return check.invalid("layers", "is {}; it must be 1, or else use meshTiles", grid.layers);
  }
  if (tiles > limits::kMaxTiles) {
    return check.refuse(ErrorCode::LimitExceeded, {},
                        "the grid has {:.0f} tiles; it must have at most {}, so split it", tiles,
                        limits::kMaxTiles);
  }
  return static_cast<double>(grid.solid.size()) == tiles ||
         check.invalid("solid", "holds {}; it must hold columns * rows{}, which is {:.0f}",
                       grid.solid.size(), check.planar() ? "" : " * layers", tiles);
}

bool checkPlacement(const TileGrid& grid, Checker& check) {
  constexpr float kLargest = std::numeric_limits<float>::max() / (2 * limits::kMaxTileReach);
  const Vec3 size{grid.tileSize.x, grid.tileSize.y,
                  check.planar() ? grid.tileSize.x : grid.tileSize.z};
  if (!check.axes("tileSize", size, detail::positive(kLargest)) ||
      !check.linear("origin", grid.origin, kLargest)) {
    return false;
  }

  const auto reachOf = [](double origin, double side, std::uint32_t count) {
    return std::max(std::abs(origin), std::abs(origin + side * count));
  };
  const double reach = std::max({reachOf(grid.origin.x, size.x, grid.columns),
                                 reachOf(grid.origin.y, size.y, grid.rows),
                                 reachOf(grid.origin.z, size.z, grid.layers)}) /
                       std::min({size.x, size.y, size.z});
  return reach <= limits::kMaxTileReach ||
         check.refuse(ErrorCode::LimitExceeded, {},
                      "the grid reaches {:g} tiles from zero; it must stay within {:g}, so split "
                      "it and place the parts by their bodies' positions",
                      reach, limits::kMaxTileReach);
}

bool checkGrid(const TileGrid& grid, Checker& check) {
  return check.enumerator("rowOrder", grid.rowOrder, RowOrder::BottomUp) &&
         checkCounts(grid, check) && checkPlacement(grid, check);
}

// A direction of travel along tile edges: the step, and the tile on its left, relative to the
// step's start. Headings are listed counter-clockwise from +X, and the tile on the right of one is
// the tile on the left of the previous one.
struct Heading {
  Cell step, left;
};

constexpr std::array<Heading, 4> kHeadings{
    {{{1, 0}, {0, 0}}, {{0, 1}, {-1, 0}}, {{-1, 0}, {-1, -1}}, {{0, -1}, {0, -1}}}};

// Traces a loop from the left end of a bottom edge, and marks the tiles that it passes under.
// Turning left whenever possible keeps the loop on one tile where two meet at a corner.
Chain traceLoop(const TileGrid& grid, const Cell& start, std::vector<bool>& traced) {
  Chain loop{{pointAt(grid, start)}};
  Cell corner = start;
  for (std::size_t heading = 0;;) {
    if (heading == 0) traced[indexOf(grid, corner)] = true;
    corner = corner + kHeadings[heading].step;

    const std::size_t right = (heading + 3) % 4;
    if (!isSolid(grid, corner + kHeadings[heading].left)) {
      heading = (heading + 1) % 4;
    } else if (isSolid(grid, corner + kHeadings[right].left)) {
      heading = right;
    } else {
      continue;
    }
    if (corner == start && heading == 0) return loop;
    loop.points.push_back(pointAt(grid, corner));
  }
}

// One face of a tile: the neighbour that would hide it, and its corners, counter-clockwise from
// outside.
struct Face {
  Cell outside;
  std::array<Cell, 4> corners;
};

constexpr std::array<Face, 6> kFaces{{{{-1, 0, 0}, {{{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {0, 1, 0}}}},
                                      {{1, 0, 0}, {{{1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}}}},
                                      {{0, -1, 0}, {{{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}}}},
                                      {{0, 1, 0}, {{{0, 1, 0}, {0, 1, 1}, {1, 1, 1}, {1, 1, 0}}}},
                                      {{0, 0, -1}, {{{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}}}},
                                      {{0, 0, 1}, {{{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}}}}};

}  // namespace

Result<std::vector<Chain>> outlineTiles(const TileGrid& grid) {
  Checker check("outlineTiles", Dimension::Two);
  if (!checkGrid(grid, check)) return check.error();

  // Every loop runs under some tile, and the scan meets the left end of that stretch first.
  std::vector<Chain> loops;
  std::vector<bool> traced(grid.solid.size());
  forEachSolidTile(grid, [&](const Cell& tile) {
    if (traced[indexOf(grid, tile)] || isSolid(grid, tile + Cell{0, -1, 0})) return;
    loops.push_back(traceLoop(grid, tile, traced));
  });
  return loops;
}

Result<TriangleMesh> meshTiles(const TileGrid& grid) {
  Checker check("meshTiles", Dimension::Three);
  if (!checkGrid(grid, check)) return check.error();

  // Faces are not merged: a long one would meet short ones in the middle of its edge, and solvers
  // take an edge that two triangles do not share for a ridge.
  std::vector<Cell> quads;
  forEachSolidTile(grid, [&](const Cell& tile) {
    for (const Face& face : kFaces) {
      if (isSolid(grid, tile + face.outside)) continue;
      for (const Cell& corner : face.corners) quads.push_back(tile + corner);
    }
  });
  std::vector<Cell> corners = quads;
  detail::sortUnique(corners);

  TriangleMesh mesh;
  mesh.vertices.reserve(corners.size());
  for (const Cell& corner : corners) mesh.vertices.push_back(pointAt(grid, corner));
  mesh.indices.reserve(quads.size() / 4 * 6);
  for (std::size_t first = 0; first < quads.size(); first += 4) {
    const auto vertex = [&](std::size_t at) {
      return static_cast<std::uint32_t>(std::ranges::lower_bound(corners, quads[first + at]) -
                                        corners.begin());
    };
    const std::array quad{vertex(0), vertex(1), vertex(2), vertex(3)};
    mesh.indices.insert(mesh.indices.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
  }
  return mesh;
}

}  // namespace keel
