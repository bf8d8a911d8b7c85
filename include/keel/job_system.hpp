// The host's thread pool, for a solver to run on instead of threads of its own.
#pragma once

namespace keel {

/// An interface to the host's thread pool, for `WorldOptions::jobs`. The job system must outlive
/// the world, and may serve several worlds.
///
/// A step does its share of the work on the calling thread, and never waits for a job that has not
/// begun. So it finishes even if every worker is busy, and may itself run on one of them.
class JobSystem {
 public:
  struct Job {
    void (*function)(void* context){};
    void* context{};

    void operator()() const { function(context); }
  };

  virtual ~JobSystem() = default;

  /// How many jobs can run at once, not counting the thread that steps. Asked once, at creation.
  virtual int workerCount() const = 0;

  /// Must have a worker call `job` exactly once, soon. `submit` is called from the stepping thread
  /// and from inside jobs. A job that begins late, even after its world is gone, returns at once.
  virtual void submit(Job job) = 0;

 protected:
  JobSystem() = default;
  JobSystem(const JobSystem&) = default;
  JobSystem& operator=(const JobSystem&) = default;
};

}  // namespace keel
