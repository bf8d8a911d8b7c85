// Samples the force fields in a step, and adds their sum to each body's command.
#include <algorithm>
#include <cmath>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/fields/buoyancy.hpp"
#include "kinds/fields/index.hpp"
#include "kinds/fields/kind.hpp"
#include "kinds/fields/laws.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

// The sum of the fields on one body.
class Load {
 public:
  Load(World& world, BodyId body)
      : world_(world), body_(body), mass_(world.state.bodies[body].mass->mass) {
    const BodyRecord& record = world.state.bodies[body];
    const Motion& motion = world.state.motionOf(record);
    sample_ = {gameCenterOf(record, motion, world.si), motion.gameLinear, world.state.time};
  }

  // Returns whether the field pushes the body.
  bool add(const FieldDesc& field) {
    if (!field.enabled || !reaches(world_.state, field.mask, world_.state.bodies[body_])) {
      return false;
    }
    const float weight =
        field.volume ? weightAt(*field.volume, sample_.position, world_.dimension) : 1;
    if (weight == 0) return false;

    const ScopedValue sampling(world_.activity, Activity::Solving);
    const LawValue value = evaluate(world_, field.law, sample_);
    const double kilograms =
        static_cast<double>(field.effect == FieldEffect::Force ? world_.si.mass : mass_) * weight;
    return value.wind.coefficient > 0 ? addWind(value.wind, kilograms)
                                      : addPush(field, value.push, kilograms * world_.si.length);
  }

  // Returns the total force, in newtons. Together, drags and winds at most bring the body to their
  // mean velocity.
  Vec3 force(float dt) const {
    const auto drag = static_cast<float>(std::min<double>(drag_, mass_ / dt));
    return drag > 0 ? push_ + ((wind_ - sample_.velocity) * world_.si.length - kick()) * drag
                    : push_;
  }

 private:
  // Returns the velocity, in metres a second, that this step's impulses will add before the drag
  // acts.
  Vec3 kick() const {
    const Command* command = world_.state.commands.find(body_);
    if (command == nullptr) return {};
    const Vec3 impulse = command->impulse;
    return boundedSpeed(double{impulse.x} / mass_, double{impulse.y} / mass_,
                        double{impulse.z} / mass_);
  }

  bool addWind(const WindField& wind, double toSi) {
    const double drag = wind.coefficient * toSi;
    drag_ += drag;
    wind_ = lerp(wind_, wind.velocity, static_cast<float>(drag / drag_));
    return wind.velocity != Vec3{} || sample_.velocity != Vec3{};  // a sleeper would stop
  }

  bool addPush(const FieldDesc& field, Vec3 push, double toSi) {
    if (push == Vec3{}) return false;
    const float size = length(push);
    if (std::isfinite(size)) {
      push_ += push * static_cast<float>(std::min<double>(toSi, limits::kMaxEffort / size));
      return true;
    }
    if (world_.diagnostics.first(body_, "field")) {
      world_.diagnostics.queue(
          Severity::Error, ErrorCode::InvalidArgument,
          fmt::format("step: the field \"{}\" gave {} for the body \"{}\"; it "
                      "must be finite, so it counts as zero",
                      field.name, show(push), world_.state.bodies[body_].label()),
          body_);
    }
    return false;
  }

  World& world_;
  BodyId body_;
  float mass_;
  FieldSample sample_;
  Vec3 push_;      // newtons
  Vec3 wind_;      // in the world's units: the winds' mean, weighted by their drag
  double drag_{};  // kilograms a second
};

// A body's centre of mass, in metres.
struct Center {
  BodyId body;
  Vec3 point;
};

struct FieldBuffers {
  SleeperIndex sleepers;
  Vector<BodyId> pushed;
  Vector<Center> centers;
};

// A sleeper stays where it is, so unless it has `changed`, few fields need look at it again.
bool isPushedAwake(World& world, FieldIndex& index, BodyId id, bool changed) {
  const State& state = world.state;
  const BodyRecord& body = state.bodies[id];
  if (!body.asleep || !body.settings->enabled) return false;
  const Vec3 center = gameCenterOf(body, state.motionOf(body), world.si);
  return std::ranges::any_of(index.at(center * world.si.length), [&](FieldId fieldId) {
    const FieldRecord& field = Fields::table(state)[fieldId];
    return (changed ? field.desc->wakesSleepers : looksAtAllSleepers(state, field)) &&
           Load(world, id).add(*field.desc);
  });
}

void wakePushedSleepers(World& world, FieldIndex& fields, FieldBuffers& buffers) {
  const State& state = world.state;
  buffers.pushed.clear();
  const auto test = [&](BodyId body, bool changed) {
    if (isPushedAwake(world, fields, body, changed)) buffers.pushed.push_back(body);
  };
  for (const ColliderId id : state.edited) {
    if (const ColliderRecord* collider = state.colliders.find(id)) test(collider->body, true);
  }
  for (const ActiveBody& entry : state.active) {
    if (entry.id && !entry.awake) test(entry.id, true);
  }
  if (fields.mayLookAtAllSleepers(state)) {
    buffers.sleepers.update(world);
    buffers.sleepers.forEachIn(
        [&](const Bounds& bounds) { return fields.looksAtSleepersIn(state, bounds); },
        [&](BodyId body) { test(body, false); });
  }
  sortUnique(buffers.pushed);
  for (const BodyId body : buffers.pushed) wakeBody(world, body);
}

