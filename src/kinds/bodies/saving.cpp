// Saving, hashing and loading bodies.
#include <array>
#include <bit>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/configuration.hpp"
#include "kinds/bodies/kind.hpp"
#include "kinds/bodies/phases.hpp"
#include "kinds/bodies/settings.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "support/hash_bits.hpp"

namespace keel::detail {
namespace {

constexpr std::uint32_t bit(bool set, int place) { return set ? std::uint32_t{1} << place : 0; }

// Every active body and command is hashed afresh each time, so `hashActive` and `hashCommand` skip
// the encoder.
std::uint64_t hashActive(const ActiveBody& entry) {
  static_assert(sizeof(Motion) == 19 * sizeof(float));
  const std::uint64_t rest = std::uint64_t{std::bit_cast<std::uint32_t>(entry.turned)} << 32 |
                             bit(entry.mustPublish, 0) | bit(entry.teleported, 1);
  return entry.id ? mixed(hashBits(entry.motion) + rest, entry.id.bits()) : 0;
}

std::uint64_t hashCommand(const Command& command) {
  struct Flat {
    Vec3 force, torque, impulse, angularImpulse;
    Pose target;
    std::uint32_t flags;
  };
  const std::uint32_t flags = bit(command.target.has_value(), 8) | bit(command.writeMass, 9) |
                              bit(command.writeDamping, 10) | bit(command.writeGravity, 11) |
                              bit(command.writeCcd, 12) | static_cast<std::uint32_t>(command.sleep);
  const Flat flat{command.force,
                  command.torque,
                  command.impulse,
                  command.angularImpulse,
                  command.target.value_or(Pose{}),
                  flags};
  return command.id ? mixed(hashBits(flat), command.id.bits()) : 0;
}

bool checkSavedMass(const Loading& loading, const MassProperties& mass) {
  constexpr Range kMoment{limits::kMinInertia, limits::kMaxInertia};
  Checker& check = loading.check;
  const Checker::Scope scope(check, "massProperties");
  return checkRows(mass, loading.world.si, check) &&
         (check.planar() ? check.number("moments.z", mass.moments.z, kMoment) &&
                               check.angular("moments", mass.moments, limits::kMaxInertia)
                         : check.axes("moments", mass.moments, kMoment));
}

bool loadActivity(Loading& loading, const SavedActivity& saved) {
  if (require(loading.state.bodies, saved.id, loading.check, "id") == nullptr) return false;
  ActiveBody& entry = activate(loading.state, saved.id);
  entry.turned = saved.turned;
  entry.mustPublish = saved.mustPublish;
  entry.teleported = saved.teleported;
  return true;
}

bool loadCommand(Loading& loading, const Command& command) {
  State& state = loading.state;
  const BodyRecord* body = require(state.bodies, command.id, loading.check, "id");
  if (body == nullptr ||
      !loading.require(body->settings->enabled && state.commands.find(command.id) == nullptr, "id",
                       "names a body that is disabled, or that has a command already")) {
    return false;
  }
  const bool pushes = command.force != Vec3{} || command.torque != Vec3{} ||
                      command.impulse != Vec3{} || command.angularImpulse != Vec3{};
  const bool driven = body->settings->type == BodyType::KinematicPosition && !body->controller;
  state.commands.insert(command);
  return loading.require(
      (body->dynamic() || !(pushes || command.tunes())) && (driven || !command.target), {},
      "does not suit its body's type");
}

}  // namespace

SavedBody Bodies::save(const State& state, const Record& body) {
  const Motion& motion = state.motionOf(body);
  return {.id = body.id,
          .name = std::string(body.label()),
          .position = motion.gamePosition,
          .rotation = motion.pose.rotation,
          .linearVelocity = motion.gameLinear,
          .angularVelocity = motion.angular,
          .siPosition = motion.pose.position,
          .siLinearVelocity = motion.linear,
          .sleeping = body.asleep,
          .reportedSleeping = body.reportedAsleep,
          .settings = *body.settings,
          .massProperties = *body.mass,
          .ignoredBodies = {body.ignored.begin(), body.ignored.end()},
          .userData = body.userData};
}

// An active body's motion is in the active list.
void Bodies::listSavedBeyondRecord(const State& state, Vector<BodyId>& ids) {
  for (const ActiveBody& entry : state.active) {
    if (entry.id) ids.push_back(entry.id);
  }
}

// An active body's motion is left to `hashExtraState`, so that a step does not make its record
// stale.
void Bodies::encodeForHash(Encoder& encode, const Record& body) {
  const Motion& rest = body.rest;
  encode(body.id, *body.settings, body.ignored, *body.mass, rest.pose, rest.linear, rest.angular,
         rest.gamePosition, rest.gameLinear, body.asleep, body.reportedAsleep);
}

SavedActivities Bodies::saveExtraState(const State& state) {
  SavedActivities extra{.fallen = state.fallen, .settling = settlingBodies(state)};
  for (const Command& command : state.commands) {
    if (command.id) extra.commands.push_back(command);
  }
  for (const ActiveBody& entry : state.active) {
    if (entry.id)
      extra.active.push_back({entry.id, entry.turned, entry.mustPublish, entry.teleported});
  }
  return extra;
}

void Bodies::hashExtraState(const State& state, StateSums& sums) {
  sums.active = sumOver(state.active, [](const ActiveBody& entry) { return hashActive(entry); });
  sums.commands = sumOver(state.commands, hashCommand);
  sums.fallen = sumOver(state.fallen, [](BodyId id) { return mixed(id.bits(), 0); });
  sums.newer += sumOver(settlingBodies(state), [](const SettlingBody& body) {
    const Vec3 timers{body.speed, body.steadySeconds, body.restSeconds};
    const Chatter& chatter = body.chatter;
    const Vec3 watch{chatter.path, chatter.farthest, chatter.seconds};
    const std::array values{body.shift, body.turn, timers, chatter.shift, chatter.turn, watch};
    return mixed(mixed(hashBits(values), chatter.found ? 1 : 0), body.id.bits());
  });
}

std::size_t Bodies::extraStateBytes(const State& state, const State& /*sharedWith*/) {
  return state.active.bytes() + state.commands.bytes() + bytesOf(settlingBodies(state));
}

bool Bodies::load(Loading& loading, const Saved& saved, Record& body) {
  World& world = loading.world;
  body.id = saved.id;
  body.settings = makeSettings(world, saved.settings, loading.check);
  if (!body.settings) return false;
  body.ignored = SharedArray<BodyId>(saved.ignoredBodies);
  body.name = SharedArray<char>(saved.name);
  body.userData = saved.userData;
  body.mass = shareMass(world, saved.massProperties);
  body.rest = {{saved.siPosition, saved.rotation},
               saved.siLinearVelocity,
               saved.angularVelocity,
               saved.position,
               saved.linearVelocity};
  body.asleep = saved.sleeping && maySleep(world, saved.settings);  // not in a world without sleep
  body.reportedAsleep = saved.reportedSleeping;
  return loading.check.linear("position", saved.position, kSavedPosition.high, world.si.length) &&
         loading.require(!body.rest.moving() || saved.settings.type != BodyType::Static, {},
                         "is static, and moving") &&
         (!body.dynamic() || checkSavedMass(loading, *body.mass)) &&
         loading.require(isStrictlyAscending(saved.ignoredBodies), "ignoredBodies",
                         "is out of order");
}

bool Bodies::link(Loading& loading) {
  const Table<BodyRecord>& bodies = loading.state.bodies;
  bool isMutual = true;
  bodies.forEach([&](const BodyRecord& body) {
    for (const BodyId id : body.ignored) {
      const BodyRecord* other = bodies.find(id);
      isMutual = isMutual && other != nullptr && id != body.id && other->ignored.contains(body.id);
    }
  });
  return loading.require(isMutual, "ignoredBodies", "names a body that does not name it back") &&
         checkRoom(bodies.size(), loading.world.capabilities.limits.maxBodies, "bodies",
                   loading.check);
}

bool Bodies::loadExtraState(Loading& loading, const ExtraState& extra) {
  State& state = loading.state;
  if (!loading.each("active", extra.active, std::bind_front(loadActivity, std::ref(loading))))
    return false;
  state.bodies.forEach([&state](const BodyRecord& body) {
    state.sleepers += body.asleep ? 1 : 0;
    if (body.asleep != body.reportedAsleep) state.sleepChanges.push_back(body.id);
    setAwake(state, body.id, shouldBeAwake(body, state.motionOf(body)));
  });
  state.fallen = extra.fallen;
  const auto loadSettling = [&](const SettlingBody& body) {
    Vector<SettlingBody>& loaded = state.otherKinds.edit<Settling>().bodies;
    const bool inOrder = loaded.empty() || loaded.back().id < body.id;
    loaded.push_back(body);
    return loading.require(inOrder, "id", "is out of order");
  };
  return loading.each("settling", extra.settling, loadSettling) &&
         loading.each("commands", extra.commands, std::bind_front(loadCommand, std::ref(loading)));
}

void Bodies::afterLoading(World& world, Checker& check, const Configuration& savedWith) {
  world.state.bodies.forEach([&](const BodyRecord& body) { warnAboutNewBody(world, check, body); });
  if (savedWith.options.destroyBelowHeight != world.options.destroyBelowHeight)
    noticeFallenSleepers(world);
}

}  // namespace keel::detail
