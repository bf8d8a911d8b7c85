// The Shape value.
#include <functional>

#include "keel/shapes.hpp"
#include "keel/solver/records.hpp"
#include "schema/tables/shapes.hpp"
#include "shapes/shared_geometry.hpp"

namespace keel {
namespace {

template <class Geometry>
std::shared_ptr<const detail::SharedGeometry> share(Geometry geometry) {
  return std::make_shared<const detail::SharedGeometry>(std::in_place, std::move(geometry));
}

}  // namespace

Shape::Shape(Polygon polygon) : type_(ShapeType::Polygon), shared_(share(std::move(polygon))) {}
Shape::Shape(Polyline polyline) : type_(ShapeType::Polyline), shared_(share(std::move(polyline))) {}
Shape::Shape(Chain chain) : type_(ShapeType::Chain), shared_(share(std::move(chain))) {}
Shape::Shape(ConvexHull hull) : type_(ShapeType::ConvexHull), shared_(share(std::move(hull))) {}
Shape::Shape(TriangleMesh mesh) : type_(ShapeType::TriangleMesh), shared_(share(std::move(mesh))) {}
Shape::Shape(HeightField field) : type_(ShapeType::HeightField), shared_(share(std::move(field))) {}
Shape::Shape(ConvexParts solid) : type_(ShapeType::ConvexParts), shared_(share(std::move(solid))) {}
Shape::Shape(TileMap map) : type_(ShapeType::TileMap), shared_(share(std::move(map))) {}

const void* Shape::sharedGeometry() const {
  return std::visit([](const auto& geometry) -> const void* { return &geometry; },
                    shared_->geometry);
}

bool Shape::operator==(const Shape& other) const {
  if (type_ != other.type_) return false;
  if (shared_ && shared_ == other.shared_) return true;
  return detail::visitBoth(*this, other, std::equal_to());
}

std::span<const Shape> convexPartsOf(const Shape& geometry) {
  const detail::SharedGeometry* shared = detail::ShapeAccess::shared(geometry);
  return shared != nullptr ? std::span(shared->parts) : std::span<const Shape>();
}

std::string_view toString(ShapeType type) { return detail::nameOfAlternative<Shape>(type); }

}  // namespace keel
