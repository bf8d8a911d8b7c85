// The Box2D 3 world, and what the adapter keeps beside it.
#pragma once

#include <box2d/box2d.h>

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "box2d3/convert.hpp"
#include "box2d3/internals/trees.hpp"
#include "keel/solver/adapter.hpp"
#include "kit/planar/edge_index.hpp"
#include "kit/planar/islands.hpp"
#include "kit/planar/slot_table.hpp"
#include "kit/support/slot_list.hpp"

namespace keel::box2d3 {

using kit::kUnlisted;
using planar::IslandMark;

inline constexpr float kMaxSpeed = 400;  ///< Box2D's default limit, in m/s.
inline constexpr b2QueryFilter kAllShapes{~std::uint64_t{}, ~std::uint64_t{}};

struct BodySlot {
  b2BodyId body{};  ///< The body's user data is the slot's index.
  BodyId id{};      ///< Null while the slot is free.
  b2BodyType type{};
  b2JointId lock{};   ///< The joint that holds the body's translation locks, if it has any.
  b2MassData mass{};  ///< The true mass. Box2D's differs while the body is pinned or frozen.
  float linearDamping{}, angularDamping{}, gravityScale{};
  b2Vec2 force{};                        ///< The force applied to the body in the latest step.
  float restSeconds{};                   ///< How long the body has been below the sleep thresholds.
  float solvedDt{};                      ///< The length of the last step that solved the body.
  std::uint32_t movedIndex{};            ///< The body's index in that step's `StepOutput::moved`.
  std::uint32_t dampedIndex{kUnlisted};  ///< The body's index in `State::damped`.
  CcdMode ccd{};
  bool canSleep{};
  bool lockX{}, lockY{}, lockTurn{};

  // The body's sleep state, which sleep.hpp describes.
  bool asleep{}, staleContacts{}, frozen{};
  IslandMark mark{};
  std::uint8_t stepsUntilSearch{};

  // The state for catching a runaway body, which runaways.hpp describes.
  std::uint8_t stabilizingSteps{};
  float addedInertia{};
  b2Transform last{};
  b2Vec2 givenVelocity{};
  float givenSpin{};

  bool pairsDropped{};  ///< The body has slept in Box2D since `Contacts` last listed its pairs.
};

/// A collider's true outline, which queries use.
struct ColliderSlot {
  ColliderId id{};  ///< Null while the slot is free.
  Shape shape{};
  b2Transform offset{};
  b2BodyId body{};
  b2ShapeId firstPiece{};  ///< Null for a tile map.
  std::uint32_t owner{};   ///< The slot of the collider's body.
};

/// The edges of a tile map, each a chain of one segment. Box2D searches a body's chains to remove
/// one, so each bucket of edges is on a static body of its own, which stays where the map's body
/// is.
struct TileShapes {
  planar::EdgeIndex<b2ShapeId> edges{};
  detail::Vector<b2BodyId> buckets{};  ///< Null until the bucket has had an edge.
  b2SurfaceMaterial material{};
  b2Filter filter{};
};

/// One of the Box2D shapes that make up a collider.
struct Piece {
  ColliderId collider{};
  b2ShapeId next{};
  std::uint32_t body{};           ///< The slot of the collider's body.
  std::uint32_t segment : 31 {};  ///< The piece's number, as in `SolverHit::triangle`.
  std::uint32_t extra : 1 {};  ///< Set for a segment's back side, and for the cap on an open end.
};

struct JointSlot {
  b2JointId joint{};
  JointId id{};  ///< Null while the slot is free.
  JointType type{};
  float angle{};   ///< The angle between the bodies at which the joint's angle is 0.
  b2Vec2 lever{};  ///< From `SolverJoint::frameB` to Box2D's anchor, in that body's frame.
  std::uint32_t dynamicBody{};  ///< The slot of one of the joint's bodies that is dynamic.
  std::optional<SolverMotor> motor{};
  float length{}, stiffness{}, damping{};  ///< The settings of a rope or a spring.
  std::uint32_t updatedIndex{kUnlisted};   ///< The joint's index among those updated each step.
  bool limited{}, isDistance{};
};

/// Owns an entry in Box2D's table of worlds, which every world in the process shares.
class OwnedWorld {
 public:
  OwnedWorld() = default;
  OwnedWorld(const OwnedWorld&) = delete;
  OwnedWorld& operator=(const OwnedWorld&) = delete;
  ~OwnedWorld();

