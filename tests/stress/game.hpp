// A world under stress: it makes moves, and fails the test on any that breaks the contract.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/adapters.hpp"
#include "conformance/event_log.hpp"
#include "conformance/random_play.hpp"
#include "keel/replay.hpp"
#include "stress/dice.hpp"

namespace keel::stress {

/// What a move does depends only on this and the world, so it can be made again after a restore.
struct Move {
  enum class Kind { Edit, Step, Query, Look };

  Kind kind{};
  std::uint64_t seed{};
  Temper temper{};
  std::size_t edit{};  ///< Its place in `edits()`.
  float dt{};
};

/// What a move led to.
struct Trace {
  bool operator==(const Trace&) const = default;

  std::uint64_t stateHash{};
  std::optional<conformance::Frame> frame{};
};

struct Checkpoint {
  Snapshot snapshot;
  conformance::EventLog log;
  PastIds past;
  bool extreme{};
};

class Game {
 public:
  /// The seed picks the world's options. It starts empty.
  Game(const conformance::Solver& solver, std::uint64_t seed);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  /// What a replay of it needs. That replay's solver finds hits in another order.
  static ReplayOptions replayOptions(const conformance::Solver& solver);

  PhysicsWorld& world() { return world_; }

  /// Whether the solver gave up, which extreme values may make it do. A restore clears it.
  bool failed() const { return failed_; }

  bool isExtreme() const { return extreme_; }

  Trace play(const Move& move);
  Checkpoint save();
  Result<> restore(const Checkpoint& checkpoint, const RestoreOptions& options);

  /// Extreme values can make a solver give up, or drive it to loads that are not believed when read
  /// from bytes.
  void expectExcused(const Error& refusal) const;

  /// Removes every body, and checks that this ends every pair.
  void clear();

 private:
  WorldOptions optionsFor(Dimension dimension, std::uint64_t seed);
  template <class... Events>
  void listen();
  void meddle();
  void edit(std::size_t index);
  void step(const Move& move);

  std::vector<Error> refusals_;
  bool failed_{}, extreme_{};
  PhysicsWorld world_;
  conformance::EventLog log_;
  PastIds past_;
  std::optional<Dice> dice_;  ///< Of the move in progress.
};

}  // namespace keel::stress
