// The rule that tells a body at rest from one that is merely slow.
//
// A solver puts an island to sleep once all of it has been below the speed thresholds for a while.
// Those must be above the solver's own jitter, so they also let through a balloon, a drifting crate
// and a pole that has begun to topple. Jitter goes nowhere, and its speed falls as often as it
// rises. So the core restarts the timer of a body whose farthest point travels, or keeps its speed.
//
// The opposite fault is a body that never gets below the thresholds, because its contacts change
// from step to step, as on a few points of rough ground. It goes to and fro on one spot. The core
// counts that chatter as rest once it has lasted for some seconds.
#include "kinds/bodies/settling.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "kinds/bodies/kind.hpp"

namespace keel::detail {
namespace {

// How much a body's farthest point may do and still count as at rest.
struct Tolerance {
  float travel;  // in metres

  // A speed above `drift`, in metres a second, must fall by the fraction `decay` in a second. It
  // may fail to for the fraction `patience` of the time before sleep.
  float drift, decay, patience;
};

// Solvers hold a lone body still. One in a stack, a heap or a ragdoll sways and creeps.
constexpr Tolerance kAlone{.travel = 0.003F, .drift = 0.001F, .decay = 1, .patience = 0.2F};
constexpr Tolerance kAmongOthers{.travel = 0.25F, .drift = 0.02F, .decay = 0.1F, .patience = 0.5F};

constexpr float kLeastReach = 0.1F;  // in metres, so that a small body is seen to turn

constexpr float kMostChatterSpeed = 0.4F;     // metres a second
constexpr float kMostChatterTravel = 0.025F;  // or a twentieth of a large body's reach
constexpr float kMostCreep = 0.01F;           // in a period, in a heap or against friction
constexpr float kChatterSeconds = 2.5F;
constexpr float kUnwatchedSeconds = 0.75F;  // Most bodies are asleep by then.

struct Touches {
  bool anything{}, dynamicBody{}, movingGround{};
};

struct SettlingBuffers {
  Vector<SettlingBody> last;
  Vector<Touches> touches;  // index for index with `State::active`
};

void findTouches(const World& world, Vector<Touches>& touches) {
  const State& state = world.state;
  const auto note = [&](const ActiveBody* own, const ActiveBody* other, const ColliderRecord& met) {
    if (own == nullptr) return;
    Touches& found = touches[state.active.positionOf(*own)];
    found.anything = true;
    if (other != nullptr &&
        (other->type == BodyType::Dynamic || state.bodies[other->id].controller)) {
      found.dynamicBody = true;
    } else if ((other != nullptr && other->motion.moving()) ||
               met.desc().surfaceVelocity != Vec3{}) {
      found.movingGround = true;
    }
  };
  touches.assign(state.active.size(), {});
  for (const TouchingPair pair : world.scratch.output.touching) {
    const ColliderRecord& first = state.colliders[pair.a];
    const ColliderRecord& second = state.colliders[pair.b];
    const ActiveBody* a = state.active.find(first.body);
    const ActiveBody* b = state.active.find(second.body);
    note(a, b, second);
    note(b, a, first);
  }
  for (const BodyId bearer : world.scratch.otherKinds.get<WheelBearers>().bodies) {
    if (const ActiveBody* ground = state.active.find(bearer))
      touches[state.active.positionOf(*ground)].dynamicBody = true;
  }
}

bool hasFriction(const World& world, BodyId body) {
  constexpr float kLeast = 0.01F;
  return std::ranges::any_of(world.scratch.output.touching, [&](TouchingPair pair) {
    return (world.state.colliders[pair.a].body == body ||
            world.state.colliders[pair.b].body == body) &&
           world.rules->surface(pair.a, pair.b).friction > kLeast;
  });
}

float magnitude(Vec3 v) { return std::sqrt(lengthSquared(v)); }

// Accurate for the small turn of a slow body, and with no function that differs between platforms.
Vec3 smallTurn(Quat from, Quat to) {
  const Quat change = to * inverse(from);
  return Vec3{change.x, change.y, change.z} * (change.w < 0 ? -2.0F : 2.0F);
}

class RestJudge {
 public:
  // A game that raises a threshold asks for slow bodies to be frozen, so that speed alone then
  // judges that part of their motion.
  explicit RestJudge(const World& world)
      : world_(world),
        settings_(world.settings),
        commands_(world.state.commands),
        dt_(world.state.lastDt),
        metres_(world.si.length),
        shifts_(settings_.sleepLinearThreshold <= world.capabilities.defaults.sleepLinearThreshold),
        turns_(settings_.sleepAngularThreshold <=
               world.capabilities.defaults.sleepAngularThreshold) {}

