// The world: owns the bodies, steps them on a solver, and reports what happened.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "keel/body.hpp"
#include "keel/capabilities.hpp"
#include "keel/character.hpp"
#include "keel/collider.hpp"
#include "keel/contact_hook.hpp"
#include "keel/detail/listening.hpp"
#include "keel/events.hpp"
#include "keel/field.hpp"
#include "keel/joint.hpp"
#include "keel/material.hpp"
#include "keel/memory.hpp"
#include "keel/options.hpp"
#include "keel/queries.hpp"
#include "keel/result.hpp"
#include "keel/snapshot.hpp"
#include "keel/solver/adapter.hpp"
#include "keel/statistics.hpp"
#include "keel/subscription.hpp"
#include "keel/vehicle.hpp"

namespace keel {

/// A 2D or 3D simulation over one solver.
///
/// Use a world from one thread at a time; separate worlds may step on separate threads. It can be
/// moved, which keeps its handles and subscriptions working and leaves the source disposed. Every
/// failure also goes to `WorldOptions::onDiagnostic`.
///
/// A handle, such as a `RigidBody`, owns nothing and converts to its `id()`. It may outlive its
/// object and its world, and is then stale. Any other world refuses it; see `IdOrHandle`.
class PhysicsWorld {
 public:
  /// Fails with `InvalidArgument` on a bad option or a null adapter, and with `Unsupported` if the
  /// adapter lacks the dimension or the determinism tier.
  [[nodiscard]] static Result<PhysicsWorld> create(std::unique_ptr<SolverAdapter> adapter,
                                                   const WorldOptions& options = {});

  PhysicsWorld(PhysicsWorld&& other) noexcept;
  PhysicsWorld& operator=(PhysicsWorld&& other) noexcept;
  PhysicsWorld(const PhysicsWorld&) = delete;
  PhysicsWorld& operator=(const PhysicsWorld&) = delete;
  ~PhysicsWorld();

  /// Returns the world's options, with the present gravity. No optional that has a default is left
  /// empty.
  const WorldOptions& options() const;
  const SolverAdapter& adapter() const;
  const Capabilities& capabilities() const;

  /// Whether edits of mass, damping, gravity scale, CCD and materials reach the solver. If not,
  /// they are kept, and warn once for each body and field.
  bool supportsLiveProperties() const;

  /// Whether the adapter has any kind of joint. `Capabilities::joints` says which.
  bool supportsJoints() const;

  /// Sets the gravity, in lengths per second squared. A change wakes every sleeper that gravity
  /// acts on.
  Result<> setGravity(Vec3 gravity);

  /// Makes `point` the origin, so that a large world keeps its precision near the player. It is
  /// subtracted from every position: of bodies, pending targets, joints to the world, fields and
  /// the moved list. Contacts, joints and sleep go on as they were, and there are no events. It
  /// costs time for every body, and is refused from this world's own callbacks.
  Result<> shiftOrigin(Vec3 point);

  /// Returns the sum of every shift: where the origin is in the frame that the world began with.
  /// `destroyBelowHeight` and turbulence stay in that frame.
  std::array<double, 3> origin() const;

  /// Converts between the world's units and metres or kilograms.
  float toSiLength(float length) const;
  float fromSiLength(float meters) const;
  float toSiMass(float mass) const;
  float fromSiMass(float kilograms) const;

  /// @name Adding
  /// A new object exists at once, for queries too, and may be added from a listener. A bad value
  /// fails with `InvalidArgument`, a stale id with `StaleHandle`, what the adapter does not declare
  /// with `Unsupported`, and one too many with `LimitExceeded`. A batch adds all or none, and
  /// returns ids in the order given.
  /// @{

  Result<Material> addMaterial(const MaterialDesc& desc);

  /// A dynamic body needs a mass, or a solid collider with a density to derive one from.
  Result<RigidBody> addBody(const BodyDesc& desc);
  Result<std::vector<BodyId>> addBodies(std::span<const BodyDesc> descs);

