// Jolt's jobs wait in a queue here, and the host is asked only for helpers that empty it. The
// stepping thread runs whatever no helper has begun, so a step never waits for the host's pool, and
// a helper that comes late finds nothing to do.
#include "host_jobs.hpp"

#include <Jolt/Core/FixedSizeFreeList.h>
#include <Jolt/Core/JobSystemWithBarrier.h>

#include <condition_variable>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

namespace keel::jolt {
namespace {

// A pool with no worker free may run a job inside `submit`, where Jolt's could wait for each other.
thread_local bool isSubmitting = false;

class HostJobs final : public JPH::JobSystemWithBarrier {
 public:
  HostJobs(keel::JobSystem& host, Lanes& lanes)
      : JobSystemWithBarrier(JPH::cMaxPhysicsBarriers), host_(host), desk_(new Desk(lanes)) {
    jobs_.Init(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsJobs);
  }

  ~HostJobs() override {
    std::unique_lock lock(desk_->mutex);
    desk_->abandoned = true;
    desk_->leave(std::move(lock));
  }

  int GetMaxConcurrency() const override { return static_cast<int>(desk_->seats) + 1; }

  JobHandle CreateJob(const char* name, JPH::ColorArg color, const JobFunction& function,
                      JPH::uint32 dependencies) override {
    JPH::uint32 index = 0;
    while ((index = jobs_.ConstructObject(name, color, this, function, dependencies)) ==
           Jobs::cInvalidObjectIndex) {
      std::this_thread::yield();
    }
    Job* job = &jobs_.Get(index);
    JobHandle handle(job);
    if (dependencies == 0) QueueJob(job);
    return handle;
  }

  // Afterwards no helper holds a job, so the world may be edited or destroyed.
  void WaitForJobs(Barrier* barrier) override {
    JobSystemWithBarrier::WaitForJobs(barrier);
    std::unique_lock lock(desk_->mutex);
    while (Job* done = desk_->take()) done->Release();
    desk_->idle.wait(lock, [this] { return desk_->freeSeats.size() == desk_->seats; });
  }

 private:
  using Jobs = JPH::FixedSizeFreeList<Job>;

  // What helpers touch. The last of them, or the job system, to leave deletes it.
  struct Desk {
    explicit Desk(Lanes& all) : lanes(all), seats(all.all().size() - 1), freeSeats(seats) {
      std::iota(freeSeats.begin(), freeSeats.end(), 1);
      queue.reserve(JPH::cMaxPhysicsJobs);
    }

    Job* take() {
      if (taken < queue.size()) return queue[taken++];
      queue.clear();
      taken = 0;
      return nullptr;
    }

    void help() {
      std::unique_lock lock(mutex);
      while (Job* job = isSubmitting ? nullptr : take()) {
        const std::size_t seat = freeSeats.back();
        freeSeats.pop_back();
        lock.unlock();
        lanes.seatThisThread(seat);
        job->Execute();
        job->Release();
        lock.lock();
        freeSeats.push_back(seat);
      }
      --helpers;
      idle.notify_one();
      leave(std::move(lock));
    }

    void leave(std::unique_lock<std::mutex> lock) {
      const bool last = abandoned && helpers == 0;
      lock.unlock();
      if (last) delete this;
    }

    Lanes& lanes;
    const std::size_t seats;
    std::mutex mutex;  // guards the rest
    std::condition_variable idle;
    std::vector<std::size_t> freeSeats;
    std::vector<Job*> queue;
    std::size_t taken{};
    std::size_t helpers{};  // asked for, and not yet gone
    bool abandoned{};
  };

  void QueueJob(Job* job) override { QueueJobs(&job, 1); }

  void QueueJobs(Job** jobs, JPH::uint count) override {
    std::unique_lock lock(desk_->mutex);
    for (Job* job : std::span(jobs, count)) {
      job->AddRef();
      desk_->queue.push_back(job);
    }
    const std::size_t wanted = std::min<std::size_t>(count, desk_->seats - desk_->helpers);
    desk_->helpers += wanted;
    lock.unlock();

    isSubmitting = true;
    for (std::size_t asked = 0; asked < wanted; ++asked) {
      host_.submit({[](void* desk) { static_cast<Desk*>(desk)->help(); }, desk_});
    }
    isSubmitting = false;
  }

  void FreeJob(Job* job) override { jobs_.DestructObject(job); }

  keel::JobSystem& host_;
  Jobs jobs_;
  Desk* desk_;
};

}  // namespace

std::unique_ptr<JPH::JobSystem> makeHostJobs(keel::JobSystem& host, Lanes& lanes) {
  return std::make_unique<HostJobs>(host, lanes);
}

}  // namespace keel::jolt
