// Keel's bodies and colliders as Jolt bodies.
//
// A body's shape and flags are a function of its present colliders and mass, never of the edits
// that led there. Jolt knows nothing of colliders: a body with just one has that collider's id as
// its user data, and a compound has each collider's slot on its child.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "jolt/bodies/shapes.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/common/convert.hpp"
#include "keel/solver/body_access.hpp"
#include "keel/solver/tuning_access.hpp"
#include "kit/support/slot_pages.hpp"

namespace keel::jolt {

/// The speed limits, in m/s and rad/s. Jolt's defaults would slow a rifle bullet or a rolling
/// marble.
inline constexpr float kMaxSpeed = 2000;
inline constexpr float kMaxAngularSpeed = 50'000;

inline bool isAsleep(const JPH::Body& body) { return body.IsDynamic() && !body.IsActive(); }

/// Ends a list that is linked through slots.
inline constexpr std::uint32_t kEndOfList = ~std::uint32_t{};

/// The properties of a body that Jolt does not keep, or does not keep exactly.
struct BodyRecord {
  BodyId id{};
  float mass{}, linearDamping{}, angularDamping{};
  Vec3 center{};           ///< The centre of mass, as the core gave it.
  std::uint32_t solids{};  ///< How many of the body's colliders are not sensors.

  /// The slot of the first of the body's colliders, which are listed in ascending id. There is no
  /// list if the body has no collider, or one with no offset.
  std::uint32_t firstPart{kEndOfList};

  std::uint32_t firstJointEnd{kEndOfList};  ///< See `JointLink`.
  std::uint8_t ccd{};                       ///< A `CcdMode`, which only the core acts on.
  bool pinned{};                            ///< All six axes are locked.
  bool keepsPiecesApart{};                  ///< It has convex parts, or a material for each piece.
};

class Bodies final : public SolverBodyAccess, public SolverBodyTuningAccess {
 public:
  explicit Bodies(Space& space) : space_(space), emptyShape_(new JPH::EmptyShape) {}

  void reserve(std::size_t bodySlots, std::size_t colliderSlots);
  void makeRoom(std::size_t bodies, std::size_t colliders);
  void shrinkToFit();

  Result<> createBodies(std::span<const SolverBody> bodies);
  void destroyBodies(std::span<const BodyId> bodies);
  Result<> changeColliders(const ColliderChange& change);

  void setPose(BodyId id, const Pose& pose) override;
  void setVelocity(BodyId id, Vec3 linear, Vec3 angular) override;
  void applyForce(BodyId id, Vec3 force, Vec3 torque) override;
  void setSleeping(BodyId id, bool sleeping) override;
  SolverBodyState readBody(BodyId id) const override;

  void setMassProperties(BodyId id, const MassProperties& mass) override;
  void setDamping(BodyId id, float linear, float angular) override;
  void setGravityScale(BodyId id, float scale) override;
  void setCcd(BodyId id, CcdMode mode, std::optional<float> predictionDistance) override;
  void setColliderFilter(ColliderId collider, bool sensor, Filter filter) override;

  JPH::Body& body(BodyId id) const { return space_.body(slotOf(id)); }
  JPH::Body& bodyOf(ColliderId id) const { return space_.body(colliders_[slotOf(id)].body); }
  BodyRecord& record(const JPH::Body& body) { return records_[body.GetID().GetIndex()]; }
  const BodyRecord& record(const JPH::Body& body) const {
    return records_[body.GetID().GetIndex()];
  }

  /// The three lookups below take any id or slot, and return null for one that is stale or vacant.
  JPH::Body* inSlot(std::uint32_t slot) const {
    const BodyRecord* found = records_.find(slot);
    return found != nullptr && found->id ? &space_.body(slot) : nullptr;
  }
  JPH::Body* find(BodyId id) const;
  const JPH::Shape* findShape(ColliderId id) const;

  /// Always false for a static body.
  bool isJointed(const JPH::Body& body) const { return record(body).firstJointEnd != kEndOfList; }

  BodyMotion motionOf(const JPH::Body& body) const {
    return {record(body).id,
            {toKeel(body.GetPosition()), toKeel(body.GetRotation())},
            toKeel(body.GetLinearVelocity()),
            toKeel(body.GetAngularVelocity()),
            isAsleep(body)};
  }

  /// Returns the body's collider if it has exactly one, and otherwise null.
  static ColliderId onlyCollider(const JPH::Body& body) {
    return ColliderId::fromBits(body.GetUserData());
  }

  /// The collider that a piece of the body's shape belongs to.
  ColliderId colliderAt(const JPH::Body& body, const JPH::SubShapeID& piece) const {
    const ColliderId only = onlyCollider(body);
    return only ? only : colliderInCompound(body, piece);
  }

  /// Returns `ContactPoint::triangle` for a contact between pieces of two bodies.
  static std::uint32_t triangleAt(const JPH::Body& a, const JPH::SubShapeID& pieceA,
                                  const JPH::Body& b, const JPH::SubShapeID& pieceB) {
    return a.IsDynamic() ? pieceNumberIn(*b.GetShape(), pieceB)
                         : pieceNumberIn(*a.GetShape(), pieceA);
  }

  /// Whether `piece`, which may be anything, belongs to a collider that is not a sensor.
  bool isSolidAt(const JPH::Body& body, const JPH::SubShapeID& piece) const;

 private:
  struct ColliderRecord {
    ColliderId id{};
    std::uint32_t body{};  ///< The slot of the collider's body.
    bool sensor{}, keepsPiecesApart{};
  };

  /// What a body that is not plain needs of a collider, to build its shape again.
  struct ListedPart {
    ShapeRef shape{};
    Pose offset{};
    std::uint32_t next{kEndOfList};
  };

  ColliderId colliderInCompound(const JPH::Body& body, const JPH::SubShapeID& piece) const;
  Result<> appendParts(std::span<const SolverCollider> colliders);
  Result<ShapeRef> shapeOf(std::span<const Part> parts, Vec3 center) const;
  void appendPartsOf(const JPH::Body& body);
  void add(const SolverBody& source, const JPH::Shape& shape, std::span<const Part> parts);
  void setActive(const JPH::Body& body, bool active);
  void setShape(JPH::Body& body, const JPH::Shape& shape);
  void recordColliders(BodyId body, std::span<const SolverCollider> colliders);
  void forgetCollider(std::uint32_t slot);
  void storeParts(JPH::Body& body, std::span<const Part> parts);
  void updateCollisionFlags(JPH::Body& body);
  void applyMass(JPH::Body& body, const MassProperties& mass);

  Space& space_;
  ShapeRef emptyShape_;
  ShapeMaker shapes_;
  kit::SlotPages<BodyRecord> records_;
  kit::SlotPages<ColliderRecord> colliders_;
  kit::SlotPages<ListedPart> parts_;  ///< By collider slot.

  // Scratch buffers, kept so that spawning allocates nothing here.
  detail::Vector<Part> newParts_;
  detail::Vector<ShapeRef> newShapes_;
  detail::Vector<JPH::BodyID> ids_;
};

}  // namespace keel::jolt
