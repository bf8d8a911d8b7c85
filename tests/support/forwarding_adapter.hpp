// Wraps a real adapter, to watch what the core asks of it or to plant a fault in its answers.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "keel/solver/adapter.hpp"

namespace keel::conformance {

/// What a `ForwardingAdapter` saw and how it misbehaves. Declare it before the world, or share it.
struct Tap {
  /// Runs after each step of the solver, and may edit its output or fail the step.
  std::function<Result<>(StepOutput&)> afterStep{};
  std::function<void(Capabilities&)> editCapabilities{};
  bool hidesTuning{}, hidesJoints{}, hidesState{};
  bool failsInitialize{}, failsCreation{};

  /// Creation fails once this many bodies have ever been created.
  std::size_t mostBodies{SIZE_MAX};

  SolverSettings settings{};
  std::vector<BodyId> created{}, destroyed{};
  std::vector<EventInterest> interests{};
  int steps{}, disposals{};
  std::size_t destroyedBeforeDisposal{};
  SolverBodyAccess* bodies{};  ///< The solver's own view, while the world lives.
};

/// Forwards every call, except as its `Tap` says.
class ForwardingAdapter : public SolverAdapter {
 public:
  ForwardingAdapter(std::unique_ptr<SolverAdapter> inner, std::shared_ptr<Tap> tap)
      : inner_(std::move(inner)), tap_(std::move(tap)), capabilities_(inner_->capabilities()) {
    if (tap_->hidesState) capabilities_.features.erase(Feature::ExactRestore);
    if (tap_->editCapabilities) tap_->editCapabilities(capabilities_);
  }

  std::string_view name() const override { return inner_->name(); }
  std::string_view version() const override { return inner_->version(); }
  const Capabilities& capabilities() const override { return capabilities_; }

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    if (tap_->failsInitialize) return Error{ErrorCode::SolverFailed, "planted fault"};
    tap_->settings = settings;
    Result<> result = inner_->initialize(settings, rules);
    if (result) tap_->bodies = &inner_->bodyAccess();
    if (result && tap_->hidesState && inner_->stateAccess() != nullptr)
      inner_->stateAccess()->saveState(blank_);
    return result;
  }

  void dispose() override {
    ++tap_->disposals;
    tap_->destroyedBeforeDisposal = tap_->destroyed.size();
    inner_->dispose();
  }

  void setGravity(Vec3 gravity) override { inner_->setGravity(gravity); }

  void reserve(std::size_t bodySlots, std::size_t colliderSlots) override {
    inner_->reserve(bodySlots, colliderSlots);
  }

  void makeRoom(const Capacity& capacity) override { inner_->makeRoom(capacity); }
  void shrinkToFit() override { inner_->shrinkToFit(); }

  Result<> createBodies(std::span<const SolverBody> bodies) override {
    if (tap_->failsCreation || tap_->created.size() + bodies.size() > tap_->mostBodies)
      return Error{ErrorCode::LimitExceeded, "planted fault"};
    for (const SolverBody& body : bodies) tap_->created.push_back(body.id);
    return inner_->createBodies(bodies);
  }

  Result<> cookShape(const SolverShape& shape) const override { return inner_->cookShape(shape); }
  Result<> saveCookedShape(const SolverShape& shape, std::vector<std::byte>& bytes) const override {
    return inner_->saveCookedShape(shape, bytes);
  }

  void destroyBodies(std::span<const BodyId> bodies) override {
    tap_->destroyed.insert(tap_->destroyed.end(), bodies.begin(), bodies.end());
    inner_->destroyBodies(bodies);
  }

  void forgetHistory() override {
    if (blank_.empty()) return inner_->forgetHistory();
    inner_->stateAccess()->restoreState(blank_);
  }

  Result<> changeColliders(const ColliderChange& change) override {
    if (tap_->failsCreation) return Error{ErrorCode::LimitExceeded, "planted fault"};
    return inner_->changeColliders(change);
  }

  void setEventInterest(EventInterest interest) override {
    tap_->interests.push_back(interest);
    inner_->setEventInterest(interest);
  }

  Result<> step(float dt, StepOutput& output) override {
    ++tap_->steps;
    const Result<> result = inner_->step(dt, output);
    return result && tap_->afterStep ? tap_->afterStep(output) : result;
  }

  void describeContact(std::size_t index, ContactPhase phase,
                       std::vector<ContactPoint>& points) override {
    inner_->describeContact(index, phase, points);
  }

  void raycast(const SolverRay& ray, HitSink& sink) const override { inner_->raycast(ray, sink); }
  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const override {
    inner_->shapeCast(cast, sink);
  }
  void overlap(const SolverOverlap& overlap, HitSink& sink) const override {
    inner_->overlap(overlap, sink);
  }
  void pointQuery(Vec3 point, HitSink& sink) const override { inner_->pointQuery(point, sink); }

  SolverBodyAccess& bodyAccess() override { return inner_->bodyAccess(); }
  SolverBodyTuningAccess* tuningAccess() override {
    return tap_->hidesTuning ? nullptr : inner_->tuningAccess();
  }
  SolverJointAccess* jointAccess() override {
    return tap_->hidesJoints ? nullptr : inner_->jointAccess();
  }
  SolverStateAccess* stateAccess() override {
    return tap_->hidesState ? nullptr : inner_->stateAccess();
  }
  void* native(const void* key) const override { return inner_->native(key); }

 private:
  std::unique_ptr<SolverAdapter> inner_;
  std::shared_ptr<Tap> tap_;
  Capabilities capabilities_;
  std::vector<std::byte> blank_;
};

}  // namespace keel::conformance
