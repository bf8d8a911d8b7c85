#include "world/cooking.hpp"

#include "core/access.hpp"
#include "core/solver_link.hpp"
#include "schema/encoder.hpp"

namespace keel::detail {

Result<> cookShape(const World& world, const Shape& shape, Vec3 scale) {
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

}  // namespace keel::detail
