// Samples the force fields in a step, and adds their sum to each body's command.
#include <algorithm>
#include <cmath>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/fields/kind.hpp"
#include "kinds/fields/laws.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

bool reaches(const State& state, std::uint64_t mask, const BodyRecord& body) {
  if (mask == kAllGroups) return true;
  if (body.colliders.empty()) return (Filter{}.groups & mask) != 0;
  return std::ranges::any_of(body.colliders, [&](ColliderId id) {
    return (state.colliders[id].desc().filter.groups & mask) != 0;
  });
}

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

void wakeIfPushed(World& world, const FieldDesc& field, BodyId id) {
  const BodyRecord& body = world.state.bodies[id];
  if (body.asleep && body.settings->enabled && Load(world, id).add(field)) wakeBody(world, id);
}

// A sleeper stays where it is, so a built-in law need look at it again only when one of the two has
// changed. The game's own law may change with time, so it looks at them all.
void wakePushedSleepers(World& world, const FieldRecord& field) {
  State& state = world.state;
  const FieldDesc& desc = *field.desc;
  if (field.editedFor == state.stepCount + 1 || desc.law.type() == FieldType::Custom) {
    state.bodies.forEach([&](const BodyRecord& body) { wakeIfPushed(world, desc, body.id); });
    return;
  }
  for (const ColliderId id : state.edited) {
    if (const ColliderRecord* collider = state.colliders.find(id))
      wakeIfPushed(world, desc, collider->body);
  }
  for (const ActiveBody& entry : state.active) {
    if (entry.id && !entry.awake) wakeIfPushed(world, desc, entry.id);
  }
}

void pushAwakeBody(World& world, BodyId body) {
  Load load(world, body);
  bool keptAwake = false;
  Fields::table(world.state).forEach([&](const FieldRecord& field) {
    if (load.add(*field.desc) && field.desc->wakesSleepers) keptAwake = true;
  });
  const Vec3 force = load.force(world.state.lastDt);
  if (force != Vec3{}) commandFor(world.state, body).force += force;
  if (keptAwake) wakeBody(world, body);
}

}  // namespace

void Fields::addForces(World& world) {
  State& state = world.state;
  if (table(state).size() == 0) return;
  table(state).forEach([&](const FieldRecord& field) {
    if (field.desc->enabled && field.desc->wakesSleepers && state.sleepers > 0)
      wakePushedSleepers(world, field);
  });
  walkDynamicBodies(world, false, &world, [](void* own, RigidBody body, Vec3 /*center*/) {
    pushAwakeBody(*static_cast<World*>(own), body);
  });
  state.commands.compact();
}

}  // namespace keel::detail
