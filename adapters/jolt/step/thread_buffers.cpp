#include "jolt/step/thread_buffers.hpp"

#include "jolt/common/layers.hpp"

namespace keel::jolt {
namespace {

struct Seat {
  std::uint64_t step{};
  std::size_t lane{};
};

thread_local Seat ownSeat;

}  // namespace

void Lanes::beginStep(const Capacity& capacity) {
  static std::atomic<std::uint64_t> steps;
  if (lanes_.size() > 1) step_ = ++steps;
  capacity_ = capacity;
  lanesTaken_ = 0;
  pairs_ = 0;
  manifolds_ = 0;
  alarmed_ = false;

  // Any thread may get all the work, and a steady step must not allocate.
  std::size_t found = 0;
  for (const Lane& lane : lanes_) found += lane.contacts.size();
  for (Lane& lane : lanes_) {
    lane.contacts.clear();
    if (lane.contacts.capacity() < found + found / 8) lane.contacts.reserve(found + found / 2);
    lane.late.clear();
    lane.pairs = lane.manifolds = 0;
    lane.sweeping = false;
  }
}

Lane& Lanes::findMine() const {
  if (ownSeat.step != step_) ownSeat = {step_, lanesTaken_++};
  return lanes_[ownSeat.lane];
}

void Lanes::seatThisThread(std::size_t lane) const { ownSeat = {step_, lane}; }

bool Lanes::ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const {
  if ((a & b & kSolid) == 0) return false;
  if (mine().pairs++ % kShare == 0) takeShare(pairs_, capacity_.pairs);
  return true;
}

void Lanes::takeShare(std::atomic<std::uint32_t>& taken, std::uint32_t room) const {
  if (taken.fetch_add(kShare, std::memory_order_relaxed) + kShare > room) raiseAlarm();
}

void Lanes::raiseAlarm() const {
  const std::lock_guard lock(mutex_);
  if (!alarmed_) alarm_();
  alarmed_ = true;
}

}  // namespace keel::jolt