  /// Each call costs time in the body's number of colliders, so add many as one batch.
  Result<Collider> addCollider(BodyRef body, const ColliderDesc& desc);
  Result<std::vector<ColliderId>> addColliders(BodyRef body, std::span<const ColliderDesc> descs);

  /// A joint acts while both bodies are enabled and one is dynamic, and wakes them.
  Result<Joint> addJoint(const JointDesc& desc);

  /// A `CustomField`'s law must be registered first.
  Result<ForceField> addField(const FieldDesc& desc);

  /// A character needs the adapter's shape casts and overlaps, and its shape on dynamic bodies. It
  /// may begin inside something, and then leaves it on its first move.
  Result<Character> addCharacter(const CharacterDesc& desc);

  /// Gives a dynamic body wheels. A vehicle needs the adapter's ray casts and overlaps, and with
  /// its shape casts the wheels are round.
  Result<Vehicle> addVehicle(const VehicleDesc& desc);

  /// Does now the slow part of adding a collider with this shape and scale: checking its points,
  /// and building the solver's form of them. The result is kept with the shape and its copies.
  ///
  /// Unlike every other call, it is safe on any thread while the world steps or is edited, though
  /// not while it is moved or disposed. It fails as adding the collider would, but does not tell
  /// `onDiagnostic`.
  [[nodiscard]] Result<> cookShape(const Shape& shape, Vec3 scale = {1, 1, 1}) const;

  /// Cooks the shape as `cookShape` does, under the same rules, and returns its geometry and the
  /// solver's form of it as bytes. `loadShape` in <keel/stored_shape.hpp> reads them.
  [[nodiscard]] Result<std::vector<std::byte>> saveShape(const Shape& shape) const;

  /// @}

  /// @name Removing
  /// Each removal returns whether the object existed, or how many did, so teardown need not check
  /// first. Whatever rested on the object wakes, and its pairs end in the next step. Where writes
  /// are refused, as in a contact hook, or given another world's handle, a removal reports that and
  /// removes nothing.
  /// @{

  /// Removing a body also removes its colliders, its joints and its vehicle.
  bool removeBody(BodyRef body);
  std::size_t removeBodies(std::span<const BodyId> bodies);

  /// A dynamic body that is left with nothing to derive a mass from keeps its last, with a warning.
  bool removeCollider(ColliderRef collider);
  std::size_t removeColliders(std::span<const ColliderId> colliders);

  /// Removing a material is refused, and reported, while a collider uses it.
  bool removeMaterial(MaterialRef material);

  bool removeJoint(JointRef joint);
  bool removeField(FieldRef field);

  /// Removing a vehicle leaves its chassis as a plain body.
  bool removeVehicle(BodyRef chassis);

  /// @}

  /// @name The game's own code
  /// A world keeps the game's functions by name, apart from its state. Setting one wakes nothing.
  /// @{

  /// Replaces any law of that name. Fails with `InvalidArgument` on an empty name or function.
  Result<> registerFieldLaw(std::string_view name, FieldFunction law);

  /// Replaces the hook; `{}` removes it. Fails with `InvalidArgument` if it has only one of its two
  /// parts.
  Result<> setContactHook(ContactHook hook);

  /// @}

  /// Returns a handle for any id, live or not. The handle's `valid()` says which. Given another
  /// world's handle, it returns a stale one.
  RigidBody body(BodyRef id);
  Collider collider(ColliderRef id);
  Material material(MaterialRef id);
  Joint joint(JointRef id);
  ForceField field(FieldRef id);
  Character character(BodyRef id);
  Vehicle vehicle(BodyRef chassis);

  /// A const world gives read-only handles. Each writable handle converts to its read-only one.
  RigidBodyView body(BodyRef id) const { return writable().body(id); }
  ColliderView collider(ColliderRef id) const { return writable().collider(id); }
  MaterialView material(MaterialRef id) const { return writable().material(id); }
  JointView joint(JointRef id) const { return writable().joint(id); }
  ForceFieldView field(FieldRef id) const { return writable().field(id); }
  CharacterView character(BodyRef id) const { return writable().character(id); }
  VehicleView vehicle(BodyRef chassis) const { return writable().vehicle(chassis); }

