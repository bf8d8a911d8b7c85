#include "jolt/step/thread_buffers.hpp"

#include "jolt/common/layers.hpp"

#include "jolt/step/jobs.hpp"

namespace keel::jolt {
namespace {

struct Assignment {
  std::uint64_t step{};
  std::size_t buffer{};
};

thread_local Assignment ownAssignment;

}  // namespace

void ThreadBuffers::makeRoom(std::size_t contacts) {
  for (ThreadBuffer& buffer : buffers_) buffer.contacts.reserve(contacts);
}

void ThreadBuffers::shrinkToFit() {
  for (ThreadBuffer& buffer : buffers_) release(buffer.contacts);
  pairs_ = 0;
  manifolds_ = 0;
}

void ThreadBuffers::beginStep(ContactRoom room) {
  static std::atomic<std::uint64_t> steps;
  if (buffers_.size() > 1) step_ = ++steps;
  room_ = room;
  buffersTaken_ = 0;
  pairs_ = 0;
  manifolds_ = 0;
  hasCheckpoint_ = false;

  // Any thread may get all the work, and a steady step must not allocate.
  std::size_t found = 0;
  for (const ThreadBuffer& buffer : buffers_) found += buffer.contacts.size();
  for (ThreadBuffer& buffer : buffers_) {
    buffer.contacts.clear();
    if (buffer.contacts.capacity() < found + found / 8) buffer.contacts.reserve(found + found / 2);
    buffer.pairs = buffer.manifolds = 0;
  }
}

ThreadBuffer& ThreadBuffers::findCurrent() const {
  if (ownAssignment.step != step_) ownAssignment = {step_, buffersTaken_++};
  return buffers_[ownAssignment.buffer];
}

void ThreadBuffers::assignThisThread(std::size_t buffer) const { ownAssignment = {step_, buffer}; }

bool ThreadBuffers::ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const {
  if ((a & b & kSolid) == 0) return false;
  if (current().pairs++ % kBlock == 0) reserveBlock(pairs_, room_.pairs);
  return true;
}

void ThreadBuffers::reserveBlock(std::atomic<std::uint32_t>& taken, std::uint32_t room) const {
  if (taken.fetch_add(kBlock, std::memory_order_relaxed) + kBlock > room) requestCheckpoint();
}

void ThreadBuffers::requestCheckpoint() const {
  const std::lock_guard lock(mutex_);
  if (!hasCheckpoint_) save_();
  hasCheckpoint_ = true;
}

std::shared_ptr<JobQueue<QueuedJob>> makeJobQueue(keel::JobSystem& host, ThreadBuffers& buffers) {
  return detail::makeShared<JobQueue<QueuedJob>>(&host, buffers.all().size(), JPH::cMaxPhysicsJobs);
}

}  // namespace keel::jolt
