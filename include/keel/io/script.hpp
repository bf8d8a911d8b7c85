// Level tests: a script of input, by name and step, and of what is expected to follow. The format
// is in docs/level-tests.md. Link keel::io.
//
//     auto script = keel::io::Script::read("level.test.json", world);
//     while (world.stepCount() < script->lastStep()) {
//       script->beforeStep(world, dt);
//       world.step(dt);
//       script->afterStep(world);
//     }
//     for (const auto& result : script->results(world)) ...
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keel/io/path.hpp"
#include "keel/result.hpp"

namespace keel {
class PhysicsWorld;
}

namespace keel::io {

namespace detail {
struct ScriptData;
}

/// How one expectation turned out.
struct CheckResult {
  std::string name{};  ///< The script's own name for it, or else what it expects, in words.
  std::size_t line{};  ///< Its line in the script, from 1.
  bool passed{};
  std::uint64_t step{};  ///< The step that decided it.
  std::string found{};   ///< For a failure, what was so in that step.

  bool operator==(const CheckResult&) const = default;
};

/// Formats a result as one line: `line 7: never: a joint breaks: in step 64, "pin" broke`.
std::string toString(const CheckResult& result);

/// A script, bound to the objects of one world. Give it that world each time, and do not restore
/// the world while it plays. One that was moved from may only be assigned to or destroyed.
class Script {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{16} << 20;
  static constexpr std::size_t kMaxExpectations = 10'000;

  /// Reads UTF-8 text, and looks up its names in the world, which it does not change.
  ///
  /// Fails with `LimitExceeded` past a limit, with `Incompatible` on a later version of the format,
  /// and otherwise with `InvalidArgument`. The message gives the line and the path to the value.
  [[nodiscard]] static Result<Script> parse(std::string_view text, const PhysicsWorld& world);

  /// Reads a file and parses it. Any message starts with the file's path.
  [[nodiscard]] static Result<Script> read(const Path& file, const PhysicsWorld& world);

  Script(Script&& other) noexcept;
  Script& operator=(Script&& other) noexcept;
  ~Script();

  /// The step count to run to: the script's `steps`, or else 600 or the last step that it names,
  /// whichever is later.
  std::uint64_t lastStep() const;

  /// Takes the actions of the world's next step. It then moves every character that the world had
  /// when the script was read, as the script says and under gravity. An action that comes too late,
  /// as on a joint that has broken, is skipped with a warning. One that the world refuses fails
  /// with that refusal, and the action's line.
  Result<> beforeStep(PhysicsWorld& world, float dt);

  /// Checks the expectations against the step that was just taken.
  void afterStep(const PhysicsWorld& world);

  /// Returns a result for each expectation, in order, as if the run ended here.
  std::vector<CheckResult> results(const PhysicsWorld& world) const;

 private:
  explicit Script(std::unique_ptr<detail::ScriptData> data);

  std::unique_ptr<detail::ScriptData> data_;
};

/// Returns a JUnit XML report of one suite, with a test case for each result.
std::string formatJUnit(std::string_view suite, std::span<const CheckResult> results);

/// Replaces the file atomically. Fails with `InvalidArgument` if it cannot be written.
[[nodiscard]] Result<> writeJUnit(const Path& file, std::string_view suite,
                                  std::span<const CheckResult> results);

}  // namespace keel::io
