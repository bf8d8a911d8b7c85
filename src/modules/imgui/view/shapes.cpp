// The controls for a shape.
#include <algorithm>

#include "rows.hpp"

namespace keel::detail::panel {
namespace {

constexpr std::size_t kMaxEditablePoints = 32;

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
  if (!form.choose("shape", index, choices)) return false;
  shape = shapes[index];
  return true;
}

// Returns whether the user changed the geometry.
template <class Geometry>
bool editGeometry(Form& form, Geometry& geometry) {
  bool changed = false;
  if constexpr (requires { geometry.points; }) {
    for (Vec3& point : geometry.points) {
      ImGui::PushID(static_cast<int>(&point - geometry.points.data()));
      changed = form.edit("point", point, form.distance) || changed;
      ImGui::PopID();
    }
  } else {
    forEachRow<Geometry>([&](const auto& size) {
      changed = form.edit(size.key, geometry.*size.member, form.size) || changed;
    });
  }
  return changed;
}

}  // namespace

// A mesh or a long list of points is content rather than a setting, and is not copied for display.
bool editShape(Form& form, Shape& shape, bool (*allows)(ShapeType)) {
  const bool replaced = chooseShape(form, shape, allows);
  const Form::Nested nested("shape");
  const auto editHeld = [&]<class Geometry>(const Geometry& held) {
    if constexpr (std::is_same_v<Geometry, TriangleMesh>) {
      form.fact("triangles", std::to_string(held.indices.size() / 3));
    } else if constexpr (std::is_same_v<Geometry, HeightField>) {
      form.fact("samples", std::to_string(held.columns) + " by " + std::to_string(held.rows));
    } else if constexpr (std::is_same_v<Geometry, TileMap>) {
      form.fact("tiles", std::to_string(held.columns) + " by " + std::to_string(held.rows));
    } else if constexpr (std::is_same_v<Geometry, ConvexParts>) {
      form.fact("parts", std::to_string(held.parts.size()));
    } else if constexpr (!std::is_same_v<Geometry, std::monostate>) {
      if constexpr (requires { held.points; }) {
        form.fact("points", std::to_string(held.points.size()));
        if (held.points.size() > kMaxEditablePoints) return false;
      }
      if (Geometry edited = held; editGeometry(form, edited))
        return shape = std::move(edited), true;
    }
    return false;
  };
  return visitHeld(Shape(shape), editHeld) || replaced;
}

}  // namespace keel::detail::panel
