// Doing the slow part of adding a large shape ahead of time, and storing the result. It reads only
// what is fixed when a world is made, so it is safe on any thread.
#include "core/access.hpp"
#include "core/solver_link.hpp"
#include "keel/stored_shape.hpp"
#include "schema/encoder.hpp"
#include "snapshot/stored_shape.hpp"

namespace keel {

using namespace detail;

namespace {

std::optional<PreparedShape> cookFor(const World& world, const Shape& shape, Vec3 scale,
                                     Checker& check) {
  if (world.disposed) {
    check.refuse(ErrorCode::InvalidState, {}, "the world is disposed");
    return std::nullopt;
  }
  std::optional<PreparedShape> prepared = prepareShape(shape, scale, world.shapeRules(), check);
  const bool isCooked = prepared &&
                        checkDeclared(world, world.capabilities.shapes.contains(shape.type()),
                                      "shape", toString(shape.type()), check) &&
                        checkAdapter(world.adapter->cookShape(prepared->solver), check);
  return isCooked ? prepared : std::nullopt;
}

}  // namespace

Result<> PhysicsWorld::cookShape(const Shape& shape, Vec3 scale) const {
  const World& world = worldOf(*this);
  Checker check("cookShape", world.dimension);
  if (!cookFor(world, shape, scale, check)) return check.error();
  if (ShapeAccess::shared(shape) != nullptr) digestOf(shape);  // for the next hash or snapshot
  return {};
}

Result<std::vector<std::byte>> PhysicsWorld::saveShape(const Shape& shape) const {
  const World& world = worldOf(*this);
  Checker check("saveShape", world.dimension);
  const std::optional<PreparedShape> prepared = cookFor(world, shape, {1, 1, 1}, check);
  std::vector<std::byte> bytes;
  if (!prepared || !checkAdapter(world.adapter->saveCookedShape(prepared->solver, bytes), check))
    return check.error();
  bytes = storeShape(shape, world.adapter->name(), world.adapter->version(), bytes);
  if (bytes.size() <= kMaxStoredShapeBytes) return bytes;
  check.refuse(ErrorCode::LimitExceeded, "shape", "takes {} bytes; it may take at most {}",
               bytes.size(), kMaxStoredShapeBytes);
  return check.error();
}

}  // namespace keel
