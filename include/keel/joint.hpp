// The handle through which a game reads and edits a joint.
#pragma once

#include <optional>
#include <utility>

#include "keel/detail/handle.hpp"
#include "keel/detail/listening.hpp"
#include "keel/joint_desc.hpp"
#include "keel/result.hpp"
#include "keel/subscription.hpp"

namespace keel {

/// A read-only handle to a joint, as a const world gives. On a stale one, a getter reports it and
/// returns a neutral value.
class JointView : public detail::Handle<JointId> {
 public:
  bool valid() const;

  /// Whether it broke under load. It stays true once the joint is gone; removing one is not
  /// breaking it.
  bool broken() const;

  /// As authored, with `frames` in place of anchors.
  JointDesc desc() const;

  /// A hinge's angle in radians, a slider's offset, a rope's or spring's length, and otherwise 0.
  float position() const;

  /// Zero before its first step and while it rests. Without `Feature::JointReactions` it is
  /// reported, and zero.
  JointReaction reaction() const;
};

/// A handle to a joint. A joint goes with a removed body, and rests while one is disabled.
///
/// On a stale handle, a write fails with `StaleHandle`. A write that is refused changes nothing;
/// one that changes the joint wakes its bodies.
class Joint : public JointView {
 public:
  /// Applies an edited `desc()`, all or nothing. To give anchors again, reset `frames`.
  Result<> update(const JointDesc& desc) const;

  /// For a hinge or a slider; other kinds fail with `InvalidState`. `std::nullopt` removes it.
  Result<> setLimits(std::optional<Limits> limits) const;
  Result<> setMotor(std::optional<Motor> motor) const;

  /// Calls `listener` with this joint's `JointBreak`.
  template <detail::EventOf<detail::Emitter::Joint> Event, class F>
  Subscription on(F&& listener) const {
    return subscribe(detail::makeCallback<Event>(std::forward<F>(listener)));
  }

 private:
  Subscription subscribe(detail::Callback callback) const;
};

}  // namespace keel
