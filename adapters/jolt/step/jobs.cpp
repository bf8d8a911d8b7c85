#include "jolt/step/jobs.hpp"

#include <Jolt/Core/FixedSizeFreeList.h>
#include <Jolt/Core/JobSystemWithBarrier.h>

#include <thread>

namespace keel::jolt {
namespace {

class HostJobs final : public JPH::JobSystemWithBarrier {
 public:
  HostJobs(keel::JobSystem& host, ThreadBuffers& buffers)
      : JobSystemWithBarrier(JPH::cMaxPhysicsBarriers),
        buffers_(buffers),
        queue_(makeJobQueue(host, buffers)) {
    jobs_.Init(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsJobs);
  }

  int GetMaxConcurrency() const override { return static_cast<int>(buffers_.all().size()); }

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

  // The barrier runs jobs on the stepping thread, and leaves them in the queue. Running a job again
  // only releases it. Afterwards no helper holds a job, so the world may be edited or destroyed.
  void WaitForJobs(Barrier* barrier) override {
    JobSystemWithBarrier::WaitForJobs(barrier);
    queue_->runAll();
  }

 private:
  using Jobs = JPH::FixedSizeFreeList<Job>;

  static void run(void* job) {
    static_cast<Job*>(job)->Execute();
    static_cast<Job*>(job)->Release();
  }

  void QueueJob(Job* job) override { QueueJobs(&job, 1); }

  void QueueJobs(Job** jobs, JPH::uint count) override {
    queue_->push(count, [&](std::size_t index) {
      jobs[index]->AddRef();
      return QueuedJob{run, jobs[index], &buffers_};
    });
  }

  void FreeJob(Job* job) override { jobs_.DestructObject(job); }

  ThreadBuffers& buffers_;
  Jobs jobs_;
  std::shared_ptr<JobQueue<QueuedJob>> queue_;
};

}  // namespace

std::unique_ptr<JPH::JobSystem> makeJobSystem(keel::JobSystem* host, ThreadBuffers& buffers) {
  if (host != nullptr) return std::make_unique<HostJobs>(*host, buffers);
  const int workers = static_cast<int>(buffers.all().size()) - 1;
  if (workers == 0) return std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
  return std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers,
                                                    workers);
}

}  // namespace keel::jolt
