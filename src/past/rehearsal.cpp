// Making a character's moves again, each in the world as it was.
//
// The world's state is set aside, and a copy of each past one takes its place. So every rule of a
// move sees the past, and nothing that the move does to other bodies lasts. The solver is set aside
// too, behind an adapter that asks it about that past. Only the character's state is carried on.
#include <tuple>
#include <utility>

#include "core/activity.hpp"
#include "core/inert_adapter.hpp"
#include "core/perform.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/move.hpp"
#include "past/past_space.hpp"
#include "snapshot/snapshots.hpp"
#include "support/scoped_value.hpp"

namespace keel {
namespace detail {
namespace {

class PastAdapter final : public InertAdapter {
 public:
  PastAdapter(const SolverAdapter& solver, const PastSpace& past) : solver_(solver), past_(past) {}

  std::string_view name() const override { return solver_.name(); }
  std::string_view version() const override { return solver_.version(); }
  const Capabilities& capabilities() const override { return solver_.capabilities(); }

  void raycast(const SolverRay& ray, HitSink& sink) const override { past_.ask(ray, sink); }
  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const override {
    past_.ask(cast, sink);
  }
  void overlap(const SolverOverlap& query, HitSink& sink) const override { past_.ask(query, sink); }
  void pointQuery(Vec3 point, HitSink& sink) const override { past_.ask(point, sink); }

 private:
  const SolverAdapter& solver_;
  PastSpace past_;
};

class Rehearsal {
 public:
  Rehearsal(World& world, BodyId body)
      : world_(world),
        present_(std::exchange(world.state, {})),
        solver_(std::move(world.adapter)),
        adapter_(*solver_, {*solver_, present_, world.state, world.dimension == Dimension::Two}),
        bodyAccess_(world.bodyAccess, &adapter_.bodyAccess()),
        journal_(world.journal, nullptr),
        activity_(world.activity, Activity::CallingBack),
        rehearsed_(world.rehearsed, body) {
    world.adapter.reset(&adapter_);
  }

  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  ~Rehearsal() {
    std::ignore = world_.adapter.release();
    world_.adapter = std::move(solver_);
    world_.state = std::move(present_);
  }

  const State& present() const { return present_; }

  /// Ends the tick, and returns the character as `next` should begin with it.
  SavedCharacter leaveFor(const State& next) {
    State& state = world_.state;
    const bool follows =
        next.stepCount == state.stepCount + 1 && sameBits(next.origin, state.origin);
    if (follows) {
      state.lastDt = next.lastDt;
      inferTargets(next);
    }
    if (state.lastDt > 0) rehearseStep(world_, world_.rehearsed);
    SavedCharacter saved = saveCharacter(world_, *findCharacter(state, world_.rehearsed));
    if (follows) saved.groundPose.reset();
    return saved;
  }

 private:
  // A game may give a platform its target after the move, and so after the snapshot.
  void inferTargets(const State& next) {
    State& state = world_.state;
    for (const ActiveBody& entry : next.active) {
      const BodyRecord* body = state.bodies.find(entry.id);
      if (body != nullptr && body->settings->type == BodyType::KinematicPosition &&
          body->settings->enabled && !body->controller && entry.awake && !entry.teleported)
        commandFor(state, entry.id).target = entry.motion.gamePose();
    }
  }

  World& world_;
  State present_;
  std::unique_ptr<SolverAdapter> solver_;
  PastAdapter adapter_;
  ScopedValue<SolverBodyAccess*> bodyAccess_;
  ScopedValue<Journal*> journal_;
  ScopedValue<Activity> activity_;
  ScopedValue<BodyId> rehearsed_;
};

const State& stateOf(const Snapshot& snapshot) { return SnapshotAccess::read(snapshot)->state; }

bool checkMoments(const World& world, BodyId body, std::span<const Snapshot> moments,
                  Checker& check) {
  for (std::size_t index = 0; index < moments.size(); ++index) {
    const State* state = requireOwnState(world, moments[index], {"moments", index}, check);
    if (state == nullptr) return false;
    if (findCharacter(*state, body) == nullptr || !state->bodies[body].settings->enabled)
      return check.invalid({"moments", index}, "lacks the character, or has it disabled");
  }
  return true;
}

void rehearse(World& world, Checker& check, BodyId body, SavedCharacter& saved,
              std::span<const Snapshot> moments, const std::function<void(std::size_t)>& move) {
  Rehearsal rehearsal(world, body);
  for (std::size_t index = 0; index < moments.size(); ++index) {
    const State& moment = stateOf(moments[index]);
    if (index > 0) saved = rehearsal.leaveFor(moment);
    world.state = moment;
    restoreCharacter(world, check, body, saved);
    if (!check.ok()) return;
    move(index);
  }
  saved = rehearsal.leaveFor(rehearsal.present());
}

}  // namespace
}  // namespace detail

Result<> Character::replay(std::span<const std::byte> state, std::span<const Snapshot> moments,
                           const std::function<void(std::size_t)>& move) const {
  using namespace detail;
  World& world = worldOf(*this);
  Checker check("Character::replay", world.dimension);
  SavedCharacter saved;
  if (!move) check.invalid("move", "is empty; it must be a function");
  if (check.ok() && checkIdle(world, check) &&
      checkCanWrite(world, check, ErrorCode::StaleHandle) &&
      requireCharacter(world, id(), check) != nullptr && decodeCharacter(state, saved, check) &&
      checkMoments(world, id(), moments, check) && !moments.empty()) {
    rehearse(world, check, id(), saved, moments, move);
    check.about({}, id());  // its name was in a copy of the past
  }
  if (!check.ok()) return conclude(world, check);
  return perform<Characters>(*this, check.call(), RestoreCharacter{id(), &saved});
}

}  // namespace keel
