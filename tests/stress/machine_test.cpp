// A RapidCheck state machine over the whole of the core's API. RC_PARAMS sets its seed and length.
#include <gtest/gtest-spi.h>
#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include <iostream>
#include <memory>

#include "conformance/fixture.hpp"
#include "keel/difference.hpp"
#include "stress/edits.hpp"
#include "stress/game.hpp"
#include "stress/reads.hpp"

namespace keel::stress {
namespace {

/// What can be said of the world without simulating it.
struct Model {
  std::uint64_t steps{}, savedSteps{};
};

/// A recorded game, its last checkpoint, and the moves since.
struct Match {
  Match(const conformance::Solver& under, std::uint64_t setup)
      : solver(under), seed(setup), game(solver, seed) {
    if (seed % 2 == 0) conformance::buildPlayground(game.world());
    recorder = Recorder::start(game.world(), {.keyframeInterval = 20}).value();
    if (seed % 2 != 0) conformance::buildPlayground(game.world());
    save();
  }

  bool exact() { return game.world().capabilities().features.contains(Feature::ExactRestore); }

  void save() {
    checkpoint = game.save();
    journal.clear();
    history.clear();
    history.add(checkpoint.snapshot);
    seen = scan(game.world(), {});
  }

  void load(RestoreOptions options) {
    if (!exact() && options.mode == Restore::Exact) options.mode = Restore::Portable;
    const Result<> restored = game.restore(checkpoint, options);
    ASSERT_TRUE(restored) << restored.error().message;
  }

  void redo(Game& other) const {
    for (const auto& [move, trace] : journal) {
      const Trace again = other.play(move);
      ASSERT_EQ(again.stateHash, trace.stateHash) << "after a restore, at seed " << move.seed;
      ASSERT_TRUE(again == trace)
          << "a restored world had other events, or one with a NaN, at seed " << move.seed;
    }
  }

  void finish() {
    if (game.failed()) load({});
    game.clear();
    recorder->stop();
    const Replay replay = Replay::fromBytes(recorder->bytes()).value();
    ReplayOptions options = Game::replayOptions(solver);
    std::optional<Error> refusal;  // of a restore that it recorded
    options.onDiagnostic = [&refusal](const Diagnostic& told) {
      if (told.code == ErrorCode::CorruptData) refusal = {told.code, std::string(told.message)};
    };
    Result<ReplayPlayer> player = ReplayPlayer::create(replay, options);
    ASSERT_TRUE(player) << player.error().message;
    const Result<std::optional<Divergence>> parted = player->verify();
    if (!parted) return game.expectExcused(parted.error());
    if (*parted && refusal) return game.expectExcused(*refusal);
    ASSERT_FALSE(*parted) << "the replay parts at step " << (*parted)->stepCount;
    if (const Result<> sought = player->seek(replay.steps().size() / 2); !sought)
      return game.expectExcused(sought.error());
    EXPECT_FALSE(player->divergence()) << "after a seek";
  }

  conformance::Solver solver;
  std::uint64_t seed;
  Game game;
  std::optional<Recorder> recorder;
  Checkpoint checkpoint;
  std::vector<std::pair<Move, Trace>> journal;
  SnapshotRing history{1};                 ///< It holds the checkpoint.
  std::vector<std::optional<float>> seen;  ///< The checkpoint's `scan`.
  std::size_t operations{};
};

/// Hands GoogleTest's first failure in `action` to RapidCheck, which can then shrink the game.
template <class Action>
void checked(std::size_t operation, Action action) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter catcher(&results);
    action();
  }
  if (results.size() == 0) return;
  RC_FAIL("At operation " + std::to_string(operation) + ": " +
          testing::PrintToString(results.GetTestPartResult(0)));
}

class Command : public rc::state::Command<Model, Match> {
  virtual void act(Match& match) const = 0;

  // A solver that has given up ends the game.
  void run(const Model& before, Match& match) const final {
    if (match.game.failed()) return;
    checked(++match.operations, [&] { act(match); });
    RC_ASSERT(match.game.failed() || match.game.world().stepCount() == nextState(before).steps);
  }
};

class Play final : public Command {
 public:
  explicit Play(const Move& move) : move_(move) {}

 private:
  void apply(Model& model) const override {
    const bool sound = move_.dt >= limits::kMinStep && move_.dt <= limits::kMaxStep;
    if (move_.kind == Move::Kind::Step && sound) ++model.steps;
  }

  void act(Match& match) const override {
    match.journal.emplace_back(move_, match.game.play(move_));
  }

  void show(std::ostream& out) const override {
    const std::string_view kinds[] = {edits()[move_.edit].name, "step", "query", "look"};
    const char* tempers[] = {"tame", "faulty", "extreme"};
    out << kinds[static_cast<int>(move_.kind)] << ", " << tempers[static_cast<int>(move_.temper)]
        << ", seed " << move_.seed;
    if (move_.kind == Move::Kind::Step) out << ", dt " << move_.dt;
  }

  Move move_;
};

class Save final : public Command {
  void apply(Model& model) const override { model.savedSteps = model.steps; }
  void act(Match& match) const override { match.save(); }
  void show(std::ostream& out) const override { out << "save"; }
};

/// Goes back to the checkpoint, and on from there another way.
class Load final : public Command {
 public:
  explicit Load(const RestoreOptions& options) : options_(options) {}

 private:
  void apply(Model& model) const override { model.steps = model.savedSteps; }

  void act(Match& match) const override {
    match.load(options_);
    match.save();
  }

  void show(std::ostream& out) const override {
    const char* ways[] = {"exactly", "portably", "incrementally"};
    out << "load " << ways[static_cast<int>(options_.mode)]
        << (options_.rewindIds ? "" : ", keeping ids");
  }

  RestoreOptions options_;
};

