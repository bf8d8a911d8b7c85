// The seam between Keel and a solver.
//
// The core owns the state, and an adapter makes its solver keep the promises in these headers. Ids,
// validation, units, mass, materials, events, triggers and waking are all done above this
// interface, once. <keel/solver/composed_adapter.hpp> supplies the overrides that only forward.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "keel/capabilities.hpp"
#include "keel/events.hpp"
#include "keel/result.hpp"
#include "keel/solver/body_access.hpp"
#include "keel/solver/contact_rules.hpp"
#include "keel/solver/joint_access.hpp"
#include "keel/solver/memory.hpp"
#include "keel/solver/queries.hpp"
#include "keel/solver/records.hpp"
#include "keel/solver/state_access.hpp"
#include "keel/solver/step_output.hpp"
#include "keel/solver/tuning_access.hpp"

namespace keel {

/// One solver's world, behind one `PhysicsWorld`.
///
/// Calls come one at a time, except that const queries may run on several threads between the
/// others. An adapter never calls the game, reads a clock or lets an address decide an order. It
/// can keep its objects in arrays indexed by `slotOf(id)`.
///
/// An edit that has no call of its own, such as a change of type or of axis locks, arrives as the
/// object being destroyed and created again under the same id. A disabled body is simply absent.
class SolverAdapter {
 public:
  SolverAdapter() = default;
  SolverAdapter(const SolverAdapter&) = delete;
  SolverAdapter& operator=(const SolverAdapter&) = delete;
  virtual ~SolverAdapter();

  /// A short, stable, lower-case name, such as "jolt". This call, `version` and `capabilities` work
  /// at any time.
  virtual std::string_view name() const = 0;

  /// The solver's version. An exact restore needs the same name and version as the snapshot's.
  virtual std::string_view version() const = 0;
  virtual const Capabilities& capabilities() const = 0;

  /// Called once, before anything below. `rules` outlives the adapter's use of it.
  virtual Result<> initialize(const SolverSettings& settings, const ContactRules& rules) = 0;

  /// Called once, last. Every body has been destroyed by then, unless the solver failed.
  virtual void dispose() {}

  virtual void setGravity(Vec3 gravity) = 0;

  /// A hint, before bodies are added: no slot of a body or a collider will be as high as these.
  /// <keel/solver/slots.hpp> helps.
  virtual void reserve(std::size_t /*bodySlots*/, std::size_t /*colliderSlots*/) {}

  /// The game asks for room ahead. Growing to this much should then allocate nothing in the
  /// adapter, and stall nothing in the solver. The counts that zero stands for are filled in. It
  /// must not change any result.
  virtual void makeRoom(const Capacity& capacity) { reserve(capacity.bodies, capacity.colliders); }

  /// The game asks for spare memory back, including what `makeRoom` took. It may be slow, and must
  /// not change any result.
  virtual void shrinkToFit() {}

  /// Creates all of the bodies, or on failure none. They come in ascending id. Queries must see the
  /// bodies at once, and the next step must find their contacts. Any capacity of the solver's is
  /// the adapter's to grow. A large batch comes in several calls.
  virtual Result<> createBodies(std::span<const SolverBody> bodies) = 0;

  /// Builds the solver's form of a large shape ahead of time, and keeps it as
  /// <keel/solver/shape_cache.hpp> describes. This call alone may be called on any thread, during
  /// any other call, so it must not touch the solver's world.
  virtual Result<> cookShape(const SolverShape& /*shape*/) const { return {}; }

  /// Appends the solver's form of the shape, for `takeStoredForm` to give back in another run.
  /// Append nothing for a shape that cooks quickly. It is called under the rules of `cookShape`.
  virtual Result<> saveCookedShape(const SolverShape& /*shape*/,
                                   std::vector<std::byte>& /*bytes*/) const {
    return {};
  }

  /// Destroys the bodies, with their colliders.
  virtual void destroyBodies(std::span<const BodyId> bodies) = 0;

  /// Resets a solver that has no `SolverStateAccess`, and whose results depend on what it held
  /// before. Called while the solver holds nothing, with the gravity that it began with. It must
  /// then go on as a fresh one would.
  virtual void forgetHistory() {}

  /// Makes the whole change, or on failure none of it. The body keeps the pose of its origin and
  /// its velocities.
  virtual Result<> changeColliders(const ColliderChange& change) = 0;

  /// Called before a step, and only when the interest changes. The interest starts as
  /// `EventInterest{}`.
  virtual void setEventInterest(EventInterest /*interest*/) {}

  /// Advances by exactly `dt` seconds and fills `output`. An error ends the simulation.
  virtual Result<> step(float dt, StepOutput& output) = 0;

  /// Appends at least one point for `output.touching[index]`, with `a` and `b` as listed there.
  /// Called straight after `step`, before any write. It may be called again for the same index,
  /// and with `Stay` even if the contact is new.
  virtual void describeContact(std::size_t index, ContactPhase phase,
                               std::vector<ContactPoint>& points) = 0;

  /// @name Queries
  /// Each is called only if `Capabilities::queries` lists it. They see sensors too, allocate
  /// nothing and change nothing.
  /// @{

  virtual void raycast(const SolverRay& /*ray*/, HitSink& /*sink*/) const {}
  virtual void shapeCast(const SolverShapeCast& /*cast*/, HitSink& /*sink*/) const {}
  virtual void overlap(const SolverOverlap& /*overlap*/, HitSink& /*sink*/) const {}

  /// Reports the solids that contain `point`. The sink reads only `SolverHit::collider`.
  virtual void pointQuery(Vec3 /*point*/, HitSink& /*sink*/) const {}

  /// @}

  /// @name Mix-ins
  /// They last from `initialize` to `dispose`. An optional one is null where it is absent.
  /// @{

  virtual SolverBodyAccess& bodyAccess() = 0;
  virtual SolverBodyTuningAccess* tuningAccess() { return nullptr; }
  virtual SolverJointAccess* jointAccess() { return nullptr; }
  virtual SolverStateAccess* stateAccess() { return nullptr; }

  /// @}

  /// Lets an adapter's own opt-in header reach its objects without RTTI. Returns them if `key` is
  /// the address that the header and the adapter agreed on, and otherwise null. An adapter that
  /// wraps another passes the call on.
  virtual void* native(const void* /*key*/) const { return nullptr; }
};

/// Makes a fresh adapter on each call, such as `makeJoltAdapter`.
using AdapterFactory = std::function<std::unique_ptr<SolverAdapter>()>;

}  // namespace keel
