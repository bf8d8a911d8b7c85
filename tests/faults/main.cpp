// Runs the conformance kit on adapters with planted faults, and passes only if it catches each one.
//
// To be quick, a fault meets only the suite that ought to catch it. The same wrapper with no fault
// meets all those suites and must pass them, so that a failure can only be the fault's doing. So
// must one that declares next to nothing pass the whole kit, which shows that tests skip as they
// should.
#include <gtest/gtest.h>

#include <iostream>
#include <map>

#include "faults/faulty_adapter.hpp"
#include "keel/box2d.hpp"
#include "keel/conformance.hpp"
#include "keel/jolt.hpp"

namespace keel::conformance {
namespace {

struct Trial {
  Fault fault;
  const char* name;
  const char* suite;
};

constexpr Trial kTrials[] = {
    {Fault::ForceLastsTwoSteps, "force_lasts_two_steps", "Dynamics"},
    {Fault::TeleportStopsTheBody, "teleport_stops_the_body", "OrderOfWrites"},
    {Fault::ColliderOffsetIgnored, "collider_offset_ignored", "Shapes"},
    {Fault::ContactLost, "contact_lost", "Contacts"},
    {Fault::ContactNormalFlipped, "contact_normal_flipped", "Contacts"},
    {Fault::SleeperNotReported, "sleeper_not_reported", "Sleep"},
    {Fault::StaleFilterAnswer, "stale_filter_answer", "Filters"},
    {Fault::DroppedContactStillPushes, "dropped_contact_still_pushes", "OneWay"},
    {Fault::LiveDampingIgnored, "live_damping_ignored", "LiveEdits"},
    {Fault::RayIgnoresStartingInside, "ray_ignores_starting_inside", "Rays"},
    {Fault::OverlapMarginAdded, "overlap_margin_added", "Triggers"},
    {Fault::JointReactionIsAnImpulse, "joint_reaction_is_an_impulse", "JointReactions"},
    {Fault::JointLimitEditIgnored, "joint_limit_edit_ignored", "JointLimits"},
    {Fault::JointsOnlyDeclared, "joints_only_declared", "Declarations"},
    {Fault::SpeedClampUndeclared, "speed_clamp_undeclared", "OtherUnits"},
    {Fault::AxisLocksOnlyDeclared, "axis_locks_only_declared", "Locks"},
    {Fault::RunsDiffer, "runs_differ", "Twins"},
};

constexpr const char* kNoFault = "no_fault";
constexpr const char* kLeast = "declares_the_least";

AdapterFactory factoryFor(Fault fault, const char* name) {
#ifdef KEEL_HAS_BOX2D
  return [=] { return plant(fault, name, makeBox2dAdapter()); };
#else
  return [=] { return plant(fault, name, makeJoltAdapter()); };
#endif
}

// The first test that failed on each adapter, by the adapter's name.
std::map<std::string, std::string> firstFailures() {
  std::map<std::string, std::string> failures;
  const testing::UnitTest& program = *testing::UnitTest::GetInstance();
  for (int suiteIndex = 0; suiteIndex < program.total_test_suite_count(); ++suiteIndex) {
    const testing::TestSuite& suite = *program.GetTestSuite(suiteIndex);
    for (int testIndex = 0; testIndex < suite.total_test_count(); ++testIndex) {
      const testing::TestInfo& test = *suite.GetTestInfo(testIndex);
      if (!test.result()->Failed() || test.value_param() == nullptr) continue;
      const std::string label = test.value_param();
      failures.emplace(label.substr(0, label.rfind('_')),
                       suite.name() + ("." + std::string(test.name())));
    }
  }
  return failures;
}

bool catchesEveryFault(int argc, char** argv) {
  std::vector<AdapterFactory> adapters{factoryFor(Fault::None, kNoFault),
                                       factoryFor(Fault::NoneButDeclaresTheLeast, kLeast)};
  std::string filter = "*/" + std::string(kLeast) + "_?d:";
  for (const Trial& trial : kTrials) {
    adapters.push_back(factoryFor(trial.fault, trial.name));
    for (const char* name : {trial.name, kNoFault}) {
      filter.append(trial.suite).append(".*/").append(name).append("_?d:");
    }
  }
  testing::GTEST_FLAG(filter) = filter;

  // GoogleTest would print pages of failures, all of them wanted. With --gtest_brief=1 it does.
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  const int status = run(argc, argv, adapters);

  std::map<std::string, std::string> failures = firstFailures();
  bool passed = status == 1;
  std::cout << '\n';
  for (const char* sound : {kNoFault, kLeast}) {
    if (!failures.contains(sound)) continue;
    std::cout << "FAILED with no fault: " << failures[sound] << '\n';
    passed = false;
  }
  for (const Trial& trial : kTrials) {
    const bool caught = failures.contains(trial.name);
    std::cout << (caught ? "Caught by " + failures[trial.name]
                         : "NOT CAUGHT: " + std::string(trial.name))
              << '\n';
    passed = passed && caught;
  }
  return passed;
}

}  // namespace
}  // namespace keel::conformance

int main(int argc, char** argv) { return keel::conformance::catchesEveryFault(argc, argv) ? 0 : 1; }
