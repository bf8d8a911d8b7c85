// What a scene asks of a solver: each thing that a world would refuse as `Unsupported`.
#include "keel/io/scene.hpp"

namespace keel::io {
namespace {

void include(const ColliderDesc& collider, BodyType type, SolverNeeds& needs) {
  needs.shapes.insert(collider.shape.type());
  if (type == BodyType::Dynamic) needs.dynamicShapes.insert(collider.shape.type());
  if (collider.sensor) needs.queries.insert(QueryType::Overlap);
  if (collider.oneWay || collider.contactHook) needs.features.insert(Feature::ContactEditing);
  if (collider.surfaceVelocity != Vec3{}) needs.features.insert(Feature::SurfaceVelocity);
}

// A 2D world ignores locks on the axes that it does not move on.
bool locksAnAxis(const BodyDesc& body, bool planar) {
  if (planar) return body.lockTranslation.x || body.lockTranslation.y || body.lockRotation.z;
  return body.lockTranslation != AxisLocks{} || body.lockRotation != AxisLocks{};
}

void include(const SceneBody& body, SolverNeeds& needs) {
  const BodyDesc& desc = body.desc;
  if (desc.ccd != CcdMode::Disabled) needs.ccdModes.insert(desc.ccd);
  if (locksAnAxis(desc, needs.dimension == Dimension::Two)) {
    needs.features.insert(Feature::AxisLocks);
  }
  for (const ColliderDesc& collider : desc.colliders) include(collider, desc.type, needs);
  for (const SceneCollider& collider : body.colliders) include(collider.desc, desc.type, needs);
}

void include(const JointDesc& joint, SolverNeeds& needs) {
  needs.joints.insert(joint.kind.type());
  if (joint.breakForce != kInfinity || joint.breakTorque != kInfinity) {
    needs.features.insert(Feature::JointReactions);
  }
}

void include(const CharacterDesc& character, SolverNeeds& needs) {
  const ShapeType shape = character.shape ? character.shape->type() : ShapeType::Capsule;
  needs.shapes.insert(shape);
  needs.dynamicShapes.insert(shape);
  needs.queries.insert(QueryType::ShapeCast);
  needs.queries.insert(QueryType::Overlap);
}

}  // namespace

SolverNeeds needsOf(const Scene& scene) {
  SolverNeeds needs{.dimension = scene.options.dimension, .determinism = scene.options.determinism};
  for (const SceneBody& body : scene.bodies) include(body, needs);
  for (const SceneJoint& joint : scene.joints) include(joint.desc, needs);
  for (const CharacterDesc& character : scene.characters) include(character, needs);
  return needs;
}

}  // namespace keel::io
