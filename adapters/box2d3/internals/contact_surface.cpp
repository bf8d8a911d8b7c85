#include "box2d3/internals/contact_surface.hpp"

#include <cstddef>
#include <cstring>
#include <optional>

#include "box2d3/internals/trees.hpp"

namespace keel::box2d3 {
namespace {

std::byte* surfaceOf(b2Manifold& manifold) { return reinterpret_cast<std::byte*>(&manifold + 1); }

// Steps two overlapping circles of a known material, and reads that material back from their
// contact, and the circles from the world's trees. Returns nothing if Box2D has no room for another
// world.
std::optional<bool> probeLayout() {
  Trees trees;
  const b2WorldId world = trees.createWorld(b2DefaultWorldDef());
  if (world.index1 == 0) return std::nullopt;
  b2BodyDef body = b2DefaultBodyDef();
  body.type = b2_dynamicBody;
  b2ShapeDef shape = b2DefaultShapeDef();
  shape.material = {0.25F, 0.5F, 0.125F, 1, 0, 0};
  shape.enablePreSolveEvents = true;
  const auto addCircle = [&](float x) {
    const b2Circle circle{{x, 0}, 1};
    return b2CreateCircleShape(b2CreateBody(world, &body), &shape, &circle);
  };
  const b2ShapeId first = addCircle(0);
  const bool treesRead = trees.holdOnly(first, addCircle(1));

  ContactSurface found{};
  const auto preSolve = [](b2ShapeId, b2ShapeId, b2Manifold* manifold, void* surface) {
    std::memcpy(surface, surfaceOf(*manifold), sizeof(ContactSurface));
    return false;
  };
  b2World_SetPreSolveCallback(world, preSolve, &found);
  b2World_Step(world, 1.0F / 60, 1);
  b2DestroyWorld(world);
  return treesRead && found.friction == 0.25F && found.restitution == 0.5F &&
         found.rollingResistance == 0.125F && found.tangentSpeed == 2;
}

}  // namespace

void setContactSurface(b2Manifold& manifold, const ContactSurface& surface) {
  std::memcpy(surfaceOf(manifold), &surface, sizeof surface);
}

Result<> checkLibrary() {
  static std::optional<bool> known;
  const b2Version version = b2GetVersion();
  if (!known) known = version.major == 3 && version.minor == 1 ? probeLayout() : false;
  if (known.value_or(true)) return {};  // with no room for the probe, the caller has none either
  return Error{ErrorCode::Incompatible,
               "keel::box2d needs Box2D 3.1.1, and this Box2D has another version or layout"};
}

}  // namespace keel::box2d3
