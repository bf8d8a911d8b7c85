// The pairs of colliders that touch, or that overlap a sensor, as of the last step.
//
// Each step calls `see` for the pairs that it finds, and then `sweep` for the others. A pair that
// nothing can change is resting: it leaves the active list for pages that a snapshot shares, and
// costs nothing until one of its colliders is reactivated.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

#include "keel/ids.hpp"
#include "support/hash.hpp"
#include "support/paged_array.hpp"
#include "support/table.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

struct Pair {
  ColliderId a, b;

  auto operator<=>(const Pair&) const = default;
};

/// Returns the pair with the lower id first, which is how contacts are keyed.
inline Pair lowerFirst(ColliderId a, ColliderId b) { return a < b ? Pair{a, b} : Pair{b, a}; }

class PairSet {
 public:
  enum class Fate { Stay, Rest, End };

  PairSet() = default;

  /// Builds the set as if all of `pairs` had been seen in the last step.
  explicit PairSet(std::span<const Pair> pairs);

  bool empty() const { return active_.empty() && restingCount_ == 0; }

  std::size_t size() const { return active_.size() + restingCount_; }

  /// Estimates the memory that this set holds and does not share with `other`.
  std::size_t bytesBeyond(const PairSet& other) const;

  /// Whether the pair is active or resting. Safe to call from several threads.
  bool contains(Pair pair) const { return find(pair) != kNoSlot || findResting(pair) != kNoSlot; }

  /// Notes that the pair holds in this step, and returns whether it began in this step.
  bool see(Pair pair) {
    std::uint32_t index = find(pair);
    if (index == kNoSlot) index = admit(pair);
    Active& entry = active_[index];
    if (entry.seen != round_) ++seenCount_;
    entry.seen = round_;
    return entry.began == round_;
  }

  /// Ends the step. Asks `fateOf(Pair)` about each active pair that was not seen, in no useful
  /// order.
  template <class F>
  void sweep(F&& fateOf) {
    std::size_t unseen = active_.size() - seenCount_;
    for (auto index = static_cast<std::uint32_t>(active_.size()); unseen > 0;) {
      const Active entry = active_[--index];
      if (entry.seen == round_) continue;
      --unseen;
      const Fate fate = fateOf(entry.pair);
      if (fate != Fate::Stay) deactivate(index);
      if (fate == Fate::Rest) addResting(entry.pair);
      if (fate == Fate::End) hash_ -= hashOf(entry.pair);
    }
    seenCount_ = 0;
    ++round_;

    // Shrink the table: copying the set copies every bucket, and a pile that has fallen asleep
    // needs few.
    if (buckets_.size() > kMinBuckets + active_.size() * 16) rehash();
  }

  /// Makes the collider's resting pairs active.
  void reactivate(ColliderId collider);

  void reserve(std::size_t pairs);

  /// Packs the resting pairs into as few pages as they need.
  void shrinkToFit();

  /// Every pair, in ascending order.
  Vector<Pair> sorted() const;

  /// An order-independent hash of all pairs, whether active or resting.
  std::uint64_t hash() const { return hash_; }

 private:
  static constexpr std::size_t kMinBuckets = 64;

  struct Active {
    Pair pair;
    // The values of `round_` when the pair was last seen, and when it began.
    std::uint32_t seen{}, began{};
  };

  // A resting pair is in two linked lists: side 0 is that of `pair.a`, and side 1 that of `pair.b`.
  struct Resting {
    Pair pair{};  // Null in a free entry.
    std::array<std::uint32_t, 2> previous{kNoSlot, kNoSlot}, next{kNoSlot, kNoSlot};

    std::size_t sideOf(ColliderId collider) const { return collider == pair.a ? 0 : 1; }
  };

  struct Head {
    std::uint32_t first{kNoSlot};
  };

  static std::uint64_t hashOf(Pair pair) { return mixed(pair.a.bits(), pair.b.bits()); }

  std::size_t homeBucket(Pair pair) const {
    constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
    const std::uint64_t key = std::uint64_t{slotOf(pair.a)} << kSlotBits | slotOf(pair.b);
    return static_cast<std::size_t>(key * kGolden >> 32) & (buckets_.size() - 1);
  }

  // The bucket that holds the pair, or the empty one where it would go.
  std::size_t bucketOf(Pair pair) const {
    std::size_t bucket = homeBucket(pair);
    while (buckets_[bucket] != kNoSlot && active_[buckets_[bucket]].pair != pair) {
      bucket = (bucket + 1) & (buckets_.size() - 1);
    }
    return bucket;
  }

  std::uint32_t find(Pair pair) const {
    return buckets_.empty() ? kNoSlot : buckets_[bucketOf(pair)];
  }

  std::uint32_t admit(Pair pair);
  std::uint32_t activate(Pair pair);
  void deactivate(std::uint32_t index);
  void rehash();

  std::uint32_t firstResting(ColliderId collider) const;
  std::uint32_t findResting(Pair pair) const;
  void addResting(Pair pair);
  void removeResting(std::uint32_t index);

  CopiedVector<Active> active_;
  // Indices into `active_`; open addressing, at most half full.
  Vector<std::uint32_t> buckets_;
  std::uint32_t round_{1};
  std::size_t seenCount_{};
  std::uint64_t hash_{};

  PagedArray<Resting> resting_;
  PagedArray<Head> heads_;  // The head of each collider's resting list, by collider slot.
  std::uint32_t restingCount_{}, freeResting_{kNoSlot};
};

}  // namespace keel::detail