void pushAwakeBody(World& world, BodyId body, std::span<const FieldId> fields) {
  Load load(world, body);
  const Table<FieldRecord>& table = Fields::table(world.state);
  bool keptAwake = false;
  for (const FieldId id : fields) {
    const FieldDesc& field = *table[id].desc;
    if (load.add(field) && field.wakesSleepers) keptAwake = true;
  }
  const Vec3 force = load.force(world.state.lastDt);
  if (force != Vec3{}) commandFor(world.state, body).force += force;
  if (keptAwake) wakeBody(world, body);
}

// Bodies that were made together are mostly near each other, so they are looked up in runs.
void pushAwakeBodies(World& world, FieldIndex& fields, FieldBuffers& buffers) {
  constexpr std::size_t kRunLength = 16;
  const State& state = world.state;
  Vector<Center>& centers = buffers.centers;
  centers.clear();
  for (const ActiveBody& entry : state.active) {
    if (!entry.id || !entry.awake || entry.type != BodyType::Dynamic) continue;
    const Vec3 center = entry.offCenter
                            ? gameCenterOf(state.bodies[entry.id], entry.motion, world.si)
                            : entry.motion.gamePosition;
    centers.push_back({entry.id, center * world.si.length});
  }
  if (!std::ranges::is_sorted(centers, {}, &Center::body))
    std::ranges::sort(centers, {}, &Center::body);

  for (std::span<const Center> left = centers; !left.empty();) {
    const std::span<const Center> run = left.first(std::min(kRunLength, left.size()));
    left = left.subspan(run.size());
    Bounds bounds;
    for (const Center& each : run) bounds = merged(bounds, each.point);
    fields.expectPointsIn(bounds);
    for (const Center& each : run) {
      const Vector<FieldId>& found = fields.at(each.point);
      if (!found.empty()) pushAwakeBody(world, each.body, found);
    }
  }
}

// The index must be up to date.
bool involvesWater(World& world) {
  return !wetBodiesOf(world.state).empty() ||
         (Fields::table(world.state).size() > 0 && fieldIndexOf(world).anyWater());
}

}  // namespace

void wakeForChange(World& world, const FieldDesc* before, const FieldDesc* after) {
  const State& state = world.state;
  if (state.sleepers == 0) return;
  const auto isSampled = [](const FieldDesc* field) {
    return field != nullptr && !isWater(*field);
  };
  const auto reachesInto = [&](const FieldDesc* field, const Bounds& metres) {
    if (!isSampled(field) || !field->volume) return isSampled(field);
    return overlaps(boundsOf(*field->volume, world.dimension),
                    {metres.low / world.si.length, metres.high / world.si.length});
  };
  const auto forceOn = [&](BodyId body, const FieldDesc* field) {
    Load load(world, body);
    return isSampled(field) && load.add(*field) ? load.force(limits::kMinStep) : Vec3{};
  };
  FieldBuffers& buffers = world.scratch.otherKinds.edit<FieldBuffers>();
  buffers.pushed.clear();
  const auto test = [&](BodyId id) {
    const BodyRecord& body = state.bodies[id];
    if (body.asleep && body.settings->enabled && forceOn(id, before) != forceOn(id, after))
      buffers.pushed.push_back(id);
  };
  for (const ActiveBody& entry : state.active) {
    if (entry.id && !entry.awake) test(entry.id);
  }
  buffers.sleepers.update(world);
  buffers.sleepers.forEachIn(
      [&](const Bounds& run) { return reachesInto(before, run) || reachesInto(after, run); }, test);
  sortUnique(buffers.pushed);
  for (const BodyId body : buffers.pushed) wakeBody(world, body);
}

void Fields::addForces(World& world) {
  State& state = world.state;
  forgetBuoyancy(world);
  if (table(state).size() == 0 && wetBodiesOf(state).empty()) return;
  FieldBuffers& buffers = world.scratch.otherKinds.edit<FieldBuffers>();
  FieldIndex& fields = fieldIndexOf(world);
  fields.update(world);
  const bool water = involvesWater(world);
  if (state.sleepers > 0 && water) wakeStirredBodies(world);
  if (state.sleepers > 0 && fields.anyWakes()) wakePushedSleepers(world, fields, buffers);
  pushAwakeBodies(world, fields, buffers);
  if (water) addBuoyancy(world);
  state.commands.compact();
}

void Fields::afterSolve(World& world) {
  if (involvesWater(world)) collectWaterEvents(world);
}

}  // namespace keel::detail
