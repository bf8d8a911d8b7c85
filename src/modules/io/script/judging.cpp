// Decides expectations, from what is seen in the steps that each covers.
#include <fmt/format.h>

#include <utility>

#include "modules/io/script/script_data.hpp"

namespace keel::io {
namespace detail::script {
namespace {

std::string titleOf(const Expectation& expectation, const PhysicsWorld& world) {
  const Claim& claim = claimOf(expectation);
  if (!claim.name.empty()) return claim.name;
  std::string title = claim.when == When::Never ? "never: " : "";
  if (claim.when == When::Always) title = "always: ";
  title += wordsFor(expectation, world);
  if (claim.at) return title + fmt::format(" in step {}", *claim.at);
  if (claim.from) title += fmt::format(" from step {}", *claim.from);
  if (!claim.by) return title;
  const bool isDeadline = claim.when == When::Sometime && !claim.from;
  return title + fmt::format(" {} step {}", isDeadline ? "by" : "to", *claim.by);
}

CheckResult resultOf(const Expectation& expectation, const PhysicsWorld& world,
                     std::optional<std::string> failure) {
  return {titleOf(expectation, world), claimOf(expectation).line, !failure, world.stepCount(),
          std::move(failure).value_or("")};
}

CheckResult failed(const ScriptData& data, std::size_t index, const PhysicsWorld& world) {
  const Progress& progress = data.progress[index];
  std::string found;
  observe(data.file.expect[index], data, world, &found);
  if (!progress.nearest.empty() && progress.nearest != found)
    found += fmt::format("; it came nearest in step {}, when {}", progress.nearestStep,
                         progress.nearest);
  return resultOf(data.file.expect[index], world, found);
}

// Returns the result of one that none of its steps has decided.
CheckResult expired(const ScriptData& data, std::size_t index, const PhysicsWorld& world) {
  const Expectation& expectation = data.file.expect[index];
  return claimOf(expectation).when == When::Sometime ? failed(data, index, world)
                                                     : resultOf(expectation, world, {});
}

}  // namespace

void judgeStep(ScriptData& data, const PhysicsWorld& world) {
  const std::uint64_t step = world.stepCount();
  for (std::size_t index = 0; index < data.progress.size(); ++index) {
    const Expectation& expectation = data.file.expect[index];
    const Claim& claim = claimOf(expectation);
    Progress& progress = data.progress[index];
    if (progress.result || std::cmp_less(step, claim.from.value_or(0)) ||
        (claim.by && std::cmp_greater(step, *claim.by)))
      continue;

    progress.wasChecked = true;
    const Sighting seen = observe(expectation, data, world, nullptr);
    if (claim.when == When::Sometime && seen.holds) {
      progress.result = resultOf(expectation, world, {});
    } else if (claim.when != When::Sometime && seen.holds == (claim.when == When::Never)) {
      progress.result = failed(data, index, world);
    } else if (claim.by && std::cmp_equal(step, *claim.by)) {
      progress.result = expired(data, index, world);
    } else if (claim.when == When::Sometime && seen.gap < progress.leastGap) {
      progress.leastGap = seen.gap;
      progress.nearestStep = step;
      observe(expectation, data, world, &progress.nearest);
    }
  }
}

// What was not looked at has not passed.
CheckResult finalResult(const ScriptData& data, std::size_t index, const PhysicsWorld& world) {
  const Progress& progress = data.progress[index];
  const Expectation& expectation = data.file.expect[index];
  if (progress.result) return *progress.result;
  if (!progress.wasChecked)
    return resultOf(expectation, world,
                    "the run ended, having taken none of the steps that this covers");
  if (const std::optional<int> by = claimOf(expectation).by)
    return resultOf(expectation, world, fmt::format("the run ended, before step {}", *by));
  return expired(data, index, world);
}

}  // namespace detail::script

std::string toString(const CheckResult& result) {
  return fmt::format("{}{}: in step {}, {}",
                     result.line > 0 ? fmt::format("line {}: ", result.line) : "", result.name,
                     result.step, result.passed ? "it was met" : result.found);
}

}  // namespace keel::io