  std::size_t bodyCount() const;
  std::size_t colliderCount() const;
  std::size_t jointCount() const;

  /// Returns the ids of every object of one kind, in creation order.
  std::vector<BodyId> bodies() const;
  std::vector<ColliderId> colliders() const;
  std::vector<MaterialId> materials() const;
  std::vector<JointId> joints() const;
  std::vector<FieldId> fields() const;
  std::vector<BodyId> characters() const;
  std::vector<BodyId> vehicles() const;

  /// Replaces `out` with the ids of the objects that were made after `last`, in creation order.
  /// `last` may be null or removed. It costs time only for those that it finds.
  void bodiesAfter(BodyId last, std::vector<BodyId>& out) const;
  void collidersAfter(ColliderId last, std::vector<ColliderId>& out) const;

  /// Calls `visit(RigidBody, Vec3 centerOfMass)` for each enabled dynamic body that is awake, in
  /// creation order. The visitor may push, edit, add and remove; bodies that it adds or wakes are
  /// not visited. `step` and `dispose` are refused during the walk.
  template <class F>
  void forEachActiveBody(F&& visit) {
    forEachDynamicBody(false, visit);
  }

  /// Visits the enabled dynamic bodies that are asleep, under the rules of the walk over awake
  /// ones.
  template <class F>
  void forEachSleepingBody(F&& visit) {
    forEachDynamicBody(true, visit);
  }

  /// Advances by `dt` seconds: applies the buffered commands, solves, publishes the moved bodies
  /// and the events, and runs the listeners. Keep `dt` the same from step to step; see
  /// `FixedStepper`.
  ///
  /// Fails with `InvalidArgument` if `dt` is outside `keel::limits`, with `LimitExceeded` while
  /// hundreds of bodies are on one spot, and with `InvalidState` from this world's own callbacks.
  /// After `SolverFailed` the world takes only a restore or `dispose`.
  Result<> step(float dt);

  /// Returns how many steps the world has taken. A restore brings back the snapshot's count and
  /// `time`.
  std::uint64_t stepCount() const;

  /// The sum of every step's `dt`, in seconds.
  double time() const;

  /// The bodies that were awake, driven or teleported in the last step, in ascending id, including
  /// those that stopped in it. Valid until the next step or restore.
  std::span<const MovedBody> movedBodies() const;

  /// The last step's events of one kind, whether or not they were dispatched. Valid until the next
  /// step or restore.
  template <detail::AnyEvent Event>
  std::span<const Event> events() const {
    const detail::EventRange range = eventRange(detail::EventTraits<Event>::kKind);
    return {static_cast<const Event*>(range.first), range.count};
  }

  /// Every point of a pair that has a `CollisionStart` or `CollisionStay` in the last step. Name
  /// the two in either order: the points have the event's sides. Empty for any other pair. Valid
  /// until the next step or restore.
  std::span<const ContactPoint> contactPoints(ColliderRef a, ColliderRef b) const;

  /// Calls `listener` with every event of one kind. See `Subscription` for what it may do.
  template <detail::AnyEvent Event, class F>
  Subscription on(F&& listener) {
    return subscribe(detail::makeCallback<Event>(std::forward<F>(listener)));
  }

  /// Whether to build `CollisionStay` events for polling. A listener for them asks by itself.
  void collectStayEvents(bool collect);

  /// With `Dispatch::Manual`, runs the listeners for every step since the last call, oldest first.
  /// Refused, and reported, from this world's own callbacks.
  void dispatchEvents();

  /// @name Queries
  /// Queries see every edit so far, without a step, and give one hit for each collider. Any number
  /// may run at once on several threads, as long as nothing writes or steps. They allocate nothing
  /// once `out` has grown. Bad input is refused as for a write, and so is a query that the adapter
  /// lacks.
  /// @{

