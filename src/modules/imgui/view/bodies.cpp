// The inspector of a body, its colliders, or the character that it is.
#include <algorithm>

#include "properties.hpp"

namespace keel::detail::panel {
namespace {

using BodyProperties = Properties<BodyDesc, BodyId>;

constexpr std::size_t kMostListed = 64;

bool chooseMaterial(Form& form, const char* label, MaterialRef& material) {
  std::vector<MaterialId> ids = form.world.materials();
  ids.insert(ids.begin(), MaterialId{});
  std::vector<Choice> choices;
  choices.reserve(ids.size());
  for (const MaterialId id : ids)
    choices.push_back({id ? labelOf(form.world, {.material = id}) : "default"});
  auto index = static_cast<std::size_t>(std::ranges::find(ids, material) - ids.begin());
  if (!form.choose(label, index, choices)) return false;
  material = ids[index];
  return true;
}

void inspectCollider(Form& form, ColliderId id) {
  const Chosen chosen{.collider = form.model.session.aliases.keyOf(id)};
  if (form.button("Duplicate collider")) form.model.show(form.model.duplicate(form.world, chosen));
  ImGui::SameLine();
  if (form.button("Delete collider")) form.model.show(form.model.remove(form.world, chosen));
  if (!form.world.collider(id).valid()) return;

  Properties<ColliderDesc, ColliderId> collider(form, id);
  const MaterialId materialId = collider.desc.material;
  const MaterialDesc material =
      materialId ? form.world.material(materialId).desc() : MaterialDesc{};
  const char* source = materialId ? "material" : "default";

  collider.with(&ColliderDesc::shape, [&form](const RowInfo&, Shape& shape) {
    return editShape(form, shape, [](ShapeType) { return true; });
  });
  collider.show(&ColliderDesc::offset, &ColliderDesc::scale);
  collider.with(&ColliderDesc::material, [&form](const RowInfo& row, MaterialRef& value) {
    return chooseMaterial(form, row.key, value);
  });
  collider.with(&ColliderDesc::materials, [&form](const RowInfo&, std::vector<MaterialRef>& list) {
    bool changed = false;
    for (std::size_t at = 0; at < list.size(); ++at) {
      const std::string label = "materials[" + std::to_string(at) + "]";
      changed = chooseMaterial(form, label.c_str(), list[at]) || changed;
    }
    return changed;
  });
  collider.show(&ColliderDesc::friction, material.friction, source);
  collider.show(&ColliderDesc::restitution, material.restitution, source);
  collider.show(&ColliderDesc::density, material.density.value_or(form.unitDensity), source);
  {
    const Unavailable sensing(
        form.unless(form.can.queries.contains(QueryType::Overlap), "sensors"));
    collider.show(&ColliderDesc::sensor);
  }
  collider.showRest();
}

void inspectMotion(BodyProperties& body) {
  const BodyType type = body.desc.type;
  body.show(&BodyDesc::position, &BodyDesc::rotation);
  const bool takesVelocity = type == BodyType::Dynamic || type == BodyType::KinematicVelocity;
  const Unavailable moving(
      takesVelocity ? "" : "Only a Dynamic or KinematicVelocity body takes a velocity.");
  body.show(&BodyDesc::linearVelocity, &BodyDesc::angularVelocity);
}

void inspectDynamics(Form& form, BodyProperties& body, const RigidBody& handle) {
  const float mass = handle.mass();
  const Vec3 center =
      inverse(normalized(handle.rotation())) * (handle.centerOfMass() - handle.position());
  const Mat3 inertia = handle.inertia();
  body.show(&BodyDesc::mass, mass, "derived");
  body.show(&BodyDesc::centerOfMass, center, "derived");
  body.show(&BodyDesc::inertia, inertia, "derived");
  body.showRest(
      {"position", "rotation", "linearVelocity", "angularVelocity", "canSleep", "sleeping"});
  const Unavailable sleeping(form.world.options().sleeping.enabled
                                 ? form.unless(form.can.features.contains(Feature::Sleep), "sleep")
                                 : "Sleep is off in this world.");
  body.show(&BodyDesc::canSleep);
  const Unavailable allowed(body.desc.canSleep ? "" : "It cannot sleep.");
  body.show(&BodyDesc::sleeping);
}

void inspectCharacter(Form& form, BodyId id) {
  Properties<CharacterDesc, BodyId> character(form, id);
  const std::optional<Ground> ground = form.world.character(id).ground();
  character.show(&CharacterDesc::name, &CharacterDesc::position);
  ground ? form.link("ground", {ground->on.body}) : form.fact("ground", "none");
  if (!character.desc.shape) return character.showRest({"hitBoxes"});
  character.with(&CharacterDesc::shape, [&form](const RowInfo&, std::optional<Shape>& shape) {
    return editShape(form, *shape, [](ShapeType) { return true; });
  });
  character.showRest({"radius", "height", "hitBoxes"});
}

// Walks a copy of the first few ids, since an edit may replace the body's own list.
template <class Key, class F>
void forEachListed(std::span<const Key> ids, F&& draw) {
  const std::span<const Key> listed = ids.first((std::min)(ids.size(), kMostListed));
  for (const Key id : std::vector(listed.begin(), listed.end())) {
    ImGui::PushID(static_cast<int>(slotOf(id)));
    draw(id);
    ImGui::PopID();
  }
}

void inspectColliders(Form& form, const RigidBody& body) {
  const std::span<const ColliderId> all = body.colliders();
  const std::size_t count = all.size();
  int first = 0;
  if (count > kMostListed) {
    int* kept = ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("first"));
    const Form::Row row(form, "colliders from");
    ImGui::SliderInt("##first", kept, 0, static_cast<int>(count) - 1);
    first = std::clamp(*kept, 0, static_cast<int>(count) - 1);
  }
  forEachListed(all.subspan(static_cast<std::size_t>(first)), [&](ColliderId id) {
    const std::string title = "Collider #" + std::to_string(serialOf(id));
    if (form.world.collider(id).valid() && section(title.c_str(), count <= 2))
      inspectCollider(form, id);
  });
}

}  // namespace

void inspectBody(Form& form, BodyId id) {
  const RigidBody handle = form.world.body(id);
  if (form.world.character(id).valid()) {
    inspectCharacter(form, id);
  } else {
    BodyProperties body(form, id);
    body.show(&BodyDesc::name, &BodyDesc::type, &BodyDesc::enabled, &BodyDesc::userData);
    if (form.world.vehicle(id).valid() && section("Vehicle")) inspectVehicle(form, id);
    if (section("Motion")) inspectMotion(body);
    if (handle.valid() && body.desc.type == BodyType::Dynamic && section("Dynamics"))
      inspectDynamics(form, body, handle);
    if (handle.valid()) inspectColliders(form, handle);
  }
  if (!handle.valid() || (handle.joints().empty() && handle.ignoredBodies().empty()) ||
      !section("Links"))
    return;
  forEachListed(handle.joints(), [&form](JointId joint) { form.link("joint", {.joint = joint}); });
  forEachListed(handle.ignoredBodies(), [&form](BodyId other) { form.link("ignores", {other}); });
}

}  // namespace keel::detail::panel
