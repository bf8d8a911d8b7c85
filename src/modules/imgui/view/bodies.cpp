// The inspector of a body, its colliders, or the character that it is.
#include <algorithm>

#include "properties.hpp"

namespace keel::detail::panel {
namespace {

using BodyProperties = Properties<RigidBody, BodyId, &PhysicsWorld::body>;

constexpr std::size_t kMostListed = 64;

bool chooseMaterial(Form& form, const char* label, MaterialId& material) {
  std::vector<MaterialId> ids = form.world.materials();
  ids.insert(ids.begin(), MaterialId{});
  std::vector<Choice> choices;
  choices.reserve(ids.size());
  for (const MaterialId id : ids)
    choices.push_back({id ? labelOf(form.world, {.material = id}) : "default"});
  auto index = static_cast<std::size_t>(std::ranges::find(ids, material) - ids.begin());
  if (!form.choose(label, index, std::span<const Choice>(choices))) return false;
  material = ids[index];
  return true;
}

void inspectCollider(Form& form, BodyId body, ColliderId id) {
  Properties<Collider, ColliderId, &PhysicsWorld::collider> collider(form, id, {body}, id);
  const MaterialId materialId = collider.desc.material;
  const MaterialDesc material =
      materialId ? form.world.material(materialId).desc() : MaterialDesc{};
  const char* source = materialId ? "material" : "default";

  collider.with("shape", &ColliderDesc::shape, [&form](const char* /*label*/, Shape& shape) {
    return editShape(form, shape, [](ShapeType) { return true; });
  });
  collider.edit("offset", &ColliderDesc::offset);
  collider.edit("scale", &ColliderDesc::scale, Drag{0.005F});
  {
    const Unavailable live(form.unlessLive());
    collider.with("material", &ColliderDesc::material,
                  [&form](const char* label, MaterialId& value) {
                    return chooseMaterial(form, label, value);
                  });
    collider.edit("friction", &ColliderDesc::friction, material.friction, source, kFriction);
    collider.edit("restitution", &ColliderDesc::restitution, material.restitution, source, kShare);
    collider.edit("density", &ColliderDesc::density, material.density.value_or(form.unitDensity),
                  source, Drag{0.01F * form.unitDensity, 0});
  }
  {
    const Unavailable sensing(
        form.unless(form.can.queries.contains(QueryType::Overlap), "sensors"));
    collider.edit("sensor", &ColliderDesc::sensor);
  }
  collider.edit("filter", &ColliderDesc::filter);
  {
    const Unavailable editing(
        form.unless(Feature::ContactEditing, "one-way colliders or contact hooks"));
    collider.edit("oneWay", &ColliderDesc::oneWay, Vec3{0, 1}, "none", Drag{});
    collider.edit("contactHook", &ColliderDesc::contactHook);
  }
  {
    const Unavailable conveying(form.unless(Feature::SurfaceVelocity, "conveyors"));
    collider.edit("surfaceVelocity", &ColliderDesc::surfaceVelocity, form.distance);
  }
  collider.edit("userData", &ColliderDesc::userData);
}

void inspectMotion(Form& form, BodyProperties& body) {
  const BodyType type = body.desc.type;
  body.edit("position", &BodyDesc::position, form.distance);
  body.edit("rotation", &BodyDesc::rotation);
  const bool takesVelocity = type == BodyType::Dynamic || type == BodyType::KinematicVelocity;
  const Unavailable moving(
      takesVelocity ? "" : "Only a Dynamic or KinematicVelocity body takes a velocity.");
  body.edit("linearVelocity", &BodyDesc::linearVelocity, form.distance);
  body.with("angularVelocity", &BodyDesc::angularVelocity,
            [&form](const char* label, Vec3& spin) { return form.editSpin(label, spin, {}); });
}

void inspectDynamics(Form& form, BodyProperties& body, const RigidBody& handle) {
  const Capabilities& can = form.can;
  const float mass = handle.mass();
  const Vec3 center = inverse(handle.pose()) * handle.centerOfMass();
  const Mat3 inertia = handle.inertia();
  {
    const Unavailable live(form.unlessLive());
    body.edit("mass", &BodyDesc::mass, mass, "derived", form.weight);
    body.edit("centerOfMass", &BodyDesc::centerOfMass, center, "derived", form.distance);
    body.edit("inertia", &BodyDesc::inertia, inertia, "derived");
    body.edit("linearDamping", &BodyDesc::linearDamping, kNonNegative);
    body.edit("angularDamping", &BodyDesc::angularDamping, kNonNegative);
    body.edit("gravityScale", &BodyDesc::gravityScale, Drag{});
    body.choose("ccd", &BodyDesc::ccd,
                {{"Disabled"},
                 {"Speculative",
                  form.unless(can.ccdModes.contains(CcdMode::Speculative), "speculative CCD")},
                 {"Swept", form.unless(can.ccdModes.contains(CcdMode::Swept), "swept CCD")}});
  }
  {
    const Unavailable predicting(
        form.unless(can.tuning.contains(Tuning::CcdPredictionDistance), "prediction distance"));
    body.edit("ccdPredictionDistance", &BodyDesc::ccdPredictionDistance, 0.0F, "default",
              Drag{form.size.step, 0});
  }
  {
    const Unavailable locking(form.unless(Feature::AxisLocks, "axis locks"));
    body.with("lockTranslation", &BodyDesc::lockTranslation,
              [&form](const char* label, AxisLocks& locks) {
                return form.editLocks(label, locks, false);
              });
    body.with("lockRotation", &BodyDesc::lockRotation,
              [&form](const char* label, AxisLocks& locks) {
                return form.editLocks(label, locks, true);
              });
  }
  const Unavailable sleeping(form.world.options().sleeping.enabled
                                 ? form.unless(Feature::Sleep, "sleep")
                                 : "Sleep is off in this world.");
  body.edit("canSleep", &BodyDesc::canSleep);
  const Unavailable allowed(body.desc.canSleep ? "" : "It cannot sleep.");
  body.edit("sleeping", &BodyDesc::sleeping);
}

void inspectCharacter(Form& form, BodyId id) {
  Properties<Character, BodyId, &PhysicsWorld::character> character(form, id, {id});
  const float meter = form.meter;
  const Drag span{form.size.step, 0};
  const std::optional<Ground> ground = form.world.character(id).ground();
  character.edit("name", &CharacterDesc::name);
  character.edit("position", &CharacterDesc::position, form.distance);
  ground ? form.link("ground", {ground->on.body}) : form.fact("ground", "none");
  if (character.desc.shape) {
    character.with("shape", &CharacterDesc::shape,
                   [&form](const char* /*label*/, std::optional<Shape>& shape) {
                     return editShape(form, *shape, [](ShapeType) { return true; });
                   });
  } else {
    character.edit("radius", &CharacterDesc::radius, 0.3F * meter, "default", form.size);
    character.edit("height", &CharacterDesc::height, 1.8F * meter, "default", form.size);
  }
  character.edit("slopeLimit", &CharacterDesc::slopeLimit, kDegrees);
  character.edit("stepHeight", &CharacterDesc::stepHeight, 0.3F * meter, "default", span);
  character.edit("skinWidth", &CharacterDesc::skinWidth, 0.01F * meter, "default",
                 Drag{span.step / 10, 0});
  character.edit("groundSnap", &CharacterDesc::groundSnap, 0.1F * meter, "default", span);
  character.edit("mass", &CharacterDesc::mass, 80 * form.kilogram, "default", form.weight);
  character.edit("maxPushForce", &CharacterDesc::maxPushForce, 500 * form.kilogram * meter,
                 "default", form.effort);
  character.edit("ridePlatforms", &CharacterDesc::ridePlatforms);
  character.edit("filter", &CharacterDesc::filter);
  character.edit("userData", &CharacterDesc::userData);
}

// Over a copy of the first few, since an edit may replace the body's own list.
template <class Key, class F>
void forEachListed(std::span<const Key> ids, F&& draw) {
  const std::span<const Key> listed = ids.first(std::min(ids.size(), kMostListed));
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
      inspectCollider(form, body, id);
  });
}

}  // namespace

void inspectBody(Form& form, BodyId id) {
  const RigidBody handle = form.world.body(id);
  if (form.world.character(id).valid()) {
    inspectCharacter(form, id);
  } else {
    BodyProperties body(form, id, {id});
    body.edit("name", &BodyDesc::name);
    body.choose("type", &BodyDesc::type,
                {{"Static"}, {"Dynamic"}, {"KinematicPosition"}, {"KinematicVelocity"}});
    body.edit("enabled", &BodyDesc::enabled);
    body.edit("userData", &BodyDesc::userData);
    if (section("Motion")) inspectMotion(form, body);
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
