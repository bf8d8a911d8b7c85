// The inspector of a joint.
#include <array>

#include "properties.hpp"

namespace keel::detail::panel {
namespace {

void editLimits(Form& form, const char* label, std::optional<Limits>& limits, float reach,
                const Drag& drag) {
  form.editIfSet(label, limits, Limits{-reach, reach}, [&](Limits& range) {
    form.editBound("min", range.min, -kInfinity, -reach, drag);
    return form.editBound("max", range.max, kInfinity, reach, drag);
  });
}

template <class Kind>
void editFreeAxis(Form& form, Kind& kind, float reach, const Drag& drag) {
  editLimits(form, "limits", kind.limits, reach, drag);
  form.editIfSet("motor", kind.motor, Motor{}, [&](Motor& motor) {
    form.edit("targetVelocity", motor.targetVelocity, drag);
    form.edit("targetPosition", motor.targetPosition, 0, "none", drag);
    return form.editBound("maxEffort", motor.maxEffort, kInfinity, 1000 * form.effort.step,
                          form.effort);
  });
}

bool chooseKind(Form& form, JointKind& kind) {
  const float meter = form.meter;
  const std::array<JointKind, 6> kinds{FixedJoint{},
                                       HingeJoint{},
                                       SliderJoint{},
                                       RopeJoint{meter},
                                       SpringJoint{meter, 10 * form.kilogram},
                                       SphericalJoint{}};
  std::vector<Choice> choices;
  for (const JointKind& each : kinds) {
    const std::string name(toString(each.type()));
    choices.push_back({name, form.unless(form.can.joints.contains(each.type()), name)});
  }
  JointType type = kind.type();
  if (!form.choose("kind", type, choices)) return false;
  kind = kinds[static_cast<std::size_t>(type)];
  return true;
}

bool editKind(Form& form, JointKind& kind) {
  const JointKind before = kind;
  chooseKind(form, kind);
  const Form::Nested nested("kind");
  const Drag rate{0.1F * form.kilogram, 0};
  editAs<HingeJoint>(kind, [&](HingeJoint& hinge) {
    form.editSpin("axis", hinge.axis, {});
    editFreeAxis(form, hinge, kPi / 4, kDegrees);
  });
  editAs<SliderJoint>(kind, [&](SliderJoint& slider) {
    form.edit("axis", slider.axis, {});
    editFreeAxis(form, slider, form.meter, form.distance);
  });
  editAs<RopeJoint>(kind,
                    [&](RopeJoint& rope) { form.edit("maxLength", rope.maxLength, form.size); });
  editAs<SpringJoint>(kind, [&](SpringJoint& spring) {
    form.edit("restLength", spring.restLength, {form.size.step, 0});
    form.edit("stiffness", spring.stiffness, rate);
    form.edit("damping", spring.damping, rate);
  });
  editAs<SphericalJoint>(kind, [&](SphericalJoint& ball) {
    form.edit("axis", ball.axis, {});
    form.edit("coneHalfAngle", ball.coneHalfAngle, kPi / 4, "none", kDegrees);
    editLimits(form, "twist", ball.twist, kPi / 4, kDegrees);
  });
  return kind != before;
}

void describeLoad(Form& form, const Joint& joint, JointType type) {
  if (type == JointType::Hinge) {
    form.fact("position", numberText(joint.position() * kDegrees.shownTimes) + "\xC2\xB0");
  } else if (type != JointType::Fixed && type != JointType::Spherical) {
    form.fact("position", numberText(joint.position()));
  }
  if (!form.can.features.contains(Feature::JointReactions)) return;
  const JointReaction reaction = joint.reaction();
  form.fact("force", numberText(length(reaction.force)));
  form.fact("torque", numberText(length(reaction.torque)));
}

}  // namespace

void inspectJoint(Form& form, JointId id) {
  Properties<Joint, JointId, &PhysicsWorld::joint> joint(form, id, {.joint = id});
  joint.edit("name", &JointDesc::name);
  form.link("bodyA", {joint.desc.bodyA});
  joint.desc.bodyB ? form.link("bodyB", {joint.desc.bodyB}) : form.fact("bodyB", "the world");
  joint.with("kind", &JointDesc::kind,
             [&form](const char* /*label*/, JointKind& kind) { return editKind(form, kind); });
  joint.edit("collide", &JointDesc::collide);
  {
    const Unavailable measuring(form.unless(Feature::JointReactions, "joint reactions"));
    const auto threshold = [&form](const char* label, float& value) {
      return form.editBound(label, value, kInfinity, 10'000 * form.effort.step, form.effort);
    };
    joint.with("breakForce", &JointDesc::breakForce, threshold);
    joint.with("breakTorque", &JointDesc::breakTorque, threshold);
  }
  joint.edit("userData", &JointDesc::userData);
  if (section("Frames")) {
    joint.with("frames", &JointDesc::frames,
               [&form](const char* /*label*/, std::optional<JointFrames>& frames) {
                 const bool onA = form.edit("onA", frames->onA);
                 return form.edit("onB", frames->onB) || onA;
               });
  }
  if (const Joint handle = form.world.joint(id); handle.valid() && section("Now"))
    describeLoad(form, handle, joint.desc.kind.type());
}

}  // namespace keel::detail::panel
