// The inspectors of a joint, a material, a force field and a vehicle.
#include <cmath>

#include "properties.hpp"

namespace keel::detail::panel {
namespace {

void describeLoad(Form& form, const Joint& joint, JointType type) {
  switch (type) {
    case JointType::Hinge:
      form.fact("position", numberText(joint.position() * kDegrees.displayScale) + "\xC2\xB0");
      break;
    case JointType::Slider:
    case JointType::Rope:
    case JointType::Wheel:
    case JointType::Distance:
    case JointType::Target:
    case JointType::Pulley:
    case JointType::Spring: form.fact("position", numberText(joint.position())); break;
    case JointType::Fixed:
    case JointType::Gear:
    case JointType::Spherical:
    case JointType::General: break;
  }
  if (!form.can.features.contains(Feature::JointReactions)) return;
  const JointReaction reaction = joint.reaction();
  form.fact("force", numberText(length(reaction.force)));
  form.fact("torque", numberText(length(reaction.torque)));
}

}  // namespace

void inspectJoint(Form& form, JointId id) {
  Properties<JointDesc, JointId> joint(form, id);
  joint.show(&JointDesc::name);
  form.link("bodyA", {joint.desc.bodyA});
  joint.desc.bodyB ? form.link("bodyB", {joint.desc.bodyB}) : form.fact("bodyB", "the world");
  joint.showRest({"anchor", "anchorA", "anchorB", "frames"});  // a world keeps only frames
  if (section("Frames")) {
    joint.with(&JointDesc::frames, [&form](const RowInfo&, std::optional<JointFrames>& frames) {
      const bool onA = form.edit("onA", frames->onA);
      return form.edit("onB", frames->onB) || onA;
    });
  }
  if (const Joint handle = form.world.joint(id); handle.valid() && section("Now"))
    describeLoad(form, handle, joint.desc.kind.type());
}

void inspectMaterial(Form& form, MaterialId id) {
  Properties<MaterialDesc, MaterialId>(form, id).showRest();
}

void inspectField(Form& form, FieldId id) {
  Properties<FieldDesc, FieldId> field(form, id);
  field.show(&FieldDesc::name, &FieldDesc::enabled);
  field.showRest();
}

void inspectVehicle(Form& form, BodyId chassis) {
  const Form::Nested nested("vehicle");
  const Vehicle handle = form.world.vehicle(chassis);
  if (form.button("Delete wheels")) {
    form.model.show(
        form.model.remove(form.world, {.vehicle = form.model.session.aliases.keyOf(chassis)}));
    return;
  }
  Properties<VehicleDesc, BodyId> vehicle(form, chassis);
  form.fact("speed", numberText(handle.speed()));
  form.fact("rpm", numberText(std::round(handle.rpm())));
  form.fact("in gear", std::to_string(handle.gear()));
  for (std::size_t index = 0; index < handle.wheelCount(); ++index) {
    const WheelState wheel = handle.wheel(index);
    const std::string slip =
        std::to_string(std::lround(100 * std::hypot(wheel.slip, wheel.sideSlip)));
    form.fact(("wheel " + std::to_string(index)).c_str(),
              wheel.contact ? "load " + numberText(std::round(wheel.load)) + ", slip " + slip + "%"
                            : "in the air");
  }
  vehicle.show(&VehicleDesc::input);
  const bool tunes = section("Tuning", false);
  form.name("Tuning");
  if (tunes) vehicle.showRest({"name"});
}

}  // namespace keel::detail::panel
