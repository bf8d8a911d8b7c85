// A base for an adapter that is made of parts, which supplies the overrides that only forward.
#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "keel/solver/adapter.hpp"

namespace keel {

/// Holds a `Parts` from `initialize` to `dispose`, and passes each call to the member that answers
/// it. The derived class adds `setGravity` and `step`, and may override the rest.
///
/// `Parts` is constructed from the arguments of `initialize`. Its members' functions are public,
/// and have the signatures that `SolverAdapter` gives them.
///
/// | Member | Required | What it is |
/// |---|---|---|
/// | `bodies` | Yes | A `SolverBodyAccess`, and optionally a `SolverBodyTuningAccess` |
/// | `contacts` | Yes | An object with `describeContact` |
/// | `queries` | No | An object with the queries that the adapter declares |
/// | `joints` | No | A `SolverJointAccess` |
/// | `rollback` | No | A `SolverStateAccess` |
///
/// `bodies` also has `createBodies`, `destroyBodies`, `changeColliders` and optionally `reserve`.
template <class Parts>
class ComposedAdapter : public SolverAdapter {
 public:
  ComposedAdapter(std::string name, std::string version, const Capabilities& capabilities)
      : name_(std::move(name)), version_(std::move(version)), capabilities_(capabilities) {}

  /// Returns the parts of `adapter`, for a header of native handles. The result is null unless
  /// `adapter` is a running adapter of this type, or wraps one.
  static Parts* partsOf(const SolverAdapter& adapter) {
    return static_cast<Parts*>(adapter.native(&kNativeKey));
  }

  std::string_view name() const override { return name_; }
  std::string_view version() const override { return version_; }
  const Capabilities& capabilities() const override { return capabilities_; }

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    parts_ = std::make_unique<Parts>(settings, rules);
    return {};
  }

  void dispose() override { parts_.reset(); }

  void reserve(std::size_t bodySlots, std::size_t colliderSlots) override {
    if constexpr (requires { parts().bodies.reserve(bodySlots, colliderSlots); })
      parts().bodies.reserve(bodySlots, colliderSlots);
  }

  Result<> createBodies(std::span<const SolverBody> bodies) override {
    return parts().bodies.createBodies(bodies);
  }

  void destroyBodies(std::span<const BodyId> bodies) override {
    parts().bodies.destroyBodies(bodies);
  }

  Result<> changeColliders(const ColliderChange& change) override {
    return parts().bodies.changeColliders(change);
  }

  void describeContact(std::size_t index, ContactPhase phase,
                       std::vector<ContactPoint>& points) override {
    parts().contacts.describeContact(index, phase, points);
  }

  void raycast(const SolverRay& ray, HitSink& sink) const override {
    if constexpr (requires { parts().queries.raycast(ray, sink); })
      parts().queries.raycast(ray, sink);
  }

  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const override {
    if constexpr (requires { parts().queries.shapeCast(cast, sink); })
      parts().queries.shapeCast(cast, sink);
  }

  void overlap(const SolverOverlap& query, HitSink& sink) const override {
    if constexpr (requires { parts().queries.overlap(query, sink); })
      parts().queries.overlap(query, sink);
  }

  void pointQuery(Vec3 point, HitSink& sink) const override {
    if constexpr (requires { parts().queries.pointQuery(point, sink); })
      parts().queries.pointQuery(point, sink);
  }

  SolverBodyAccess& bodyAccess() override { return parts().bodies; }

  SolverBodyTuningAccess* tuningAccess() override {
    if constexpr (std::is_base_of_v<SolverBodyTuningAccess, decltype(Parts::bodies)>)
      return &parts().bodies;
    return nullptr;
  }

  SolverJointAccess* jointAccess() override {
    if constexpr (requires { parts().joints; }) return &parts().joints;
    return nullptr;
  }

  SolverStateAccess* stateAccess() override {
    if constexpr (requires { parts().rollback; }) return &parts().rollback;
    return nullptr;
  }

  void* native(const void* key) const override {
    return key == &kNativeKey ? parts_.get() : nullptr;
  }

 protected:
  /// Valid between `initialize` and `dispose`.
  Parts& parts() const { return *parts_; }

 private:
  static constexpr char kNativeKey{};

  std::string name_, version_;
  Capabilities capabilities_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace keel
