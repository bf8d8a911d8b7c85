// A TileArray is a tree whose nodes are never changed once they are shared. Its form follows from
// its size alone, and each node has the hash of all that is under it.
#include "shapes/tile_array.hpp"

#include <xxhash.h>

#include <algorithm>
#include <span>

namespace keel::detail {

struct TileNode {
  std::vector<std::shared_ptr<const TileNode>> children;  // none in a leaf
  std::vector<std::uint8_t> tiles;
  unsigned childBits{};  // A child holds 2 to this power of tiles.
  std::uint8_t highest{};
  Digest digest{};
};

struct TileAccess {
  static const TileNode* rootOf(const TileArray& tiles) { return tiles.root_.get(); }
};

namespace {

using TileNodeRef = std::shared_ptr<const TileNode>;
using TileSpan = std::span<const std::uint8_t>;

constexpr unsigned kLeafBits = 10;
constexpr unsigned kBranchBits = 5;

TileNodeRef sealed(TileNode node) {
  std::array<Digest, 1U << kBranchBits> digests{};
  node.highest = node.tiles.empty() ? std::uint8_t{} : std::ranges::max(node.tiles);
  for (std::size_t at = 0; at < node.children.size(); ++at) {
    digests[at] = node.children[at]->digest;
    node.highest = std::max(node.highest, node.children[at]->highest);
  }
  const XXH128_hash_t hash = node.children.empty()
                                 ? XXH3_128bits(node.tiles.data(), node.tiles.size())
                                 : XXH3_128bits_withSeed(digests.data(), sizeof digests, 1);
  node.digest = {hash.low64, hash.high64};
  return std::make_shared<const TileNode>(std::move(node));
}

TileNodeRef buildTileTree(TileSpan tiles) {
  TileNode node;
  if (tiles.size() <= 1U << kLeafBits) {
    node.tiles.assign(tiles.begin(), tiles.end());
    return sealed(std::move(node));
  }
  node.childBits = kLeafBits;
  while ((tiles.size() - 1) >> node.childBits >= 1U << kBranchBits) node.childBits += kBranchBits;
  while (!tiles.empty()) {
    const std::size_t count = std::min(tiles.size(), std::size_t{1} << node.childBits);
    node.children.push_back(buildTileTree(tiles.first(count)));
    tiles = tiles.subspan(count);
  }
  return sealed(std::move(node));
}

TileNodeRef overwritten(TileNode node, std::size_t first, TileSpan tiles) {
  if (node.children.empty()) {
    std::ranges::copy(tiles, std::span(node.tiles).subspan(first).begin());
    return sealed(std::move(node));
  }
  const std::size_t each = std::size_t{1} << node.childBits;
  while (!tiles.empty()) {
    const std::size_t count = std::min(tiles.size(), each - first % each);
    TileNodeRef& child = node.children[first / each];
    child = overwritten(*child, first % each, tiles.first(count));
    first += count;
    tiles = tiles.subspan(count);
  }
  return sealed(std::move(node));
}

void appendTiles(const TileNode& node, std::vector<std::uint8_t>& tiles) {
  tiles.insert(tiles.end(), node.tiles.begin(), node.tiles.end());
  for (const TileNodeRef& child : node.children) appendTiles(*child, tiles);
}

void appendDifferences(const TileNode& a, const TileNode& b, std::size_t first,
                       Vector<std::uint32_t>& indices) {
  if (a.digest == b.digest) return;
  for (std::size_t at = 0; at < a.tiles.size(); ++at) {
    if (a.tiles[at] != b.tiles[at]) indices.push_back(static_cast<std::uint32_t>(first + at));
  }
  for (std::size_t at = 0; at < a.children.size(); ++at) {
    if (a.children[at] != b.children[at])
      appendDifferences(*a.children[at], *b.children[at], first + (at << a.childBits), indices);
  }
}

}  // namespace

Digest digestOf(const TileArray& tiles) {
  return tiles.size() > 0 ? TileAccess::rootOf(tiles)->digest : Digest{};
}

std::uint8_t highestOf(const TileArray& tiles) {
  return tiles.size() > 0 ? TileAccess::rootOf(tiles)->highest : std::uint8_t{};
}

void findDifferences(const TileArray& a, const TileArray& b, Vector<std::uint32_t>& indices) {
  if (a.size() > 0) appendDifferences(*TileAccess::rootOf(a), *TileAccess::rootOf(b), 0, indices);
}

}  // namespace keel::detail

namespace keel {

TileArray::TileArray(const std::vector<std::uint8_t>& tiles)
    : root_(detail::buildTileTree(tiles)), size_(tiles.size()) {}

std::uint8_t TileArray::operator[](std::size_t index) const {
  if (index >= size_) return 0;
  const detail::TileNode* node = root_.get();
  while (!node->children.empty()) {
    const unsigned bits = node->childBits;
    node = node->children[index >> bits].get();
    index &= (std::size_t{1} << bits) - 1;
  }
  return node->tiles[index];
}

void TileArray::write(std::size_t first, const std::vector<std::uint8_t>& tiles) {
  if (first >= size_) return;
  root_ = detail::overwritten(*root_, first,
                              std::span(tiles).first(std::min(tiles.size(), size_ - first)));
}

std::vector<std::uint8_t> TileArray::toVector() const {
  std::vector<std::uint8_t> tiles;
  tiles.reserve(size_);
  if (root_) detail::appendTiles(*root_, tiles);
  return tiles;
}

bool TileArray::operator==(const TileArray& other) const {
  return size_ == other.size_ && detail::digestOf(*this) == detail::digestOf(other);
}

}  // namespace keel
