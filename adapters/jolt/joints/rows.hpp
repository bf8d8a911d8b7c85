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
  };

  JPH::Vec3 linear, angularA, angularB;
  float value;
  Rule rule;
};

using Rows = JPH::StaticArray<Row, 8>;

/// Of a hinge or a slider. Any limits follow it, the least first.
inline constexpr std::size_t kDriveRow = 5;

/// For any joint but a spring. Which rows there are does not depend on the stance.
Rows rowsOf(const SolverJoint& joint, const Stance& stance);

}  // namespace keel::jolt
