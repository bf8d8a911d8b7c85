// Adding, editing and removing force fields, and sampling them in a step.
#include <algorithm>
#include <cmath>

#include "fields/laws.hpp"
#include "state/desc_members.hpp"
#include "support/scoped_value.hpp"
#include "world/access.hpp"
#include "world/activity.hpp"
#include "world/operations.hpp"
#include "world/phases.hpp"
#include "world/sleep.hpp"

namespace keel::detail {
namespace {

bool reaches(const State& state, std::uint64_t mask, const BodyRecord& body) {
  if (mask == kAllGroups) return true;
  if (body.colliders.empty()) return (Filter{}.groups & mask) != 0;
  return std::ranges::any_of(body.colliders, [&](ColliderId id) {
    return (state.colliders[id].desc().filter.groups & mask) != 0;
  });
}

// In newtons.
Vec3 forceOn(World& world, const FieldDesc& field, const BodyRecord& body, float dt) {
  const State& state = world.state;
  if (!field.enabled || !reaches(state, field.mask, body)) return {};
  const Motion& motion = state.motionOf(body);
  const FieldSample sample{shownCenterOf(body, motion, world.si), motion.shownLinear, state.time};
  const float weight = field.volume ? weightAt(*field.volume, sample.position, world.dimension) : 1;
  if (weight == 0) return {};

  const bool isForce = field.effect == FieldEffect::Force;
  const float stiffest = (isForce ? body.mass.mass / world.si.mass : 1) / (dt * weight);
  const ScopedValue sampling(world.activity, Activity::Solving);
  const Vec3 force = evaluate(world, field.law, sample, stiffest) *
                     (weight * (isForce ? world.si.force : world.si.length * body.mass.mass));
  if (std::isfinite(length(force))) {
    return force * std::min(1.0F, limits::kMaxEffort / std::max(1.0F, length(force)));
  }
  if (world.diagnostics.first(body.id, "field")) {
    world.diagnostics.queue(Severity::Error, ErrorCode::InvalidArgument,
                            fmt::format("step: the field \"{}\" gave {} for the body \"{}\"; it "
                                        "must be finite, so it counts as zero",
                                        field.name, show(force), body.label()),
                            body.id);
  }
  return {};
}

void wakeIfPushed(World& world, const FieldDesc& field, BodyId id, float dt) {
  const BodyRecord& body = world.state.bodies[id];
  if (body.asleep && body.settings->enabled && forceOn(world, field, body, dt) != Vec3{})
    wakeBody(world, id);
}

// A sleeper stays where it is, so a built-in law need look at it again only when one of the two has
// changed. The game's own law may change with time, so it looks at them all.
void wakePushedSleepers(World& world, const FieldRecord& field, float dt) {
  State& state = world.state;
  const FieldDesc& desc = *field.desc;
  if (field.editedFor == state.stepCount + 1 || desc.law.type() == FieldType::Custom) {
    state.bodies.forEach([&](const BodyRecord& body) { wakeIfPushed(world, desc, body.id, dt); });
    return;
  }
  for (const ColliderId id : state.edited) {
    if (const ColliderRecord* collider = state.colliders.find(id))
      wakeIfPushed(world, desc, collider->body, dt);
  }
  for (const ActiveBody& entry : state.active) {
    if (entry.id && !entry.awake) wakeIfPushed(world, desc, entry.id, dt);
  }
}

void pushAwakeBodies(World& world, const FieldDesc& field, float dt) {
  State& state = world.state;
  for (const ActiveBody& entry : state.active) {
    if (!entry.id || !entry.awake || entry.type != BodyType::Dynamic) continue;
    const Vec3 force = forceOn(world, field, state.bodies[entry.id], dt);
    if (force == Vec3{}) continue;
    commandFor(state, entry.id).force += force;
    if (field.wakesSleepers) wakeBody(world, entry.id);
  }
}

FieldRecord recordFor(const State& state, FieldId id, const FieldDesc& desc) {
  return {id, std::make_shared<const FieldDesc>(desc), state.stepCount + 1};
}

}  // namespace

FieldId addField(World& world, Checker& check, const FieldDesc& desc) {
  State& state = world.state;
  check.about(desc.name);
  if (!checkField(world, desc, check) ||
      !checkRoom(state.fields.size() + 1, kMaxSlots, "fields", check))
    return {};
  return state.fields.insert(recordFor(state, {}, desc));
}

void updateField(World& world, Checker& check, FieldId id, const FieldDesc& desc) {
  const FieldRecord* old = require(world.state.fields, id, check, "field");
  check.about(desc.name);
  if (old == nullptr || !checkField(world, desc, check) || sameBits(desc, *old->desc)) return;
  world.state.fields.edit(id) = recordFor(world.state, id, desc);
}

bool removeField(World& world, Checker& /*check*/, FieldId id) {
  if (world.state.fields.find(id) == nullptr) return false;
  world.state.fields.erase(id);
  return true;
}

void sampleForceFields(World& world, float dt) {
  State& state = world.state;
  state.fields.forEach([&](const FieldRecord& field) {
    if (field.desc->enabled && field.desc->wakesSleepers && state.sleepers > 0)
      wakePushedSleepers(world, field, dt);
  });
  state.fields.forEach([&](const FieldRecord& field) {
    if (field.desc->enabled) pushAwakeBodies(world, *field.desc, dt);
  });
  state.commands.tidy();
}

}  // namespace keel::detail
