// Derives a body's mass, centre and inertia, so that every solver gets the same values. All are in
// SI units.
#pragma once

#include <optional>
#include <span>

#include "keel/math.hpp"
#include "keel/options.hpp"
#include "keel/solver/records.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// One collider that is neither hollow nor a sensor.
struct MassPart {
  const SolverShape* shape{};
  Pose offset{};
  float density{};
};

/// `BodyDesc`'s three overrides, with the rules that it states.
struct AuthoredMass {
  std::optional<float> mass{};
  std::optional<Vec3> center{};
  std::optional<Mat3> inertia{};
};

/// With no authored mass and no part with a density, the mass and moments are 0. With an authored
/// mass and no density, the parts count as equally dense. The result may lie outside
/// `keel::limits`.
MassProperties deriveMass(std::span<const MassPart> parts, const AuthoredMass& authored,
                          Dimension dimension);

/// The tensor about the centre of mass, in the body's frame.
Mat3 inertiaTensor(const MassProperties& mass);

/// Checks the field `inertia`: finite, symmetric, and with principal moments inside `keel::limits`.
/// In 2D only `m[2][2]` counts.
bool checkInertia(const Mat3& inertia, float toSi, Checker& check);

}  // namespace keel::detail