  /// Returns the nearest hit, and among equally near ones the lowest collider id. A refused cast is
  /// reported, and misses.
  std::optional<CastHit> raycast(const Ray& ray, const QueryFilter& filter = {}) const;
  std::optional<CastHit> shapeCast(const ShapeCast& cast, const QueryFilter& filter = {}) const;

  /// The casts replace `out` with the hits, by distance and then by collider id.
  Result<> raycastAll(const Ray& ray, std::vector<CastHit>& out,
                      const QueryFilter& filter = {}) const;
  Result<> shapeCastAll(const ShapeCast& cast, std::vector<CastHit>& out,
                        const QueryFilter& filter = {}) const;

  /// The overlaps replace `out` with the hits, by collider id. In 2D the sphere is a circle and the
  /// box a rectangle. A hollow shape is overlapped only where its surface is, and contains no
  /// point.
  Result<> overlapShape(const Shape& shape, Pose pose, std::vector<OverlapHit>& out,
                        const QueryFilter& filter = {}) const;
  Result<> overlapSphere(Vec3 center, float radius, std::vector<OverlapHit>& out,
                         const QueryFilter& filter = {}) const;
  Result<> overlapBox(Pose pose, Vec3 halfExtents, std::vector<OverlapHit>& out,
                      const QueryFilter& filter = {}) const;
  Result<> pointQuery(Vec3 point, std::vector<OverlapHit>& out,
                      const QueryFilter& filter = {}) const;

  /// The batches replace `out` with what `raycast` or `shapeCast` gives for each cast, in order.
  /// They share the work among `WorldOptions::threads` or `jobs`, on any adapter, so the filter's
  /// predicate must be safe on several threads. If one cast is refused, `out` is left empty.
  Result<> raycastBatch(std::span<const Ray> rays, std::vector<std::optional<CastHit>>& out,
                        const QueryFilter& filter = {}) const;
  Result<> shapeCastBatch(std::span<const ShapeCast> casts,
                          std::vector<std::optional<CastHit>>& out,
                          const QueryFilter& filter = {}) const;

  /// Returns the nearest point of any collider within `maxDistance`, and among equally near ones
  /// that of the lowest collider id. The normal points from there to `point`. A point inside a
  /// solid is its own nearest, and the normal is the shortest way out. A refused query is reported,
  /// and finds nothing. It needs the adapter's overlap query.
  std::optional<CastHit> closestPoint(Vec3 point, float maxDistance = kInfinity,
                                      const QueryFilter& filter = {}) const;

  /// Returns the nearest point of one collider, as `closestPoint` would if there were no other.
  [[nodiscard]] Result<CastHit> closestPointOn(ColliderRef collider, Vec3 point) const;

  /// Returns the distance between two shapes or colliders of any kind, whatever their filters.
  /// Fails with `InvalidArgument` on a map or a height field that has no surface at all.
  [[nodiscard]] Result<Distance> distance(const ShapeOrCollider& a, const ShapeOrCollider& b) const;

  /// Returns how to move `a` out of `b`, or nothing if they do not overlap. Between convex shapes
  /// it is the shortest such move. Otherwise it is the shortest that a search finds, and it leaves
  /// a mesh, a height field or a tile map on the solid side.
  [[nodiscard]] Result<std::optional<Penetration>> penetration(const ShapeOrCollider& a,
                                                               const ShapeOrCollider& b) const;

  /// @}

  /// Sends a diagnostic of your own, such as a binding's, where the world sends its, under the same
  /// rules. Safe wherever a query is.
  void report(const Diagnostic& diagnostic) const;

  /// Returns the present object counts, and the last step's times. It costs time for the bodies
  /// that are awake.
  Statistics statistics() const;

  /// Gives `profiler` a zone for each step, each of its phases, and each save and restore. It must
  /// last until it is replaced, by another or by null, or the world is disposed. Refused, and
  /// reported, from this world's own callbacks.
  void setProfiler(Profiler* profiler);

  /// Whether steps are timed, from the next one on. It never affects the simulation.
  void collectTimings(bool collect);

