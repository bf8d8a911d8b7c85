// The rare writes that change what an existing body or collider is like.
#pragma once

#include <optional>

#include "keel/body_desc.hpp"
#include "keel/collider.hpp"
#include "keel/ids.hpp"
#include "keel/solver/records.hpp"

namespace keel {

/// An optional mix-in. After any of its calls the body must simulate as if it had been created
/// so, with its pose and velocities as they were. The core does the waking.
///
/// Without it, the core rebuilds a collider whose filter or sensor flag changes, and warns that
/// other edits do not reach the solver.
class SolverBodyTuningAccess {
 public:
  /// The four body writes are for dynamic bodies only.
  virtual void setMassProperties(BodyId body, const MassProperties& mass) = 0;
  virtual void setDamping(BodyId body, float linear, float angular) = 0;
  virtual void setGravityScale(BodyId body, float scale) = 0;
  virtual void setCcd(BodyId body, CcdMode mode, std::optional<float> predictionDistance) = 0;

  /// `ContactRules::surface` may now answer differently for this collider, in existing contacts
  /// too. The default does nothing, which suits a solver that asks for every contact in every step.
  virtual void setColliderMaterial(ColliderId /*collider*/, const SolverMaterial& /*material*/) {}

  /// `ContactRules::shouldCollide` may now answer differently for this collider, even if these two
  /// values are the same as before. The next step must act on the new answers, both ways.
  virtual void setColliderFilter(ColliderId collider, bool sensor, Filter filter) = 0;

 protected:
  ~SolverBodyTuningAccess() = default;
};

}  // namespace keel
