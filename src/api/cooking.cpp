// Doing the slow part of adding a large shape ahead of time. It reads only what is fixed when a
// world is made, so it is safe on any thread.
#include "core/access.hpp"
#include "core/solver_link.hpp"
#include "schema/encoder.hpp"

namespace keel {

using namespace detail;

Result<> PhysicsWorld::cookShape(const Shape& shape, Vec3 scale) const {
  const World& world = worldOf(*this);
  if (world.disposed) return Error{ErrorCode::InvalidState, "cookShape: the world is disposed"};
  Checker check("cookShape", world.dimension);
  const ShapeRules rules = world.shapeRules();
  const std::optional<PreparedShape> prepared = prepareShape(shape, scale, rules, check);
  if (!prepared ||
      !checkDeclared(world, world.capabilities.shapes.contains(shape.type()), "shape",
                     toString(shape.type()), check) ||
      !checkAdapter(world.adapter->cookShape(prepared->solver), check)) {
    return check.error();
  }
  if (ShapeAccess::shared(shape) != nullptr) digestOf(shape);  // for the next hash or snapshot
  return {};
}

}  // namespace keel
