// The inspector of a material.
#include "properties.hpp"

namespace keel::detail::panel {

void inspectMaterial(Form& form, MaterialId id) {
  Properties<Material, MaterialId, &PhysicsWorld::material> material(form, id, {.material = id});
  const auto combine = [&form](const char* label, std::optional<Combine>& mode) {
    std::size_t index = mode ? static_cast<std::size_t>(*mode) + 1 : 0;
    const std::vector<Choice> choices{{"not set"}, {"Average"},  {"GeometricMean"},
                                      {"Minimum"}, {"Multiply"}, {"Maximum"}};
    const bool changed = form.choose(label, index, std::span(choices));
    mode = index > 0 ? std::optional(static_cast<Combine>(index - 1)) : std::nullopt;
    return changed;
  };
  material.edit("name", &MaterialDesc::name);
  const Unavailable live(form.unlessLive());
  material.edit("friction", &MaterialDesc::friction, kFriction);
  material.edit("restitution", &MaterialDesc::restitution, kShare);
  material.edit("density", &MaterialDesc::density, form.unitDensity, "default",
                Drag{0.01F * form.unitDensity, 0});
  material.with("frictionCombine", &MaterialDesc::frictionCombine, combine);
  material.with("restitutionCombine", &MaterialDesc::restitutionCombine, combine);
  {
    const Unavailable rolling(
        form.unless(form.can.tuning.contains(Tuning::RollingFriction), "rolling friction"));
    material.edit("rollingFriction", &MaterialDesc::rollingFriction, 0.0F, "none", kFriction);
  }
  const Unavailable spinning(
      form.unless(form.can.tuning.contains(Tuning::SpinningFriction), "spinning friction"));
  material.edit("spinningFriction", &MaterialDesc::spinningFriction, 0.0F, "none", kFriction);
}

}  // namespace keel::detail::panel
