// Box2D combines materials for every contact in every step, through callbacks that carry no
// context, so each shape's material id holds its combine modes. Only contacts that need resolving,
// and those of outlines, go on to the pre-solve callback.
#include "box2d3/surfaces.hpp"

#include "box2d3/internals/contact_surface.hpp"
#include "box2d3/manifold.hpp"

namespace keel::box2d3 {
namespace {

// A material id is two modes, each 0 if it is not set, and this flag.
constexpr int kModeBits = 4;
constexpr int kResolves = 1 << (2 * kModeBits);

int encode(std::optional<Combine> mode) { return mode ? static_cast<int>(*mode) + 1 : 0; }

std::optional<Combine> decode(int id) {
  const int code = id & ((1 << kModeBits) - 1);
  return code != 0 ? std::optional(static_cast<Combine>(code - 1)) : std::nullopt;
}

float frictionOf(float a, int idA, float b, int idB) {
  return combineFriction(a, decode(idA), b, decode(idB));
}

float restitutionOf(float a, int idA, float b, int idB) {
  return combineRestitution(a, decode(idA >> kModeBits), b, decode(idB >> kModeBits));
}

}  // namespace

b2SurfaceMaterial toSurface(const SolverMaterial& material) {
  b2SurfaceMaterial surface = b2DefaultSurfaceMaterial();
  surface.friction = material.friction;
  surface.restitution = material.restitution;
  surface.userMaterialId = encode(material.frictionCombine) |
                           encode(material.restitutionCombine) << kModeBits |
                           (material.needsResolve ? kResolves : 0);
  return surface;
}

void Surfaces::listen() {
  const b2WorldId world = state_.world.id();
  b2World_SetFrictionCallback(world, frictionOf);
  b2World_SetRestitutionCallback(world, restitutionOf);
  const auto filter = [](b2ShapeId a, b2ShapeId b, void* self) {
    return static_cast<Surfaces*>(self)->shouldCollide(a, b);
  };
  const auto preSolve = [](b2ShapeId a, b2ShapeId b, b2Manifold* manifold, void* self) {
    return static_cast<Surfaces*>(self)->resolve(a, b, *manifold);
  };
  b2World_SetCustomFilterCallback(world, filter, this);
  b2World_SetPreSolveCallback(world, preSolve, this);
}

bool Surfaces::shouldCollide(b2ShapeId a, b2ShapeId b) const {
  return rules_.shouldCollide(state_.pieceOf(a).collider, state_.pieceOf(b).collider);
}

bool Surfaces::resolve(b2ShapeId a, b2ShapeId b, b2Manifold& manifold) const {
  if (b2Shape_GetType(a) == b2_chainSegmentShape && !repairOverhang(a, b, manifold)) return false;
  if (((b2Shape_GetMaterial(a) | b2Shape_GetMaterial(b)) & kResolves) == 0) return true;

  if (manifold.pointCount == 0) return false;
  const ContactPoint point = toContactPoint(manifold, deepestOf(manifold));
  const ContactResponse response =
      rules_.resolve({state_.pieceOf(a).collider, state_.pieceOf(b).collider, point.pointOnA,
                      point.pointOnB, point.normal, state_.pieceOf(a).segment});

  // Box2D drives `b` at this speed relative to `a`, along the normal turned clockwise.
  const float tangentSpeed = b2Cross(manifold.normal, toB2(response.surfaceVelocity));
  setContactSurface(manifold, {response.friction, response.restitution, 0, tangentSpeed});
  return response.enabled;
}

}  // namespace keel::box2d3