  /// Replaces the world that this object owns, if any. Fails if the table is full, or if the linked
  /// Box2D is not one whose layout the adapter knows.
  Result<> create(const b2WorldDef& def);

  b2WorldId id() const { return id_; }
  const Trees& trees() const { return trees_; }

 private:
  b2WorldId id_{};
  Trees trees_;
};

struct State {
  SolverSettings settings;
  OwnedWorld world{};

  /// The static body at the origin that locks and joints to the world are attached to.
  b2BodyId ground{};

  planar::SlotTable<BodySlot> bodies{};
  planar::SlotTable<ColliderSlot> colliders{};
  planar::SlotTable<JointSlot> joints{};
  planar::SlotTable<Piece> pieces{};               ///< Indexed by `b2ShapeId::index1`.
  std::map<std::uint32_t, TileShapes> tileMaps{};  ///< By the collider's slot.

  /// The slots of the bodies that have damping.
  detail::Vector<std::uint32_t> damped{};

  std::uint32_t movableCount{};  ///< The number of dynamic and kinematic bodies.
  float dt{};                    ///< The length of the latest step.

  detail::Vector<b2ContactData> contactScratch{};
  detail::Vector<b2ShapeId> shapeScratch{};
  detail::Vector<b2JointId> jointScratch{};
  detail::Vector<planar::Vec2> cornerScratch{};

  void makeRoom(const Capacity& capacity);
  void shrinkToFit();

  const Piece& pieceOf(b2ShapeId shape) const {
    return pieces[static_cast<std::size_t>(shape.index1)];
  }

  /// `visit` may destroy the shape.
  template <class Visit>
  void forEachPiece(const ColliderSlot& collider, Visit visit) const {
    for (b2ShapeId shape = collider.firstPiece; shape.index1 != 0; shape = pieceOf(shape).next)
      visit(shape);
    if (collider.shape.type() == ShapeType::TileMap)
      tileMaps.at(slotOf(collider.id)).edges.forEach(visit);
  }

  /// Visits the Box2D bodies that hold the tile maps of the body in a slot.
  template <class Visit>
  void forEachTileBody(std::uint32_t body, Visit visit) const {
    for (const auto& [slot, map] : tileMaps) {
      for (std::size_t at = 0; colliders[slot].owner == body && at < map.buckets.size(); ++at) {
        if (map.buckets[at].index1 != 0) visit(map.buckets[at]);
      }
    }
  }

  // Each span below is valid until the same function is next called.

  std::span<const b2ContactData> contactsOf(b2BodyId body);  ///< Includes shapes up to 2 cm apart.
  std::span<const b2ShapeId> shapesOf(b2BodyId body);
  std::span<const b2JointId> jointsOf(b2BodyId body);
};

using DampedList = kit::BodyList<&State::damped, &BodySlot::dampedIndex>;

inline void* toUserData(std::uint32_t slot) {
  return reinterpret_cast<void*>(std::uintptr_t{slot});  // NOLINT(performance-no-int-to-ptr)
}

inline std::uint32_t toSlot(void* userData) {
  return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(userData));
}

template <class T>
std::span<const T> spanOf(const T* items, int count) {
  return {items, static_cast<std::size_t>(count)};
}

/// Returns the speed that a unit impulse gives the body's point, along a line that passes `lever`
/// from its centre.
inline float inverseMassAt(b2BodyId body, float lever) {
  const b2MassData data = b2Body_GetMassData(body);
  return (data.mass > 0 ? 1 / data.mass : 0) +
         (data.rotationalInertia > 0 ? lever * lever / data.rotationalInertia : 0);
}

/// Returns null unless `adapter` is a running Box2D adapter, or wraps one.
State* stateOf(const SolverAdapter& adapter);

}  // namespace keel::box2d3
