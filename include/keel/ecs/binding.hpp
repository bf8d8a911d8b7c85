// Keeps an EnTT registry and a world in sync. Link keel::entt.
#pragma once

#include <entt/entity/registry.hpp>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "keel/ecs/components.hpp"
#include "keel/ecs/detail/body_sync.hpp"
#include "keel/ecs/detail/joint_sync.hpp"
#include "keel/world.hpp"

namespace keel::ecs {

/// Gives each entity with a `Body`, `Character`, `Vehicle` or `Joint` its object in the world, and
/// writes the poses of those that move to their `Transform`. The cost per step depends on what
/// moved or changed.
///
/// The binding detects changes through the registry's signals, so make them with `patch` or
/// `replace`. A patched transform drives a `KinematicPosition` body there, and teleports any other.
///
/// A world takes one binding at a time. The binding follows the world and the registry as they are
/// moved. If either is destroyed or assigned over first, `step` and `sync` fail with
/// `InvalidState`, and the other calls do nothing. The destructor disconnects, and leaves the
/// objects in the world.
template <class Transform = Pose, class Traits = TransformTraits<Transform>>
class Binding {
 public:
  /// Objects that an earlier binding built, or that came from a snapshot, are taken over as after a
  /// restore with `Entities::RolledBack`.
  Binding(entt::registry& registry, PhysicsWorld& world)
      : registry_(registry),
        world_(world),
        joints_(registry, world),
        vehicles_(registry, world),
        bodies_(registry, world, joints_, vehicles_),
        publishedStep_(world.stepCount()) {
    bodies_.followRestore(world.bodies(), {}, {}, Entities::RolledBack);
    joints_.followRestore(world.joints(), {}, Entities::RolledBack);
    vehicles_.followRestore(bodyFinder(), Entities::RolledBack);
  }

  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() = default;

  /// Runs `sync`, the world's step, and `publish`, and returns the step's result. A component that
  /// is refused is reported, and stops nothing else.
  Result<> step(float dt) {
    if (!bound()) return refuseUnbound("Binding::step");
    sync();
    Result<> stepped = world_->step(dt);
    publish();
    return stepped;
  }

  /// Removes, builds and edits objects to match the registry, in ascending entity. Call it yourself
  /// for queries and handles to see a change before the next step, and before taking a snapshot.
  ///
  /// Returns the first error. A refused component is tried again when it is next patched.
  Result<> sync() {
    if (!bound()) return refuseUnbound("Binding::sync");
    followOrigin();
    Result<> first;
    const auto note = [&first](Result<> outcome) {
      if (first) first = std::move(outcome);
    };
    bodies_.sync(note);
    joints_.sync(bodyFinder(), note);
    vehicles_.sync(bodyFinder(), note);
    return first;
  }

  /// Patches the transforms of the bodies that moved in the last step, apart from any that the game
  /// has moved since. Destroys the entities of the joints that broke, and the bodies that fell out
  /// of the world, in the step before. If you step the world yourself, call it after every step.
  void publish() {
    if (!bound()) return;
    followOrigin();
    if (std::exchange(publishedStep_, world_->stepCount()) == world_->stepCount()) return;
    bodies_.publish();
    joints_.publish();
  }

  /// Returns a handle to the entity's object, which is not `valid()` until the object is built.
  /// Edits through a handle do not reach the component, and the component's next patch overrides
  /// them. Remove an object through the registry.
  RigidBody body(entt::entity entity) const { return bodies_.bodyOf(entity); }
  keel::Character character(entt::entity entity) const { return world_->character(body(entity)); }
  keel::Vehicle vehicle(entt::entity entity) const { return world_->vehicle(body(entity)); }
  keel::Joint joint(entt::entity entity) const { return joints_.jointOf(entity); }

  /// `RigidBody::interpolatedPose` in the host's space, or nothing if the entity has no body.
  std::optional<Pose> interpolatedPose(entt::entity entity, float alpha) const {
    const RigidBody built = body(entity);
    if (!bound() || !built.valid()) return {};
    return bodies_.hostPose(entity, built.interpolatedPose(alpha));
  }

  /// Subscribes like `PhysicsWorld::on`, but publishes the step before the listener runs.
  /// `entityOf` gives the event's entities. The listener may create, patch and destroy entities.
  template <keel::detail::AnyEvent Event, class F>
  Subscription on(F&& listener) {
    return world_->on<Event>([self = std::weak_ptr(self_),
                              call = std::forward<F>(listener)](const Event& event) mutable {
      if (const auto binding = self.lock()) (*binding)->publish();
      call(event);
    });
  }

  /// Relinks entities and objects after a restore. Call it after every `restoreSnapshot`, once any
  /// rollback of the registry is done too, and with no `sync` or step since either. An entity whose
  /// object is in the snapshot gets that object as it is, with its pose, and never a second one.
  void followRestore(const RestoreReport& report, Entities entities) {
    if (!bound()) return;
    publishedStep_ = world_->stepCount();
    const std::optional<Vec3> shift = bodies_.space().takeShift(*world_);
    if (shift && entities == Entities::FollowWorld) shiftComponents(*shift);
    const std::vector<BodyId> everyBody = shift ? world_->bodies() : std::vector<BodyId>{};

    std::vector<JointId> joints =
        bodies_.followRestore({report.revived.begin(), report.revived.end()}, report.discarded,
                              shift ? everyBody : report.moved, entities);
    joints.insert(joints.end(), report.revivedJoints.begin(), report.revivedJoints.end());
    joints_.followRestore(shift ? world_->joints() : std::move(joints), report.discardedJoints,
                          entities);
    vehicles_.followRestore(bodyFinder(), entities);
  }

  /// Applies an origin shift to the transforms of the entities with a `Body` or `Character`, built
  /// or not, and to the joints' world-space anchors. Call it straight after
  /// `PhysicsWorld::shiftOrigin`, or the next `sync` will. Returns the offset that it subtracted,
  /// in the host's space, for you to shift the rest.
  Vec3 followOrigin() {
    if (!bound()) return {};
    const std::optional<Vec3> shift = bodies_.space().takeShift(*world_);
    if (!shift) return {};
    shiftComponents(*shift);
    return bodies_.space().directionToHost(*shift);
  }

 private:
  bool bound() const { return registry_ && !world_->disposed(); }

  struct BodyFinder {
    RigidBody operator()(entt::entity entity) const { return binding->body(entity); }
    const Binding* binding;
  };
  BodyFinder bodyFinder() const { return {this}; }

  Error refuseUnbound(const std::string& call) const {
    const char* lost = registry_ ? ": the world was disposed, destroyed or assigned over"
                                 : ": the registry was destroyed or assigned over";
    return keel::detail::reportError(
        *world_, {ErrorCode::InvalidState, call + lost + "; make a new binding"});
  }

  void shiftComponents(Vec3 shift) {
    bodies_.followOrigin(shift);
    joints_.followOrigin(shift);
  }

  detail::RegistryRef registry_;
  keel::detail::WorldRef world_;
  detail::JointSync joints_;
  detail::VehicleSync vehicles_;
  detail::BodySync<Transform, Traits> bodies_;
  std::uint64_t publishedStep_;

  // Listeners hold this pointer weakly, because they may outlive the binding.
  std::shared_ptr<Binding*> self_{std::make_shared<Binding*>(this)};
};

}  // namespace keel::ecs
