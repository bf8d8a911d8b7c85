#include "stress/game.hpp"

#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"
#include "stress/edits.hpp"
#include "stress/reads.hpp"
#include "support/reordering_adapter.hpp"

namespace keel::stress {
namespace {

// It and the hook are pure, and some of their answers are out of range.
Vec3 swirl(const FieldSample& sample) {
  return sample.position.x > 6 ? Vec3{conformance::kNan}
                               : Vec3{-sample.position.y, sample.position.x};
}

void slip(PendingContact& contact) {
  const std::uint64_t pair = serialOf(contact.a.collider) + serialOf(contact.b.collider);
  contact.enabled = pair % 4 != 0;
  contact.friction = pair % 3 == 0 ? conformance::kNan : contact.normal.y;
  contact.restitution = contact.point.x;
}

bool isFinite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

}  // namespace

Game::Game(const conformance::Solver& solver, std::uint64_t seed)
    : world_(PhysicsWorld::create(solver.make(), optionsFor(solver.dimension, seed)).value()) {
  world_.registerFieldLaw("swirl", swirl);
  world_.setContactHook({"slip", slip});
  listen<CollisionStart, CollisionEnd, TriggerEnter, TriggerExit, BodySleep, BodyWake, JointBreak,
         FellOutOfWorld, Crushed, WaterEnter, WaterExit>();
  if (seed % 3 == 0) listen<CollisionStay>();
}

ReplayOptions Game::replayOptions(const conformance::Solver& solver) {
  const auto reordering = [make = solver.make] {
    return std::make_unique<conformance::ReorderingAdapter>(make());
  };
  return {
      .makeAdapter = reordering, .contactHooks = {{"slip", slip}}, .fieldLaws = {{"swirl", swirl}}};
}

WorldOptions Game::optionsFor(Dimension dimension, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto oneIn = [&random](std::uint64_t count) { return random() % count == 0; };
  return {.dimension = dimension,
          .up = oneIn(8) ? std::optional(Vec3{1, 0}) : std::nullopt,
          .sleeping = oneIn(2) ? Sleeping{true, 0.5F, 1.0F, 0.05F} : Sleeping{!oneIn(4)},
          .units = oneIn(4) ? Units{0.7F, 3} : Units{},
          .destroyBelowHeight = oneIn(4) ? std::nullopt : std::optional(-2.0F),
          .solverIterations = oneIn(6) ? std::optional(1) : std::nullopt,
          .subSteps = oneIn(5) ? 3 : 1,
          .dispatch = oneIn(4) ? Dispatch::Manual : Dispatch::InStep,
          .threads = oneIn(8) ? 2 : 1,
          .onDiagnostic = [this](const Diagnostic& told) {
            if (told.severity != Severity::Error) return;
            refusals_.push_back({told.code, std::string(told.message)});
            if (told.code != ErrorCode::SolverFailed) return;
            EXPECT_TRUE(extreme_) << told.message;
            failed_ = failed_ || told.message.find("stopped and disabled") == std::string::npos;
          }};
}

template <class... Events>
void Game::listen() {
  (world_.on<Events>([this](const Events&) { meddle(); }).detach(), ...);
}

void Game::meddle() {
  if (!dice_ || failed_ || !dice_->oneIn(24)) return;
  switch (dice_->below(8)) {
    case 0:
      EXPECT_FALSE(world_.step(conformance::kDt));
      EXPECT_FALSE(world_.createSnapshot());
      world_.dispatchEvents();
      world_.dispose();
      break;
    case 1: query(*dice_, false); break;
    case 2: dice_->body().on<CollisionEnd>([](const CollisionEnd&) {}).detach(); break;
    default: edit(dice_->below(edits().size()));
  }
}

void Game::edit(std::size_t index) {
  const Edit& chosen = edits()[index];
  const std::pair before{world_.stateHash(), world_.geometryRevision()};
  const Outcome outcome = chosen.make(*dice_);
  if (outcome.accepted || failed_) return;
  EXPECT_EQ(std::pair(world_.stateHash(), world_.geometryRevision()), before)
      << "a refused " << chosen.name << " changed the world";
  if (outcome.reported) {
    EXPECT_TRUE(!refusals_.empty() && refusals_.back() == *outcome.reported)
        << "the sink was not told: " << outcome.reported->message;
  }
}

void Game::step(const Move& move) {
  const std::uint64_t before = world_.stateHash();
  if (!world_.step(move.dt)) {
    EXPECT_TRUE(failed_ || world_.stateHash() == before) << "a refused step changed the world";
    return;
  }
  log_.clear();
  log_.record(world_);
  if (world_.options().dispatch == Dispatch::Manual) {
    if (dice_->oneIn(8)) edit(dice_->below(edits().size()));
    world_.dispatchEvents();
  }
  for (const MovedBody& moved : world_.movedBodies()) {
    EXPECT_TRUE(isFinite(moved.current.position) && isFinite(moved.current.rotation * Vec3{1}));
    if (const RigidBody body = world_.body(moved.body); body.valid()) {
      EXPECT_TRUE(isFinite(body.linearVelocity()) && isFinite(body.angularVelocity()));
    }
  }
}

Trace Game::play(const Move& move) {
  refusals_.clear();
  extreme_ = extreme_ || move.temper == Temper::Extreme;
  dice_.emplace(world_, past_, move.seed, move.temper);
  const std::uint64_t before = world_.stateHash();
  const std::uint64_t steps = world_.stepCount();
  switch (move.kind) {
    case Move::Kind::Edit: edit(move.edit); break;
    case Move::Kind::Step: step(move); break;
    case Move::Kind::Query: query(*dice_, !extreme_); break;
    case Move::Kind::Look: look(*dice_); break;
  }
  dice_.reset();
  if (failed_) return {};

  Trace trace{world_.stateHash()};
  if (move.kind == Move::Kind::Query || move.kind == Move::Kind::Look) {
    EXPECT_EQ(trace.stateHash, before) << "a read changed the world";
  } else if (move.seed % 4 == 0) {
    past_.note(world_);
  }
  if (world_.stepCount() != steps) trace.frame.emplace(world_);
  return trace;
}

Checkpoint Game::save() { return {world_.createSnapshot().value(), log_, past_, extreme_}; }

void Game::expectExcused(const Error& refusal) const {
  const bool disbelieved = refusal.message.find("the solver part was refused") != std::string::npos;
  EXPECT_TRUE(extreme_ && (disbelieved || refusal.code == ErrorCode::SolverFailed))
      << refusal.message;
}

Result<> Game::restore(const Checkpoint& checkpoint, const RestoreOptions& options) {
  const Result<RestoreReport> report = world_.restoreSnapshot(checkpoint.snapshot, options);
  if (!report) return report.error();
  extreme_ = extreme_ || checkpoint.extreme;
  failed_ = false;
  log_ = checkpoint.log;
  for (const BodyId id : report->revived) EXPECT_TRUE(world_.body(id).valid());
  for (const BodyId id : report->discarded) EXPECT_FALSE(world_.body(id).valid());
  if (options.rewindIds) {
    past_ = checkpoint.past;
    EXPECT_EQ(world_.stateHash(), checkpoint.snapshot.stateHash());
  }
  return {};
}

void Game::clear() {
  world_.removeBodies(world_.bodies());
  ASSERT_TRUE(world_.step(conformance::kDt));
  log_.record(world_);
  EXPECT_EQ(log_.openContacts() + log_.openTriggers(), 0U);
  EXPECT_EQ(world_.colliderCount() + world_.jointCount(), 0U);
}

}  // namespace keel::stress
