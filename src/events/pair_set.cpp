#include "events/pair_set.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace keel::detail {

PairSet::PairSet(std::span<const Pair> pairs) {
  for (const Pair pair : pairs) see(pair);
  sweep([](Pair) { return Fate::Stay; });
}

std::size_t PairSet::bytesBeyond(const PairSet& other) const {
  return bytesOf(active_) + bytesOf(buckets_) + resting_.bytesBeyond(other.resting_) +
         heads_.bytesBeyond(other.heads_);
}

Vector<Pair> PairSet::sorted() const {
  Vector<Pair> pairs;
  pairs.reserve(active_.size() + restingCount_);
  for (const Active& entry : active_) pairs.push_back(entry.pair);
  for (std::uint32_t index = 0; index < resting_.size(); ++index) {
    if (resting_[index].pair.a) pairs.push_back(resting_[index].pair);
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

void PairSet::reserve(std::size_t pairs) {
  active_.reserve(pairs);
  buckets_.reserve(std::bit_ceil(2 * pairs));
}

void PairSet::shrinkToFit() {
  const PagedArray<Resting> scattered = std::exchange(resting_, {});
  heads_ = {};
  restingCount_ = 0;
  freeResting_ = kNoSlot;
  for (std::uint32_t index = 0; index < scattered.size(); ++index) {
    if (scattered[index].pair.a) addResting(scattered[index].pair);
  }
  rehash();
}

void PairSet::reactivate(ColliderId collider) {
  for (std::uint32_t index = firstResting(collider); index != kNoSlot;
       index = firstResting(collider)) {
    activate(resting_[index].pair);
    removeResting(index);
  }
}

// Makes a pair active. An adapter may report a pair of sleeping bodies, which is then resting and
// not new.
std::uint32_t PairSet::admit(Pair pair) {
  const std::uint32_t resting = findResting(pair);
  const std::uint32_t index = activate(pair);
  if (resting == kNoSlot) {
    active_[index].began = round_;
    hash_ += hashOf(pair);
  } else {
    removeResting(resting);
  }
  return index;
}

std::uint32_t PairSet::activate(Pair pair) {
  const auto index = static_cast<std::uint32_t>(active_.size());
  active_.push_back({pair, round_ - 1, round_ - 1});
  if (active_.size() * 2 > buckets_.size()) {
    rehash();
  } else {
    buckets_[bucketOf(pair)] = index;
  }
  return index;
}

void PairSet::deactivate(std::uint32_t index) {
  // Backward-shift deletion: closes the gap by moving back each later entry of the probe run that
  // may live there.
  const std::size_t mask = buckets_.size() - 1;
  std::size_t gap = bucketOf(active_[index].pair);
  for (std::size_t at = (gap + 1) & mask; buckets_[at] != kNoSlot; at = (at + 1) & mask) {
    const std::size_t home = homeBucket(active_[buckets_[at]].pair);
    if (((at - home) & mask) < ((at - gap) & mask)) continue;
    buckets_[gap] = buckets_[at];
    gap = at;
  }
  buckets_[gap] = kNoSlot;

  if (index + 1 < active_.size()) {
    buckets_[bucketOf(active_.back().pair)] = index;
    active_[index] = active_.back();
  }
  active_.pop_back();
}

void PairSet::rehash() {
  buckets_.assign(std::max(kMinBuckets, std::bit_ceil(active_.size() * 2)), kNoSlot);
  for (std::uint32_t index = 0; index < active_.size(); ++index) {
    buckets_[bucketOf(active_[index].pair)] = index;
  }
}

std::uint32_t PairSet::firstResting(ColliderId collider) const {
  return slotOf(collider) < heads_.size() ? heads_[slotOf(collider)].first : kNoSlot;
}

// Walks both colliders' lists together, so that a floor's long list costs no more than a crate's
// short one.
std::uint32_t PairSet::findResting(Pair pair) const {
  std::uint32_t ofA = firstResting(pair.a);
  std::uint32_t ofB = firstResting(pair.b);
  while (ofA != kNoSlot && ofB != kNoSlot) {
    const Resting& first = resting_[ofA];
    const Resting& second = resting_[ofB];
    if (first.pair == pair) return ofA;
    if (second.pair == pair) return ofB;
    ofA = first.next[first.sideOf(pair.a)];
    ofB = second.next[second.sideOf(pair.b)];
  }
  return kNoSlot;
}

void PairSet::addResting(Pair pair) {
  const std::uint32_t index = freeResting_ == kNoSlot
                                  ? restingCount_
                                  : std::exchange(freeResting_, resting_[freeResting_].next[0]);
  Resting entry{.pair = pair};
  for (const ColliderId collider : {pair.a, pair.b}) {
    const std::uint32_t next = std::exchange(heads_.edit(slotOf(collider)).first, index);
    entry.next[entry.sideOf(collider)] = next;
    if (next == kNoSlot) continue;
    Resting& after = resting_.edit(next);
    after.previous[after.sideOf(collider)] = index;
  }
  resting_.edit(index) = entry;
  ++restingCount_;
}

void PairSet::removeResting(std::uint32_t index) {
  const Resting entry = resting_[index];
  for (const ColliderId collider : {entry.pair.a, entry.pair.b}) {
    const std::uint32_t previous = entry.previous[entry.sideOf(collider)];
    const std::uint32_t next = entry.next[entry.sideOf(collider)];
    if (previous == kNoSlot) {
      heads_.edit(slotOf(collider)).first = next;
    } else {
      Resting& before = resting_.edit(previous);
      before.next[before.sideOf(collider)] = next;
    }
    if (next == kNoSlot) continue;
    Resting& after = resting_.edit(next);
    after.previous[after.sideOf(collider)] = previous;
  }
  resting_.edit(index) = {.next = {std::exchange(freeResting_, index), kNoSlot}};
  --restingCount_;
}

}  // namespace keel::detail
