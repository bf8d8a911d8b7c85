// Shifting the origin. Nothing moves relative to anything else, so nothing is woken or marked as
// edited, and solvers keep their contacts because those are known by collider.
#include <vector>

#include "contacts/sensors.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/fields/laws.hpp"
#include "kinds/joints/joints.hpp"
#include "kinds/joints/spec.hpp"
#include "world/operations.hpp"

namespace keel::detail {
namespace {

FieldDesc shifted(FieldDesc field, Vec3 point) {
  const auto recenter = [&]<class Law>(const Law* law) {
    if (law == nullptr) return;
    Law moved = *law;
    moved.center -= point;
    field.law = moved;
  };
  recenter(field.law.as<RadialField>());
  recenter(field.law.as<VortexField>());
  if (field.volume) field.volume->pose.position -= point;
  return field;
}

// The joints and fields as they will be, each checked as if the game had written it.
struct ShiftPlan {
  std::vector<JointRecord> joints;
  std::vector<FieldRecord> fields;
};

bool planShift(const World& world, Vec3 point, ShiftPlan& plan, Checker& check) {
  const State& state = world.state;
  const auto checkPosition = [&](const BodyRecord& body, Vec3 position) {
    if (!check.ok()) return;
    check.about(body.label(), body.id);
    check.linear("position", position - point, limits::kMaxCoordinate, world.si.length);
  };
  state.bodies.forEach([&](const BodyRecord& body) {
    checkPosition(body, state.motionOf(body).gamePosition);
    const Command* command = state.commands.find(body.id);
    if (command != nullptr && command->target) checkPosition(body, command->target->position);
  });
  state.joints.forEach([&](const JointRecord& joint) {
    if (joint.spec->desc.bodyB || !check.ok()) return;
    JointDesc desc = joint.spec->desc;
    desc.frames->onB.position -= point;
    check.about(joint.spec->desc.name);
    plan.joints.emplace_back(joint).spec = makeJointSpec(world, state, desc, check);
  });
  state.fields.forEach([&](const FieldRecord& field) {
    if (!check.ok()) return;
    check.about(field.desc->name);
    plan.fields.emplace_back(field).desc =
        std::make_shared<const FieldDesc>(shifted(*field.desc, point));
    checkField(world, *plan.fields.back().desc, check);
  });
  return check.ok();
}

void shiftBodies(World& world, Vec3 point) {
  State& state = world.state;
  for (const BodyId id : state.bodies.ids()) {
    Motion& motion = editMotion(state, id);
    motion.gamePosition -= point;
    motion.pose.position -= point * world.si.length;
    const BodyRecord& body = state.bodies[id];
    if (body.settings->enabled) world.bodyAccess->setPose(id, motion.frame());
    for (const ColliderId collider : body.colliders) indexSensor(world, state.colliders[collider]);
  }
  for (Command& command : state.commands) {
    if (command.target) command.target->position -= point;
  }
  shiftCharacters(state, -point * world.si.length, -point);
  for (MovedBody& moved : world.moved) {
    moved.previous.position -= point;
    moved.current.position -= point;
  }
}

}  // namespace

void shiftOrigin(World& world, Checker& check, Vec3 point) {
  State& state = world.state;
  if (!checkIdle(world, check) ||
      !check.linear("point", point, limits::kMaxCoordinate, world.si.length))
    return;
  point = flatLinear(point, world.dimension);
  ShiftPlan plan;
  if (point == Vec3{} || !planShift(world, point, plan, check)) return;
  check.about({});

  for (const JointRecord& joint : plan.joints) {
    if (isInSolver(state, *joint.spec)) world.joints->destroyJoint(joint.id);
  }
  shiftBodies(world, point);
  for (const JointRecord& joint : plan.joints) {
    state.joints.edit(joint.id) = joint;
    submitJoint(world, joint.id, check);
  }
  for (const FieldRecord& field : plan.fields) state.fields.edit(field.id) = field;
  state.origin = {state.origin.x + point.x, state.origin.y + point.y, state.origin.z + point.z};
  ++state.geometryRevision;
}

}  // namespace keel::detail