  // The margin covers a solver that measures speed in its own way.
  bool couldSleep(const ActiveBody& entry) const {
    return entry.id && entry.awake && entry.type == BodyType::Dynamic &&
           isSlow(settings_, entry.motion.linear / 2, entry.motion.angular / 2);
  }

  static bool couldChatter(const ActiveBody& entry) {
    constexpr float kMost = kMostChatterSpeed * kMostChatterSpeed;
    return entry.id && entry.awake && entry.type == BodyType::Dynamic && !entry.hasJoint &&
           lengthSquared(entry.motion.linear) < kMost &&
           lengthSquared(entry.motion.angular) * entry.reach * entry.reach < kMost;
  }

  void watchForChatter(const ActiveBody& entry, const MovedBody& moved, bool alone,
                       Chatter& chatter) const {
    chatter.seconds += dt_;
    if (!chatter.found && chatter.seconds < kUnwatchedSeconds) return;
    const float reach = entry.reach;
    const Vec3 shift = (moved.current.position - moved.previous.position) * metres_;
    const Vec3 turn = smallTurn(moved.previous.rotation, moved.current.rotation);
    chatter.shift += shift;
    chatter.turn += turn;

    // A body that is wedged has a velocity, and is put back as far as that takes it.
    const float speed = magnitude(entry.motion.linear) + magnitude(entry.motion.angular) * reach;
    chatter.path += std::max(magnitude(shift) + magnitude(turn) * reach, speed * dt_);
    const float net = magnitude(chatter.shift) + magnitude(chatter.turn) * reach;
    chatter.farthest = std::max(chatter.farthest, net);
    if (!(net < std::clamp(kMostChatterTravel, reach / 20, reach / 4))) {
      chatter = {};
    } else if (chatter.seconds > std::max(kChatterSeconds, settings_.sleepSeconds)) {
      const bool slides = magnitude(chatter.shift) > 2 * magnitude(chatter.turn) * reach;
      const bool creeps = net < kMostCreep && (!alone || (slides && hasFriction(world_, entry.id)));

      // A ball that rolls up a slope and back also ends near its start, but has made only one trip.
      const bool goesToAndFro = chatter.path > std::max(5 * net, 3 * chatter.farthest);
      chatter = {.found = goesToAndFro || creeps};
    }
  }

  // Adds the last step to `settling`, and returns whether the body must be kept awake.
  bool isUnderway(const ActiveBody& entry, const MovedBody& moved, const Tolerance& most,
                  SettlingBody& settling) const {
    const float reach = std::max(entry.reach, kLeastReach);
    const auto atFarthestPoint = [&](Vec3 linear, Vec3 angular) {
      return (shifts_ ? magnitude(linear) : 0) + (turns_ ? magnitude(angular) * reach : 0);
    };
    const Vec3 shift = (moved.current.position - moved.previous.position) * metres_;
    const Vec3 turn = smallTurn(moved.previous.rotation, moved.current.rotation);
    if (shifts_) settling.shift += shift;
    if (turns_) settling.turn += turn;
    const bool travelled = atFarthestPoint(settling.shift, settling.turn) > most.travel;
    if (travelled) settling.shift = settling.turn = {};

    const float speed = atFarthestPoint(entry.motion.linear, entry.motion.angular);

    // A speed that is lost to rounding moves nothing, so the spring that causes it never relaxes.
    const Command* command = commands_.find(entry.id);
    const bool stuck = command != nullptr && command->force != Vec3{} &&
                       atFarthestPoint(shift, turn) < most.drift * dt_ / 2 &&
                       speed <= settling.speed * (1 + dt_ / 10);
    const bool steady =
        !stuck && speed > most.drift && speed * (1 + most.decay * dt_) >= settling.speed;
    settling.speed = speed;
    settling.steadySeconds = steady ? settling.steadySeconds + dt_ : 0;
    return travelled ||
           (steady && settling.steadySeconds >= settings_.sleepSeconds * most.patience);
  }

