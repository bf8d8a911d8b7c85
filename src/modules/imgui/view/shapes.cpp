// The controls for a shape.
#include <algorithm>

#include "rows.hpp"

namespace keel::detail::panel {
namespace {

constexpr std::size_t kMaxEditablePoints = 32;

// Edits a copy of the holder's alternative, if it is a `Held`.
template <class Held, class Holder, class F>
bool editAs(Holder& holder, F&& edit) {
  const Held* found = holder.template as<Held>();
  if (found == nullptr) return false;
  Held edited = *found;
  edit(edited);
  if (edited == *found) return false;
  holder = std::move(edited);
  return true;
}

// What a shape may be changed into.
std::vector<Shape> simpleShapes(const Form& form) {
  const float half = form.meter / 2;
  if (form.planar) return {Circle{half}, Rectangle{{half, half}}, Capsule{half / 2, half / 2}};
  return {Sphere{half}, Box{{half, half, half}}, Capsule{half / 2, half / 2}, Cylinder{half, half},
          Cone{half, half}};
}

bool chooseShape(Form& form, Shape& shape, bool (*allows)(ShapeType)) {
  std::vector<Shape> shapes = simpleShapes(form);
  std::erase_if(shapes, [allows](const Shape& each) { return !allows(each.type()); });
  auto index = static_cast<std::size_t>(std::ranges::find(shapes, shape.type(), &Shape::type) -
                                        shapes.begin());
  if (index == shapes.size()) shapes.push_back(shape);

  std::vector<Choice> choices;
  for (const Shape& each : shapes) {
    const std::string name(toString(each.type()));
    choices.push_back({name, form.unless(form.can.shapes.contains(each.type()), name)});
  }
  if (!form.choose("shape", index, std::span<const Choice>(choices))) return false;
  shape = shapes[index];
  return true;
}

// Edits a short list of points. A long list is content rather than a setting, and is not copied for
// display.
template <class Geometry>
bool editPoints(Form& form, Shape& shape) {
  const Geometry* geometry = shape.as<Geometry>();
  if (geometry == nullptr) return false;
  form.fact("points", std::to_string(geometry->points.size()));
  return geometry->points.size() <= kMaxEditablePoints &&
         editAs<Geometry>(shape, [&form](Geometry& edited) {
           for (Vec3& point : edited.points) {
             ImGui::PushID(static_cast<int>(&point - edited.points.data()));
             form.edit("point", point, form.distance);
             ImGui::PopID();
           }
         });
}

void describeSurface(Form& form, const Shape& shape) {
  if (const auto* mesh = shape.as<TriangleMesh>())
    form.fact("triangles", std::to_string(mesh->indices.size() / 3));
  if (const auto* field = shape.as<HeightField>()) {
    form.fact("samples", std::to_string(field->columns) + " by " + std::to_string(field->rows));
  }
}

}  // namespace

bool editShape(Form& form, Shape& shape, bool (*allows)(ShapeType)) {
  const bool replaced = chooseShape(form, shape, allows);
  const Form::Nested nested("shape");
  const auto sizes = [&form](auto& solid) {
    if constexpr (requires { solid.radius; }) form.edit("radius", solid.radius, form.size);
    if constexpr (requires { solid.halfHeight; })
      form.edit("halfHeight", solid.halfHeight, form.size);
    if constexpr (requires { solid.halfExtents; })
      form.edit("halfExtents", solid.halfExtents, form.size);
  };
  describeSurface(form, shape);
  return editAs<Circle>(shape, sizes) || editAs<Rectangle>(shape, sizes) ||
         editAs<Capsule>(shape, sizes) || editAs<Sphere>(shape, sizes) ||
         editAs<Box>(shape, sizes) || editAs<Cylinder>(shape, sizes) ||
         editAs<Cone>(shape, sizes) || editPoints<Polygon>(form, shape) ||
         editPoints<Polyline>(form, shape) || editPoints<Chain>(form, shape) ||
         editPoints<ConvexHull>(form, shape) || replaced;
}

}  // namespace keel::detail::panel
