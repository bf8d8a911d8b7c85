#include "replay/stored_step.hpp"

#include <optional>
#include <utility>

namespace keel::detail {

struct StoredStep {
  std::uint64_t stateHash{};
  std::optional<std::uint64_t> stepCount{};         ///< Omitted: one more than the previous step's.
  std::optional<std::uint64_t> geometryRevision{};  ///< Omitted: the previous step's.
  std::optional<float> dt{};                        ///< Omitted: the previous step's.
  std::string hook{};
};
KEEL_TABLE(StoredStep, KEEL_ROW(stateHash, .required = true), KEEL_ROW(stepCount),
           KEEL_ROW(geometryRevision), KEEL_ROW(dt), KEEL_ROW(hook));

// Version 1 stored every step whole.
KEEL_TABLE(ReplayStep, KEEL_ROW(stepCount), KEEL_ROW(stateHash), KEEL_ROW(geometryRevision),
           KEEL_ROW(dt));

void writeStep(const ReplayStep& step, const ReplayStep& previous, const std::string& hook,
               Encoder& encode) {
  const auto unless = [](auto value, auto expected) {
    return value == expected ? std::nullopt : std::optional(value);
  };
  encode(StoredStep{step.stateHash, unless(step.stepCount, previous.stepCount + 1),
                    unless(step.geometryRevision, previous.geometryRevision),
                    unless(step.dt, previous.dt), hook});
}

bool readStep(Decoder& decode, ReplayStep& step, std::string& hook) {
  if (decode.version() == 1) return decode(step, hook);
  StoredStep stored;
  if (!decode(stored)) return false;
  step = {stored.stepCount.value_or(step.stepCount + 1), stored.stateHash,
          stored.geometryRevision.value_or(step.geometryRevision), stored.dt.value_or(step.dt)};
  hook = std::move(stored.hook);
  return true;
}

}  // namespace keel::detail
