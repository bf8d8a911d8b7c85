#include "jolt/internals/step_hooks.hpp"

#include <string_view>
#include <utility>

#include "jolt/internals/members.hpp"

namespace keel::jolt {

bool StepHooks::takeOverflow() { return std::exchange(overflowed_, false); }

JPH::JobHandle StepHooks::CreateJob(const char* name, JPH::ColorArg color,
                                    const JobFunction& function, JPH::uint32 dependencies) {
  if (std::string_view(name) != "ResolveCCDContacts")
    return jobs_.CreateJob(name, color, function, dependencies);

  delayedJob_ = function;  // a lambda that held it would be too large to keep without allocating
  const auto loosenFirst = [this] {
    slop_.loosen(system_.*kContactManager);
    delayedJob_();
  };
  return jobs_.CreateJob(name, color, loosenFirst, dependencies);
}

void StepHooks::WaitForJobs(Barrier* barrier) {
  jobs_.WaitForJobs(barrier);
  slop_.restore();
  JPH::PhysicsUpdateContext& context = *((system_.*kContactManager).*kUpdateContext);
  if (context.mErrors.exchange(0) != 0) overflowed_ = true;
}

}  // namespace keel::jolt
