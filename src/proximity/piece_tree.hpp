// A hierarchy of bounds over the convex pieces of any prepared shape, in the shape's own frame.
//
// A grid is halved as it is searched, so an edit has nothing to build again. Any other shape of
// many pieces gets a tree when it is first searched, which is kept with the shape.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "shapes/prepared_shape.hpp"

namespace keel::detail {

class PieceTree {
 public:
  struct Node {
    Bounds bounds{};
    std::uint32_t first{}, end{};  ///< A range of a list's pieces, or of a grid's columns.
    std::uint32_t firstRow{},
        endRow{};  ///< In a list, `firstRow` is where its two halves are kept.
  };

  using PieceBuffer = std::array<std::uint32_t, 8>;

  /// The shape must outlive the tree.
  explicit PieceTree(const PreparedShape& prepared);

  const SolverShape& shape() const { return prepared_.solver; }
  const Node& root() const { return root_; }
  bool isLeaf(const Node& node) const;
  std::array<Node, 2> halvesOf(const Node& node) const;

  /// Returns a leaf's pieces, of which there may be none.
  std::span<const std::uint32_t> piecesOf(const Node& leaf, PieceBuffer& buffer) const;

 private:
  struct List;

  Node gridNode(Node cells) const;

  const PreparedShape& prepared_;
  std::shared_ptr<const List> list_;
  Node root_;
};

}  // namespace keel::detail
