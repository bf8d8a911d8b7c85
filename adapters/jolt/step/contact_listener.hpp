// Jolt's contact callbacks. They apply `ContactRules`, and record the contacts that count as
// touching. Jolt calls them on any of its threads.
#pragma once

#include <optional>
#include <vector>

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/internals/body_internals.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/solver/contact_rules.hpp"

namespace keel::jolt {

/// How deep a body comes to rest, and the gap within which it counts as touching.
inline constexpr float kSlop = 0.005F;

class ContactListener final : public JPH::ContactListener, public JPH::SimShapeFilter {
 public:
  ContactListener(Space& space, const Bodies& bodies, const ContactRules& rules,
                  ThreadBuffers& buffers)
      : space_(space), bodies_(bodies), rules_(rules), buffers_(buffers) {}

  void attach(JPH::PhysicsSystem& system);
  void beginStep(float dt) { dt_ = dt; }

  /// Finds what a body rests on. Jolt 5.5 has looked for no contacts of a sleeper that a swept body
  /// woke, and leaving them out would end them for a step.
  void findContactsOfWoken(const JPH::PhysicsSystem& system, const JPH::Body& body);

  bool ShouldCollide(const JPH::Body& a, const JPH::Shape* shapeA, const JPH::SubShapeID& pieceA,
                     const JPH::Body& b, const JPH::Shape* shapeB,
                     const JPH::SubShapeID& pieceB) const override;
  JPH::ValidateResult OnContactValidate(const JPH::Body& a, const JPH::Body& b, JPH::RVec3Arg base,
                                        const JPH::CollideShapeResult& hit) override;
  void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                      JPH::ContactSettings& settings) override;
  void OnContactPersisted(const JPH::Body& a, const JPH::Body& b,
                          const JPH::ContactManifold& manifold,
                          JPH::ContactSettings& settings) override;

 private:
  /// Appends the contact to `kept` if it is enabled and touches. A contact that is found after the
  /// solve has `lateBy`: the time for which a swept body travels from where it stands to meet it.
  ContactResponse recordContact(const JPH::Body& a, const JPH::Body& b,
                                const JPH::ContactManifold& manifold, std::optional<float> lateBy,
                                std::vector<Contact>& kept) const;
  void keepAwake(const JPH::Body& body) const;

  Space& space_;
  const Bodies& bodies_;
  const ContactRules& rules_;
  ThreadBuffers& buffers_;
  float dt_{};
};

}  // namespace keel::jolt
