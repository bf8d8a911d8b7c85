// What a scene asks of a solver: each thing that a world would refuse as `Unsupported`.
#include <algorithm>

#include "keel/io/scene.hpp"
#include "modules/io/scene_format.hpp"
#include "schema/tables/edits.hpp"

namespace keel::io {
namespace {

template <class Desc>
void includeFeatures(const Desc& desc, SolverNeeds& needs) {
  const Dimension dimension = needs.dimension.value_or(Dimension::Three);
  keel::detail::forEachAuthored(desc, dimension, [&needs](const detail::RowInfo& row) {
    if (row.needs) needs.features.insert(*row.needs);
  });
}

// A polygon is concave if it turns both ways.
bool isConcaveOutline(const std::vector<Vec3>& points) {
  constexpr float kStraight = 1e-4F;  // a sine
  float least = 0;
  float most = 0;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const Vec3 corner = points[(at + 1) % points.size()];
    const float turn = cross(normalized(corner - points[at]),
                             normalized(points[(at + 2) % points.size()] - corner))
                           .z;
    least = std::min(least, turn);
    most = std::max(most, turn);
  }
  return least < -kStraight && most > kStraight;
}

void include(const ColliderDesc& collider, BodyType type, SolverNeeds& needs) {
  if (const auto* polygon = collider.shape.as<Polygon>();
      polygon != nullptr && isConcaveOutline(polygon->points))
    needs.features.insert(Feature::ConcavePolygons);
  if (const auto* map = collider.shape.as<TileMap>();
      map != nullptr && std::ranges::any_of(map->kinds, &TileKind::oneWay))
    needs.features.insert(Feature::ContactEditing);
  needs.shapes.insert(collider.shape.type());
  if (type == BodyType::Dynamic) needs.dynamicShapes.insert(collider.shape.type());
  if (collider.sensor) needs.queries.insert(QueryType::Overlap);
  includeFeatures(collider, needs);
}

void include(const SceneBody& body, SolverNeeds& needs) {
  const BodyDesc& desc = body.desc;
  if (!keel::detail::isAlwaysTaken(desc.ccd)) needs.ccdModes.insert(desc.ccd);
  includeFeatures(desc, needs);
  for (const ColliderDesc& collider : desc.colliders) include(collider, desc.type, needs);
  for (const SceneCollider& collider : body.colliders) {
    include(collider.desc, desc.type, needs);
    if (!collider.materials.empty()) needs.features.insert(Feature::PieceMaterials);
  }
}

void include(const JointDesc& joint, SolverNeeds& needs) {
  needs.joints.insert(joint.kind.type());
  keel::detail::visitHeld(joint.kind, [&needs]<class Kind>(const Kind& kind) {
    if constexpr (requires { kind.motor; }) {
      if (kind.motor && (kind.motor->softness || std::is_same_v<Kind, SphericalJoint>))
        needs.queries.insert(QueryType::Overlap);
    }
  });
  includeFeatures(joint, needs);
}

void include(const CharacterDesc& character, SolverNeeds& needs) {
  const ShapeType shape = character.shape ? character.shape->type() : ShapeType::Capsule;
  needs.shapes.insert(shape);
  needs.dynamicShapes.insert(shape);
  for (const ColliderDesc& box : character.hitBoxes)
    include(box, BodyType::KinematicPosition, needs);
  needs.queries.insert(QueryType::ShapeCast);
  needs.queries.insert(QueryType::Overlap);
}

}  // namespace

SolverNeeds needsOf(const Scene& scene) {
  SolverNeeds needs{.dimension = scene.options.dimension, .determinism = scene.options.determinism};
  for (const SceneBody& body : scene.bodies) include(body, needs);
  for (const SceneJoint& joint : scene.joints) include(joint.desc, needs);
  for (const CharacterDesc& character : scene.characters) include(character, needs);
  if (!scene.vehicles.empty()) {
    needs.queries.insert(QueryType::Raycast);
    needs.queries.insert(QueryType::Overlap);
  }
  return needs;
}

}  // namespace keel::io
