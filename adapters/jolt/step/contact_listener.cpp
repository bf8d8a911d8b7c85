#include "jolt/step/contact_listener.hpp"

#include <algorithm>

#include "jolt/bodies/tiny_triangles.hpp"
#include "jolt/common/collector.hpp"
#include "jolt/common/convert.hpp"
#include "jolt/step/internal_edge_filter.hpp"
#include "jolt/step/manifold_filters.hpp"

namespace keel::jolt {
namespace {

constexpr float kTouchingGap = 0.005F;

float separationAt(const JPH::ContactManifold& manifold, JPH::uint i) {
  return (manifold.mRelativeContactPointsOn2[i] - manifold.mRelativeContactPointsOn1[i])
      .Dot(manifold.mWorldSpaceNormal);
}

ContactSite siteOf(ColliderId a, ColliderId b, const JPH::ContactManifold& manifold) {
  JPH::uint deepest = 0;
  for (JPH::uint i = 1; i < manifold.mRelativeContactPointsOn1.size(); ++i) {
    if (separationAt(manifold, i) < separationAt(manifold, deepest)) deepest = i;
  }
  return {a, b, toKeel(manifold.GetWorldSpaceContactPointOn1(deepest)),
          toKeel(manifold.GetWorldSpaceContactPointOn2(deepest)),
          toKeel(manifold.mWorldSpaceNormal)};
}

// Fills in the points, and returns whether any is near or will push. Jolt 5.5 makes contacts 2 cm
// early, and many a bounce starts from there without the gap ever closing.
bool measurePoints(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                   float dt, Contact& contact) {
  // The closing speed is linear in the position of a point.
  const JPH::Vec3 normal = manifold.mWorldSpaceNormal;
  const JPH::Vec3 base = manifold.mBaseOffset;
  const JPH::Vec3 gradientA = normal.Cross(a.GetAngularVelocity());
  const JPH::Vec3 gradientB = normal.Cross(b.GetAngularVelocity());
  const JPH::Vec3 gradient = gradientA - gradientB;
  const float closingAtBase = normal.Dot(a.GetLinearVelocity() - b.GetLinearVelocity()) +
                              gradientA.Dot(base - toJolt(contact.centerA)) -
                              gradientB.Dot(base - toJolt(contact.centerB));

  contact.count = static_cast<std::uint8_t>(manifold.mRelativeContactPointsOn1.size());
  bool touches = false;
  for (JPH::uint i = 0; i < contact.count; ++i) {
    const JPH::Vec3 point = manifold.mRelativeContactPointsOn1[i];
    const float separation = separationAt(manifold, i);
    const float closingSpeed = closingAtBase + gradient.Dot(point);
    contact.storage[i] = {toKeel(base + point), separation, closingSpeed, 0};
    touches |= separation <= std::max(kTouchingGap, closingSpeed * dt);
  }
  return touches;
}

bool canTranslate(const JPH::Body& body) {
  return body.IsDynamic() && body.GetMotionProperties()->GetInverseMass() > 0;
}

// Whether a push at any of the points would turn the body, beyond the rounding of the lever.
bool canBeTurnedBy(const JPH::Body& body, const JPH::ContactManifold& manifold) {
  constexpr float kLeastLever = 0.01F;  // as a fraction of the arm
  if (!body.IsDynamic()) return false;
  const JPH::Mat44 inverseInertia = body.GetInverseInertia();
  return std::ranges::any_of(manifold.mRelativeContactPointsOn1, [&](JPH::Vec3Arg point) {
    const JPH::Vec3 arm = manifold.mBaseOffset - body.GetCenterOfMassPosition() + point;
    const JPH::Vec3 torque = arm.Cross(manifold.mWorldSpaceNormal);
    const JPH::Vec3 spin = inverseInertia.Multiply3x3(torque);
    return torque.Dot(spin) > kLeastLever * arm.Length() * spin.Length();
  });
}

// Jolt asks at each level of both shapes, and names a compound's child only below the compound.
bool namesCollider(const JPH::Body& body, const JPH::Shape* shape) {
  return Bodies::onlyCollider(body) ||
         (shape != body.GetShape() && shape != &uncentered(*body.GetShape()));
}

// Later versions take as an argument the tolerance that Jolt 5.5 has built in.
template <class Remover>
Remover edgeRemover(JPH::CollideShapeCollector& next) {
  constexpr float kSquaredVertexTolerance = 1e-8F;
  if constexpr (std::is_constructible_v<Remover, JPH::CollideShapeCollector&, float>) {
    return Remover(next, kSquaredVertexTolerance);
  } else {
    return Remover(next);
  }
}

}  // namespace

void ContactListener::attach(JPH::PhysicsSystem& system) {
  system.SetContactListener(this);
  system.SetSimShapeFilter(this);

  // `ContactRules` sets every contact's material, so Jolt need not take a square root for each.
  const auto unused = [](const JPH::Body&, const JPH::SubShapeID&, const JPH::Body&,
                         const JPH::SubShapeID&) { return 0.0F; };
  system.SetCombineFriction(unused);
  system.SetCombineRestitution(unused);

  system.SetSimCollideBodyVsBody(
      [this](const JPH::Body& a, const JPH::Body& b, JPH::Mat44Arg placeA, JPH::Mat44Arg placeB,
             JPH::CollideShapeSettings& settings, JPH::CollideShapeCollector& collector,
             const JPH::ShapeFilter& filter) {
        [[maybe_unused]] const TinyTriangleTest test(*a.GetShape(), *b.GetShape());
        if (b.GetEnhancedInternalEdgeRemoval()) {
          collideWithSurface(a, b, placeA, placeB, settings, collector, filter);
        } else {
          CapsuleSideFixer sides(collector);
          JPH::PhysicsSystem::sDefaultSimCollideBodyVsBody(a, b, placeA, placeB, settings, sides,
                                                           filter);
        }
      });
}

// Each hit goes through the filters from the last that is declared here to the first.
void ContactListener::collideWithSurface(const JPH::Body& body, const JPH::Body& surface,
                                         JPH::Mat44Arg placeOfBody, JPH::Mat44Arg placeOfSurface,
                                         JPH::CollideShapeSettings& settings,
                                         JPH::CollideShapeCollector& collector,
                                         const JPH::ShapeFilter& filter) const {
  const float reach = settings.mMaxSeparationDistance + JPH::PhysicsSettings().mManifoldTolerance;
  PatchReducer patches(reach, body.GetUseManifoldReductionWithBody(surface), collector);
  CornerKeeper corners(reach, patches);
  InternalEdgeFilter edges(bodies_, surface, corners);
  auto remover = edgeRemover<JPH::InternalEdgeRemovingCollector>(edges);
  auto watched =
      collect<JPH::CollideShapeCollector>([&](const JPH::CollideShapeResult& hit, auto&) {
        corners.note(hit);
        remover.AddHit(hit);
      });
  CapsuleSideFixer sides(watched);
  BackFaceFixer faces({*body.GetShape(), placeOfBody}, {*surface.GetShape(), placeOfSurface},
                      sides);
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  JPH::CollisionDispatch::sCollideShapeVsShape(body.GetShape(), surface.GetShape(),
                                               JPH::Vec3::sOne(), JPH::Vec3::sOne(), placeOfBody,
                                               placeOfSurface, {}, {}, settings, faces, filter);
  remover.Flush();
  edges.flush();
  corners.flush();
  patches.flush();
}

bool ContactListener::ShouldCollide(const JPH::Body& a, const JPH::Shape* shapeA,
                                    const JPH::SubShapeID& pieceA, const JPH::Body& b,
                                    const JPH::Shape* shapeB, const JPH::SubShapeID& pieceB) const {
  if (!namesCollider(a, shapeA) || !namesCollider(b, shapeB)) return true;
  return rules_.shouldCollide(bodies_.colliderAt(a, pieceA), bodies_.colliderAt(b, pieceB));
}

void ContactListener::OnContactAdded(const JPH::Body& a, const JPH::Body& b,
                                     const JPH::ContactManifold& manifold,
                                     JPH::ContactSettings& settings) {
  OnContactPersisted(a, b, manifold, settings);
}

void ContactListener::OnContactPersisted(const JPH::Body& a, const JPH::Body& b,
                                         const JPH::ContactManifold& manifold,
                                         JPH::ContactSettings& settings) {
  ThreadBuffer& buffer = buffers_.current();
  buffers_.countManifold(buffer);
  const ContactResponse response = recordContact(a, b, manifold, buffer.contacts);
  settings.mIsSensor = !response.enabled;
  settings.mCombinedFriction = response.friction;
  settings.mCombinedRestitution = response.restitution;
  settings.mRelativeLinearSurfaceVelocity = toJolt(response.surfaceVelocity);

  // Jolt 5.5 parts two bodies that cannot translate by turning them, through an angle that is
  // unbounded for a ball.
  if (!canTranslate(a) && !canTranslate(b) && !canBeTurnedBy(a, manifold) &&
      !canBeTurnedBy(b, manifold))
    settings.mInvInertiaScale1 = settings.mInvInertiaScale2 = 0;

  if (!response.enabled) return;
  for (const JPH::Body* body : {&a, &b}) {
    if (isAsleep(*body) && bodies_.isJointed(*body))
      buffers_.requestCheckpoint();  // the step will be taken again, with its joints
  }
}

ContactResponse ContactListener::recordContact(const JPH::Body& a, const JPH::Body& b,
                                               const JPH::ContactManifold& manifold,
                                               detail::Vector<Contact>& kept) const {
  Contact contact;
  contact.a = bodies_.colliderAt(a, manifold.mSubShapeID1);
  contact.b = bodies_.colliderAt(b, manifold.mSubShapeID2);
  ContactResponse response = rules_.surface(contact.a, contact.b);
  if (response.needsResolve) {
    ContactSite site = siteOf(contact.a, contact.b, manifold);
    site.triangle = Bodies::triangleAt(a, manifold.mSubShapeID1, b, manifold.mSubShapeID2);
    response = rules_.resolve(site);
  }
  contact.centerA = toKeel(a.GetCenterOfMassPosition());
  contact.centerB = toKeel(b.GetCenterOfMassPosition());
  if (!response.enabled) return response;

  contact.touches = measurePoints(a, b, manifold, dt_, contact);
  contact.key = {a.GetID(), manifold.mSubShapeID1, b.GetID(), manifold.mSubShapeID2};
  contact.normal = toKeel(manifold.mWorldSpaceNormal);
  contact.restitution = response.restitution;
  kept.push_back(contact);
  return response;
}

}  // namespace keel::jolt
