// A joint as a list of rows, each of which restricts one direction of its bodies' motion.
#pragma once

#include <cstddef>
#include <cstdint>

#include "constraint.hpp"

namespace keel::jolt {

/// `value` changes at the rate `linear·(vB - vA) + angularB·wB - angularA·wA`.
struct Row {
  enum class Rule : std::uint8_t {
    Hold,   ///< Keeps `value` at 0. These come first.
    Drive,  ///< The motor's.
    Stop,   ///< Keeps `value` from going below 0.
    Yield,  ///< `value` is the position of a general joint's `freedom`, which has a `Response`.
  };

  JPH::Vec3 linear, angularA, angularB;
  float value;
  Rule rule;
  std::uint8_t freedom{};
};

using Rows = JPH::StaticArray<Row, 8>;

/// Of a hinge or a slider. Any limits follow it, the least first.
inline constexpr std::size_t kDriveRow = 5;

Row turning(JPH::Vec3Arg axis, float angle, Row::Rule rule = Row::Rule::Hold);

/// The direction turns with body A, which therefore feels it at B's anchor.
Row moving(const Stance& stance, JPH::Vec3Arg direction, Row::Rule rule = Row::Rule::Hold);

/// For any joint but a spring. Which rows there are does not depend on the stance.
Rows rowsOf(const SolverJoint& joint, const Stance& stance);

}  // namespace keel::jolt
