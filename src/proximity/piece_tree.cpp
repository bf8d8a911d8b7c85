// A list is sorted along a Z-order curve and split where that curve's cells do (C. Lauterbach and
// others, "Fast BVH construction on GPUs", 2009), which takes little more than the sort.
#include "proximity/piece_tree.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "keel/solver/shape_cache.hpp"
#include "shapes/piece.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

constexpr char kPieceTreeOwner{};
constexpr std::uint32_t kPiecesInLeaf = 4;

// Returns 0 for a grid.
std::size_t listedPiecesOf(const Shape& shape) {
  if (const auto* mesh = shape.as<TriangleMesh>()) return mesh->indices.size() / 3;
  if (const auto* polyline = shape.as<Polyline>()) return polyline->points.size() - 1;
  if (const auto* chain = shape.as<Chain>()) return chain->points.size();
  return isHollow(shape.type()) ? 0 : solidsIn(shape).size();
}

// Puts two zeros between each of a coordinate's ten bits.
std::uint64_t spreadBits(float share) {
  auto bits = static_cast<std::uint64_t>(std::clamp(share, 0.0F, 1.0F) * 1023);
  bits = (bits | bits << 16) & 0x030000FF;
  bits = (bits | bits << 8) & 0x0300F00F;
  bits = (bits | bits << 4) & 0x030C30C3;
  return (bits | bits << 2) & 0x09249249;
}

}  // namespace

struct PieceTree::List {
  List(const PreparedShape& prepared, std::uint32_t count) {
    const Vec3 size = prepared.bounds.high - prepared.bounds.low;
    std::vector<std::uint64_t> keys(count);
    for (std::uint32_t piece = 0; piece < count; ++piece) {
      const Vec3 at = (Piece(prepared.solver, piece).bounds().center() - prepared.bounds.low) /
                      std::max({size.x, size.y, size.z});
      keys[piece] =
          (spreadBits(at.x) << 2 | spreadBits(at.y) << 1 | spreadBits(at.z)) << 32 | piece;
    }
    std::ranges::sort(keys);
    for (const std::uint64_t key : keys) order.push_back(static_cast<std::uint32_t>(key));
    root = build(prepared.solver, keys, {.end = count});
  }

  Node build(const SolverShape& shape, std::span<const std::uint64_t> keys, Node node) {
    if (node.end - node.first <= kPiecesInLeaf) {
      for (std::uint32_t at = node.first; at < node.end; ++at)
        node.bounds = merged(node.bounds, Piece(shape, order[at]).bounds());
      return node;
    }
    const std::span own = keys.subspan(node.first, node.end - node.first);
    const std::uint64_t bit = std::bit_floor(own.front() ^ own.back());
    const auto upper =
        std::ranges::partition_point(own, [bit](std::uint64_t key) { return (key & bit) == 0; });
    const auto middle = node.first + static_cast<std::uint32_t>(upper - own.begin());
    const std::array both{build(shape, keys, {.first = node.first, .end = middle}),
                          build(shape, keys, {.first = middle, .end = node.end})};
    node.bounds = merged(both[0].bounds, both[1].bounds);
    node.firstRow = static_cast<std::uint32_t>(halves.size());
    halves.push_back(both);
    return node;
  }

  std::vector<std::uint32_t> order;
  std::vector<std::array<Node, 2>> halves;
  Node root;
};

PieceTree::PieceTree(const PreparedShape& prepared)
    : prepared_(prepared), root_{prepared.bounds, 0, 1, 0, 1} {
  const Shape& geometry = shape().geometry;
  if (const auto* map = geometry.as<TileMap>()) {
    root_ = gridNode({.end = map->columns, .endRow = map->rows});
  } else if (const auto* field = geometry.as<HeightField>()) {
    root_ = gridNode({.end = field->columns - 1, .endRow = field->rows - 1});
  } else if (const auto count = static_cast<std::uint32_t>(listedPiecesOf(geometry)); count > 1) {
    list_ = cooked<List>(geometry, {&kPieceTreeOwner, shape().scale},
                         [&] { return std::make_shared<List>(prepared, count); });
    root_ = list_->root;
  }
}