  /// A `Checksum` of every body's position, rotation, linear and angular velocity, in SI units and
  /// in ascending id: static, sleeping and disabled bodies too.
  std::uint32_t checksum() const;

  /// An xxHash of the exact bits of all the portable state that shapes the future: descriptions,
  /// motion, pending commands, touching pairs and id counters, but no name or user data. Its cost
  /// follows activity, so it is cheap enough for every step. From a contact hook or a field's law,
  /// it reports an error and returns 0.
  std::uint64_t stateHash() const;

  /// Returns a counter that grows with every edit that a sweep could notice: of bodies, shapes,
  /// placement, type, sensor flags, filters or ignored pairs. Stepping alone leaves it, and so do
  /// materials, damping and mass. A restore brings back the snapshot's.
  std::uint64_t geometryRevision() const;

  /// @name Snapshots
  /// Taking a snapshot changes nothing, and costs time only for what is awake or was edited. All
  /// three fail with `InvalidState` from this world's own listeners and callbacks.
  /// @{

  /// With `Restore::Portable` the snapshot has no solver part. It is then smaller and quicker to
  /// take, and cannot be restored exactly.
  [[nodiscard]] Result<Snapshot> createSnapshot(Restore mode = Restore::Exact) const;

  /// Takes a snapshot into the buffers of an earlier snapshot. Copies of that one are not affected.
  [[nodiscard]] Result<> captureSnapshot(Snapshot& reused, Restore mode = Restore::Exact) const;

  /// Makes the world what it was, with removed objects back under their old ids. It emits no
  /// events, and drops those not yet dispatched. Listeners follow their objects, as `Subscription`
  /// says. It also recovers from `SolverFailed`.
  ///
  /// A refusal leaves the world untouched. It is `Incompatible` for another dimension or units, a
  /// field law that is not registered, or what `Restore::Exact` needs; `Unsupported` if the adapter
  /// lacks exact restore or something in the snapshot; and `CorruptData` if the contents are bad.
  [[nodiscard]] Result<RestoreReport> restoreSnapshot(const Snapshot& snapshot,
                                                      const RestoreOptions& options = {});

  /// @}

  /// @name Memory
  /// Neither call changes the simulation, but any span that the world gave out may be invalid
  /// afterwards. Both fail with `InvalidState` from this world's own
  /// listeners and callbacks.
  /// @{

  /// Makes room ahead, so that adding and stepping up to `capacity` allocates nothing in Keel. It
  /// fails with `LimitExceeded` if the world cannot hold that much.
  Result<> reserve(const Capacity& capacity);

  /// Gives back the memory that the world does not need now, as after a big unload, and undoes
  /// `reserve`. It costs time for every object. Snapshots keep what they share with the world.
  Result<> shrinkToFit();

  /// @}

  /// Disconnects the listeners, destroys the joints and then the bodies, each newest first, and
  /// then the solver's world. It emits nothing. Afterwards every handle is stale and every write is
  /// refused. Calling it again does nothing, and the destructor calls it. Refused, and reported,
  /// from this world's own callbacks.
  void dispose();
  bool disposed() const;

 private:
  friend struct detail::HandleAccess;

  using BodyVisitor = void (*)(void* visitor, RigidBody body, Vec3 centerOfMass);

  explicit PhysicsWorld(std::unique_ptr<detail::World> world);

  // Making a handle changes nothing, so the const overloads share the others' code.
  PhysicsWorld& writable() const { return const_cast<PhysicsWorld&>(*this); }

  template <class F>
  void forEachDynamicBody(bool asleep, F& visit) {
    auto call = [&visit](RigidBody body, Vec3 center) { visit(body, center); };
    walkDynamicBodies(asleep, &call, [](void* visitor, RigidBody body, Vec3 center) {
      (*static_cast<decltype(call)*>(visitor))(body, center);
    });
  }

  void walkDynamicBodies(bool asleep, void* visitor, BodyVisitor call);
  detail::EventRange eventRange(detail::EventKind kind) const;
  Subscription subscribe(detail::Callback callback);

  std::unique_ptr<detail::World> world_;
};

}  // namespace keel
