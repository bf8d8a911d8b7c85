// The inspector of a joint.
#include <array>

#include "properties.hpp"

namespace keel::detail::panel {
namespace {

bool editRange(Form& form, Limits& range, float reach, const Drag& drag) {
  form.editBound("min", range.min, -kInfinity, -reach, drag);
  return form.editBound("max", range.max, kInfinity, reach, drag);
}

void editLimits(Form& form, const char* label, std::optional<Limits>& limits, float reach,
                const Drag& drag) {
  form.editIfSet(label, limits, Limits{-reach, reach},
                 [&](Limits& range) { return editRange(form, range, reach, drag); });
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

template <class Spring>
bool editGains(Form& form, Spring& spring) {
  const Drag rate{0.1F * form.kilogram, 0};
  form.edit("stiffness", spring.stiffness, rate);
  return form.edit("damping", spring.damping, rate);
}

void editSoftness(Form& form, std::optional<Softness>& softness) {
  form.editIfSet("softness", softness, Softness{100 * form.kilogram, 10 * form.kilogram},
                 [&form](Softness& gains) { return editGains(form, gains); });
}

void editAxis(Form& form, const char* label, JointAxis& axis, float reach, const Drag& drag) {
  form.fact(label, !axis.limits                           ? "free"
                   : axis.limits->min == axis.limits->max ? "locked"
                                                          : "limited");
  const Form::Nested nested(label);
  editLimits(form, "limits", axis.limits, reach, drag);
  if (axis.limits) editSoftness(form, axis.softness);
  form.editIfSet("drive", axis.drive, Drive{}, [&](Drive& drive) {
    form.edit("targetPosition", drive.targetPosition, drag);
    form.edit("targetVelocity", drive.targetVelocity, drag);
    editGains(form, drive);
    form.editBound("maxEffort", drive.maxEffort, kInfinity, 1000 * form.effort.step, form.effort);
    return form.choose("mode", drive.mode, {{"Force"}, {"Acceleration"}});
  });
}

void editRadial(Form& form, const char* label, std::optional<RadialLimit>& radial, float reach,
                const Drag& drag) {
  form.editIfSet(label, radial, RadialLimit{.limits = {0, reach}}, [&](RadialLimit& limit) {
    const bool changed = editRange(form, limit.limits, reach, drag);
    editSoftness(form, limit.softness);
    return form.editIfSet("axis", limit.axis, Axis::X, [&form](Axis& axis) {
      return form.choose("along", axis, {{"X"}, {"Y"}, {"Z"}});
    }) || changed;
  });
}

void editGeneral(Form& form, GeneralJoint& joint) {
  constexpr std::array kLinear{"linear X", "linear Y", "linear Z"};
  constexpr std::array kAngular{"angular X", "angular Y", "angular Z"};
  for (std::size_t i = 0; i < kLinear.size(); ++i)
    editAxis(form, kLinear[i], joint.linear[i], form.meter, form.distance);
  for (std::size_t i = 0; i < kAngular.size(); ++i)
    editAxis(form, kAngular[i], joint.angular[i], kPi / 4, kDegrees);
  editRadial(form, "distance", joint.distance, form.meter, form.distance);
  editRadial(form, "swing", joint.swing, kPi / 4, kDegrees);
}

bool chooseKind(Form& form, JointKind& kind) {
  const float meter = form.meter;
  const std::array<JointKind, 7> kinds{FixedJoint{},
                                       HingeJoint{},
                                       SliderJoint{},
                                       RopeJoint{meter},
                                       SpringJoint{meter, 10 * form.kilogram},
                                       SphericalJoint{},
                                       GeneralJoint{}};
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
    editGains(form, spring);
  });
  editAs<SphericalJoint>(kind, [&](SphericalJoint& ball) {
    form.edit("axis", ball.axis, {});
    form.edit("coneHalfAngle", ball.coneHalfAngle, kPi / 4, "none", kDegrees);
    editLimits(form, "twist", ball.twist, kPi / 4, kDegrees);
  });
  editAs<GeneralJoint>(kind, [&form](GeneralJoint& general) { editGeneral(form, general); });
  return kind != before;
}

void describeLoad(Form& form, const Joint& joint, JointType type) {
  if (type == JointType::Hinge) {
    form.fact("position", numberText(joint.position() * kDegrees.shownTimes) + "\xC2\xB0");
  } else if (type != JointType::Fixed && type != JointType::Spherical &&
             type != JointType::General) {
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