// A height field's cells are given the height of the whole field, until they are few.
PieceTree::Node PieceTree::gridNode(Node cells) const {
  constexpr std::uint32_t kFewCells = 16;
  if (const auto* map = shape().geometry.as<TileMap>()) {
    cells.bounds =
        boundsOfCells(*map, {cells.first, cells.firstRow}, {cells.end - 1, cells.endRow - 1});
    return cells;
  }
  const HeightField& field = *shape().geometry.as<HeightField>();
  const Vec3 span = times(field.scale, shape().scale);
  const auto corner = [&](std::uint32_t column, std::uint32_t row, float y) {
    return Vec3{
        (static_cast<float>(column) / static_cast<float>(field.columns - 1) - 0.5F) * span.x, y,
        (static_cast<float>(row) / static_cast<float>(field.rows - 1) - 0.5F) * span.z};
  };
  Bounds heights = prepared_.bounds;
  if (std::uint64_t{cells.end - cells.first} * (cells.endRow - cells.firstRow) <= kFewCells) {
    heights = {};
    for (std::size_t row = cells.firstRow; row <= cells.endRow; ++row) {
      for (std::size_t column = cells.first; column <= cells.end; ++column) {
        const float height = field.heights[row * field.columns + column];
        if (height != kHole) heights = merged(heights, Vec3{0, height * span.y, 0});
      }
    }
    if (heights.empty()) heights = prepared_.bounds;
  }
  const Vec3 a = corner(cells.first, cells.firstRow, heights.low.y);
  const Vec3 b = corner(cells.end, cells.endRow, heights.high.y);
  cells.bounds = grown({lesser(a, b), greater(a, b)}, static_cast<float>(roundingNoise(span)));
  return cells;
}

bool PieceTree::isLeaf(const Node& node) const {
  return list_ ? node.end - node.first <= kPiecesInLeaf
               : node.end - node.first == 1 && node.endRow - node.firstRow == 1;
}

std::array<PieceTree::Node, 2> PieceTree::halvesOf(const Node& node) const {
  if (list_) return list_->halves[node.firstRow];
  std::array both{node, node};
  if (node.end - node.first > node.endRow - node.firstRow) {
    both[0].end = both[1].first = (node.first + node.end) / 2;
  } else {
    both[0].endRow = both[1].firstRow = (node.firstRow + node.endRow) / 2;
  }
  return {gridNode(both[0]), gridNode(both[1])};
}

std::span<const std::uint32_t> PieceTree::piecesOf(const Node& leaf, PieceBuffer& buffer) const {
  if (list_) return std::span(list_->order).subspan(leaf.first, leaf.end - leaf.first);
  std::size_t count = 0;
  if (const auto* map = shape().geometry.as<TileMap>()) {
    const std::uint32_t tile = leaf.firstRow * map->columns + leaf.first;
    for (unsigned bits = exposedEdgesOf(*map, tile); bits != 0; bits &= bits - 1)
      buffer[count++] = tile * kPiecesPerTile + static_cast<std::uint32_t>(std::countr_zero(bits));
  } else if (const auto* field = shape().geometry.as<HeightField>()) {
    const auto isSolid = [&](std::size_t right, std::size_t down) {
      return field->heights[(leaf.firstRow + down) * field->columns + leaf.first + right] != kHole;
    };
    for (std::uint32_t half = 0; half < 2; ++half) {
      if (isSolid(0, 0) && isSolid(1, 1) && isSolid(half, 1 - half))
        buffer[count++] = 2 * (leaf.firstRow * (field->columns - 1) + leaf.first) + half;
    }
  } else {
    buffer[count++] = 0;
  }
  return std::span(buffer).first(count);
}

}  // namespace keel::detail
