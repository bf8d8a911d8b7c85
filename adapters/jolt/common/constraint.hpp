// A Jolt constraint, with its class.
#pragma once

#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// The classes of constraint that the adapter makes. No switch on this has a default, so a new
/// class does not compile until it has a motor, a reaction and a warm start.
enum class ConstraintKind { Fixed, Hinge, Slider, Distance, SwingTwist, Rows };

struct Constraint {
  ConstraintKind kind{};
  JPH::Ref<JPH::TwoBodyConstraint> object{};

  JPH::TwoBodyConstraint* operator->() const { return object.GetPtr(); }

  template <class Class>
  Class& as() const {
    return static_cast<Class&>(*object);
  }
};

}  // namespace keel::jolt