 private:
  const World& world_;
  const SolverSettings& settings_;
  const DenseSet<Command>& commands_;
  float dt_, metres_;
  bool shifts_, turns_;
};

}  // namespace

void Bodies::afterSolve(World& world) {
  State& state = world.state;
  if (!world.settings.sleepEnabled) {
    if (!settlingBodies(state).empty()) state.otherKinds.edit<Settling>() = {};
    return;
  }
  Vector<SettlingBody>& bodies = state.otherKinds.edit<Settling>().bodies;
  auto& [last, touches] = world.scratch.otherKinds.edit<SettlingBuffers>();
  last.swap(bodies);
  bodies.clear();
  reserveSlots(bodies, state.active.size());

  const RestJudge judge(world);
  auto earlier = last.begin();
  bool hasTouches = false;
  for (const ActiveBody& entry : state.active) {
    const std::size_t position = state.active.positionOf(entry);
    const bool isSlowEnough = judge.couldSleep(entry);
    const bool mayChatter = RestJudge::couldChatter(entry);
    const bool fellAsleep = entry.id && !entry.awake;
    if (position >= world.moved.size() || !(isSlowEnough || mayChatter || fellAsleep)) continue;
    while (earlier != last.end() && earlier->id < entry.id) ++earlier;
    const bool known = earlier != last.end() && earlier->id == entry.id;

    // Two bodies that nearly touch may take turns to sleep, and to be woken by the other in the
    // next step. That is chatter too, so its watch lasts through one step of sleep.
    if (fellAsleep) {
      if (known) bodies.push_back({.id = entry.id, .chatter = earlier->chatter});
      continue;
    }
    if (!std::exchange(hasTouches, true)) findTouches(world, touches);
    SettlingBody& settling = bodies.emplace_back(known ? *earlier : SettlingBody{entry.id});

    // Wheels are not contacts, but unlike a field's spring they give their body a torque.
    const Command* command = state.commands.find(entry.id);
    const bool isBorne = command != nullptr && command->torque != Vec3{};
    const Touches& met = touches[position];
    const bool alone = !met.dynamicBody && !entry.hasJoint;

    // A body that chatters may hop, but is on the ground for most of the time.
    const bool isGrounded = met.anything || isBorne;
    if (!isGrounded) settling.chatter.seconds -= 3 * state.lastDt;
    if (mayChatter && !met.movingGround && (isGrounded || settling.chatter.seconds > 0)) {
      judge.watchForChatter(entry, world.moved[position], alone, settling.chatter);
    } else {
      settling.chatter = {};
    }
    if (!isSlowEnough) {
      settling = {.id = entry.id, .chatter = settling.chatter};
      continue;
    }
    const bool underway =
        judge.isUnderway(entry, world.moved[position], alone ? kAlone : kAmongOthers, settling);
    if (underway) world.bodyAccess->setSleeping(entry.id, false);
    const bool rests =
        !underway && isSlow(world.settings, entry.motion.linear, entry.motion.angular);
    settling.restSeconds = rests ? settling.restSeconds + state.lastDt : 0;
  }
}

}  // namespace keel::detail
