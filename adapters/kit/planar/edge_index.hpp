// What a solver has made for each edge of a tile map, by `TileEdge::piece`. The edges are in
// buckets of neighbouring tiles, so that no call's cost grows with the map.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "keel/solver/memory.hpp"

namespace keel::planar {

template <class Made>
class EdgeIndex {
 public:
  static std::size_t bucketOf(std::uint32_t piece) { return piece >> 11; }

  std::size_t size() const { return size_; }

  /// Takes any piece, and returns null if it has no edge.
  const Made* find(std::uint32_t piece) const {
    if (bucketOf(piece) >= buckets_.size()) return nullptr;
    const Bucket& bucket = buckets_[bucketOf(piece)];
    const auto found = placeIn(bucket, piece);
    return found != bucket.end() && found->first == piece ? &found->second : nullptr;
  }

  void insert(std::uint32_t piece, Made made) {
    if (bucketOf(piece) >= buckets_.size()) buckets_.resize(bucketOf(piece) + 1);
    Bucket& bucket = buckets_[bucketOf(piece)];
    bucket.insert(placeIn(bucket, piece), {piece, made});
    ++size_;
  }

  /// Removes an edge that is there, and returns what was made for it.
  Made take(std::uint32_t piece) {
    Bucket& bucket = buckets_[bucketOf(piece)];
    const auto found = placeIn(bucket, piece);
    const Made made = found->second;
    bucket.erase(found);
    --size_;
    return made;
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (const Bucket& bucket : buckets_) {
      for (const auto& [piece, made] : bucket) visit(made);
    }
  }

 private:
  using Bucket = detail::Vector<std::pair<std::uint32_t, Made>>;

  static auto placeIn(const Bucket& bucket, std::uint32_t piece) {
    return std::ranges::lower_bound(bucket, piece, {}, &Bucket::value_type::first);
  }

  detail::Vector<Bucket> buckets_;
  std::size_t size_{};
};

}  // namespace keel::planar
