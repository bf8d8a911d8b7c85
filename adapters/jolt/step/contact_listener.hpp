// Jolt's contact callbacks. They apply `ContactRules`, and record the contacts that count as
// touching. Jolt calls them on any of its threads.
#pragma once

#include "jolt/bodies/bodies.hpp"
#include "jolt/internals/body_internals.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/solver/contact_rules.hpp"

namespace keel::jolt {

class ContactListener final : public JPH::ContactListener, public JPH::SimShapeFilter {
 public:
  ContactListener(const Bodies& bodies, const ContactRules& rules, ThreadBuffers& buffers)
      : bodies_(bodies), rules_(rules), buffers_(buffers) {}

  void attach(JPH::PhysicsSystem& system);
  void beginStep(float dt) { dt_ = dt; }

  bool ShouldCollide(const JPH::Body& a, const JPH::Shape* shapeA, const JPH::SubShapeID& pieceA,
                     const JPH::Body& b, const JPH::Shape* shapeB,
                     const JPH::SubShapeID& pieceB) const override;
  void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                      JPH::ContactSettings& settings) override;
  void OnContactPersisted(const JPH::Body& a, const JPH::Body& b,
                          const JPH::ContactManifold& manifold,
                          JPH::ContactSettings& settings) override;

 private:
  void collideWithSurface(const JPH::Body& body, const JPH::Body& surface,
                          JPH::Mat44Arg placeOfBody, JPH::Mat44Arg placeOfSurface,
                          JPH::CollideShapeSettings& settings,
                          JPH::CollideShapeCollector& collector,
                          const JPH::ShapeFilter& filter) const;
  /// Appends the contact to `kept` if it is enabled and touches.
  ContactResponse recordContact(const JPH::Body& a, const JPH::Body& b,
                                const JPH::ContactManifold& manifold,
                                detail::Vector<Contact>& kept) const;

  const Bodies& bodies_;
  const ContactRules& rules_;
  ThreadBuffers& buffers_;
  float dt_{};
};

}  // namespace keel::jolt
