// The inspector of a force field.
#include <array>

#include "properties.hpp"

namespace keel::detail::panel {
namespace {

bool editLaw(Form& form, FieldLaw& law) {
  const FieldLaw before = law;
  const std::array<FieldLaw, 6> laws{UniformField{}, DragField{},   WindField{},
                                     RadialField{},  VortexField{}, TurbulenceField{}};
  FieldType type = law.type();
  if (form.choose("law", type,
                  {{"Uniform"},
                   {"Drag"},
                   {"Wind"},
                   {"Radial"},
                   {"Vortex"},
                   {"Turbulence"},
                   {"Custom", "Only the game can register a law of its own."}})) {
    law = laws[static_cast<std::size_t>(type)];
  }

  const Form::Nested nested("law");
  const Drag strength{form.effort.step};
  const auto parts = [&](auto& held) {
    if constexpr (requires { held.value; }) form.edit("value", held.value, strength);
    if constexpr (requires { held.velocity; }) form.edit("velocity", held.velocity, form.distance);
    if constexpr (requires { held.coefficient; })
      form.edit("coefficient", held.coefficient, {form.weight.step, 0});
    if constexpr (requires { held.center; }) {
      form.edit("center", held.center, form.distance);
      form.edit("strength", held.strength, strength);
      form.edit("minDistance", held.minDistance, 0.1F * form.meter, "default", form.size);
    }
    if constexpr (requires { held.axis; }) form.editSpin("axis", held.axis, {});
  };
  editAs<UniformField>(law, parts);
  editAs<DragField>(law, parts);
  editAs<WindField>(law, parts);
  editAs<RadialField>(law, parts);
  editAs<VortexField>(law, parts);
  editAs<TurbulenceField>(law, [&form](TurbulenceField& noise) {
    form.edit("amplitude", noise.amplitude, form.effort);
    form.edit("wavelength", noise.wavelength, form.meter, "default", form.size);
    form.edit("frequency", noise.frequency, kNonNegative);
    form.edit("seed", noise.seed);
  });
  editAs<CustomField>(law, [&form](CustomField& custom) { form.edit("name", custom.name); });
  return law != before;
}

bool editVolume(Form& form, const char* label, std::optional<FieldVolume>& volume) {
  const float radius = 3 * form.meter;
  const FieldVolume initial{form.planar ? Shape(Circle{radius}) : Shape(Sphere{radius})};
  return form.editIfSet(label, volume, initial, [&form](FieldVolume& edited) {
    const FieldVolume before = edited;
    editShape(form, edited.shape, [](ShapeType type) {
      return type == ShapeType::Circle || type == ShapeType::Rectangle ||
             type == ShapeType::Sphere || type == ShapeType::Box;
    });
    form.edit("pose", edited.pose);
    form.edit("falloff", edited.falloff, {form.size.step, 0});
    return edited != before;
  });
}

}  // namespace

void inspectField(Form& form, FieldId id) {
  Properties<ForceField, FieldId, &PhysicsWorld::field> field(form, id, {.field = id});
  field.edit("name", &FieldDesc::name);
  field.edit("enabled", &FieldDesc::enabled);
  field.with("law", &FieldDesc::law,
             [&form](const char* /*label*/, FieldLaw& law) { return editLaw(form, law); });
  field.choose("effect", &FieldDesc::effect, {{"Force"}, {"Acceleration"}});
  field.with("volume", &FieldDesc::volume,
             [&form](const char* label, auto& volume) { return editVolume(form, label, volume); });
  field.with("mask", &FieldDesc::mask, [&form](const char* label, std::uint64_t& mask) {
    return form.editBits(label, mask);
  });
  field.edit("wakesSleepers", &FieldDesc::wakesSleepers);
  field.edit("userData", &FieldDesc::userData);
}

}  // namespace keel::detail::panel