/// Goes back to the checkpoint, and makes the same moves again.
class RollBack final : public Command {
  void act(Match& match) const override {
    if (!match.exact()) return;
    const Snapshot before = match.game.save().snapshot;
    match.load({});
    match.redo(match.game);
    const std::optional<Difference> difference =
        firstDifference(before, match.game.save().snapshot);
    EXPECT_FALSE(difference) << toString(*difference);
  }

  void show(std::ostream& out) const override { out << "roll back"; }
};

/// Does the same in a new world, from the checkpoint's bytes.
class Fork final : public Command {
  void act(Match& match) const override {
    Checkpoint stored = match.checkpoint;
    const Result<Snapshot> read = Snapshot::fromBytes(stored.snapshot.toBytes());
    ASSERT_TRUE(read) << read.error().message;
    stored.snapshot = *read;
    Game twin(match.solver, match.seed);
    const Result<> restored =
        twin.restore(stored, {match.exact() ? Restore::Exact : Restore::Portable});
    if (!restored) return match.game.expectExcused(restored.error());
    if (match.exact()) match.redo(twin);
  }

  void show(std::ostream& out) const override { out << "fork"; }
};

/// Sends the world, as a delta, to a client that has the checkpoint.
class Send final : public Command {
  void act(Match& match) const override {
    const Result<Snapshot> base = Snapshot::fromBytes(match.checkpoint.snapshot.toBytes());
    ASSERT_TRUE(base) << base.error().message;
    Checkpoint sent = match.game.save();
    const Result<Snapshot> read =
        Snapshot::fromDelta(sent.snapshot.toDelta(match.checkpoint.snapshot), *base);
    ASSERT_TRUE(read) << read.error().message;
    EXPECT_TRUE(read->toBytes() == sent.snapshot.toBytes());
    sent.snapshot = *read;

    Game client(match.solver, match.seed);
    Result<> restored = client.restore(match.checkpoint, {Restore::Portable});
    if (restored) restored = client.restore(sent, {Restore::Incremental});
    if (!restored) return match.game.expectExcused(restored.error());
    client.play({.kind = Move::Kind::Query, .seed = match.operations});
    client.play({.kind = Move::Kind::Step, .dt = conformance::kDt});
  }

  void show(std::ostream& out) const override { out << "send"; }
};

/// Asks what was there at the checkpoint.
class LookBack final : public Command {
  void act(Match& match) const override {
    const auto then = static_cast<double>(match.checkpoint.snapshot.stepCount());
    const std::uint64_t before = match.game.world().stateHash();
    const std::vector<std::optional<float>> seen =
        scan(match.game.world(), {.at = match.history.at(then).value()});
    EXPECT_EQ(match.game.world().stateHash(), before) << "a read changed the world";
    if (match.game.isExtreme()) return;
    for (std::size_t ray = 0; ray < seen.size(); ++ray) {
      if (!seen[ray] || !match.seen[ray]) continue;
      EXPECT_NEAR(*seen[ray], *match.seen[ray], 0.005F) << "ray " << ray;
    }
  }

  void show(std::ostream& out) const override { out << "look back"; }
};

using CommandPointer = std::shared_ptr<const rc::state::Command<Model, Match>>;

// One number makes a command, so shrinking drops commands and leaves the others as they are.
CommandPointer commandFrom(std::uint64_t seed, Temper wildest) {
  std::mt19937_64 random(seed + static_cast<std::uint64_t>(wildest));
  const auto below = [&random](std::size_t count) { return random() % count; };
  const std::uint64_t roll = below(100);
  if (roll < 3) return std::make_shared<Save>();
  if (roll < 5) return std::make_shared<RollBack>();
  if (roll < 6) return std::make_shared<Fork>();
  if (roll < 7) {
    const Restore modes[] = {Restore::Exact, Restore::Portable, Restore::Incremental};
    return std::make_shared<Load>(RestoreOptions{modes[below(3)], below(3) != 0});
  }
  if (roll < 8) return std::make_shared<Send>();
  if (roll < 10) return std::make_shared<LookBack>();

  using enum Move::Kind;
  const Move::Kind kind = roll < 55 ? Edit : roll < 85 ? Step : roll < 97 ? Query : Look;
  const Temper temper = below(3) == 0 ? wildest : Temper::Tame;
  const float steps[] = {1.0F / 240, 0.05F, 0, conformance::kNan, 61, 1e-7F, 1e-4F, 1, 60};
  const std::size_t choices = temper == Temper::Extreme ? std::size(steps) : 5;
  const float dt = below(10) == 0 ? steps[below(choices)] : conformance::kDt;
  return std::make_shared<Play>(Move{kind, random(), temper, below(edits().size()), dt});
}

rc::Gen<std::uint64_t> anySeed() {
  return rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
}

class MachineTest : public testing::TestWithParam<conformance::Solver> {
 protected:
  static void playGames(Temper wildest) {
    std::size_t operations = 0;
    EXPECT_TRUE(rc::check([&] {
      Match match(GetParam(), *anySeed());
      rc::state::check(Model{}, match, [wildest](const Model&) {
        return rc::gen::map(anySeed(),
                            [wildest](std::uint64_t seed) { return commandFrom(seed, wildest); });
      });
      checked(match.operations + 1, [&] { match.finish(); });
      operations += match.operations;
    }));
    std::cout << operations << " operations on " << GetParam().label << '\n';
  }
};

KEEL_SUITE_ON(StateMachine, MachineTest);

TEST_P(StateMachine, KeepsTheContractWithStaleIdsAndBadNumbers) { playGames(Temper::Faulty); }

TEST_P(StateMachine, KeepsTheContractWithExtremeNumbers) { playGames(Temper::Extreme); }

}  // namespace
}  // namespace keel::stress
