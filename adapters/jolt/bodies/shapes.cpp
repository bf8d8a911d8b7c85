#include "jolt/bodies/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "jolt/bodies/exact_field.hpp"
#include "jolt/bodies/exact_hull.hpp"
#include "jolt/bodies/meshes.hpp"
#include "jolt/bodies/tiny_triangles.hpp"
#include "jolt/common/convert.hpp"
#include "jolt/common/identity.hpp"
#include "keel/solver/memory.hpp"
#include "keel/solver/shape_cache.hpp"

namespace keel::jolt {
namespace {

// Jolt finds shallow contacts much faster between shapes with rounded corners, but the 5 cm that
// 5.5 rounds by cuts 3.7 cm off a corner. The radius used here stays within the distance at which
// contacts appear, and the points of a contact come from the true faces.
float roundingFor(float smallestHalfExtent) { return std::min(0.02F, smallestHalfExtent / 20); }

// Marks the user data of a compound's child as the number of a convex part, and not a collider's
// slot.
constexpr std::uint32_t kPartOfSolid = 1U << 31;

struct OnHeap {
  template <class Primitive, class... Arguments>
  ShapeRef make(Arguments&&... arguments) {
    return new Primitive(std::forward<Arguments>(arguments)...);
  }
};

// Returns null if the geometry has points, and so must be cooked.
template <class Place>
ShapeRef makePrimitive(const Shape& geometry, bool rounded, Place& place) {
  if (const auto* box = geometry.as<Box>()) {
    const JPH::Vec3 half = toJolt(box->halfExtents);
    return place.template make<JPH::BoxShape>(half, rounded ? roundingFor(half.ReduceMin()) : 0);
  }
  if (const auto* sphere = geometry.as<Sphere>()) {
    return place.template make<JPH::SphereShape>(sphere->radius);
  }
  if (const auto* capsule = geometry.as<Capsule>()) {
    return place.template make<JPH::CapsuleShape>(capsule->halfHeight, capsule->radius);
  }
  if (const auto* cylinder = geometry.as<Cylinder>()) {
    const float smallest = std::min(cylinder->halfHeight, cylinder->radius);
    return place.template make<JPH::CylinderShape>(cylinder->halfHeight, cylinder->radius,
                                                   rounded ? roundingFor(smallest) : 0);
  }
  if (const auto* cone = geometry.as<Cone>()) {
    const JPH::TaperedCylinderShapeSettings settings(cone->halfHeight, 0, cone->radius, 0);
    JPH::Shape::ShapeResult result;
    return place.template make<JPH::TaperedCylinderShape>(settings, result);
  }
  return nullptr;
}

Result<CookedShape> cookHull(const ConvexHull& hull) {
  JPH::ConvexHullShapeSettings settings;
  JPH::AABox bounds;
  for (const Vec3 point : hull.points) {
    settings.mPoints.push_back(toJolt(point));
    bounds.Encapsulate(toJolt(point));
  }

  // Jolt 5.5 keeps at most 256 points and drops any within a millimetre of the rest, in silence.
  if (hull.points.size() <= JPH::ConvexHullShape::cMaxPointsInHull) {
    settings.mMaxConvexRadius = 0;
    settings.mHullTolerance = kHullTolerance * bounds.GetSize().ReduceMax();
    const JPH::Shape::ShapeResult result = settings.Create();
    if (result.IsValid() &&
        static_cast<const JPH::ConvexHullShape&>(*result.Get()).GetNumPoints() ==
            hull.points.size()) {
      return CookedShape{result.Get().GetPtr()};
    }
  }
  auto exact = toResult(makeExactHull(settings.mPoints), "convex hull");
  if (!exact) return exact.error();
  return CookedShape{*exact};
}

Result<ShapeRef> makeCooked(const SolverShape& shape);

Result<CookedShape> cookParts(std::span<const Shape> parts) {
  JPH::StaticCompoundShapeSettings settings;
  for (const Shape& part : parts) {
    const Result<ShapeRef> hull = makeCooked({part});
    if (!hull) return hull.error();
    settings.AddShape(JPH::Vec3::sZero(), JPH::Quat::sIdentity(), *hull,
                      kPartOfSolid | static_cast<std::uint32_t>(&part - parts.data()));
  }
  const Result<ShapeRef> whole = toResult(settings.Create(), "convex parts");
  if (!whole) return whole.error();
  return CookedShape{*whole};
}

Result<CookedShape> cook(const Shape& geometry) {
  if (geometry.type() == ShapeType::ConvexParts) return cookParts(convexPartsOf(geometry));
  if (const auto* hull = geometry.as<ConvexHull>()) return cookHull(*hull);
  if (const auto* mesh = geometry.as<TriangleMesh>()) {
    const StoredForm stored = takeStoredForm(geometry, kAdapterName, versionOfJolt());
    if (const std::optional<CookedShape> restored = restoreMesh(*mesh, stored.bytes))
      return *restored;
    return cookMesh(*mesh);
  }
  if (const auto* field = geometry.as<HeightField>()) {
    const float cells = static_cast<float>(field->columns) * static_cast<float>(field->rows);
    return CookedShape{makeExactField(*field), 1, field->scale.x * field->scale.z / cells};
  }
  return Error{ErrorCode::Unsupported, "Jolt has no " + std::string(toString(geometry.type()))};
}

Result<std::shared_ptr<const CookedShape>> cookOnce(const Shape& geometry) {
  static constexpr char kOwner{};
  Error failure;
  auto form = cooked<CookedShape>(geometry, {&kOwner}, [&]() -> std::shared_ptr<CookedShape> {
    auto made = cook(geometry);
    if (!made) {
      failure = made.error();
      return nullptr;
    }
    TinyTriangleTest::mark(*made->shape, made->leastArea / (made->scale * made->scale));
    return detail::makeShared<CookedShape>(*made);
  });
  if (!form) return failure;
  return form;
}

Result<ShapeRef> makeCooked(const SolverShape& shape) {
  const auto made = cookOnce(shape.geometry);
  if (!made) return made.error();
  const CookedShape* form = made->get();
  const Vec3 scale = shape.scale * form->scale;
  ShapeRef scaled = form->shape;
  if (scale != Vec3{1, 1, 1}) scaled = new JPH::ScaledShape(form->shape, toJolt(scale));
  TinyTriangleTest::note(*scaled);
  return scaled;
}

}  // namespace

Result<ShapeRef> toResult(const JPH::Shape::ShapeResult& result, std::string_view what) {
  if (result.IsValid()) return ShapeRef(result.Get().GetPtr());
  return Error{ErrorCode::LimitExceeded,
               "Jolt cannot build the " + std::string(what) + ": " + result.GetError().c_str()};
}

Result<> saveCooked(const Shape& geometry, std::vector<std::byte>& bytes) {
  if (geometry.type() != ShapeType::TriangleMesh) return {};
  const auto made = cookOnce(geometry);
  if (!made) return made.error();
  saveMesh(**made, bytes);
  return {};
}

// No bits of the id are taken but by compounds and by the last shape.
std::uint32_t pieceNumberIn(const JPH::Shape& whole, JPH::SubShapeID piece) {
  for (const JPH::Shape* shape = &undecorated(whole);;) {
    if (shape->GetType() != JPH::EShapeType::Compound) return authoredTriangle(*shape, piece);
    const auto& compound = static_cast<const JPH::CompoundShape&>(*shape);
    if (!compound.IsSubShapeIDValid(piece)) return 0;
    const auto& child =
        compound.GetSubShape(compound.GetSubShapeIndexFromID(JPH::SubShapeID(piece), piece));
    if ((child.mUserData & kPartOfSolid) != 0) return child.mUserData & ~kPartOfSolid;
    shape = &undecorated(*child.mShape);
  }
}

const JPH::Shape& undecorated(const JPH::Shape& shape) {
  const JPH::Shape* inner = &shape;
  while (inner->GetType() == JPH::EShapeType::Decorated)
    inner = static_cast<const JPH::DecoratedShape*>(inner)->GetInnerShape();
  return *inner;
}

Result<ShapeRef> ShapeMaker::make(const SolverShape& shape) {
  for (const Recent& recent : recent_) {
    if (recent.geometry.type() == shape.geometry.type() && recent.geometry == shape.geometry) {
      return recent.shape;
    }
  }

  OnHeap heap;
  ShapeRef primitive = makePrimitive(shape.geometry, true, heap);
  if (primitive == nullptr) return makeCooked(shape);
  recent_[oldest_] = {shape.geometry, primitive};
  oldest_ = (oldest_ + 1) % recent_.size();
  return primitive;
}

// A compound is always built afresh: editing one of Jolt's lets its centre of mass drift.
Result<ShapeRef> combine(std::span<const Part> parts) {
  if (parts.size() == 1) {
    const Part& only = parts.front();
    return ShapeRef(new JPH::RotatedTranslatedShape(toJolt(only.offset.position),
                                                    toJolt(only.offset.rotation), only.shape));
  }

  JPH::StaticCompoundShapeSettings settings;
  for (const Part& part : parts) {
    settings.AddShape(toJolt(part.offset.position), toJolt(part.offset.rotation), part.shape,
                      slotOf(part.collider));
  }
  return toResult(settings.Create(), "body's colliders into one shape");
}

ShapeRef centeredAt(const JPH::Shape& shape, Vec3 center) {
  const JPH::Vec3 offset = toJolt(center) - shape.GetCenterOfMass();
  if (offset == JPH::Vec3::sZero()) return &shape;
  return new JPH::OffsetCenterOfMassShape(&shape, offset);
}

const JPH::Shape& uncentered(const JPH::Shape& shape) {
  const bool offset = shape.GetSubType() == JPH::EShapeSubType::OffsetCenterOfMass;
  return *(offset ? static_cast<const JPH::DecoratedShape&>(shape).GetInnerShape() : &shape);
}

UnroundedShape::UnroundedShape(const Shape& geometry)
    : owned_(makePrimitive(geometry, false, *this)) {
  if (owned_ == nullptr) {
    if (auto hull = makeCooked({geometry})) owned_ = *hull;
  }
  shape_ = owned_;
}

UnroundedShape::UnroundedShape(const JPH::Shape& rounded) : shape_(&rounded) {
  if (rounded.GetSubType() == JPH::EShapeSubType::Box) {
    const auto& box = static_cast<const JPH::BoxShape&>(rounded);
    shape_ = &storage_.emplace<JPH::BoxShape>(box.GetHalfExtent(), 0.0F);
  } else if (rounded.GetSubType() == JPH::EShapeSubType::Cylinder) {
    const auto& cylinder = static_cast<const JPH::CylinderShape&>(rounded);
    shape_ =
        &storage_.emplace<JPH::CylinderShape>(cylinder.GetHalfHeight(), cylinder.GetRadius(), 0.0F);
  }
}

}  // namespace keel::jolt
